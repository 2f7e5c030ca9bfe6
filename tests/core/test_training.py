import csv
import re
import threading

import numpy as np
import pytest
from attrs import evolve, frozen

import corefkit
from corefkit._pipeline.training.fitting import annotate, fit_mentions
from corefkit._runtime.models.recipe import read_recipe
from corefkit._runtime.plugins.registry import load_registry
from corefkit.errors import InputError, ModelError, PluginError, UsageError
from corefkit.mentions import Mentions

FAIR = re.compile(r"# (newdoc|sent_id|speaker|addressee|text|newpar)\b")
GIVEN = {"mentions": "given", "syntax": "given"}


@pytest.fixture
def tiny(examples):
    return list(corefkit.read(examples / "tiny" / "train.conllu"))


def without_answers(path):
    """The file with only fair input: no chains, no other MISC entries and no other comments."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if "\t" in line:
            *columns, misc = line.split("\t")
            yield "\t".join([*columns, "SpaceAfter=No" if "SpaceAfter=No" in misc else "_"])
        elif not line or FAIR.match(line):
            yield line


def assert_answers_change_nothing(path, tmp_path):
    bare = tmp_path / "bare.conllu"
    bare.write_text("\n".join(without_answers(path)), encoding="utf-8")
    assert not any(document.chains for document in corefkit.read(bare))
    resolver = corefkit.load(strategy="round-robin")
    with_them, without = ([d.chains for d in resolver.pipe(corefkit.read(p))] for p in (path, bare))
    assert with_them == without
    assert all(with_them)


def test_gold_chains_do_not_change_what_is_predicted(examples, tmp_path):
    assert_answers_change_nothing(examples / "tiny" / "dev.conllu", tmp_path)


def test_gums_summaries_and_discourse_annotation_do_not_change_what_is_predicted(data, tmp_path):
    assert_answers_change_nothing(data / "gum/dep/GUM_conversation_grounded.conllu", tmp_path)


def test_given_mentions_tell_the_model_nothing_of_their_chains(examples):
    resolver = corefkit.load(settings={"mentions": "given"})
    for document in corefkit.read(examples / "tiny" / "dev.conllu"):
        apart = [corefkit.Chain((m,)) for chain in document.chains for m in chain.mentions]
        assert (
            resolver(evolve(document, chains=tuple(apart[::-1]))).chains
            == resolver(document).chains
        )


def test_one_seed_gives_one_model_file_with_any_workers(tiny, examples, tmp_path):
    def trained(seed, jobs=1):
        recipe = examples / "recipes" / "universal.toml"
        corefkit.train(tiny, recipe, settings={"seed": seed}, jobs=jobs).save(tmp_path / "m")
        return (tmp_path / "m").read_bytes()

    assert trained(1) == trained(1, jobs=2) != trained(2)


@frozen
class Remembering:
    """Finds each first word, with a score of 1 in the documents that it was fitted on."""

    seen: tuple[str, ...] = ()

    def fit(self, words, key, seed):
        return {"seen": [document.text for document in words.documents]}

    def load(self, state):
        return Remembering(tuple(state["seen"]))

    def detect(self, words):
        first = words.document_offsets[:-1]
        score = np.array([float(d.text in self.seen) for d in words.documents])
        return Mentions.at(words, first, first + 1, score=score)


@frozen
class Failing(Remembering):
    def fit(self, words, key, seed):
        return 1 / 0


@pytest.fixture
def detected(examples):
    """Some documents as prepared with a detector of this module."""

    class Plugin:
        @corefkit.hookimpl
        def corefkit_detectors(self):
            return {"remembering": Remembering, "failing": Failing}

    def prepare(documents, detector, jobs=1):
        registry = load_registry([Plugin()])
        recipe = read_recipe(examples / "recipes" / "universal.toml", registry)
        recipe = recipe.changed({"detector": detector}, registry)
        words = annotate(documents, recipe, registry)
        words.derive(lambda _: threading.Lock())  # which cannot go to a worker
        return fit_mentions(documents, words, recipe, registry, jobs)

    return prepare


@pytest.mark.parametrize("jobs", [1, 2])
def test_later_stages_see_predictions_of_a_detector_that_never_saw_the_document(
    tiny, detected, jobs
):
    prepared = detected(tiny, "remembering", jobs)
    assert prepared.mentions.first.tolist() == prepared.texts.words.document_offsets[:-1].tolist()
    assert prepared.mentions.score.tolist() == [0] * len(tiny)
    assert len(prepared.states["detector"]["seen"]) == len(tiny)


def test_a_lone_document_gets_the_predictions_of_the_detector_that_saw_it(tiny, detected):
    assert detected(tiny[:1], "remembering").mentions.score.tolist() == [1]


def test_a_detector_that_fails_in_a_worker_is_named(tiny, detected):
    with pytest.raises(PluginError, match=r"ZeroDivisionError.*the detector failing"):
        detected(tiny, "failing", jobs=2)


def test_the_instances_file_has_a_row_for_each_instance(tiny, examples, tmp_path):
    recipe, path = examples / "recipes" / "tc_new.toml", tmp_path / "instances.csv"
    model = corefkit.train(tiny, recipe, settings=GIVEN, instances=path)._model
    rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    labels = [row["label"] for row in rows]
    assert {label: labels.count(label) for label in labels} == model.manifest["instances"]
    assert all(int(row["candidate_1_start"]) <= int(row["candidate_2_start"]) for row in rows)
    assert list(rows[0])[-len(model.manifest["features"]) :] == model.manifest["features"]


@pytest.mark.parametrize(
    "strategy", [None, "ranking", "round-robin", "best-first", "closest-first"]
)
def test_with_no_recipe_training_follows_the_example_of_its_strategy_and_no_model(
    strategy, tiny, examples, registry, monkeypatch
):
    def stop(documents, recipe, *_, **__):
        raise KeyboardInterrupt(recipe)

    monkeypatch.setattr("corefkit._pipeline.training.train.fit", stop)
    monkeypatch.setattr("corefkit._runtime.models.model_file.Model.open", None)
    settings = {"selector.learner": "network", "selector.learner.epochs": 3}
    settings |= {"features.vectors.dimensions": 8, "annotator.pipeline": "en_core_web_sm"}
    advice = pytest.warns(corefkit.CorefkitWarning, match="very little .* with --init ranking")
    with pytest.raises(KeyboardInterrupt) as stopped, advice:
        corefkit.train(tiny, settings=settings | ({"strategy": strategy} if strategy else {}))
    example = read_recipe(examples / "recipes" / f"{strategy or 'ranking'}.toml", registry)
    assert stopped.value.args == (example.changed(settings, registry),)


def test_a_mapping_in_place_of_a_recipe_is_pointed_to_settings(tiny):
    with pytest.raises(UsageError, match=r"not dict; .* settings="):
        corefkit.train(tiny, {"learner": "c5"})


def test_data_without_chains_is_refused(tiny):
    with pytest.raises(ModelError, match="has no chains"):
        corefkit.train([evolve(document, chains=()) for document in tiny])


def test_an_unannotated_corpus_and_a_dev_that_is_trained_on_are_warned_of(tiny, toy, tmp_path):
    (tmp_path / "bare.txt").write_text("Maria waved.")
    with pytest.warns(corefkit.CorefkitWarning) as caught:
        corefkit.train(
            [*tiny, tmp_path / "bare.txt"], toy.recipe, dev=tiny[:2], registry=toy.registry
        )
    said = " ".join(str(warning.message) for warning in caught)
    assert "bare.txt: has no chains" in said and "2 of the dev documents" in said


def test_data_with_one_class_of_instance_is_refused(tiny, examples):
    [chain, *_] = sorted(tiny[0].chains, key=lambda chain: -len(chain.mentions))
    with pytest.raises(ModelError, match="only one class of instance"):
        corefkit.train(
            evolve(tiny[0], chains=(chain,)), examples / "recipes/sc.toml", settings=GIVEN
        )


def test_a_model_of_given_layers_says_what_raw_text_lacks(tiny, examples):
    model = corefkit.train(tiny, examples / "recipes" / "sc.toml", settings=GIVEN)._model
    with pytest.raises(InputError, match="no UD trees"):
        corefkit.load(model)("Maria waved.", mentions=[(0, 5)])
    with pytest.raises(InputError, match="no mentions"):
        corefkit.load(model, settings={"syntax": "predicted"})("Maria waved.")
    with pytest.raises(UsageError, match="not learned to find mentions"):
        corefkit.load(model, settings={"mentions": "predicted"})


@pytest.mark.filterwarnings("ignore:.* dev documents are trained on")
def test_with_given_mentions_a_corpus_may_have_a_document_without_any(tiny, examples):
    corpus = [*tiny, unmarked := corefkit.Document("Nothing happened.", "quiet")]
    settings = {"mentions": "given", "syntax": "predicted"}
    resolver = corefkit.train(corpus, examples / "recipes/sc.toml", settings=settings, dev=corpus)
    scores = [corefkit.evaluate(key, resolver).scores.asdict()["conll"] for key in (corpus, tiny)]
    assert scores[0] == scores[1]
    with pytest.raises(InputError, match="'quiet' has no mentions"):
        resolver(unmarked)
    with pytest.raises(InputError, match="'quiet' has no mentions"):
        corefkit.explain(unmarked, "Nothing", resolver)
