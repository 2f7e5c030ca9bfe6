"""The runs of a study with their seeds taken together, and the paired tests between them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import asdict, evolve, frozen

from corefkit.scoring._scores import METRIC_NAMES, Scores, compare
from corefkit.study._planning.corpora import Corpus
from corefkit.study._planning.file import ALL, Size
from corefkit.study._planning.plan import Plan, Run
from corefkit.study._planning.systems import System
from corefkit.study._running.outcomes import Outcome, joined, noted
from corefkit.study._running.results import Result

METRICS = {**METRIC_NAMES, "mentions": "Mention", "pronouns": "Pronoun"}
"""Each metric as the first word of a heading."""
# With one measure's counts on both sides, F1 is that measure.
_COLUMNS = {"f1": [0, 1, 2, 3], "recall": [0, 1, 0, 1], "precision": [2, 3, 2, 3]}


Row = dict[str, Any]
"""A run or a test, as `results.json` has it."""


@frozen(eq=False, slots=False)
class Entry:
    """The finished runs that differ only in their seeds."""

    results: Sequence[Result]
    outcomes: Sequence[Outcome]

    @property
    def run(self) -> Run:
        """The first of them."""
        return self.results[0].run

    @property
    def documents(self) -> int:
        """How many it was trained on; 0 for an outside system."""
        return self.results[0].documents or 0

    @cached_property
    def scores(self) -> Scores:
        """The scores of each document's mean counts."""
        first = self.outcomes[0].scores
        counts = {n: np.mean([o.scores.counts[n] for o in self.outcomes], 0) for n in first.counts}
        return evolve(first, counts=counts)

    def deviation(self, metric: str) -> float | None:
        """The standard deviation of F1 over the seeds, if there are several."""
        figures = [outcome.scores[metric].f1 for outcome in self.outcomes]
        return float(np.std(figures, ddof=1)) if len(figures) > 1 else None

    def mean(self, cost: str) -> float:
        """The mean of one of the outcomes' numbers."""
        return float(np.mean([getattr(outcome, cost) for outcome in self.outcomes]))

    @property
    def speed(self) -> float:
        """Tokens resolved in a CPU-second."""
        return self.mean("tokens") / max(self.mean("resolving_seconds"), 1e-6)


class Summary:
    """Looks entries up."""

    def __init__(self, plan: Plan, results: Sequence[Result]) -> None:
        self.plan, self.results = plan, results
        self.failures: list[str] = []
        seeds: dict[Run, list[tuple[Result, Outcome]]] = defaultdict(list)
        for result in results:
            if isinstance(result.outcome, Outcome):
                seeds[evolve(result.run, seed=0)].append((result, result.outcome))
            else:
                self.failures.append(f"{result.run}: {result.outcome.message}")
        self._entries = {run: Entry(*zip(*own, strict=True)) for run, own in seeds.items()}
        self.entries = [entry for run, entry in self._entries.items() if not run.swept]
        """All but those of sweeps."""
        self.swept = [entry for run, entry in self._entries.items() if run.swept]

    def at(self, system: System, corpus: Corpus, size: Size) -> Entry | None:
        """A system's entry at a size as the file gives it. An outside system has every size."""
        size = size.within(corpus.available) if system.recipe else ALL
        return self._entries.get(Run(system, corpus, size, 0))

    @cached_property
    def main_sizes(self) -> list[Size]:
        """The study's own sizes, and the largest of each system that has none of them."""
        sizes = {Size.of(size) for size in self.plan.file.sizes}
        apart = {system.sizes[-1] for system in self.plan.systems if not sizes & {*system.sizes}}
        used = {size for system in self.plan.systems for size in system.sizes}
        available = [corpus.available for corpus in self.plan.corpora]
        # Sizes that come to the same on every corpus are shown once.
        alike = {tuple(map(size.within, available)): size for size in sorted(sizes & used | apart)}
        return list(alike.values())

    def condition(self, corpus: Corpus | None, size: Size) -> str:
        """A corpus, with the size if the study has any. None stands for all the corpora."""
        name = corpus.name if corpus else "All corpora"
        if all(run.size == ALL for run in self.plan.runs):
            return name
        return f"{name}, {size_name(size, corpus)}"

    def labels(self, entry: Entry) -> list[str]:
        """An entry's system, and its corpus and size."""
        system, corpus = entry.run.system, entry.run.corpus
        condition = self.condition(corpus, entry.run.size) if system.recipe else corpus.name
        return [system.name, condition]


def size_name(size: Size, corpus: Corpus | None) -> str:
    """`30 documents`, with their range if they are not the first."""
    size = size.within(corpus.available) if corpus else size
    if size == ALL:
        return f"{corpus.available} documents" if corpus else "all documents"
    return f"{size.count} documents" + (f" ({size})" if size.skipped else "")


def measure_name(metric: str, measure: str = "f1") -> str:
    """Such as `MUC F1`, `MUC recall` or `Pronoun accuracy`."""
    name = "accuracy" if metric == "pronouns" else "F1" if measure == "f1" else measure
    return f"{METRICS[metric]} {name}"


def differences_of(summary: Summary) -> tuple[list[Row], list[str]]:
    """The second system less the first in each test, and the warnings. A measure is one family."""
    metric, pairs, rows = summary.plan.metric, list(_pairs(summary)), []
    with noted() as warnings:
        for measure in dict.fromkeys(summary.plan.file.measures):
            found = [_difference(first, second, metric, measure) for _, first, second in pairs]
            bootstrap, sign = (holm([d[p] for d in found]) for p in ("bootstrap_p", "sign_p"))
            for (names, *_), difference, b, s in zip(pairs, found, bootstrap, sign, strict=True):
                row = {**names, "measure": measure, "bootstrap_holm": b, "sign_holm": s}
                rows.append({**row, "difference": difference.pop("f1"), **difference})
    return rows, warnings


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted by Holm's (1979) step-down method."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted: list[float] = np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()
    return adjusted


def _pairs(summary: Summary) -> Iterator[tuple[Row, Scores, Scores]]:
    """The two names, the condition and the two scores of each test, once each."""
    corpora = summary.plan.corpora
    seen: set[frozenset[Entry]] = set()
    for contrast in summary.plan.contrasts:
        systems = (contrast.first, contrast.second)
        common = set.intersection(*[{*s.sizes} for s in systems if s.recipe] or [{ALL}])
        for sizes in [contrast.sizes] if contrast.sizes else [(s, s) for s in sorted(common)]:
            found = {
                corpus: (first, second)
                for corpus in corpora
                if (first := summary.at(systems[0], corpus, sizes[0]))
                and (second := summary.at(systems[1], corpus, sizes[1]))
                and first is not second
            }
            groups = [(corpus, [pair]) for corpus, pair in found.items()]
            tests = [name for corpus in corpora for name in corpus.test]
            pooled = len(found) == len(corpora) > 1 and len(set(tests)) == len(tests)
            for corpus, pairs in [*groups, *([(None, list(found.values()))] if pooled else [])]:
                if (entries := frozenset(entry for pair in pairs for entry in pair)) in seen:
                    continue
                seen.add(entries)
                size = "" if sizes[0] == sizes[1] else f", {size_name(sizes[0], corpus)}"
                names = {
                    "first": systems[0].name + size,
                    "second": systems[1].name,
                    "condition": summary.condition(corpus, sizes[1]),
                }
                one, other = (joined([pair[side].scores for pair in pairs]) for side in (0, 1))
                yield names, one, other


def _difference(first: Scores, second: Scores, metric: str, measure: str) -> Row:
    def measured(scores: Scores) -> Scores:
        return evolve(scores, counts={n: c[:, _COLUMNS[measure]] for n, c in scores.counts.items()})

    return asdict(compare(measured(first), measured(second), metrics=[metric])[metric])
