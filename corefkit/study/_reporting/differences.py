"""Paired tests between systems, corrected for how many there are."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve, frozen

from corefkit.scoring._scores import Difference, Scores, compare
from corefkit.study._planning.sizes import ALL
from corefkit.study._reporting.summary import Entry, Summary, size_name
from corefkit.study._running.attempts import noted
from corefkit.study._running.outcomes import joined

# With one measure's counts on both sides, F1 is that measure.
_COLUMNS = {"f1": [0, 1, 2, 3], "recall": [0, 1, 0, 1], "precision": [2, 3, 2, 3]}


@frozen
class Tested:
    """The second system less the first, in one measure of the study's metric."""

    first: str
    second: str
    condition: str
    measure: str
    difference: Difference
    bootstrap_holm: float
    sign_holm: float


def differences_of(summary: Summary) -> tuple[list[Tested], list[str]]:
    """Every test, and their warnings. The tests of one measure are one family."""
    metric, pairs, tested = summary.plan.metric, list(_pairs(summary)), []
    with noted() as warnings:
        for measure in dict.fromkeys(summary.plan.file.measures):
            found = [_difference(first, second, metric, measure) for _, first, second in pairs]
            bootstrap, sign = holm([d.bootstrap_p for d in found]), holm([d.sign_p for d in found])
            rows = zip(pairs, found, bootstrap, sign, strict=True)
            tested += [Tested(*names, measure, d, b, s) for (names, _, _), d, b, s in rows]
    return tested, warnings


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted by Holm's (1979) step-down method."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted: list[float] = np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()
    return adjusted


def _pairs(summary: Summary) -> Iterator[tuple[tuple[str, str, str], Scores, Scores]]:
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
                names = (systems[0].name, systems[1].name, summary.condition(corpus, sizes[1]))
                if sizes[0] != sizes[1]:
                    names = (f"{names[0]}, {size_name(sizes[0], corpus)}", *names[1:])
                one, other = (joined([pair[side].scores for pair in pairs]) for side in (0, 1))
                yield names, one, other


def _difference(first: Scores, second: Scores, metric: str, measure: str) -> Difference:
    def measured(scores: Scores) -> Scores:
        return evolve(scores, counts={n: c[:, _COLUMNS[measure]] for n, c in scores.counts.items()})

    return compare(measured(first), measured(second), metrics=[metric])[metric]
