"""What selectors and strategies exchange: candidates, instances and verdicts."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

import numpy as np
from attrs import field, frozen

from corefkit.arrays import Array, Bools, Floats, Ints, offsets_of, ranges, row_of
from corefkit.mentions import Mentions

__all__ = ["Candidates", "Examples", "Instances", "Pairs", "Sets", "Twins", "Verdict"]


@frozen(eq=False, slots=False)
class Candidates:
    """The candidates of some anaphors. A *pair* is one anaphor with one of its candidates.

    The pairs of `anaphors[i]` are `offsets[i]` to `offsets[i + 1]`, the closest candidate last.
    """

    mentions: Mentions
    anaphors: Ints
    """[anaphors]: rows of the mention table."""
    offsets: Ints
    """[anaphors + 1]"""
    candidate: Ints
    """[pairs]: rows of the mention table."""
    evidence: Mapping[str, Array] = field(factory=dict)
    """[pairs] each: numbers that the selector found out, which join the pairs' features."""

    @classmethod
    def between(cls, mentions: Mentions, anaphors: Ints, first: Ints, stop: Ints) -> Self:
        """For each anaphor, the mentions from row `first` up to, but not including, row `stop`."""
        candidate, offsets = ranges(first, stop)
        return cls(mentions, anaphors, offsets, candidate)

    def __len__(self) -> int:
        return len(self.candidate)

    @cached_property
    def sizes(self) -> Ints:
        """[anaphors]: how many candidates each has."""
        return np.diff(self.offsets)

    @cached_property
    def owner(self) -> Ints:
        """[pairs]: the position of each pair's anaphor in `anaphors`."""
        return row_of(self.offsets)

    @cached_property
    def anaphor(self) -> Ints:
        """[pairs]: each pair's anaphor, as a row of the mention table."""
        return self.anaphors[self.owner]

    def keep(self, wanted: Bools) -> "Candidates":
        """The same anaphors with only the wanted pairs."""
        offsets = offsets_of(np.bincount(self.owner[wanted], minlength=len(self.anaphors)))
        return self._of(self.anaphors, offsets, wanted)

    def take(self, positions: Ints | slice) -> "Candidates":
        """Some of the anaphors, by their positions in `anaphors`, with all their pairs."""
        pairs, offsets = ranges(self.offsets[:-1][positions], self.offsets[1:][positions])
        return self._of(self.anaphors[positions], offsets, pairs)

    def _of(self, anaphors: Ints, offsets: Ints, pairs: Array) -> "Candidates":
        evidence = {name: column[pairs] for name, column in self.evidence.items()}
        return Candidates(self.mentions, anaphors, offsets, self.candidate[pairs], evidence)


@frozen(eq=False)
class Pairs:
    """Instances {C, M}, for a classifier."""

    pair: Ints
    """[instances]: positions among the pairs of a `Candidates`."""


@frozen(eq=False)
class Twins:
    """Instances {C1, C2, M}, for a classifier. Both pairs have one anaphor, and C2 is closer."""

    first: Ints
    second: Ints


@frozen(eq=False)
class Sets:
    """Candidate sets, for a ranker. The rows of one anaphor stand together and compete."""

    owner: Ints
    """[instances]: the position of each row's anaphor in `Candidates.anaphors`."""
    pair: Ints
    """[instances]: positions among the pairs, or -1 for "no antecedent"."""

    @classmethod
    def of(cls, candidates: Candidates, *, new: bool) -> Self:
        """Every pair; with `new`, a "no antecedent" row comes first in each set."""
        pairs, offsets = ranges(candidates.offsets[:-1] - new, candidates.offsets[1:])
        if new:
            pairs[offsets[:-1]] = -1
        return cls(row_of(offsets), pairs)


Instances = Pairs | Twins | Sets


@frozen(eq=False)
class Examples:
    """Instances with their right answers."""

    instances: Instances
    labels: Ints
    """[instances]: positions in `classes`. For `Sets`, 1 for each correct row and else 0."""
    classes: tuple[str, ...] = ("wrong", "right")
    costs: Floats | None = None
    """[instances], for `Sets`: how bad it is to choose each wrong row, where 1 is usual."""


@frozen(eq=False)
class Verdict:
    """What a strategy makes of each pair. The anaphor goes to the candidate of highest merit."""

    merit: Floats
    """[pairs]: NaN for a candidate that must not be chosen. Ties go to the closest."""
    support: Floats
    """[pairs]: between 0 and 1, how strongly the learner backs the pair."""
    trace: Mapping[str, Array] = field(factory=dict)
    """[pairs] each: what `explain` shows beside each candidate, such as wins and losses."""
