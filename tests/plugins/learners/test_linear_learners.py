import sys

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from corefkit.arrays import row_softmax
from corefkit.errors import CorefkitWarning, PluginError
from corefkit.table import Groups
from corefkit_learners import linear
from corefkit_learners.linear import Liblinear, Maxent, posterior
from corefkit_learners.linear_model import Design
from corefkit_learners.losses import class_loss
from tables import GROUP, groups_of, labels_of, numbers, numeric_gradient, problem


@pytest.fixture
def noisy():
    """A table, its plain matrix, and hidden scores. No column is large enough to be rescaled."""
    table, hidden = problem(rows=300)
    table.blocks[0].values[:, 1] /= 2
    table.blocks[1].values[:, 0] /= 2
    noise = np.random.default_rng(0).normal(scale=2, size=300)
    return table, table.sparse().toarray().astype(np.float64), hidden + noise


def newton(matrix, labels, c):
    return LogisticRegression(C=c, solver="newton-cg", tol=1e-10).fit(matrix, labels)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("variance", [0.1, 1000])
@pytest.mark.parametrize("whitened", [5, 500])
def test_the_classifier_reaches_the_optimum_of_newtons_method(
    noisy, classes, variance, whitened, monkeypatch
):
    monkeypatch.setattr(linear, "_WHITENED_COLUMNS", whitened)
    table, matrix, hidden = noisy
    labels, learner = labels_of(hidden, classes), Maxent(variance=variance, tolerance=1e-14)
    found = learner.load(learner.fit(table, labels, 0)).predict(table)
    expected = newton(matrix, labels, variance).predict_proba(matrix)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_ranker_reaches_the_optimum_of_a_plain_conditional_logit(noisy):
    table, matrix, hidden = noisy
    rng, plain = np.random.default_rng(0), groups_of(hidden)
    correct = plain.correct | (rng.random(300) < 0.05)
    costs = np.where(correct, 1, rng.uniform(0.5, 2, 300))

    def loss(weights):
        odds = np.exp(matrix @ weights)
        right, everything = ((odds * w).reshape(-1, GROUP).sum(axis=1) for w in (correct, costs))
        return -np.log(right / everything).sum() + weights @ weights / (2 * 3)

    best = minimize(loss, np.zeros(matrix.shape[1]), method="BFGS", jac="3-point").x
    learner = Maxent(variance=3, tolerance=1e-14)
    ranker = learner.load_ranker(
        learner.fit_ranker(table, Groups(plain.offsets, correct, costs), 0)
    )
    np.testing.assert_allclose(ranker.weights[:, 0], best, atol=1e-4)
    found, expected = (row_softmax(s, plain.offsets) for s in (ranker.score(table), matrix @ best))
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_posteriors_gradient_is_right(noisy):
    table, matrix, hidden = noisy
    design, labels = Design.of(table), labels_of(hidden, 3)
    weights = np.random.default_rng(0).normal(size=(matrix.shape[1] + 1, 3))

    def objective():
        return posterior(design, lambda scores: class_loss(scores, labels), 2.0, weights)

    expected = numeric_gradient(lambda: objective()[0], weights)
    np.testing.assert_allclose(objective()[1], expected, atol=1e-5)


def test_the_unit_of_a_large_number_changes_nothing(noisy):
    _, matrix, hidden = noisy
    tables = [numbers(unit * matrix[:, 5]) for unit in (10, 1e7)]
    found = [Maxent().load(Maxent().fit(t, labels_of(hidden, 2), 0)).predict(t) for t in tables]
    np.testing.assert_allclose(*found, atol=1e-5)


def test_maxent_warns_once_when_it_does_not_converge(noisy):
    with pytest.warns(CorefkitWarning, match="did not converge in 2 iterations") as caught:
        Maxent(iterations=2).fit(noisy[0], labels_of(noisy[2], 3), 0)
    assert len(caught) == 1


def test_reasons_add_up_to_the_score(noisy):
    table, _, hidden = noisy
    ranker = Maxent().load_ranker(Maxent().fit_ranker(table, groups_of(hidden), 0))
    sums = [sum(weight for _, weight in reasons) for reasons in ranker.explain(table)]
    np.testing.assert_allclose(sums, ranker.score(table), atol=1e-6)


@pytest.mark.parametrize(("classes", "first"), [(2, 0), (2, 1), (3, 2)])
def test_liblinear_fits_each_class_against_the_rest_whichever_comes_first(noisy, classes, first):
    pytest.importorskip("liblinear")
    table, matrix, hidden = noisy
    labels = labels_of(hidden, classes)
    labels[0] = first
    learner = Liblinear(c=0.5, tolerance=1e-7)
    found = learner.load(learner.fit(table, labels, 0)).predict(table)
    each = [newton(matrix, labels == c, 0.5).predict_proba(matrix)[:, 1] for c in range(classes)]
    np.testing.assert_allclose(found, (each / np.sum(each, axis=0)).T, atol=1e-4)


def test_the_l1_penalty_drops_useless_columns(noisy):
    pytest.importorskip("liblinear")
    table, _, hidden = noisy
    state = Liblinear(penalty="l1", c=0.1).fit(table, labels_of(hidden, 2), 0)
    weights = dict(zip(table.sparse_names, state["weights"][:, 0], strict=True))
    assert weights["size"] > 0
    assert weights["noise"] == weights["flag"] == 0


def test_liblinear_is_needed_only_to_train(noisy, monkeypatch):
    pytest.importorskip("liblinear")
    table, labels = noisy[0], labels_of(noisy[2], 2)
    state = Liblinear().fit(table, labels, 0)
    monkeypatch.setitem(sys.modules, "liblinear", None)
    assert (Liblinear().load(state).predict(table).argmax(axis=1) == labels).mean() > 0.7
    with pytest.raises(PluginError, match=r'pip install "\.\[liblinear\]"'):
        Liblinear().fit(table, labels, 0)
