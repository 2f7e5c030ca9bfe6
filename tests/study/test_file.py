"""A study file is checked whole before any work."""

import random
import re

import pytest

from corefkit._runtime.plugins.registry import load_plugin_file, load_registry
from corefkit.errors import CorefkitError
from corefkit.study._planning.plan import plan_study

ONE = 'name = "one"'


@pytest.mark.parametrize(
    ("system", "top", "message"),
    [
        (ONE, 'metrik = "muc"', "unknown key 'metrik'; did you mean 'metric'?"),
        (ONE, 'metric = "pronouns"', "unknown metric for this task and corpus: 'pronouns'"),
        (ONE, 'baseline = "on"', "unknown baseline 'on'; did you mean 'one'?"),
        (ONE, 'compare = [["one @ 3", "first @ all"]]', "unknown size of one: '3'"),
        (ONE, 'compare = [["one"]]', "compare takes pairs"),
        (ONE, "seeds = 3", "seeds takes a list (each item a whole number), not 3"),
        (ONE, "seeds = [-1]", "seed between 0 and"),
        (ONE, "sizes = [0]", "a size is a number of documents"),
        (ONE, 'sizes = ["5-2"]', "a size is a number of documents"),
        (ONE, "tune_on = 1", 'tune_on takes "dev", or two or more folds'),
        (ONE, 'predictions = "brat"', "needs a format of one file"),
        (ONE, 'singletons = "both"', "treatment of singletons in a study: 'both' (drop, keep)"),
        (f"{ONE}\ntune.learner.ridge = [1]", "settings.held_out = 0.3", 'set tune_on = "dev"'),
        (f"{ONE}\nstage_sizes.detector = 5", "settings.held_out = 0.3", "drop stage_sizes"),
        (ONE, 'match = "fuzzy"', "unknown kind of match"),
        ('name = "first"', "", "two systems are named 'first'"),
        ("settings.seed = 1", "", "system 2: a system without a grid needs a name"),
        (
            'grid.learner = ["ridge", "c6"]',
            "",
            "system 2: unknown learner 'c6' (average, c5,",
        ),
        ('grid.learner = "c5"', "", "grid takes a list of values for learner"),
        (f"{ONE}\nsweep.strategy.threshold = [0.5, 2]", "", "threshold must be at most 1"),
        (f"{ONE}\ntune.learner.rige = [1]", "", "did you mean 'ridge'?"),
        (f"{ONE}\ntune.learner.ridge = [1]", 'tune_on = "dev"', "the corpus has no dev"),
        (
            f"{ONE}\ntune.learner.ridge = [1]",
            "sizes = [4]",
            "4 training documents are too few for 5",
        ),
        (
            "grid.strategy.threshold = [0.1, 0.9]\ntune.strategy.threshold = [0.4, 0.5]",
            "",
            "both the grid and tune set strategy.threshold",
        ),
        (
            'grid.learner = [{name = "ridge", ridge = 2}]\nsweep.learner.ridge = [1, 3]',
            "",
            "both the grid and sweep set learner.ridge",
        ),
        (
            f'{ONE}\nablate = ["plain"]\ntune.features = [["plain"], ["ud"]]',
            "",
            "both ablate and tune set features",
        ),
        (f"{ONE}\nreader.skip_broken = true", "", "reader is for a system with an output"),
        (f'{ONE}\nablate = ["yang2005"]', "", "unknown featurizer of this recipe: 'yang2005'"),
        (f'{ONE}\nsettings.mentions = "predicted"', 'task = "pronouns"', "works on given mentions"),
        (f'{ONE}\noutput = "dev.conllu"\nsizes = [3]', "", "so it takes no sizes"),
        (f'{ONE}\noutput.tinny = "dev.conllu"', "", "unknown corpus of this study: 'tinny'"),
    ],
)
def test_a_wrong_entry_is_named_before_any_work(lab, system, top, message):
    result = lab.write('name = "first"', system, top=top).call()
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"error: {lab.file}: ") and message in result.stderr
    assert not lab.work and not (lab.folder / "out").exists()


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ('train = "train.conllu"', "name either a test, or the folds"),
        ('train = "train.conllu"\nfolds = 10', "9 training documents are too few for 10 folds"),
        ('train = "train.conllu"\ntest = "absent.conllu"', "absent.conllu"),
        ('train = "train.conllu"\ntest = "recipe.toml"', "test has no document with chains"),
        ('train = "gum:trian"\ntest = "dev.conllu"', "did you mean 'train'?"),
    ],
)
def test_a_wrong_corpus_is_named_before_any_work(lab, corpus, message):
    result = lab.write(ONE, corpus=f"[corpora.c]\n{corpus}").call()
    assert result.exit_code and message in result.stderr and not lab.work


@pytest.mark.parametrize(
    ("setting", "message"),
    [("learner=c5", "both the grid and --set set learner"), ("seed=7", "lists its seeds")],
)
def test_a_setting_that_the_study_has_decided_is_refused(lab, setting, message):
    result = lab.write('grid.learner = ["c5", "ridge"]', top="seeds = [1]").call("--set", setting)
    assert result.exit_code == 2 and message in result.stderr


def test_an_option_in_a_components_table_comes_before_the_studys_settings(lab):
    table = '{name = "best-first", threshold = 0.9}'
    systems = (
        f"grid.strategy = [{table}, 'best-first']",
        f"{ONE}\nsettings.strategy = {table}",
        f"name = 'swept'\nsweep.strategy = ['best-first', {table}]",
    )
    rows = lab.write(*systems, top="settings.strategy.threshold = 0.3").run()
    thresholds = [row["recipe"]["strategy"]["threshold"] for row in rows]
    assert thresholds == [0.9, 0.3, 0.9, 0.3, 0.3, 0.9]


def test_folds_need_predictions_that_can_be_joined(lab):
    corpus = '[corpora.c]\ntrain = "train.conllu"\nfolds = 3'
    result = lab.write(ONE, top='predictions = "csv"', corpus=corpus).call()
    assert result.exit_code == 2 and "with folds, predictions must be" in result.stderr


def test_what_cannot_be_tested_or_tuned_fairly_gets_a_warning(lab):
    corpus = '[corpora.c]\ntrain = "train.conllu"\ndev = "train.conllu"\ntest = "dev.conllu"'
    said = lab.write(ONE, 'name = "few"\nsizes = [3]', corpus=corpus).call("--dry-run").stderr
    assert "one and few share no size" in said and "9 of the dev documents" in said


def test_test_documents_among_the_training_documents_get_a_warning(lab):
    lab.write(
        ONE, corpus='[corpora.c]\ntrain = ["train.conllu", "dev.conllu"]\ntest = "dev.conllu"'
    )
    assert (
        "3 of the test documents of c are in its train or dev too" in lab.call("--dry-run").stderr
    )


def test_a_dry_run_lists_the_runs_and_writes_nothing(lab):
    lab.write(
        'name = "A"\ngrid.strategy = ["best-first", "ranking"]\ntune.learner.ridge = [1, 2]',
        top="seeds = [1, 2]",
    )
    assert lab.call("--dry-run").stdout.splitlines() == [
        f"A, {strategy}, on tiny, seed {seed}; tunes learner.ridge"
        for strategy in ("best-first", "ranking")
        for seed in (1, 2)
    ]
    assert not lab.work and not (lab.folder / "out").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_the_same_study(lab, encoding):
    clean = lab.write('name = "één"').call("--dry-run").stdout
    lab.file.write_bytes(lab.file.read_text().replace("\n", "\r\n").encode(encoding))
    assert lab.call("--dry-run").stdout == clean != ""


def test_a_folder_that_cannot_take_the_results_is_refused_before_the_work(lab):
    assert "cannot write to the folder" in lab.write(ONE).call(out="recipe.toml").stderr
    assert not lab.work
    theirs = lab.run()[0]["predictions"]
    result = lab.write(ONE, f'name = "old"\noutput = "out/{theirs}"').call()
    assert "would overwrite the input" in result.stderr and not lab.work


@pytest.mark.filterwarnings("ignore::corefkit.errors.CorefkitWarning")
def test_a_mutated_file_gives_a_plan_or_a_corefkit_error(lab):
    system = 'name = "a"\nsizes = [3]\ngrid.learner = ["ridge"]\ntune.strategy.threshold = [0.5]\n'
    system += 'settings.selector = "all"\nablate_columns = ["agree"]\nstage_sizes.detector = 4'
    top = 'seeds = [0]\ntune_on = 2\nmetric = "muc"\ncompare = [["b", "a, ridge"]]'
    lines = (
        lab.write(system, 'name = "b"\noutput = "dev.conllu"', top=top).file.read_text().split("\n")
    )
    values = ["[]", "{}", '""', "-1", "1e999", "true", "[[]]", "[{}]", '["\\u0000"]', '"\\u0000"']
    values += [
        "1979-05-27",
        "{name = 1}",
        "{a = {b = []}}",
        '[{name = "c5", trials = 0}]',
        "9" * 30,
    ]
    registry, rng, refused = load_registry([load_plugin_file(lab.plugin)]), random.Random(0), 0
    for _ in range(50):
        changed, at = list(lines), rng.randrange(len(lines))
        changed[at] = (
            re.sub("= .*", lambda _: f"= {rng.choice(values)}", lines[at])
            if rng.random() < 0.9
            else ""
        )
        lab.file.write_text("\n".join(changed))
        try:
            plan_study(lab.file, registry, {}, {}, {})
        except CorefkitError:
            refused += 1
    assert 0 < refused < 50
