"""The arithmetic that the learners share: two losses with their gradients, and bounds on it."""

from contextlib import AbstractContextManager

import numpy as np

from corefkit.arrays import Floats, Ints
from corefkit.table import Groups

LARGEST = 1e15
"""Infinite and absurdly large values are read as this."""


def probabilities(scores: Floats) -> Floats:
    """[rows, classes], from a score for each class or from one column of log-odds of class 1."""
    scores = _for_each_class(scores)
    weights = np.exp(scores - scores.max(axis=0))
    shares: Floats = weights / weights.sum(axis=0)
    return shares.T


def class_loss(scores: Floats, labels: Ints) -> tuple[float, Floats]:
    """The summed cross-entropy of the labels, and its gradient in the shape of `scores`."""
    shifted = _for_each_class(scores)
    shifted -= shifted.max(axis=0)
    gradient = np.exp(shifted)
    totals = gradient.sum(axis=0)
    gradient /= totals
    truth = (labels, np.arange(len(labels)))
    gradient[truth] -= 1
    loss = float(np.log(totals).sum() - shifted[truth].sum())
    return loss, gradient[-scores.shape[1] :].T


def outputs_for(labels: Ints) -> int:
    """How many scores a row needs: two classes share one."""
    classes = int(labels.max()) + 1
    return 1 if classes == 2 else classes


class RankingLoss:
    """Minus the log of the probability that each group's softmax gives to all its correct rows.

    Which correct row gets the probability is left to the model (a latent antecedent). A row's cost
    multiplies its term in the denominator, so a costly mistake must lose by a wider margin.
    """

    def __init__(self, groups: Groups) -> None:
        self._offsets = groups.offsets
        self._log_costs = np.log(np.maximum(groups.costs, 1e-300))
        self._correct = np.flatnonzero(groups.correct)
        self._correct_offsets = np.searchsorted(self._correct, groups.offsets)

    def __call__(self, scores: Floats) -> tuple[float, Floats, Floats]:
        """The summed loss, its gradient, and each row's probability with the costs applied."""
        everything, shares = _softmax(scores + self._log_costs, self._offsets)
        correct, credit = _softmax(scores[self._correct].astype(np.float64), self._correct_offsets)
        gradient = shares.copy()
        gradient[self._correct] -= credit
        return everything - correct, gradient, shares


def _softmax(scores: Floats, offsets: Ints) -> tuple[float, Floats]:
    """The sum of the groups' log-denominators, and each row's share of its group."""
    starts, sizes = offsets[:-1], np.diff(offsets)
    peaks = np.maximum.reduceat(scores, starts)
    shares = np.exp(scores - np.repeat(peaks, sizes))
    totals = np.add.reduceat(shares, starts)
    shares /= np.repeat(totals, sizes)
    return float(peaks.sum() + np.log(totals).sum()), shares


def _for_each_class(scores: Floats) -> Floats:
    """[classes, rows], because NumPy is slow at reducing along a short last axis."""
    full = np.zeros((max(scores.shape[1], 2), len(scores)))
    full[-scores.shape[1] :] = scores.T
    return full


def one_thread() -> AbstractContextManager[object]:
    """A block in which BLAS uses one thread, so that no sum depends on the number of cores."""
    from threadpoolctl import threadpool_limits

    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit
