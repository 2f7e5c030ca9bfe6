"""A study of a recipe with an encoder and neural stages."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
from attrs import evolve

import corefkit
from corefkit._pipeline import stages
from corefkit._pipeline.training.folds import Folds
from corefkit._runtime.plugins.registry import load_plugin_file, load_registry
from corefkit.study._planning.plan import plan_study
from corefkit.study._running.trials import KeyMaker, final_trial

RECIPE = """
annotator = "spacy"
describer = "ud"
features = ["encoder", "plain"]
learner = "ridge"
strategy = "ranking"
held_out = 0.3
encoder = {{ name = "huggingface", path = '{encoder}', layers = [1, 2] }}
parser = {{ name = "neural", width = 16, least_steps = 20, rate = 0.02 }}
detector = {{ name = "neural", width = 16, least_steps = 40, rate = 0.03, dropout = 0.0 }}
selector = {{ name = "neural", width = 16, least_steps = 20, rate = 0.01 }}
"""


@pytest.fixture
def neural(lab, tiny_encoder):
    (lab.folder / "recipe.toml").write_text(RECIPE.format(encoder=tiny_encoder))
    return lab


@pytest.fixture
def counted(monkeypatch):
    """How often each text is encoded, and each stage is fitted."""
    texts, fits, encode, run = Counter(), Counter(), stages.encode, Folds.run
    monkeypatch.setattr(stages, "encode", lambda e, d: texts.update([d.text]) or encode(e, d))
    monkeypatch.setattr(
        Folds, "run", lambda f, kind, *a, **k: fits.update([kind]) or run(f, kind, *a, **k)
    )
    return texts, fits


def test_learners_are_compared_on_one_encoding_and_one_fit_of_the_neural_stages(neural, counted):
    documents = list(corefkit.read(neural.folder / "train.conllu"))
    documents[0] = evolve(documents[0], chains=(), guidelines=None)  # only for the parser
    corefkit.write(documents[:1], treebank := neural.folder / "treebank.conllu")
    corefkit.write(documents[1:], train := neural.folder / "rest.conllu")
    corpus = '[corpora.c]\ntrain = ["treebank.conllu", "rest.conllu"]\ntest = "dev.conllu"'
    neural.write("grid.learner.ridge = [0.1, 30]", corpus=corpus).run()
    rows = neural.write('grid.learner = ["ridge", "maxent"]', corpus=corpus).run()
    texts, fits = counted
    assert (len(texts), max(texts.values())) == (12, 1)
    assert fits == {"parser": 1, "detector": 1, "selector": 1}

    registry, recipe = (
        load_registry([load_plugin_file(neural.plugin)]),
        neural.folder / "recipe.toml",
    )
    settings = {"learner": "maxent"}
    resolver = corefkit.train([treebank, train], recipe, settings=settings, registry=registry)
    expected = corefkit.evaluate(neural.folder / "dev.conllu", resolver).scores.asdict()
    assert rows[1]["instances"] == resolver.manifest["instances"]
    assert {**rows[1]["scores"], "signature": rows[1]["signature"]} == expected
    assert expected["conll"]["f1"] > 0


def test_the_keys_cover_the_encoder_the_parser_and_held_out(neural, tiny_encoder, examples):
    from tiny_encoder import write_encoder

    registry = load_registry([load_plugin_file(neural.plugin)])

    def keys(**settings):
        settings = {key.replace("__", "."): value for key, value in settings.items()}
        plan = plan_study(neural.write('name = "one"').file, registry, {}, settings, {})
        trial = final_trial(plan, plan.runs[0], plan.corpora[0].splits[0], {})
        return KeyMaker(registry, None, Path("cache")).keyed(trial).keys

    usual, moved = keys(), shutil.copytree(tiny_encoder, neural.folder / "moved")
    assert keys(encoder__path=str(moved)) == usual
    other = neural.folder / "other"
    other.mkdir()
    write_encoder(other, examples / "texts" / "story.txt", seed=1)
    for changed in (keys(encoder__path=str(other)), keys(encoder__layers=[1])):
        assert changed.encoder != usual.encoder and changed.pool != usual.pool
    for changed in (keys(parser__width=32), keys(held_out=0.4)):
        assert changed.encoder == usual.encoder and changed.pool != usual.pool
