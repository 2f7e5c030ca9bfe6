"""The `neural` parser: tags, and a biaffine score of arcs (Dozat and Manning 2017)."""

from itertools import pairwise

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints, runs
from corefkit.columns import Categories
from corefkit.contracts import State
from corefkit.document import Syntax
from corefkit.words import Words
from corefkit_neural.networks.layers import Layers, Tensor, one_thread
from corefkit_neural.networks.passages import Passage, inputs_of, passages, read, shuffled
from corefkit_neural.networks.training import Trained

_FARTHEST = 24
_IMPOSSIBLE = -1e4


@frozen
class NeuralParser(Trained):
    """UD tags, features and trees from an encoder's vectors."""

    def fit(self, words: Words, seed: int) -> State:
        names = {"tags": list(_tags(words).values), "relations": list(words.deprel.values)}
        return self.refit({"inputs": inputs_of(words), **names, "weights": {}}, words, seed)

    def refit(self, state: State, words: Words, seed: int) -> State:
        tags, relations = (
            _codes(_tags(words), state["tags"]),
            _codes(words.deprel, state["relations"]),
        )
        everything = np.ones(len(words.documents), dtype=bool)

        def loss(layers: Layers, stretches: Ints) -> Tensor:
            passage = Passage.of(words, stretches)
            network, tokens = _Network(self, state, layers, passage), passage.tokens
            head = passage.place + words.parent[tokens] - tokens
            inside = (head >= 0) & (head < np.diff(passage.offsets)[passage.stretch])
            head = np.where(inside, head, passage.place)
            inside &= passage.one_sentence[np.arange(len(head)), head]
            total = _loss(network.tags(), tags[tokens]) + _loss(
                network.arcs(), np.where(inside, head, -1)
            )
            total += _loss(network.relations(head), np.where(inside, relations[tokens], -1))
            return total / len(tokens)

        weights = self.train(
            "parser",
            state["weights"],
            lambda random: shuffled(words, everything, random),
            loss,
            seed,
        )
        return {**state, "weights": weights}

    def load(self, state: State) -> "_Loaded":
        return _Loaded(self, state, Layers(state["weights"]))


@frozen(eq=False)
class _Loaded:
    options: NeuralParser
    state: State
    layers: Layers

    @one_thread()
    def parse(self, words: Words) -> list[Syntax]:
        tag, relation, parent = np.zeros((3, len(words)), dtype=np.int64)
        for passage in passages(words):
            network, tokens = (
                _Network(self.options, self.state, self.layers, passage),
                passage.tokens,
            )
            arcs, head = network.arcs(), np.zeros(len(tokens), dtype=np.int64)
            pieces = runs(words.sentence[tokens] + passage.stretch)
            for low, high in pairwise(pieces.tolist()):
                first = passage.place[low]
                head[low:high] = first + best_tree(arcs[low:high, first : first + high - low])
            scores = network.relations(head)
            scores[:, np.equal(self.state["relations"], "root")] = _IMPOSSIBLE
            tag[tokens], relation[tokens] = network.tags().argmax(1), scores.argmax(1)
            parent[tokens] = tokens + head - passage.place

        # The later pieces of a sentence that was cut hang from the root of its first.
        roots = np.flatnonzero(parent == np.arange(len(words)))
        parent[roots] = roots[np.searchsorted(words.sentence[roots], words.sentence[roots])]
        heads = np.where(
            parent == np.arange(len(words)), -1, parent - words.document_offsets[words.document]
        )
        deprels = np.array(self.state["relations"], dtype=object)[relation]
        deprels[roots] = np.where(heads[roots] < 0, "root", "dep").tolist()
        tags = np.array([name.split("\t") for name in self.state["tags"]], dtype=object)[tag]
        columns = (np.full(len(words), "", dtype=object), *tags.T, heads, deprels)
        return [
            Syntax(*(tuple(column[low:high].tolist()) for column in columns))
            for low, high in pairwise(words.document_offsets.tolist())
        ]


class _Network:
    def __init__(
        self, options: NeuralParser, state: State, layers: Layers, passage: Passage
    ) -> None:
        self._layers, self._passage, self._state, self._width = (
            layers,
            passage,
            state,
            options.width,
        )
        self._x = read(layers, passage, state["inputs"], options)

    def tags(self) -> Tensor:
        """[words, tags]"""
        return self._layers.dense("tags", self._x, len(self._state["tags"]))

    def arcs(self) -> Tensor:
        """[words, longest]: each place of a word's stretch as its head. A root is its own."""
        layers, passage = self._layers, self._passage
        dependent = layers.dense(
            "arc", layers.hidden("dependent", self._x, self._width), self._width
        )
        scores = passage.products(layers, dependent, layers.hidden("head", self._x, self._width))
        step = np.arange(passage.grid.shape[1]) - passage.place[:, None]
        by_step = layers.dense("steps", self._x, 2 * _FARTHEST + 1).reshape(-1)
        own = np.arange(len(step))[:, None] * (2 * _FARTHEST + 1)
        scores = scores + layers.take(by_step, own + step.clip(-_FARTHEST, _FARTHEST) + _FARTHEST)
        return scores + layers.tensor(~passage.one_sentence * _IMPOSSIBLE)

    def relations(self, head: Ints) -> Tensor:
        """[words, relations], given the place of each word's head."""
        layers, passage = self._layers, self._passage
        governor = layers.take(self._x, passage.offsets[passage.stretch] + head)
        side = layers.tensor(np.sign(head - passage.place)[:, None])
        arc = layers.hidden("labelled", layers.join([self._x, governor, side]), self._width)
        return layers.dense("relations", arc, len(self._state["relations"]))


def best_tree(scores: Floats) -> Ints:
    """Each word's head, from [dependents, heads] scores. The one root is its own head.

    Each word takes its best head. A cycle is then joined to the tree where that loses the least.
    """
    words, regret = np.arange(len(scores)), scores - scores.max(axis=1, keepdims=True)
    others = np.where(words[:, None] == words, -np.inf, regret)
    heads: Ints = others.argmax(axis=1)
    root = (regret[words, words] - others.max(axis=1).clip(_IMPOSSIBLE)).argmax()
    heads[root] = root
    while True:
        top = heads
        for _ in range(len(words).bit_length()):  # pointer doubling ends on the root or on a cycle
            top = top[top]
        cycles, attached = np.unique(top[top != root]), np.flatnonzero(top == root)
        if not len(cycles):
            return heads
        gains = others[np.ix_(cycles, attached)] - others[cycles, heads[cycles], None]
        word, head = np.unravel_index(gains.argmax(), gains.shape)
        heads[cycles[word]] = attached[head]


def _tags(words: Words) -> Categories:
    columns = (words.upos.tolist(), words.xpos.tolist(), words.feats.tolist())
    return Categories.of("\t".join(map(str, tag)) for tag in zip(*columns, strict=True))


def _codes(column: Categories, known: list[str]) -> Ints:
    code = {name: number for number, name in enumerate(known)}
    return column.apply(lambda name: code.get(name, -1), np.int64)


def _loss(scores: Tensor, right: Ints) -> Tensor:
    """The summed cross-entropy of the rows whose answer is not -1."""
    rows = np.flatnonzero(right >= 0)
    return -scores.log_softmax(1)[rows, right[rows]].sum()
