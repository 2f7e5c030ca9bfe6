import warnings

import pytest
from attrs import frozen

import corefkit
from corefkit.errors import CorefkitWarning
from corefkit_strategies.single_candidate import ClosestFirst

TEXT = "Tom and Maria. " * 80


@frozen
class Slow(ClosestFirst):
    def work(self, sizes):
        return int(sizes.sum()) * 10**9


@pytest.fixture
def trained(toy, examples):
    registry = toy.registry.with_component("strategy", "slow", Slow)

    def train(**settings):
        corpus, settings = examples / "tiny" / "train.conllu", {"strategy": "slow", **settings}
        return corefkit.train(corpus, toy.recipe, settings=settings, registry=registry)

    return train


def test_a_run_of_hours_is_warned_of_once(trained):
    with pytest.warns(CorefkitWarning, match="the selector all .* may take hours") as caught:
        trained()(TEXT)
    assert len(caught) == 1


def test_no_estimate_is_made_for_a_bounded_selector(trained):
    with warnings.catch_warnings(action="error", category=CorefkitWarning):
        assert trained(selector={"name": "window", "mentions": 5})(TEXT).chains
