"""The mention table: the mentions of a batch of documents, as arrays."""

from collections.abc import Callable
from enum import IntEnum
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from attrs import evolve, field, fields, frozen

from corefkit.arrays import Array, Bools, Floats, Ints, ranges, row_max, row_of
from corefkit.columns import Categories
from corefkit.words import Words

__all__ = ["Form", "Gender", "Mentions", "Number"]

_T = TypeVar("_T")


class Form(IntEnum):
    """The kinds of mention."""

    OTHER = 0
    """A verb, a clause or a number."""
    PRONOUN = 1
    NAME = 2
    DEFINITE = 3
    DEMONSTRATIVE = 4
    INDEFINITE = 5
    QUANTIFIED = 6
    BARE = 7


class Number(IntEnum):
    """Grammatical number."""

    UNKNOWN = 0
    SINGULAR = 1
    PLURAL = 2


class Gender(IntEnum):
    """Grammatical or natural gender."""

    UNKNOWN = 0
    MASCULINE = 1
    FEMININE = 2
    NEUTER = 3


@frozen(eq=False, slots=False)
class Mentions:
    """One row for each mention, ordered by start, and the longer first of two that start alike.

    A detector builds the table with `Mentions.at`; a describer fills it with `attrs.evolve`.
    """

    words: Words
    first: Ints
    """The first token."""
    stop: Ints
    """The token after the last."""
    head: Ints
    start: Ints
    """Character offsets in the mention's document. A given mention may lie inside a token."""
    end: Ints
    score: Floats
    """The detector's probability; 1 for a given mention."""
    form: Ints
    number: Ints
    gender: Ints
    person: Ints
    """1, 2 or 3."""
    type: Categories
    """The entity type, such as `person`, `place` or `organization`."""
    identity: Categories
    """For a name, or what stands for one, the individual in this document that it surely means."""
    _derived: dict[Callable[..., Any], Any] = field(factory=dict, init=False, repr=False)

    @classmethod
    def at(
        cls,
        words: Words,
        first: Ints,
        stop: Ints,
        head: Ints | None = None,
        score: Floats | None = None,
    ) -> Self:
        """An undescribed table of token spans, which must be in the table's order."""
        unknown = np.zeros(len(first), dtype=np.int8)
        missing = Categories(np.full(len(first), -1), [])
        return cls(
            words,
            first,
            stop,
            head=_highest(words, first, stop) if head is None else head,
            start=words.start[first],
            end=words.end[stop - 1],
            score=np.ones(len(first)) if score is None else score,
            form=unknown,
            number=unknown,
            gender=unknown,
            person=unknown + 3,
            type=missing,
            identity=missing,
        )

    def __len__(self) -> int:
        return len(self.first)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_derived": {}}  # a plugin may derive what cannot be pickled

    def take(self, rows: Array) -> Self:
        """The table of some rows, chosen by a mask or by ascending positions."""
        names = [column.name for column in fields(Mentions) if column.init][1:]
        return evolve(self, **{name: getattr(self, name)[rows] for name in names})

    def derive(self, function: Callable[["Mentions"], _T]) -> _T:
        """`function(self)`, computed once however many blocks of pairs ask for it."""
        if function not in self._derived:
            self._derived[function] = function(self)
        result: _T = self._derived[function]
        return result

    @cached_property
    def document(self) -> Ints:
        """The position of each mention's document in `words.documents`."""
        return self.words.document[self.first]

    @cached_property
    def sentence(self) -> Ints:
        """The sentence that each mention starts in, numbered through the batch."""
        return self.words.sentence[self.first]

    @cached_property
    def earliest(self) -> Ints:
        """The row of the first mention of each mention's document."""
        return np.searchsorted(self.document, self.document)

    @cached_property
    def tokens(self) -> tuple[Ints, Ints]:
        """Every mention's tokens, as flat positions and their offsets."""
        return ranges(self.first, self.stop)

    @cached_property
    def text(self) -> Categories:
        """Each mention as it stands in its document."""
        documents = self.words.documents
        spans = zip(self.document.tolist(), self.start.tolist(), self.end.tolist(), strict=True)
        return Categories.of(documents[number].text[start:end] for number, start, end in spans)

    @cached_property
    def is_personal_pronoun(self) -> Bools:
        """Personal, possessive and reflexive pronouns, as against "this" or "someone"."""
        kind = self.words.feature("PronType")[self.head]
        personal: Bools = (self.form == Form.PRONOUN) & (kind.isin("Prs") | (kind.codes < 0))
        return personal

    @cached_property
    def is_coordination(self) -> Bools:
        """Whether each mention holds a later conjunct of its head: "Ann and Bo"."""
        conjunct = self.words.child(self.words.relation.isin("conj"))[self.head]
        return (self.first <= conjunct) & (conjunct < self.stop)


def _highest(words: Words, first: Ints, stop: Ints) -> Ints:
    """The first of each span's tokens that lie nearest the root, function words last."""
    tokens, offsets = ranges(first, stop)
    minor = words.relation.isin("punct", "case", "det", "cc", "mark")[tokens]
    rank = words.depth[tokens] + minor * len(words)
    best = rank == -row_max(-rank, offsets, 0)[row_of(offsets)]
    return -row_max(np.where(best, -tokens, -len(words)), offsets, 0)
