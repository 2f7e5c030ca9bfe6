"""Whether two systems really differ: a paired bootstrap and a sign test, over documents."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats
from corefkit.errors import UsageError, warn
from corefkit.scoring._scores import Scores

_FEW_DOCUMENTS = 10
_ROUNDING = 1e-9
_WEIGHTS_AT_ONCE = 2_000_000


@frozen
class Difference:
    """The second system's F1 less the first's, in points. Both tests are two-sided."""

    f1: float
    low: float
    """With `high`, the bootstrap's 95% interval."""
    high: float
    bootstrap_p: float
    """The share of resampled gains that lie at least as far from `f1` as that lies from 0."""
    wins: int
    """The documents on which the second system scores higher."""
    losses: int
    ties: int
    sign_p: float


def compare(
    first: Scores,
    second: Scores,
    *,
    metrics: Sequence[str] | None = None,
    resamples: int = 10_000,
    seed: int = 0,
) -> dict[str, Difference]:
    """Test the difference in each metric between two systems' scores on the same key."""
    if first.documents != second.documents:
        raise UsageError("paired tests need the scores of the same documents, in the same order")
    if resamples < 1:
        raise UsageError(f"the bootstrap needs at least one resample, not {resamples}")
    size = len(first.documents)
    if size < _FEW_DOCUMENTS:
        warn(f"the tests compare whole documents, and the key has only {size}: they say little")
    if metrics is None:
        metrics = [metric for metric in first.metrics if metric in second.metrics]

    def gain(metric: str, weights: Floats | None) -> Floats:
        return (second.weighted(metric, weights) - first.weighted(metric, weights))[..., 2]

    drawn: dict[str, list[Floats]] = {metric: [] for metric in metrics}
    for weights in _resampled(size, resamples, seed):
        for metric, gains in drawn.items():
            gains.append(gain(metric, weights))
    return {
        metric: _tested(
            float(gain(metric, np.ones(size))), np.concatenate(gains), gain(metric, None)
        )
        for metric, gains in drawn.items()
    }


def _resampled(size: int, resamples: int, seed: int) -> Iterator[Floats]:
    """[resamples, documents], in blocks: how often each document is drawn."""
    rng = np.random.default_rng(seed)
    block = max(_WEIGHTS_AT_ONCE // size, 1)
    for done in range(0, resamples, block):
        draws = rng.integers(size, size=(min(block, resamples - done), size))
        yield np.array([np.bincount(draw, minlength=size) for draw in draws], dtype=np.float64)


def _tested(observed: float, resampled: Floats, by_document: Floats) -> Difference:
    # Shifted to a mean of no difference, the resamples stand for the null hypothesis.
    extreme = np.abs(resampled - observed) >= abs(observed) - _ROUNDING
    # Every resample of one document is that document, which is no evidence.
    p = (1 + int(extreme.sum())) / (1 + len(resampled)) if len(by_document) > 1 else 1.0
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    wins, losses = int((by_document > _ROUNDING).sum()), int((by_document < -_ROUNDING).sum())
    ties = len(by_document) - wins - losses
    return Difference(observed, low, high, p, wins, losses, ties, _sign_test(wins, losses))


def _sign_test(wins: int, losses: int) -> float:
    """The exact binomial test, which is quicker to compute than SciPy is to import."""
    trials, ways, tail = wins + losses, 1, 0
    for successes in range(min(wins, losses) + 1):
        tail += ways
        ways = ways * (trials - successes) // (successes + 1)
    return min(1.0, 2 * tail / (1 << trials))
