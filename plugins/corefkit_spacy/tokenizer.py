"""Splitting a text into words. White space is never a token."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from corefkit.document import Span, Tokens

if TYPE_CHECKING:
    from spacy.language import Language

PLAIN = str.maketrans("“”„«»‘’ʼ", '"""""\'\'\'')
"""Quotation marks as the tokenizer and the parser know them. No length changes."""

_STRETCH = re.compile(r"-{2,}|—+|(?:[^\s\u200b\ufeff—-]|-(?!-))++")
_FOOTNOTE = re.compile(r"(?<=.)\[|(?<=[A-Za-z]{3}|..[.,;])[¹²³⁰⁴-⁹]")
"""Where a mark begins that spaCy would leave on its word: `Curie[1]`, `Curie¹`, but not `km²`."""
_LONGEST_WORD = 200
"""A longer stretch stays whole, as spaCy's affix rules take quadratic time on it."""


def tokenize(nlp: "Language", text: str, breaks: Sequence[int]) -> Tokens:
    """The tokens of a text. None of them spans one of the sorted `breaks`."""
    split, plain = _splitter(nlp), text.translate(PLAIN)
    starts: list[int] = []
    ends: list[int] = []
    for low, high in zip([0, *breaks], [*breaks, len(text)], strict=True):
        for match in _STRETCH.finditer(plain, low, high):
            at, stretch = match.start(), match.group()
            pieces = split(stretch) if len(stretch) <= _LONGEST_WORD else ((0, len(stretch)),)
            for start, end in pieces:
                starts.append(at + start)
                ends.append(at + end)
    return Tokens(tuple(starts), tuple(ends))


def storable(word: str) -> str:
    """The word without lone surrogates, which spaCy cannot hash. No length changes."""
    return word if word.isascii() else word.encode(errors="replace").decode()


@lru_cache(maxsize=4)
def _splitter(nlp: "Language") -> Callable[[str], tuple[Span, ...]]:
    @lru_cache(maxsize=30_000)
    def split(stretch: str) -> tuple[Span, ...]:
        cuts = [0, *(mark.start() for mark in _FOOTNOTE.finditer(stretch)), len(stretch)]
        return tuple(
            (low + token.idx, low + token.idx + len(token))
            for low, high in pairwise(cuts)
            for token in nlp.tokenizer(storable(stretch[low:high]))
        )

    return split
