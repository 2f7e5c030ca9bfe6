"""Between a text with its mentions and the words of a tokenised format, both ways."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise

from corefkit.document import Chain, Document, Mention, Span, Tokens, Turn
from corefkit_formats.losses import EMPTY_NODES, GAPS_FILLED, WORDLESS, Losses

Voice = tuple[str | None, str | None]
"""A speaker and an addressee."""

_NOBODY = ("", "-", "_")
_WORD = re.compile(
    r"""
    (?:Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Gen|Sen|Rep|Gov|vs)\.
    | (?:[^\W\d_]\.){2,}                  # U.S.
    | \d+(?:[.,:]\d+)+
    | (?<=\w)(?i:n['’]t|['’](?:s|re|ve|ll|d|m))\b
    | (?:(?!(?<=\w)(?i:n['’]t)\b)[\w\u0300-\u036f\u0900-\u0963\u0970-\u0dff])+
    | (\S)\1*[\u0300-\u036f\ufe0f]*       # a mark, or a run such as -- or ...
    """,
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]]*+\s++""")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
Range = tuple[int, int]
"""A first and a last word."""


def spell(
    forms: Sequence[str], sentences: Sequence[int] | None, gaps: Sequence[str] | None = None
) -> tuple[str, Tokens]:
    """The text and its tokens. `gaps` has what stands before each word: by default, a space."""
    pieces: list[str] = []
    starts, ends, position = [], [], 0
    for index, form in enumerate(forms):
        gap = "" if not index else " " if gaps is None else gaps[index]
        form = form.strip() or "_"  # an empty token must keep its place, for alignment
        pieces += gap, form
        starts.append(position + len(gap))
        position += len(gap) + len(form)
        ends.append(position)
    marked = None if sentences is None else tuple(sentences)
    return "".join(pieces), Tokens(tuple(starts), tuple(ends), marked)


def turns_of(tokens: Tokens, voices: Iterable[Voice]) -> tuple[Turn, ...]:
    """The runs of tokens that have one voice, given that of each token."""
    turns, first = [], 0
    for (speaker, addressee), run in groupby(voices):
        last = first + sum(1 for _ in run) - 1
        if speaker is not None and speaker not in _NOBODY:
            turns.append(Turn(tokens.starts[first], tokens.ends[last], speaker, addressee))
        first = last + 1
    return tuple(turns)


def tokens_of(document: Document) -> Tokens:
    """The document's own tokens, or else those of simple rules, so that converting needs no model.

    They are cut so that every mention is whole words of one sentence.
    """
    if document.tokens is not None:
        return document.tokens
    mentions = [mention for chain in document.chains for mention in chain.mentions]
    spans = [(mention.start, mention.end) for mention in mentions]
    edges = {edge for mention in mentions for part in mention.parts for edge in part}
    cuts = {*edges, *document.breaks, *(edge for span in spans for edge in span)}
    starts, ends = edges_of(cut_at(cuts, (word.span() for word in _WORD.finditer(document.text))))
    firsts = {0, *(bisect_left(starts, offset) for offset in _breaks(document, set(starts)))}
    return Tokens(starts, ends, outside_mentions(document, starts, firsts))


def cut_at(offsets: Iterable[int], spans: Iterable[Span]) -> list[Span]:
    """The spans, each in pieces if any of the offsets lie inside it."""
    cuts, pieces = sorted(offsets), list[Span]()
    for start, end in spans:
        pieces += pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
    return pieces


def edges_of(spans: Sequence[Span]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The starts, and the ends."""
    return tuple(start for start, _ in spans), tuple(end for _, end in spans)


def outside_mentions(
    document: Document, starts: Sequence[int], words: Iterable[int]
) -> tuple[int, ...]:
    """Those of the words that no mention goes on into, so that a sentence may begin there."""
    inside = [0] * (len(starts) + 2)  # its running sum counts the mentions that do
    for mention in (mention for chain in document.chains for mention in chain.mentions):
        first, stop = bisect_left(starts, mention.start), bisect_left(starts, mention.end)
        if first < stop:
            inside[first + 1] += 1
            inside[stop] -= 1
    inside = list(accumulate(inside))
    return tuple(sorted(word for word in words if word < len(starts) and not inside[word]))


def _breaks(document: Document, starts: set[int]) -> list[int]:
    text = document.text
    stops = [
        stop.end()
        for stop in _SENTENCE_END.finditer(text)
        if stop.start() in starts and not text[stop.end() : stop.end() + 1].islower()
    ]
    return [*stops, *document.breaks, *(blank.end() for blank in BLANK_LINE.finditer(text))]


def forms_of(document: Document, tokens: Tokens) -> list[str]:
    """The words, with no tab or line break in any."""
    spans = zip(tokens.starts, tokens.ends, strict=True)
    return [one_line(document.text[start:end]) or "_" for start, end in spans]


def one_line(text: str) -> str:
    """The text with single spaces for its white space."""
    return " ".join(text.split())


def sentence_ranges(tokens: Tokens) -> list[range]:
    """The words of each sentence. Where none are marked, there is one."""
    bounds = sorted({0, *(tokens.sentences or ()), len(tokens)})
    return [range(first, stop) for first, stop in pairwise(bounds)]


def turn_of_each(document: Document, tokens: Tokens) -> list[Turn | None]:
    """The turn that each word lies in."""
    turns: list[Turn | None] = [None] * len(tokens)
    for turn in document.turns:
        first, stop = bisect_left(tokens.starts, turn.start), bisect_left(tokens.starts, turn.end)
        turns[first:stop] = [turn] * (stop - first)
    return turns


def words_under(tokens: Tokens, span: Span) -> Range | None:
    """The words that a span touches, if any."""
    first, last = bisect_right(tokens.ends, span[0]), bisect_left(tokens.starts, span[1]) - 1
    return (first, last) if first <= last and span[0] < span[1] else None


def word_ranges(mention: Mention, tokens: Tokens, losses: Losses) -> list[Range]:
    """The words of each part of a mention."""
    ranges: list[Range] = []
    for start, end in mention.parts or [(mention.start, mention.end)]:
        if (words := words_under(tokens, (start, end))) is None:
            continue
        if tokens.starts[words[0]] < start or tokens.ends[words[1]] > end:
            losses.add("mentions that begin or end inside a word are widened to the whole word")
        if ranges and words[0] <= ranges[-1][1]:
            ranges[-1] = ranges[-1][0], max(words[1], ranges[-1][1])
        else:
            ranges.append(words)
    return ranges


def plain_ranges(chain: Chain, tokens: Tokens, losses: Losses) -> list[Range]:
    """A chain's mentions, for a format that knows only unbroken runs of words."""
    found = []
    for mention in chain.mentions:
        if not (ranges := word_ranges(mention, tokens, losses)):
            losses.add(WORDLESS)
            continue
        if len(ranges) > 1:
            losses.add(GAPS_FILLED)
        if mention.empty_nodes:
            losses.add(EMPTY_NODES)
        found.append((ranges[0][0], ranges[-1][1]))
    return found
