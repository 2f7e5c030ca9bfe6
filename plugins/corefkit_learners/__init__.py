"""Learners: trees, linear models and a small network. They know tables, not coreference."""

import corefkit
from corefkit_learners.average import Average
from corefkit_learners.boosting import LightGBM
from corefkit_learners.c5 import C5
from corefkit_learners.linear import Liblinear, Maxent
from corefkit_learners.network import Network


@corefkit.hookimpl
def corefkit_learners() -> dict[str, type]:
    return {
        "c5": C5,
        "maxent": Maxent,
        "liblinear": Liblinear,
        "lightgbm": LightGBM,
        "network": Network,
        "average": Average,
    }
