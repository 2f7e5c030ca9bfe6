"""One scale of positions for a key document and its response, whatever their tokenisation.

A position counts the key's non-space characters. Empty nodes lie past the end of the text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from corefkit.arrays import Ints, offsets_of
from corefkit.document import Document, Mention, Span, Syntax, Tokens
from corefkit.errors import InputError, warn
from corefkit.scoring._pairing import place_of

Extent = tuple[Span, ...]
"""What a mention covers: stretches of positions, in order, no two touching."""

_SPACES = [code for code in range(0x3001) if chr(code).isspace()]


def tokens_of(document: Document) -> Tokens:
    """The document's tokens or, if it has none, its plain words as one sentence."""
    if document.tokens is not None:
        return document.tokens
    words = list(re.finditer(r"\w+|\S", document.text))
    starts, ends = tuple(word.start() for word in words), tuple(word.end() for word in words)
    return Tokens(starts, ends, (0,) if words else ())


class Side:
    """One of the two documents, with the position of each of its character offsets."""

    def __init__(self, document: Document, positions: Ints, empty_nodes: dict[str, Span]) -> None:
        self.document = document
        self._positions = positions
        self._empty_nodes = empty_nodes

    def span(self, start: int, end: int) -> Span:
        """Where a stretch of this document's text lies on the common scale."""
        if not 0 <= start <= end < len(self._positions):
            message = f"document {self.document.id!r} has a mention at {start} to {end}"
            raise InputError(f"{message}, outside its text", *place_of(self.document))
        return self._positions.item(start), self._positions.item(end)

    def offsets(self, extent: Extent) -> Span:
        """The stretch of this document's text that encloses an extent's words."""
        length = len(self.document.text)
        spans = [span for span in extent if span[1] <= self._positions[-1]]
        if not spans:
            return length, length
        start = int(self._positions.searchsorted(spans[0][0], "right")) - 1
        return start, max(start, int(self._positions.searchsorted(spans[-1][1], "left")))

    def extent(self, mention: Mention) -> Extent:
        """The words of a mention."""
        spans = [self.span(*part) for part in mention.parts or [(mention.start, mention.end)]]
        if mention.empty_nodes:
            spans = [span for span in spans if span[0] < span[1]]
            spans += [self._empty_nodes[name] for name in mention.empty_nodes]
        return _merged(spans) if len(spans) > 1 else (spans[0],)

    def words(self) -> tuple[list[int], list[int]]:
        """The starts and ends of the tokens, or of plain words where there are no tokens."""
        tokens = tokens_of(self.document)
        starts, ends = self._positions[np.array([tokens.starts, tokens.ends], np.int64)].tolist()
        return starts, ends


class Alignment:
    """A key document and its response on one scale. Raises `InputError` if their texts differ."""

    def __init__(self, key: Document, response: Document) -> None:
        positions = _non_space_before(key.text)
        if key.text == response.text:
            others = positions
        elif "".join(key.text.split()) == "".join(response.text.split()):
            others = _non_space_before(response.text)
        elif key.tokens and response.tokens and _same_shape(key.tokens, response.tokens):
            _warn_of_words(key, key.tokens, response, response.tokens)
            others = positions[_by_token(key.tokens, response.tokens, len(response.text))]
        else:
            raise _mismatch(key, response)
        names = {
            name
            for document in (key, response)
            for chain in document.chains
            for mention in chain.mentions
            for name in mention.empty_nodes
        }
        self._length = int(positions[-1])
        places = range(self._length + 1, self._length + 1 + 2 * len(names), 2)
        empty = {name: (at, at + 1) for name, at in zip(sorted(names), places, strict=True)}
        self.key = Side(key, positions, empty)
        self.response = Side(response, others, empty)

    def size(self, extent: Iterable[Span]) -> int:
        """How many words an extent touches."""
        return sum(len(self._touched(span)) or 1 for span in extent)

    def head(self, side: Side, mention: Mention) -> Span:
        """A mention's annotated head, else its head in the tree, else its first word."""
        extent = side.extent(mention)
        if mention.head is not None:
            start, end = side.span(*mention.head)
            if start < end:
                return start, end
            if mention.empty_nodes:
                return next(span for span in extent if span[0] > self._length)
        word = self._head_word(extent)
        if word is None:
            return extent[0]
        starts, ends = self._words
        return max(starts[word], extent[0][0]), min(ends[word], extent[-1][1])

    def heads(self, mention: Mention) -> list[Span]:
        """Every head that a key mention allows."""
        return [self.head(self.key, mention), *(self.key.span(*h) for h in mention.other_heads)]

    def head_source(self, mention: Mention) -> str:
        """Where a mention's head comes from, as the signature names it."""
        if mention.head is not None:
            return "annotated"
        return "first-word" if self._tree is None else "tree"

    def head_tag(self, extent: Extent) -> str | None:
        """The universal part of speech of an extent's head, if either side has a tree."""
        word = self._head_word(extent)
        return None if word is None or self._tree is None else self._tree.upos[word]

    @cached_property
    def _parsed(self) -> Side:
        """The side whose words and tree serve both, so that equal spans have equal heads."""
        return max(
            (self.key, self.response),
            key=lambda side: (side.document.syntax is not None, side.document.tokens is not None),
        )

    @property
    def _tree(self) -> Syntax | None:
        return self._parsed.document.syntax

    @cached_property
    def _words(self) -> tuple[list[int], list[int]]:
        return self._parsed.words()

    @cached_property
    def _ranks(self) -> list[int]:
        """Each word's depth in the tree. Punctuation comes after every other word."""
        if self._tree is None:
            return [0] * len(self._words[0])
        heads = np.array(self._tree.heads, dtype=np.int64)
        depth, above = (heads >= 0) * 1, np.where(heads >= 0, heads, np.arange(len(heads)))
        for _ in range(len(heads).bit_length()):  # pointer doubling
            depth, above = depth + depth[above], above[above]
        punctuation = np.array([deprel == "punct" for deprel in self._tree.deprels], dtype=bool)
        ranks: list[int] = (depth + punctuation * 2 * len(heads)).tolist()
        return ranks

    def _touched(self, span: Span) -> range:
        starts, ends = self._words
        return range(bisect_right(ends, span[0]), bisect_left(starts, span[1]))

    def _head_word(self, extent: Extent) -> int | None:
        words = (word for span in extent for word in self._touched(span))
        return min(words, key=self._ranks.__getitem__, default=None)


def _merged(spans: list[Span]) -> Extent:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)


def _non_space_before(text: str) -> Ints:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    return offsets_of(np.isin(codes, _SPACES, invert=True).astype(np.int8))


def _same_shape(key: Tokens, response: Tokens) -> bool:
    marked = key.sentences is not None and response.sentences is not None
    return len(key) == len(response) and (not marked or key.sentences == response.sentences)


def _by_token(key: Tokens, response: Tokens, length: int) -> Ints:
    """The key's offset for each of the response's: the same place in the same token."""
    offsets = np.arange(length + 1)
    starts, ends = np.array(response.starts), np.array(response.ends)
    token = np.maximum(np.searchsorted(starts, offsets, "right") - 1, 0)
    low, high = np.array(key.starts)[token], np.array(key.ends)[token]
    return np.where(offsets >= ends[token], high, np.clip(low + offsets - starts[token], low, high))


def _warn_of_words(key: Document, ours: Tokens, response: Document, theirs: Tokens) -> None:
    spans = zip(ours.starts, ours.ends, theirs.starts, theirs.ends, strict=True)
    words = ((key.text[a:b], response.text[c:d]) for a, b, c, d in spans)
    if differing := [pair for pair in words if pair[0] != pair[1]]:
        expected, found = differing[0]
        warn(
            f"document {key.id!r} is aligned with the key by position, but differs in "
            f"{len(differing)} of {len(ours)} words; the first is {found[:40]!r} "
            f"where the key has {expected[:40]!r}",
            *place_of(response),
        )


def _mismatch(key: Document, response: Document) -> InputError:
    ours, theirs = ("".join(document.text.split()) for document in (key, response))
    pairs = enumerate(zip(ours, theirs, strict=False))
    agreed = next((n for n, (a, b) in pairs if a != b), min(len(ours), len(theirs)))

    def there(text: str) -> str:
        at = int(np.searchsorted(_non_space_before(text), agreed, "right")) - 1
        if at == len(text):
            return f"ends after {' '.join(text[-30:].split())!r}"
        return f"reads {' '.join(text[max(at - 20, 0) : at + 20].split())!r}"

    name, line = place_of(key)
    where = "" if name is None else f" ({name})" if line is None else f" ({name}:{line})"
    return InputError(
        f"document {response.id!r} cannot be aligned with the key{where}: the response "
        f"{there(response.text)} where the key {there(key.text)}",
        *place_of(response),
    )
