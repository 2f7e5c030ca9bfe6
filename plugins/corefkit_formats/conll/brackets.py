"""The bracket notation that CoNLL and CorefUD share: `(7` opens a mention and `7)` closes it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from corefkit_formats.chains import Faults

_BRACKET = re.compile(r"\|?(?:\(([^()|]+)(\)?)|([^()|]+)\))")


class Bracket(NamedTuple):
    """One item of a cell. That of a one-word mention both opens and closes."""

    label: str
    opens: bool
    closes: bool


class Stretch(NamedTuple):
    """The words from an opening bracket to its closing one, both included."""

    key: str
    label: str
    first: int
    last: int
    line: int


def parse_cell(cell: str) -> list[Bracket] | None:
    """The brackets of a cell, or None if it holds anything else."""
    brackets, position = [], 0
    while position < len(cell):
        if not (match := _BRACKET.match(cell, position)):
            return None
        opening, closed, closing = match.groups()
        brackets.append(Bracket(opening or closing, bool(opening), bool(closed or closing)))
        position = match.end()
    return brackets


class Matcher:
    """Pairs brackets: a closing one ends the latest open mention of its key."""

    def __init__(self, faults: Faults) -> None:
        self._faults = faults
        self._stretches: list[Stretch] = []
        self._open: dict[str, list[int]] = defaultdict(list)

    def add(self, key: str, bracket: Bracket, word: int, line: int) -> None:
        """Take the next bracket."""
        if bracket.opens:
            self._open[key].append(len(self._stretches))
            self._stretches.append(Stretch(key, bracket.label, word, -1, line))
        if bracket.closes and self._open[key]:
            index = self._open[key].pop()
            self._stretches[index] = self._stretches[index]._replace(last=word)
        elif bracket.closes:
            self._faults.report(f"mention of chain {key} closes here and was never opened", line)

    def finish(self) -> list[Stretch]:
        """The stretches, in the order of their opening brackets."""
        for stretch in self._stretches:
            if stretch.last < 0:
                message = f"mention of chain {stretch.key} opens here and never closes"
                self._faults.report(message, stretch.line)
        return [stretch for stretch in self._stretches if stretch.last >= 0]


def without_crossing(ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those of one chain's word ranges that brackets can tell apart: nested or disjoint ones."""
    kept: list[tuple[int, int]] = []
    ends: list[int] = []
    for first, last in sorted(ranges, key=lambda pair: (pair[0], -pair[1])):
        while ends and ends[-1] < first:
            ends.pop()
        if not ends or last <= ends[-1]:
            kept.append((first, last))
            ends.append(last)
    return kept


def cells_of(marks: Iterable[tuple[int, int, str, str]], separator: str) -> dict[int, str]:
    """Each word's cell, given each stretch's first and last word, and its two labels."""
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    single: dict[int, list[str]] = defaultdict(list)
    for first, last, label, key in sorted(marks, key=lambda mark: (mark[0], -mark[1])):
        if first == last:
            single[first].append(f"({label})")
        else:
            opening[first].append(f"({label}")
            closing[last].append(f"{key})")
    cells = {}
    for word in {*opening, *closing, *single}:
        opens, closes = opening[word], closing[word][::-1]
        items = closes + opens + single[word] if opens else single[word] + closes
        cells[word] = separator.join(items)
    return cells
