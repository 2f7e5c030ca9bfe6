import numpy as np
import pytest
from scipy.stats import binom

from corefkit.errors import ModelError
from corefkit.table import Feature, Table
from corefkit_learners.c5 import C5, Node, Pruner
from tables import numbers

LEAF = Node()


def fitted(table, labels, **options):
    learner = C5(**options)
    return learner.load(learner.fit(table, np.asarray(labels, dtype=np.int64), 0))


def pruned(tree, cases, confidence=0.25):
    """`cases` are rows of attributes, then a label, then how many such cases there are."""
    *columns, labels, weights = np.array(cases).T
    pruner = Pruner(np.array(columns, dtype=np.float32), labels, weights * 1.0, confidence)
    return pruner.prune(tree, np.arange(len(labels)))


def test_a_leafs_error_rate_is_the_upper_confidence_limit():
    # The voting example of Quinlan (1993), chapter 4, has pure leaves of 6, 9 and 1 cases.
    rates = [pruned(LEAF, [(0, 0, cases)]).errors / cases for cases in (6, 9, 1)]
    assert rates == pytest.approx([0.206, 0.143, 0.750], abs=5e-4)
    rate = pruned(LEAF, [(0, 0, 15), (0, 1, 1)]).errors / 16
    assert binom.cdf(1, 16, rate) == pytest.approx(0.25)


def test_a_subtree_that_expects_more_errors_than_a_leaf_is_replaced():
    # The tree is flawless on its 16 cases, but expects 6 × 0.206 + 1 × 0.750 + 9 × 0.143 = 3.273
    # errors. One leaf, with 1 error in 16, expects 16 × 0.160.
    tree = Node(0, 0.5, (Node(1, 0.5, (LEAF, LEAF)), LEAF))
    result = pruned(tree, [(0, 0, 0, 6), (0, 1, 1, 1), (1, 1, 0, 9)])
    assert (result.branches, result.cases) == ((), (15, 1))
    assert result.errors == pytest.approx(16 * 0.160, abs=0.01)


def test_a_split_that_earns_its_place_is_kept():
    result = pruned(Node(0, 0.5, (LEAF, LEAF)), [(0, 0, 6), (1, 1, 9)])
    assert len(result.branches) == 2
    assert result.errors == pytest.approx(6 * 0.206 + 9 * 0.143, abs=0.01)


def test_the_larger_branch_is_raised_when_it_also_explains_the_smaller():
    tree = Node(0, 0.5, (Node(1, 0.5, (LEAF, LEAF)), LEAF))
    result = pruned(tree, [(0, 0, 0, 20), (0, 1, 1, 20), (1, 0, 0, 2), (1, 1, 1, 1)])
    assert result.attribute == 1
    assert [branch.cases for branch in result.branches] == [(22, 0), (0, 21)]


def test_a_lower_confidence_factor_prunes_more_noise_away():
    rng = np.random.default_rng(0)
    columns = rng.integers(6, size=(4, 1000))
    labels = (columns[0] > 2) ^ (rng.random(1000) < 0.15)
    trees = [fitted(numbers(*columns), labels, confidence=c) for c in (0.99, 0.7, 0.25)]
    sizes = [len(tree.describe().splitlines()) for tree in trees]
    assert sizes[0] > sizes[1] > sizes[2] == 2


def test_the_tree_is_printed_and_its_leaves_have_laplace_confidence():
    colour = Feature("colour", ("red", "blue"))
    rows = [(0, 0)] * 20 + [(1, 0)] * 4 + [(0, 1)] * 10 + [(1, 1)] * 8
    table = Table.of((Feature("size"), colour), np.array(rows))
    tree = fitted(table, [0] * 24 + [1] * 9 + [0] * 9)
    assert tree.describe().splitlines() == [
        "colour != red:",
        ":   size <= 0.5: class 1 (10/1)",
        ":   size > 0.5: class 0 (8)",
        "colour = red: class 0 (24)",
    ]
    np.testing.assert_allclose(tree.predict(table)[[0, 24, 41], 1], [1 / 26, 10 / 12, 1 / 10])
    path = [("colour != red", None), ("size <= 0.5", None), ("class 1 (10/1)", None)]
    assert tree.explain(table)[24] == path


def test_a_leaf_has_at_least_min_cases():
    table, labels = numbers(np.arange(40)), np.arange(40) < 3
    assert fitted(table, labels, min_cases=3).describe().startswith("a <= 2.5: class 1 (3)")
    assert "(3)" not in fitted(table, labels, min_cases=4).describe()


def test_a_missing_number_can_be_tested_for():
    tree = fitted(numbers(np.tile([np.nan, 5, 7], 10)), np.tile([1, 0, 0], 10))
    assert tree.describe() == "a is missing: class 1 (10)\na is known: class 0 (20)"
    assert tree.predict(numbers([np.nan, -1e9])).argmax(axis=1).tolist() == [1, 0]


def test_many_categories_are_divided_into_two_sets_by_one_test():
    letter = Feature("letter", tuple("abcdefghijkl"))
    codes = np.tile(np.arange(12), 20)
    tree = fitted(Table.of((letter,), codes[:, None]), np.isin(codes, [0, 4, 8]))
    assert sorted(tree.describe().splitlines()) == [
        "letter in {a, e, i}: class 1 (60)",
        "letter not in {a, e, i}: class 0 (180)",
    ]
    assert tree.predict(Table.of((letter,), np.array([[np.nan]]))).argmax() == 0


@pytest.mark.parametrize(("costs", "expected"), [((), 0), ((1, 2), 0), ((1, 4), 1), ((0.25,), 1)])
def test_a_leaf_takes_the_class_of_least_cost(costs, expected):
    table = numbers(np.zeros(100))
    assert fitted(table, np.arange(100) < 25, costs=costs).predict(table)[0].argmax() == expected


def test_more_costs_than_classes_are_refused():
    with pytest.raises(ModelError, match="3 costs, but the data has 2 classes"):
        fitted(numbers([0, 1]), [0, 1], costs=(1, 2, 3))


def test_boosting_follows_a_slanted_boundary_better_than_one_tree():
    columns = np.random.default_rng(0).normal(size=(4, 2400))
    table, labels = numbers(*columns), columns.sum(axis=0) > 0
    one, ten = (fitted(table.take(slice(400)), labels[:400], trials=n) for n in (1, 10))
    errors = [(tree.predict(table).argmax(axis=1) != labels)[400:].mean() for tree in (one, ten)]
    assert errors[1] < 0.8 * errors[0]
    assert "Trial 10, with the vote" in ten.describe()


def test_boosting_stops_at_a_perfect_tree():
    assert "Trial" not in fitted(numbers(np.arange(20)), np.arange(20) > 9, trials=5).describe()
