"""`train --init`: going on from a trained model."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve

import corefkit
from corefkit import checkpoints
from corefkit._pipeline.training import adapting
from corefkit._runtime.models.model_file import Model
from corefkit.document import Judgement
from corefkit.errors import ModelError
from corefkit_neural.encoder import HuggingFace

pytestmark = pytest.mark.filterwarnings("error::corefkit.CorefkitWarning")
OLD = Path(__file__).parents[2] / "compatibility/releases/0.1.0/network.corefkit"
FAST = {
    f"{stage}.{key}": value
    for stage in ("detector", "selector")
    for key, value in {"init_passes": 20, "init_rate": 0.01}.items()
}


@pytest.fixture(scope="module")
def new(examples):
    return examples / "tiny" / "dev.conllu"


@pytest.fixture(scope="module")
def documents(new):
    return list(corefkit.read(new))


def changed(model, resolver):
    """The states that differ from those in the model's file."""

    def plain(state):
        return json.dumps(state, default=np.ndarray.tolist, sort_keys=True)

    before, after = Model.open(model).states, resolver._model.states
    assert before.keys() == after.keys()
    return {kind for kind in before if plain(before[kind]) != plain(after[kind])}


def pronouns_only(document):
    def kept(chain):
        return tuple(m for m in chain.mentions if m.text.lower() in ("he", "she", "it", "they"))

    chains = tuple(corefkit.Chain(kept(chain)) for chain in document.chains if kept(chain))
    return evolve(document, chains=chains)


def test_the_model_learns_the_documents_and_keeps_its_parser_and_learner(model, documents):
    resolver = corefkit.train(documents, init=corefkit.load(model), settings=FAST)
    before, after = (corefkit.evaluate(documents, m).scores["muc"].f1 for m in (model, resolver))
    assert after > before + 20
    assert changed(model, resolver) == {"detector", "selector"}


def test_the_command_reports_the_scores_before_and_after(cli, model, new, corpus, tmp_path):
    output = tmp_path / "mine.corefkit"
    result = cli("train", new, "--init", model, "--dev", corpus, "-o", output)
    assert result.exit_code == 0, result.stderr
    lines = {line.partition(":")[0]: line for line in result.stderr.splitlines()}
    for when, scored in (("before", model), ("after", output)):
        f1 = corefkit.evaluate(corpus, scored).scores.asdict()["conll"]["f1"]
        assert f"conll {f1:.2f}" in lines[f"Dev F1 {when}"]
    assert list(tmp_path.iterdir()) == [output]
    assert "tiny.corefkit" in cli("model", "info", output).stdout


def test_a_model_that_got_worse_is_warned_of(model, documents, corpus):
    with pytest.warns(corefkit.CorefkitWarning, match="less on the dev documents than tiny"):
        corefkit.train(list(map(pronouns_only, documents)), init=model, settings=FAST, dev=corpus)


def test_a_result_goes_on_again_and_keeps_the_credits_and_the_calibration(model, new, tmp_path):
    credit = {"name": "first", "credit": "Somebody", "licence": "CC BY-SA 4.0"}
    calibration = {"weights": np.ones(15), "bias": 0.5}
    trained = Model.open(model)
    manifest = {**trained.manifest, "corpora": [credit], "dev": {"conll": {"f1": 1.0}}}
    Model(manifest, {**trained.states, "calibration": calibration}).save(tmp_path / "0")
    for number in (0, 1):
        resolver = corefkit.train(new, init=tmp_path / str(number))
        resolver.save(tmp_path / str(number + 1))
    assert resolver.manifest["corpora"] == [credit, {"name": "dev.conllu"}]
    assert resolver.manifest["dev"] is None
    assert changed(tmp_path / "1", resolver) == {"detector", "selector"}
    assert resolver._model.states["calibration"]["bias"] == 0.5


def test_the_seed_alone_decides_the_result_even_after_an_interruption(
    model, documents, tmp_path, monkeypatch
):
    def trained(seed, **keywords):
        resolver = corefkit.train(documents, init=model, settings={"seed": seed}, **keywords)
        resolver.save(tmp_path / "m")
        return (tmp_path / "m").read_bytes()

    def interrupting(state):
        save(state)
        raise KeyboardInterrupt

    save, kept = checkpoints.save, tmp_path / "kept"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints, "save", interrupting)
        trained(1, checkpoints=kept)
    assert trained(1) == trained(1, checkpoints=kept) != trained(2, checkpoints=kept)


def test_the_parser_learns_from_enough_trees(model, documents, monkeypatch):
    monkeypatch.setattr(adapting, "_FEWEST_TREE_WORDS", 50)
    assert "parser" in changed(model, corefkit.train(documents, init=model))
    bare = [evolve(document, syntax=None, tokens=None) for document in documents]
    assert changed(model, corefkit.train(bare, init=model)) == {"detector", "selector"}


def test_judged_pairs_teach_the_selector_alone(model, corpus):
    def judged(document):
        first, second, *_ = max(document.chains, key=lambda chain: len(chain.mentions)).mentions
        pair = Judgement((second.start, second.end), (first.start, first.end), True)
        return evolve(document, chains=(), judgements=(pair,))

    resolver = corefkit.train(list(map(judged, corefkit.read(corpus))), init=model)
    assert changed(model, resolver) == {"selector"}


def test_documents_count_as_the_closest_guidelines_that_the_model_knows(recipe, corpus):
    whole = list(corefkit.read(corpus))
    schemes = {"all": whole, "pronouns": list(map(pronouns_only, whole))}
    mixed = [evolve(d, guidelines=name) for name, marked in schemes.items() for d in marked]
    quick = {"parser": "none", "detector.least_steps": 150, "selector.least_steps": 4}
    start = corefkit.train(mixed, recipe, settings=quick)

    def followed(marked, name=None, **settings):
        corpus = [evolve(document, guidelines=name) for document in marked[:4]]
        return corefkit.train(corpus, init=start, settings=settings).manifest["recipe"][
            "guidelines"
        ]

    assert followed(schemes["all"]) == "all"
    assert followed(schemes["pronouns"]) == followed(schemes["pronouns"], "new") == "pronouns"
    assert followed(whole, "pronouns") == followed(whole, guidelines="pronouns") == "pronouns"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--recipe", "features"), "it takes no --recipe"),
        (("--instances", "rows.csv"), "there are no --instances"),
        (("--learner", "c5"), "changing the learner needs retraining from nothing"),
        (("--set", "detector.width=8"), "changing width of the detector neural needs retraining"),
        (("--strategy", "best-first"), "has the strategy ranking, not best-first"),
        (("--set", "guidelines=ace"), "unknown guidelines of this model: 'ace'"),
        (("--init", OLD), "cannot go on from network.corefkit: its detector"),
    ],
)
def test_what_cannot_go_on_is_refused_before_the_corpus_is_read(
    flags, message, cli, model, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    result = cli("train", "missing.conllu", "--init", model, *flags, "-o", "m.corefkit")
    assert result.exit_code == 2
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


def test_the_model_to_go_on_from_is_not_overwritten(cli, model, new):
    assert "is an input" in cli("train", new, "--init", model, "-o", model).stderr


def test_missing_chains_or_pytorch_are_found_before_the_work(model, documents, monkeypatch):
    monkeypatch.setattr(HuggingFace, "encode", None)
    with pytest.raises(ModelError, match="has no chains"):
        corefkit.train([evolve(document, chains=()) for document in documents], init=model)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(corefkit.CorefkitError, match="needs torch"):
        corefkit.train(documents, init=model)
