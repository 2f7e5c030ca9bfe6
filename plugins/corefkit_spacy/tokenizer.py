"""Splitting a text into words. White space and invisible marks are never tokens."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from corefkit.document import Span, Tokens
from corefkit_spacy.names import ABBREVIATED_LABELS, ABBREVIATED_TITLES, LETTERED_LABELS

if TYPE_CHECKING:
    from spacy.language import Language

PLAIN = str.maketrans("“”„«»‘’ʼ", '"""""\'\'\'')
"""Quotation marks as the tokenizer and the parser know them. No length changes."""

INVISIBLE = (
    "\u00ad\u034f\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufe0e\ufe0f\ufeff"
)
"""Soft hyphens, joiners, and marks of direction or style. They are kept only inside a token."""

_PICTURES = "\u231a\u231b\u23e9-\u23fa\u2600-\u27bf\u2b1b\u2b1c\u2b50\u2b55\U0001f000-\U0001faff"
_PICTURE = rf"(?:[{_PICTURES}]|[\d#*]\ufe0f?\u20e3|[^\w\s]\ufe0f)"
EMOJI = re.compile(rf"{_PICTURE}(?:{_PICTURE}|[\u200d\ufe0e\ufe0f\U000e0020-\U000e007f])*+")
"""A run of emoji, with their skin tones, joiners and flags."""
CODE = re.compile(r"(?<![\w`])`[^\s`]{1,100}`(?![\w`])")
"""An identifier or a call between backticks."""

_STRETCH = re.compile(r"-{2,}|—+|(?:[^\s\u200b\ufeff—-]|-(?!-))++")
_WHOLE = re.compile(f"({EMOJI.pattern}|{CODE.pattern})")
_VISIBLE = re.compile(rf"(?:[^{INVISIBLE}]|(?<=\w)[{INVISIBLE}]++(?=\w))++")
_ABBREVIATION = re.compile(
    rf"\b(?:(?:{'|'.join(sorted(ABBREVIATED_TITLES))})\.(?=\s+[A-Z])|(?:Sr|[JS]nr|Esq)\."
    rf"|(?i:{'|'.join(sorted(ABBREVIATED_LABELS))})\.(?=[ \xa0]S?\d))"
)
_FOOTNOTE = re.compile(r"(?<=.)\[|(?<=[A-Za-z]{3}|..[.,;])[¹²³⁰⁴-⁹]")
"""Where a mark begins that spaCy would leave on its word: `Curie[1]`, `Curie¹`, but not `km²`."""
_LONGEST_WORD = 200
"""A longer stretch stays whole, as spaCy's affix rules take quadratic time on it."""


def tokenize(nlp: "Language", text: str, breaks: Sequence[int]) -> Tokens:
    """The tokens of a text. None of them spans one of the sorted `breaks`."""
    split, plain = _splitter(nlp), text.translate(PLAIN)
    starts: list[int] = []
    ends: list[int] = []
    abbreviations = {match.start(): match.end() for match in _ABBREVIATION.finditer(plain)}
    for low, high in zip([0, *breaks], [*breaks, len(text)], strict=True):
        for match in _STRETCH.finditer(plain, low, high):
            at, stretch = match.start(), match.group()
            pieces = split(stretch) if len(stretch) <= _LONGEST_WORD else ((0, len(stretch)),)
            for start, end in pieces:
                if start and abbreviations.get(starts[-1] if starts else -1) == at + end:
                    ends[-1] = at + end
                    continue
                starts.append(at + start)
                ends.append(at + end)
                if end - start == 2 and stretch[start + 1] == "." and _is_label(text, starts, ends):
                    ends[-1:] = at + end - 1, at + end
                    starts.append(at + end - 1)
    return Tokens(tuple(starts), tuple(ends))


def _is_label(text: str, starts: list[int], ends: list[int]) -> bool:
    """Whether the last token is the letter of "Plan B.", whose full stop is not an initial's."""
    return len(starts) > 1 and text[starts[-2] : ends[-2]].lower() in LETTERED_LABELS


def storable(word: str) -> str:
    """The word without lone surrogates, which spaCy cannot hash. No length changes."""
    return word if word.isascii() else word.encode(errors="replace").decode()


@lru_cache(maxsize=4)
def _splitter(nlp: "Language") -> Callable[[str], tuple[Span, ...]]:
    special = getattr(nlp.tokenizer, "rules", None) or ()

    @lru_cache(maxsize=30_000)
    def split(stretch: str) -> tuple[Span, ...]:
        if stretch.isascii() and stretch.isalpha() and stretch not in special:
            return ((0, len(stretch)),)
        spans, at = [], 0
        for number, part in enumerate(_WHOLE.split(stretch)):
            if number % 2:
                spans.append((at, at + len(part)))
            else:
                for visible in _VISIBLE.finditer(stretch, at, at + len(part)):
                    spans += _words(nlp, stretch, *visible.span())
            at += len(part)
        return tuple(spans)

    return split


def _words(nlp: "Language", stretch: str, start: int, end: int) -> list[Span]:
    marks = (start + mark.start() for mark in _FOOTNOTE.finditer(stretch[start:end]))
    return [
        (low + token.idx, low + token.idx + len(token))
        for low, high in pairwise([start, *marks, end])
        for token in nlp.tokenizer(storable(stretch[low:high]))
    ]
