"""The bundled models score what `corefkit model info` says that they do."""

import pytest

import corefkit

CONLL_F1 = {"ranking": 66.3, "round-robin": 66.1}


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("model", CONLL_F1)
def test_a_bundled_model_reaches_its_score_on_ontogum_dev(model):
    scores = corefkit.evaluate("ontogum:dev", model).scores
    assert scores.asdict()["conll"]["f1"] >= CONLL_F1[model] - 0.3
