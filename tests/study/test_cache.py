"""What is done once, what is done again, and what survives a kill or a failure."""

import os
import signal
import subprocess
import sys
from importlib import import_module

import pytest
from attrs import frozen

from corefkit._runtime.fingerprints import named_by
from corefkit._runtime.plugins.registry import load_plugin_file, load_registry
from corefkit.study import run_study

ONE = 'name = "one"'
GRID = 'grid.strategy = ["closest-first", "round-robin"]\ngrid.learner.ridge = [0.1, 30]'


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_second_start_does_no_work_and_gives_the_same_rows(lab):
    first = lab.write(GRID, 'name = "tuned"\ntune.strategy.threshold = [0.3, 0.5]').run()
    assert lab.run() == first
    assert not lab.work


def test_runs_share_annotation_and_training_tables(lab):
    lab.write("grid.learner.ridge = [0.1, 1, 10]").run()
    assert lab.work["annotate"] == 12
    assert lab.work["featurize"] == 1 + 3  # one training table, and the test for each model


def test_a_sweep_needs_no_more_fits_or_predictions_than_one_run(lab):
    system = 'name = "twins"\nsettings.strategy = "round-robin"'
    lab.write(system).run(out="alone")
    alone = lab.work
    assert len(lab.write(f"{system}\nsweep.strategy.threshold = [0.4, 0.5, 0.6]").run()) == 4
    assert lab.work == alone


def test_a_new_setting_of_the_rules_reuses_the_stored_model(lab):
    lab.write(ONE).run()
    lab.run("--set", "strategy.threshold=0.2")
    assert lab.work["predict"] and not lab.work["fit"]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_study_goes_on_and_ends_as_an_unbroken_one(lab):
    unbroken = lab.write(GRID).scores(out="unbroken")
    lab.log.write_text("")
    command = [sys.executable, "-m", "corefkit", *lab.arguments()]
    killed = subprocess.run(command, env={**os.environ, "STUDY_KILL": "3"}, check=False)
    assert killed.returncode == -signal.SIGKILL
    assert not (lab.folder / "out" / "results.json").exists()
    assert lab.scores() == unbroken
    assert (lab.work["fit"], lab.work["annotate"]) == (2, 0)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("recipe.toml", '["plain"]', '[{name = "plain", words = "barred.txt", agreement = false}]'),
        ("train.conllu", "Gender=Fem", "Gender=Masc"),
        ("dev.conllu", "Gender=Fem", "Gender=Masc"),
        ("mine.py", "head.codes[m] == head.codes[c]", "head.codes[m] < 0"),
        ("barred.txt", "nobody", "he she it they her his"),
    ],
    ids=["featurizer's option", "training file", "test file", "plugin's code", "named file"],
)
def test_a_change_is_never_answered_from_the_cache(lab, monkeypatch, name, old, new):
    monkeypatch.chdir(lab.folder)
    (lab.folder / "barred.txt").write_text("nobody")
    words = "" if name == "recipe.toml" else '\nsettings.features.plain.words = "barred.txt"'
    before = lab.write(f"{ONE}\nsettings.strategy.threshold = 0.4{words}").scores()
    replace_in(lab.folder / name, old, new)
    assert before != lab.scores() == lab.scores(out="fresh")


def test_systems_that_differ_only_in_links_only_share_no_work(lab):
    lab.write('grid.links_only = [[], ["tne"]]').run()
    assert (lab.work["annotate"], lab.work["fit"]) == (2 * 12, 2)


def test_another_version_of_a_library_is_not_answered_from_the_cache(lab, monkeypatch):
    lab.write(ONE).run()
    monkeypatch.setattr("corefkit.study._running.trials.version_of", lambda name: "99")
    lab.run()
    assert lab.work["fit"] == 1


def test_a_component_that_no_file_defines_is_never_answered_from_the_cache(lab):
    def study(flipped):
        @frozen
        class Nearness:
            def pair(self, candidates):
                return {"near": (candidates.anaphor - candidates.candidate < 3) & flipped}

        registry = load_registry([load_plugin_file(lab.plugin)])
        registry = registry.with_component("featurizer", "near", Nearness)
        return run_study(lab.file, lab.folder / "out", registry=registry).runs[0]

    lab.write(f'{ONE}\nsettings.features = ["near", "plain"]')
    assert study(True)["instances"] == study(False)["instances"]
    assert lab.work["fit"] == 2


def test_a_module_that_was_edited_after_its_import_is_not_cached(lab, monkeypatch):
    (lab.folder / "edited.py").write_text(
        "import attrs\n@attrs.frozen\nclass Near:\n    def pair(self, pairs):\n"
        "        return {'near': pairs.anaphor - pairs.candidate < 3}\n"
    )
    monkeypatch.syspath_prepend(lab.folder)
    registry = load_registry([load_plugin_file(lab.plugin)])
    registry = registry.with_component("featurizer", "near", import_module("edited").Near)
    lab.write(f'{ONE}\nsettings.features = ["near", "plain"]')

    def fits_of_two_starts():
        lab.log.write_text("")
        for _ in range(2):
            run_study(lab.file, lab.folder / "out", registry=registry)
        return lab.work["fit"]

    assert fits_of_two_starts() == 2
    os.utime(lab.folder / "edited.py", (0, 0))
    assert fits_of_two_starts() == 1


@pytest.mark.parametrize("holds_the_cache", [False, True])
def test_a_folder_that_an_option_names_counts_by_its_files(tmp_path, holds_the_cache):
    cache = (tmp_path if holds_the_cache else tmp_path.parent) / "cache"
    (tmp_path / "words.txt").write_text("one")
    before = named_by(str(tmp_path), cache)
    assert named_by(str(tmp_path), cache) == before
    (tmp_path / "words.txt").write_text("two")
    assert (named_by(str(tmp_path), cache) == before) == holds_the_cache


def test_damaged_entries_are_named_and_done_again(lab):
    before = lab.write(ONE).scores()
    for path in (lab.folder / "out" / "cache").rglob("*.zip"):
        path.write_bytes(path.read_bytes()[:-40])
    assert "entry of the cache is damaged" in lab.call().stderr
    assert [row["scores"] for row in lab.results()["runs"]] == before


def test_a_failed_run_is_reported_and_tried_again_while_the_others_are_kept(lab):
    result = lab.write("grid.learner.fails = [true, false]").call()
    assert result.exit_code == 1
    assert "error: fails=true, on tiny, seed 0: unexpected ValueError: no luck" in result.stderr
    failed, sound = lab.results()["runs"]
    assert "no luck" in failed["error"] and sound["scores"]["muc"]["f1"] > 0
    assert "no luck" in lab.text("report.html")
    lab.call()
    assert lab.work["fit"] == 1


def test_a_corpus_that_cannot_be_annotated_fails_only_its_own_runs(lab):
    text = (lab.folder / "dev.conllu").read_text().replace(" her ", " POISON ")
    (lab.folder / "bad.conllu").write_text(text.replace("\ther\t", "\tPOISON\t"))
    corpora = [
        f"--corpus={n}={lab.folder}/train.conllu,{lab.folder}/{n}.conllu" for n in ("bad", "dev")
    ]
    assert lab.write(ONE).call(*corpora).exit_code == 1
    assert [row["error"] for row in lab.results()["runs"]] == [
        "unexpected ValueError: poisoned, in the annotator plain of mine.py",
        None,
    ]


def test_a_study_whose_runs_all_fail_still_reports_them(lab):
    assert (
        lab.write(f"{ONE}\nsettings.learner.fails = true\ntune.learner.ridge = [1, 2]")
        .call()
        .exit_code
        == 1
    )
    assert "in tuning: unexpected ValueError: no luck" in lab.text("report.html")


def test_workers_give_the_same_scores(lab):
    assert lab.write(GRID).scores("--jobs", "2") == lab.scores(out="alone")


def test_a_cluster_gives_the_same_scores(lab):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        spread = lab.write(GRID).scores("--scheduler", cluster.scheduler_address)
    assert spread == lab.scores(out="alone")
