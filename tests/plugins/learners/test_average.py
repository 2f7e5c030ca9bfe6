import numpy as np

from corefkit._runtime.plugins.components import build
from corefkit_learners.c5 import C5
from corefkit_learners.linear import Maxent
from tables import groups_of, labels_of, problem

SPEC = {"name": "average", "learners": [{"name": "maxent", "variance": 2}, "c5"]}
MAXENT = Maxent(variance=2)


def test_a_classifier_averages_its_members_probabilities(registry):
    table, hidden = problem()
    labels, average = labels_of(hidden, 3), build(registry, "learner", SPEC)
    linear = MAXENT.load(MAXENT.fit(table, labels, 0)).predict(table)
    tree = C5().load(C5().fit(table, labels, 1)).predict(table)
    found = average.load(average.fit(table, labels, 0)).predict(table)
    np.testing.assert_allclose(found, (linear + tree) / 2)


def test_a_member_without_a_ranker_gives_its_log_probability(registry):
    table, hidden = problem()
    groups, average = groups_of(hidden), build(registry, "learner", SPEC)
    linear = MAXENT.load_ranker(MAXENT.fit_ranker(table, groups, 0)).score(table)
    tree = C5().load(C5().fit(table, groups.correct.astype(np.int64), 1)).predict(table)
    found = average.load_ranker(average.fit_ranker(table, groups, 0)).score(table)
    np.testing.assert_allclose(found, (linear + np.log(tree[:, 1])) / 2)


def test_a_learner_named_twice_gives_two_different_models(registry):
    table, hidden = problem()
    spec = {"name": "average", "learners": [{"name": "lightgbm", "trees": 5}] * 2}
    one, two = build(registry, "learner", spec).fit(table, labels_of(hidden, 2), 0)["members"]
    assert not np.array_equal(one["leaf_value"], two["leaf_value"])
