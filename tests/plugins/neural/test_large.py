"""The shipped models, on the real encoder."""

import json
from itertools import islice

import pytest
import spacy

import corefkit
from corefkit._runtime.models.lookup import find_model
from corefkit._runtime.models.needs import recipe_of
from corefkit._runtime.models.recipe import read_recipe
from corefkit.errors import UsageError

MODELS = ("large", "large-round-robin")


def test_the_strategy_picks_from_the_family_and_the_default_stays_small(registry):
    def strategy(model, asked):
        return find_model(model, asked, registry).recipe["strategy"]["name"]

    assert strategy("large", None) == strategy("large", "ranking") == "ranking"
    assert strategy("large", "round-robin") == "round-robin"
    with pytest.raises(UsageError, match="has the strategy ranking, not best-first"):
        strategy("large", "best-first")
    for asked in (None, "round-robin"):
        assert find_model(None, asked, registry).recipe["encoder"] == {"name": "minilm"}


@pytest.mark.parametrize("name", MODELS)
def test_a_model_is_what_its_recipe_says_and_is_calibrated(name, examples, registry):
    model = find_model(name, None, registry)
    written = read_recipe(examples / "recipes" / f"{name}.toml", registry)
    assert recipe_of(model, registry) == written.changed({"guidelines": "ontonotes"}, registry)
    assert "calibration" in model.states


@pytest.mark.parametrize("strategy", ["ranking", "round-robin"])
def test_it_resolves_the_story_of_the_readme(real_encoder, cli, examples, strategy):
    story = examples / "texts" / "story.txt"
    done = cli("resolve", story, "--model", "large", "--strategy", strategy)
    chains = [
        [mention["text"] for mention in chain] for chain in json.loads(done.stdout)["clusters"]
    ]
    assert ["Maria Alvarez", "her", "She", "Maria", "Maria", "she"] in chains
    assert ["Tom", "he", "His", "Tom", "Tom", "he"] in chains
    assert ["a boat", "The boat", "it"] in chains


def test_it_explains_a_tournament_and_serves_spacy(real_encoder):
    text = "The nurse thanked the plumber and paid her."
    explanation = corefkit.explain(text, "her", "large-round-robin")
    assert [one.text for one in explanation.candidates if one.chosen] == ["the plumber"]
    assert explanation.matches
    nlp = spacy.blank("en")
    nlp.add_pipe("corefkit", config={"model": "large"})
    assert [[span.text for span in chain] for chain in nlp(text)._.corefkit_chains] == [
        ["the plumber", "her"]
    ]


def test_it_holds_its_accuracy_on_a_part_of_dev(real_encoder, data):
    documents = list(islice(corefkit.read_corpus("ontogum:dev"), 0, None, 4))
    assert corefkit.evaluate(documents, "large").scores.asdict()["conll"]["f1"] > 69.6
