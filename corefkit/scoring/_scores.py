"""Scores as the counts of each document, and tests of whether two systems really differ."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
from attrs import evolve, field, frozen

from corefkit.arrays import Array, Floats
from corefkit.errors import UsageError, unknown, warn
from corefkit.scoring._metrics import Counts

CHAIN_METRICS = ("muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions", "conll")
METRIC_NAMES = {
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "mentions": "Mentions",
    "conll": "CoNLL",
    "gap": "GAP",
    "pronouns": "Pronouns",
}
_FEW_DOCUMENTS = 10
_ROUNDING = 1e-9
_WEIGHTS_AT_ONCE = 2_000_000


@frozen
class Score:
    """One metric, in percent. For the pronoun task all three are the accuracy."""

    recall: float
    precision: float
    f1: float


@frozen(eq=False)
class Scores:
    """How well a response agrees with a key. `scores["conll"].f1` is the usual headline."""

    documents: tuple[str, ...] = field(repr=False)
    """The ids of the key's documents."""
    counts: Mapping[str, Floats] = field(repr=False)
    """[documents, 4] each: the numerator and denominator of recall, then those of precision."""
    signature: str
    """The settings that the figures depend on."""
    with_singletons: "Scores | None" = field(default=None, repr=False)
    """The scores with singletons kept, where `singletons="both"` meets a key that has some."""

    @classmethod
    def of(cls, rows: Sequence[tuple[str, Mapping[str, Counts]]], signature: str) -> Self:
        """The scores of documents, each given as its id and its counts."""
        counts = {
            name: np.array([row.get(name, (0, 0, 0, 0)) for _, row in rows], dtype=np.float64)
            for name in dict.fromkeys(name for _, row in rows for name in row)
        }
        return cls(tuple(name for name, _ in rows), counts, signature)

    @property
    def metrics(self) -> tuple[str, ...]:
        """The names that can be looked up."""
        chains = CHAIN_METRICS if "muc" in self.counts else ()
        return (*chains, *(name for name in self.counts if name.startswith(("gap", "pronouns"))))

    @property
    def headline(self) -> str:
        """The metric that sums these scores up: `conll`, `gap` or `pronouns`."""
        return next((name for name in ("pronouns", "gap") if name in self.counts), "conll")

    def __getitem__(self, metric: str) -> Score:
        return Score(*self.weighted(metric, np.ones(len(self.documents))).tolist())

    def weighted(self, metric: str, weights: Array | None) -> Floats:
        """[..., 3]: recall, precision and F1, with each document counted `weights[..., i]` times.

        With no weights, the figures of each document alone.
        """
        if metric not in self.metrics:
            raise unknown("metric", metric, self.metrics)

        def total(name: str) -> Floats:
            return self.counts[name] if weights is None else weights @ self.counts[name]

        if metric == "conll":
            mean: Floats = np.mean([_rates(total(name)) for name in ("muc", "bcub", "ceafe")], 0)
            return mean
        if metric == "blanc":  # the mean over the kinds of link that the key has
            kinds = np.array([total("blanc:coreference"), total("blanc:non-coreference")])
            return _ratio(_rates(kinds).sum(axis=0), (kinds[..., 1:2] > 0).sum(axis=0))
        return _rates(total(metric))

    def take(self, positions: Sequence[int]) -> Self:
        """The scores of some of the documents."""
        return evolve(
            self,
            documents=tuple(self.documents[position] for position in positions),
            counts={name: counts[list(positions)] for name, counts in self.counts.items()},
            with_singletons=self.with_singletons and self.with_singletons.take(positions),
        )

    def asdict(self, *, per_document: bool = False) -> dict[str, Any]:
        """What `--json` prints: the `signature`, and each metric's `recall`, `precision` and `f1`.

        They are percentages, unrounded, and `conll` has only `f1`. `with_singletons` is the same
        object with singletons kept, and `documents` has the figures of each document. `gap` has
        its figures again under `masculine` and `feminine`, and the ratio of feminine to masculine
        F1 as `bias`. `pronouns` has `accuracy`, `right` and `total`, also for each of its `kinds`.
        """
        result = self._figures() | {"signature": self.signature}
        if per_document:
            result["documents"] = [
                {"id": name} | self.take([position])._figures()
                for position, name in enumerate(self.documents)
            ]
        if self.with_singletons:
            result["with_singletons"] = self.with_singletons.asdict(per_document=per_document)
        return result

    def _figures(self) -> dict[str, Any]:
        figures: dict[str, Any] = {}
        for metric in self.metrics:
            whole, _, part = metric.partition(":")
            score = self[metric]
            entry = {"recall": score.recall, "precision": score.precision, "f1": score.f1}
            if whole == "conll":
                entry = {"f1": score.f1}
            elif whole == "pronouns":
                right, total = self.counts[metric].sum(axis=0)[:2]
                entry = {"accuracy": score.recall, "right": int(right), "total": int(total)}
            if not part:
                figures[whole] = entry
            elif whole == "pronouns":
                figures[whole].setdefault("kinds", {})[part] = entry
            else:
                figures[whole][part] = entry
        if gap := figures.get("gap"):
            masculine = gap["masculine"]["f1"]
            gap["bias"] = gap["feminine"]["f1"] / masculine if masculine else None
        return figures


def _rates(counts: Floats) -> Floats:
    recall, precision = (100 * _ratio(counts[..., i], counts[..., i + 1]) for i in (0, 2))
    return np.stack([recall, precision, _ratio(2 * recall * precision, recall + precision)], -1)


def _ratio(numerator: Array, denominator: Array) -> Floats:
    """A share of nothing is 0, as in the official scorers."""
    ratio: Floats = numerator / np.where(denominator > 0, denominator, 1)
    return ratio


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
