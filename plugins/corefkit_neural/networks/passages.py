"""How every neural component reads words: a mix of the encoder's layers, then usually a BiLSTM.

The LSTM reads *stretches*, which are a few whole sentences of one document. A *passage* is some
stretches, which a network takes at once.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from attrs import frozen

from corefkit.arrays import Bools, Ints, blocks, ranges, row_of
from corefkit.contracts import State
from corefkit.words import Words
from corefkit_neural.networks.layers import Layers, Tensor
from corefkit_neural.networks.training import Trained

LONGEST_STRETCH = 160
"""A longer sentence is cut."""
_USUAL_STRETCH = 72
_WORDS_AT_ONCE = 3000
_WORDS_A_STEP = 700
_SAMPLE = 5000


def stretches_of(words: Words) -> Ints:
    """[stretches + 1]: where each begins. Ask for it through `words.derive`."""
    sentences = pairwise(words.sentence_offsets.tolist())
    cuts = np.array([*(c for s in sentences for c in range(*s, LONGEST_STRETCH)), len(words)])
    starts = [len(words)]
    for low, high in pairwise(np.searchsorted(cuts, words.document_offsets).tolist()):
        own = cuts[low : high + 1]
        starts += [own[block.start] for block in blocks(np.diff(own), _USUAL_STRETCH)]
    return np.sort(starts)


@frozen(eq=False, slots=False)
class Passage:
    """Some stretches. Its words are counted from 0, one stretch after another."""

    words: Words
    tokens: Ints
    """[words]: their positions in `words`, ascending."""
    offsets: Ints
    """[stretches + 1]"""

    @classmethod
    def of(cls, words: Words, stretches: Ints) -> "Passage":
        """The passage of the stretches with these numbers."""
        bounds, ordered = words.derive(stretches_of), np.unique(stretches)
        return cls(words, *ranges(bounds[ordered], bounds[ordered + 1]))

    @classmethod
    def around(cls, words: Words, tokens: Ints) -> "Passage":
        """The passage of the stretches that hold these tokens."""
        return cls.of(words, np.searchsorted(words.derive(stretches_of), tokens, "right") - 1)

    @cached_property
    def stretch(self) -> Ints:
        """[words]: the stretch that each is in."""
        return row_of(self.offsets)

    @cached_property
    def place(self) -> Ints:
        """[words]: each one's place in its stretch."""
        return np.arange(len(self.tokens)) - self.offsets[self.stretch]

    @cached_property
    def grid(self) -> Ints:
        """[stretches, longest]: the words. A short stretch repeats its last."""
        places = np.arange(np.diff(self.offsets).max())
        return np.minimum(self.offsets[:-1, None] + places, self.offsets[1:, None] - 1)

    @cached_property
    def one_sentence(self) -> Bools:
        """[words, longest]: which places of a word's stretch are in its sentence."""
        sentence, grid = self.words.sentence[self.tokens], self.grid
        filled = np.diff(grid, prepend=-1) > 0
        same: Bools = (sentence[grid][self.stretch] == sentence[:, None]) & filled[self.stretch]
        return same

    def products(self, layers: Layers, own: Tensor, other: Tensor) -> Tensor:
        """[words, longest]: each word's `own` vector times the `other` of each in its stretch."""
        table = layers.take(own, self.grid) @ layers.take(other, self.grid).swapaxes(1, 2)
        longest = self.grid.shape[1]
        rows = layers.take(table.reshape(-1, longest), self.stretch * longest + self.place)
        return rows * own.shape[-1] ** -0.5


def passages(words: Words) -> Iterator[Passage]:
    """All the words, in order. No passage has two documents, so none depends on its batch."""
    bounds = words.derive(stretches_of)
    for low, high in pairwise(np.searchsorted(bounds, words.document_offsets).tolist()):
        for block in blocks(np.diff(bounds[low : high + 1]), _WORDS_AT_ONCE):
            yield Passage.of(words, np.arange(low, high)[block])


def shuffled(words: Words, documents: Bools, random: np.random.Generator) -> list[Ints]:
    """The stretches of the wanted documents in steps. Like lengths go together, to pad less."""
    bounds = words.derive(stretches_of)
    wanted, sizes = np.flatnonzero(documents[words.document[bounds[:-1]]]), np.diff(bounds)
    order = wanted[np.argsort(sizes[wanted] * random.uniform(0.85, 1.15, len(wanted)))]
    steps = [order[block] for block in blocks(sizes[order], _WORDS_A_STEP)]
    return [steps[number] for number in random.permutation(len(steps))]


def inputs_of(words: Words) -> State:
    """What `read` needs to know of the training words: their vectors' scale, and guidelines."""
    sample = words.vectors(np.arange(0, len(words), len(words) // _SAMPLE + 1)).astype(np.float32)
    spread = sample.std(axis=0)
    return {
        "mean": sample.mean(axis=0),
        "spread": spread + 0.1 * spread.mean() + 1e-6,
        "guidelines": list(dict.fromkeys(document.guidelines for document in words.documents)),
    }


def guidelines_of(passage: Passage, known: Sequence[str | None]) -> Ints:
    """[words]: the position of each one's guidelines. Unknown ones count as the first."""
    numbers, index = np.unique(passage.words.document[passage.tokens], return_inverse=True)
    names = [passage.words.documents[number].guidelines for number in numbers.tolist()]
    return np.array([known.index(name) if name in known else 0 for name in names])[index]


def read(layers: Layers, passage: Passage, inputs: State, options: Trained) -> Tensor:
    """[words, width]: the state of each word."""
    width, dropout = options.width, options.dropout
    vectors = layers.tensor(passage.words.vectors(passage.tokens))
    mix = layers.weight("mix", *vectors.shape[1:], mean=1.0) / layers.tensor(inputs["spread"])
    mix = mix * (1.3 / vectors.shape[1])
    x = (vectors * mix).sum(1) - (layers.tensor(inputs["mean"]) * mix).sum(0)
    x = layers.dense("projection", layers.dropout(x, dropout), width)
    schemes = layers.weight("guidelines", len(inputs["guidelines"]), width, spread=0.2)
    x = x + layers.take(schemes, guidelines_of(passage, inputs["guidelines"]))
    if not options.recurrent:
        return x

    # Backwards, a stretch is mirrored within its own length, so that padding always comes last.
    count, stretch, place = len(passage.grid), passage.stretch, passage.place
    mirrored = passage.offsets[stretch + 1] - 1 - place
    given, states = layers.dropout(x, dropout), []
    for name, order, size in (
        ("forward", np.arange(len(place)), width // 2),
        ("backward", mirrored, width - width // 2),
    ):
        run = layers.lstm(name, layers.take(given, order[passage.grid].T), size)
        states.append(layers.take(run.reshape(-1, size), place[order] * count + stretch))
    return layers.dropout(x + 2 * layers.join(states), dropout)
