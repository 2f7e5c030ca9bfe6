"""The bundled word vectors, and the featurizer that offers them as evidence."""

from functools import cache
from pathlib import Path

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints
from corefkit.candidates import Candidates
from corefkit.columns import Columns
from corefkit.mentions import Mentions
from corefkit.options import option
from corefkit.words import Words

DATA = Path(__file__).parent / "data"
STEPS_PER_DEVIATION = 24
"""The stored bytes are the vectors times this."""

_PAIRS_AT_ONCE = 4096


@frozen
class Vectors:
    """English word vectors of the head and its neighbours, and the similarity of two mentions."""

    dimensions: int = option(96, "Leading dimensions of the head's vector.", low=0, high=96)
    context: int = option(0, "The same for the governor and the first word.", low=0, high=96)

    def anaphor(self, mentions: Mentions) -> Columns:
        return self._of(mentions, "m_")

    def candidate(self, mentions: Mentions) -> Columns:
        return self._of(mentions, "c_")

    def pair(self, candidates: Candidates) -> Columns:
        head, content, governor = candidates.mentions.derive(_directions)
        anaphor, candidate = candidates.anaphor, candidates.candidate
        return {
            "head_cosine": _dots(head, head, anaphor, candidate),
            "content_cosine": _dots(content, content, anaphor, candidate),
            "governor_cosine": _dots(governor, governor, anaphor, candidate),
            "fit_cosine": _dots(governor, head, anaphor, candidate),
        }

    def _of(self, mentions: Mentions, prefix: str) -> Columns:
        words = mentions.words
        wanted = {
            "vector": (mentions.head, self.dimensions),
            "governor_vector": (words.parent[mentions.head], self.context),
            "first_vector": (mentions.first, self.context),
        }
        return {
            prefix + name: _vectors(words, tokens, width)
            for name, (tokens, width) in wanted.items()
            if width
        }


@cache
def vector_table() -> tuple[dict[str, int], Ints]:
    """The row of each lower-case word, and the table, whose last row is zeros."""
    with np.load(DATA / "vectors.npz") as stored:
        words = stored["words"].tobytes().decode().split("\n")
        table = np.pad(stored["table"], ((0, 1), (0, 0)))
    return {word: row for row, word in enumerate(words)}, table


def _rows(words: Words) -> Ints:
    row_of = vector_table()[0]
    return words.lower.apply(lambda word: row_of.get(word, -1), np.int32)


def _vectors(words: Words, tokens: Ints, width: int | None = None) -> Floats:
    stored = vector_table()[1][words.derive(_rows)[tokens], :width]
    return stored.astype(np.float32) / np.float32(STEPS_PER_DEVIATION)


def _directions(mentions: Mentions) -> tuple[Floats, Floats, Floats]:
    """Unit vectors of each mention's head, of its content words together, and of its governor."""
    words = mentions.words
    tokens, offsets = mentions.tokens
    counted = words.upos.isin("NOUN", "PROPN", "ADJ", "VERB", "NUM")[tokens]
    counted |= tokens == np.repeat(mentions.head, np.diff(offsets))
    stored = vector_table()[1][np.where(counted, words.derive(_rows)[tokens], -1)]
    content = np.add.reduceat(stored, offsets[:-1], dtype=np.int32) if len(tokens) else stored
    head, governor = _vectors(words, mentions.head), _vectors(words, words.parent[mentions.head])
    return _unit(head), _unit(content.astype(np.float32)), _unit(governor)


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    return unit


def _dots(ours: Floats, theirs: Floats, left: Ints, right: Ints) -> Floats:
    dots = np.empty(len(left), dtype=np.float32)
    for low in range(0, len(left), _PAIRS_AT_ONCE):
        rows = slice(low, low + _PAIRS_AT_ONCE)
        pair = ours.take(left[rows], axis=0), theirs.take(right[rows], axis=0)
        np.einsum("ij,ij->i", *pair, out=dots[rows])
    return dots
