"""The `neural` detector: a biaffine score of first and last words (Yu, Bohnet and Poesio 2020)."""

import numpy as np
from attrs import frozen

from corefkit.arrays import Bools, Floats, Ints, joint_key, likeliest
from corefkit.contracts import State
from corefkit.errors import ModelError
from corefkit.gold import Key
from corefkit.mentions import Mentions
from corefkit.options import option
from corefkit.words import Words
from corefkit_neural.networks.layers import Layers, Tensor, one_thread
from corefkit_neural.networks.passages import (
    Passage,
    guidelines_of,
    inputs_of,
    passages,
    read,
    shuffled,
)
from corefkit_neural.networks.training import Trained

_LONG = 20
"""Spans of more words are alike in length."""
_SHAPES = 9
_PRIOR = -4.0


@frozen
class NeuralDetector(Trained):
    """Scores every span of a sentence from an encoder's vectors, and from any trees."""

    threshold: float = option(
        0.04, "The least probability that a head has a mention.", retrain=False, low=0.001, high=1
    )

    def fit(self, words: Words, key: Key, seed: int) -> State:
        return self.refit({"inputs": inputs_of(words), "weights": {}}, words, key, seed)

    def refit(self, state: State, words: Words, key: Key, seed: int) -> State:
        if not key.complete[key.mentions.document].any():
            raise ModelError("the detector has no document in which every mention is marked")
        marked = np.unique(key.mentions.first * len(words) + key.mentions.stop)

        def loss(layers: Layers, stretches: Ints) -> Tensor:
            first, stop, scores = self.spans(layers, Passage.of(words, stretches), state)
            wanted = first * len(words) + stop
            truth = marked[np.searchsorted(marked, wanted).clip(max=len(marked) - 1)] == wanted
            return layers.binary_loss(scores, truth) / len(np.unique(first))

        weights = self.train(
            "detector",
            state["weights"],
            lambda random: shuffled(words, key.complete, random),
            loss,
            seed,
        )
        return {**state, "weights": weights}

    def load(self, state: State) -> "_Loaded":
        return _Loaded(self, state, Layers(state["weights"]))

    def spans(self, layers: Layers, passage: Passage, state: State) -> tuple[Ints, Ints, Tensor]:
        """[spans] each: the first token, the one after the last, and a mention's log-odds."""
        known = state["inputs"]["guidelines"]
        x, scheme = (
            read(layers, passage, state["inputs"], self),
            guidelines_of(passage, known),
        )
        x = layers.join([x, layers.tensor(np.eye(len(known))[scheme] * 3)])
        opening, closing = (layers.hidden(side, x, self.width) for side in ("first", "last"))
        table = passage.products(layers, layers.dense("span", opening, self.width), closing)

        longest = table.shape[1]
        word, last = np.nonzero(
            passage.one_sentence & (np.arange(longest) >= passage.place[:, None])
        )
        length = last - passage.place[word]
        scores = layers.take(table.reshape(-1), word * longest + last) + _PRIOR
        # Each end has a say on the span's length, and on how it lies in the tree.
        kinds = np.stack([length.clip(max=_LONG - 1), _LONG + _shapes(passage, word, last)])
        for side, states, end in (("first", opening, word), ("last", closing, word + length)):
            says = layers.dense(f"{side}.kinds", states, _LONG + _SHAPES).reshape(-1)
            scores = scores + layers.take(says, end * (_LONG + _SHAPES) + kinds).sum(0)
        return passage.tokens[word], passage.tokens[word] + length + 1, scores


@frozen(eq=False)
class _Loaded:
    options: NeuralDetector
    state: State
    layers: Layers

    @one_thread()
    def detect(self, words: Words) -> Mentions:
        """The likeliest span of each head, unless it crosses a likelier one."""
        found = [(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64), np.empty(0))]
        for passage in passages(words):
            first, stop, scores = self.options.spans(self.layers, passage, self.state)
            likely = (chance := self.layers.sigmoid(scores)) >= self.options.threshold / 4
            found.append((first[likely], stop[likely], chance[likely]))
        first, stop, chance = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((-stop, first))
        spans = Mentions.at(words, first[order], stop[order], score=chance[order])

        # A coordination and its first conjunct share a head. With no tree, no spans share one.
        is_parsed = np.array(
            [document.syntax is not None for document in words.documents], dtype=bool
        )
        head = np.where(is_parsed[spans.document], spans.head, -1 - np.arange(len(spans)))
        group = joint_key(head, spans.is_coordination)
        spans = spans.take(likeliest(group, spans.score, self.options.threshold))
        return spans.take(uncrossed(spans.first, spans.stop, spans.score))


def uncrossed(first: Ints, stop: Ints, score: Floats) -> Bools:
    """Which spans are kept when, from the best down, one that crosses a kept one is dropped."""
    kept = np.zeros(len(first), dtype=bool)
    size = int(stop.max(initial=0)) + 1
    farthest_stop, earliest_first = [0] * size, [size] * size  # of the spans that end at each token
    for row in np.argsort(-score, kind="stable").tolist():
        low, high = int(first[row]), int(stop[row])
        inner = slice(low + 1, high)
        if (
            max(farthest_stop[inner], default=0) <= high
            and min(earliest_first[inner], default=size) >= low
        ):
            kept[row] = True
            farthest_stop[low] = max(farthest_stop[low], high)
            earliest_first[high] = min(earliest_first[high], low)
    return kept


def _shapes(passage: Passage, word: Ints, last: Ints) -> Ints:
    """How each span lies in the tree: 1, 2 or more arcs enter it, and 0, 1 or more leave."""
    words, tokens, stretch, place = passage.words, passage.tokens, passage.stretch, passage.place
    count, longest = passage.grid.shape
    head = place + words.parent[tokens] - tokens
    attached = ~words.is_root[tokens] & (head >= 0) & (head < longest)
    arcs = np.zeros((count, longest + 1, longest + 1), dtype=np.int16)  # dependents by heads
    arcs[stretch[attached], place[attached] + 1, head[attached] + 1] = 1
    before = arcs.cumsum(1, dtype=np.int16).cumsum(2, dtype=np.int16)
    own, low, high = stretch[word], place[word], last + 1
    within = (
        before[own, high, high]
        - before[own, low, high]
        - before[own, high, low]
        + before[own, low, low]
    )
    leaving = before[own, -1, high] - before[own, -1, low] - within
    shapes: Ints = (high - low - within - 1).clip(0, 2) * 3 + leaving.clip(0, 2)
    return shapes
