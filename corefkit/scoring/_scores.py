"""Scores: the counts of each document, and the figures that their sums give."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from attrs import evolve, field, frozen

from corefkit.arrays import Array, Floats
from corefkit.errors import unknown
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
    def of(cls, rows: Iterable[tuple[str, Mapping[str, Counts]]], signature: str) -> Self:
        """The scores of documents, each given as its id and its counts."""
        rows = list(rows)
        names = dict.fromkeys(name for _, row in rows for name in row)
        counts = {
            name: np.array([row.get(name, (0, 0, 0, 0)) for _, row in rows], dtype=np.float64)
            for name in names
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
