"""A document as an encoder reads it: pieces of words, in windows of whole sentences."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Self

import numpy as np
from attrs import frozen

from corefkit.arrays import Array, Floats, Ints, ranges
from corefkit.document import Document

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_LONGEST_WORD = 40
_PLAIN = str.maketrans("“”„‘’ʼ", "\"\"\"'''")
_EMOJI = re.compile("[\u231a-\u23fa\u2600-\u27bf\u2b1b-\u2b55\ufe0f\U0001f000-\U0001faff]")
_CODE = re.compile(r"`[^`]+`")
_LIKE_PRONOUNS = frozenset(["WHO", "ITS", "HIS", "SHE", "HE", "IT"])
_CLINGING = re.compile(r"[,.;:!?)\]%]+|'[a-z]{1,2}|n't", re.IGNORECASE)
"""Tokenised corpora put a space before these, and the encoder's own training text did not."""
_USUAL_FILL = 0.86
"""Windows aim at this share of their limit, which leaves room to reach the end of a sentence."""
_LEVELS = 20
"""Vectors are stored as int8, with so many levels to the mean size of a value. The few dimensions
that this cuts off are nearly constant."""
SHAPES = 12


@frozen(eq=False)
class Pieces:
    """Word `i` is made of the pieces `ids[first[i]:stop[i]]`."""

    ids: Ints
    first: Ints
    stop: Ints
    sentences: Ints
    """The first piece of each sentence, or of the speaker's name before it."""
    shapes: Ints
    """[pieces]: what an uncased vocabulary loses. The capitals that a piece begins with, up to two,
    plus 3 if it follows a space, plus 6 if it opens a sentence."""

    @classmethod
    def of(cls, document: Document, tokenizer: "Tokenizer") -> Self:
        """The pieces of a document that has tokens."""
        text, starts, ends, sentences = _spelt_out(document)
        encoding = tokenizer.encode(text, add_special_tokens=False)
        offsets = np.array(encoding.offsets or [(0, 0)])
        first = np.searchsorted(offsets[:, 1], starts, "right").clip(max=len(offsets) - 1)
        stop = np.maximum(np.searchsorted(offsets[:, 0], ends), first + 1)
        opening = np.searchsorted(offsets[:, 1], sentences, "right")
        letters, at = np.frombuffer(f" {text}  ".encode("utf-32-le"), "<U1"), offsets[:, 0]
        before, capital, second = (
            letters[at],
            *np.strings.isupper([letters[at + 1], letters[at + 2]]),
        )
        shapes = 3 * (before == " ") + capital + (capital & second)
        shapes[opening.clip(max=len(shapes) - 1)] += 6
        return cls(np.array(encoding.ids or [0]), first, stop, opening, shapes)

    def vectors(self, run: Callable[[slice], Floats], limit: int, *shape: int) -> Array:
        """[words, layers, width], int8: the mean of what `run` gives each word's pieces."""
        vectors = np.empty((len(self.first), *shape), dtype=np.int8)
        for window in self.windows(limit):
            words, parts, offsets = self.words_in(window)
            if len(parts):
                states = run(window)
                sums = states[parts[offsets[:-1]]]
                for word in np.flatnonzero(np.diff(offsets) > 1).tolist():  # `reduceat` is slower
                    sums[word] = states[parts[offsets[word] : offsets[word + 1]]].sum(axis=0)
                size = np.abs(sums).mean(axis=-1, keepdims=True).clip(1e-12)
                vectors[words] = np.round(sums * (_LEVELS / size)).clip(-127, 127)
        return vectors

    def words_in(self, window: slice) -> tuple[slice, Ints, Ints]:
        """The words that begin in a window, and their pieces' places in it, as ragged rows."""
        words = slice(*np.searchsorted(self.first, [window.start, window.stop]))
        parts, offsets = ranges(self.first[words], self.stop[words].clip(max=window.stop))
        return words, parts - window.start, offsets

    def windows(self, limit: int) -> Iterator[slice]:
        """Stretches of at most `limit` pieces, about equally long so that none lacks context."""
        low, total = 0, len(self.ids)
        while total - low > limit:
            left = total - low
            wanted = low + left // math.ceil(left / (_USUAL_FILL * limit))
            first, stop = np.searchsorted(self.sentences, [low + limit // 4, low + limit], "right")
            cuts = self.sentences[first:stop]
            high = int(cuts[np.abs(cuts - wanted).argmin()]) if len(cuts) else wanted
            yield slice(low, high)
            low = high
        yield slice(low, total)


def _spelt_out(document: Document) -> tuple[str, list[int], list[int], list[int]]:
    """The words as one line, with the offsets of words and sentences in it.

    A new speaker's name stands before the turn, and a heading gets a full stop.
    """
    tokens, text = document.tokens, document.text
    assert tokens is not None
    opens = set(tokens.sentences or (0,))
    speakers = {bisect_left(tokens.starts, turn.start): turn.speaker for turn in document.turns}
    parts: list[str] = []
    starts, ends, sentences = [], [], []
    at, previous, speaker = 0, "", None
    for number, (start, end) in enumerate(zip(tokens.starts, tokens.ends, strict=True)):
        word = text[start : min(end, start + _LONGEST_WORD)]
        if not word.isalnum():
            word = _familiar(word)
        elif word in _LIKE_PRONOUNS and previous in ("the", "The", "("):
            word = "NASA"  # an acronym that an uncased vocabulary cannot mistake
        spaced = number and start > tokens.ends[number - 1] and not _CLINGING.fullmatch(word)
        gap = " " if spaced else ""
        if number in opens:
            gap = ". " if previous[-1:].isalnum() else " " * bool(number)
            sentences.append(at + len(gap))
        if speakers.get(number, speaker) != speaker:
            speaker = speakers[number]
            gap += f"{speaker[:_LONGEST_WORD]}: "
        starts.append(at + len(gap))
        ends.append(at := at + len(gap) + len(word))
        parts += gap, (previous := word)
    return "".join(parts).encode(errors="replace").decode(), starts, ends, sentences


def _familiar(word: str) -> str:
    """The corpora have no emoji and no code, so these are shown as what they do in a sentence."""
    if _EMOJI.search(word):
        return "!"
    return "Linux" if _CODE.fullmatch(word) else word.translate(_PLAIN)
