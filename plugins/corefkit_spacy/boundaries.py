"""Where a sentence ends other than at a full stop: at the end of a line, say, or after "Inc."."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from corefkit.document import Tokens
from corefkit.lines import QUOTED_LINE
from corefkit.pronouns import PRONOUNS
from corefkit_spacy.tokenizer import EMOJI

_LINE = re.compile(r"[^\r\n\f\v\x85\u2028\u2029]*(?:\r\n|[\r\n\f\v\x85\u2028\u2029]|\Z)")
_ITEM = re.compile(r"(?:[-*•‣–#]+|\d{1,3}[.)])\s")
_TURN = re.compile(r"(?:[A-Z][\w.'’-]{0,30} ?){1,3}:\s")

_WIDEST_WRAP = 130
"""No text is hard-wrapped at more columns than this."""
_NARROWEST_WRAP = 36
_OPENERS = frozenset(
    [
        *(form.title() for forms in PRONOUNS.values() for form in forms if form != "i"),
        *str.split("After An And As At But For However If In On That The There These This When"),
    ]
)
"""Words that are hardly ever part of a name, and so have their capital for another reason."""


def english_openings(text: str, tokens: Tokens) -> Iterator[int]:
    """The tokens that open a sentence after an abbreviation, an ellipsis or an emoji."""
    for token, (start, end) in enumerate(zip(tokens.starts, tokens.ends, strict=True)):
        if token and text[start].isupper():
            before = text[tokens.starts[token - 1] : tokens.ends[token - 1]]
            trails_off = before[-1] in ".…" or EMOJI.fullmatch(before)
            if trails_off and text[start:end] in _OPENERS:
                yield token


def layout_breaks(text: str) -> Iterator[int]:
    """The starts of paragraphs, and of lines that do not merely continue a wrapped one.

    In a quoted message, the lines of a paragraph have the same number of `>` before them.
    """
    lines = ((match.start(), *_unquoted(match.group())) for match in _LINE.finditer(text))
    for (_, is_filled), alike in groupby(lines, lambda line: (line[1], bool(line[2]))):
        if is_filled:
            yield from _breaks_within([(start, line) for start, _, line in alike])


def _unquoted(line: str) -> tuple[int, str]:
    marks = found[0] if (found := QUOTED_LINE.match(line)) else ""
    return marks.count(">"), line[len(marks) :].strip()


def _breaks_within(lines: list[tuple[int, str]]) -> Iterator[int]:
    yield lines[0][0]
    width = max(len(line) for _, line in lines)
    for (_, before), (start, line) in pairwise(lines):
        had_room = len(before) + len(line.split(maxsplit=1)[0]) < 0.6 * width
        continues = line[0].islower() or before.endswith(",")
        unwrapped = width > _WIDEST_WRAP or (had_room and width >= _NARROWEST_WRAP)
        marked = _ITEM.match(line) or (_TURN.match(line) and _may_end_turn(before))
        if marked or (unwrapped and not continues):
            yield start


def _may_end_turn(line: str) -> bool:
    return bool(_TURN.match(line)) or not line[-1].isalpha()
