"""The network's parameters, how it scores a table, and its backward pass.

The first layer is a sum over the table's blocks, so a block's stored row is projected once however
many rows share it. That projection is most of the arithmetic.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Self

import numpy as np
from attrs import asdict, frozen

from corefkit.arrays import Floats, Ints
from corefkit.contracts import State
from corefkit.table import Block, Table
from corefkit_learners import fitted
from corefkit_learners.fitted import Reasons, weighed
from corefkit_learners.losses import probabilities
from corefkit_learners.network_inputs import Inputs

_SHARED_ROWS = 32_768
"""So many rows share their blocks' projections at a time."""
_CACHED_ROWS = 768
"""So many rows go through the layers at a time, which keeps them in the processor's cache."""
_VALUE_STEP, _WEIGHT_STEP = 2.0**-7, 2.0**-10
"""A fitted network computes in fixed point: its values and weights are multiples of these.

Any sum of their products below 128 is then exact in float32. BLAS adds in an order that depends on
a row's place in the matrix, so without this a score would depend on the rest of its batch.
"""
Gradient = tuple[Floats, Floats, Ints | None]
"""A parameter, its gradient, and the parameter's rows that it is for if not for all."""


@frozen(eq=False)
class Projection:
    """One block's part of the first layer."""

    inputs: Inputs
    embedding: Floats
    weights: Floats

    def read(self, values: Floats, codes: Ints) -> Floats:
        """[rows, inputs]: numbers, flags, then each categorical column's embedding."""
        embedded = self.embedding.take(codes, axis=0)
        flat = embedded.reshape(len(values), codes.shape[1] * self.embedding.shape[1])
        return np.concatenate([*self.inputs.numbers(values), flat], axis=1)

    def __call__(self, values: Floats) -> Floats:
        result = np.empty((len(values), self.weights.shape[1]), dtype=self.weights.dtype)
        for start in range(0, len(values), _CACHED_ROWS):
            some = values[start : start + _CACHED_ROWS]
            read = self.read(some, self.inputs.codes(some))
            np.matmul(_stepped(read), self.weights, out=result[start : start + _CACHED_ROWS])
        return result


@frozen(eq=False)
class Layers:
    """A network's parameters. Once fitted, it is the classifier or the ranker."""

    projections: tuple[Projection, ...]
    weights: tuple[Floats, ...]
    """Of each layer after the first; the last gives the scores."""
    biases: tuple[Floats, ...]
    """Of every layer."""

    @classmethod
    def random(
        cls, inputs: Sequence[Inputs], embedding: int, widths: Sequence[int], seed: int
    ) -> Self:
        """A network to train, with layers of these widths, the output included."""
        rng = np.random.default_rng(seed)

        def normal(rows: int, columns: int, fan_in: float) -> Floats:
            return rng.normal(0, fan_in**-0.5, (rows, columns)).astype(np.float32)

        sizes = [len(each.sources(embedding)) for each in inputs]
        projections = tuple(
            # Embeddings start small, so a category that training seldom meets says little.
            Projection(
                each,
                normal(each.embeddings, embedding, 100),
                normal(size, widths[0], max(size, 1) * len(sizes)),
            )
            for each, size in zip(inputs, sizes, strict=True)
        )
        weights = tuple(normal(a, b, a) for a, b in itertools.pairwise(widths))
        return cls(projections, weights, tuple(np.zeros(w, dtype=np.float32) for w in widths))

    @classmethod
    def load(cls, state: State) -> Self:
        def single(part: State, key: str, *shape: int | None) -> Floats:
            return fitted.floats(part, key, *shape).astype(np.float32)

        biases = [single(state, "bias", None)]
        weights = []
        for layer in fitted.parts(state, "layers"):
            biases.append(single(layer, "bias", None))
            weights.append(single(layer, "weights", len(biases[-2]), len(biases[-1])))
        fitted.require(all(map(len, biases)), "layers")
        projections = []
        for block in fitted.parts(state, "blocks"):
            inputs = Inputs.load(block)
            embedding = single(block, "embedding", inputs.embeddings, None)
            size = len(inputs.sources(embedding.shape[1]))
            first = single(block, "weights", size, len(biases[0]))
            projections.append(Projection(inputs, embedding, first))
        return cls(tuple(projections), tuple(weights), tuple(biases))

    def state(self) -> State:
        def half(**arrays: Floats) -> dict[str, Floats]:
            stepped = {k: np.rint(a / _WEIGHT_STEP) * _WEIGHT_STEP for k, a in arrays.items()}
            return {k: a.clip(-6e4, 6e4).astype(np.float16) for k, a in stepped.items()}

        blocks = [
            asdict(p.inputs, recurse=False)
            | half(embedding=_stepped(p.embedding.copy()), weights=p.weights)
            for p in self.projections
        ]
        later = zip(self.weights, self.biases[1:], strict=True)
        layers = [half(weights=weights, bias=bias) for weights, bias in later]
        return {"blocks": blocks, "layers": layers, **half(bias=self.biases[0])}

    def predict(self, table: Table) -> Floats:
        return probabilities(self._scores(table))

    def score(self, table: Table) -> Floats:
        return self._scores(table)[:, 0]

    def explain(self, table: Table) -> Reasons:
        """Gradient times input, summed over the inputs that each feature gives."""
        chosen = self._scores(table).argmax(axis=1)
        own = [Block(b.features, b.values[b.index], np.arange(len(table))) for b in table.blocks]
        run = Pass.through(self, own)
        slope = run.slopes(np.eye(run.scores.shape[1], dtype=np.float32)[chosen])[0]
        contributions = []
        for projection, read in zip(self.projections, run.read, strict=True):
            sources = projection.inputs.sources(projection.embedding.shape[1])
            belongs = sources[:, None] == np.arange(projection.inputs.columns)
            contributions.append((slope @ projection.weights.T * read) @ belongs)
        return weighed(table, np.concatenate(contributions, axis=1))

    def _scores(self, table: Table) -> Floats:
        columns = [projection.inputs.columns for projection in self.projections]
        fitted.require_fit([len(block.features) for block in table.blocks] == columns)
        scores = [s for chunk in table.chunks(_SHARED_ROWS) for s in self._chunk_scores(chunk)]
        return np.concatenate([np.empty((0, len(self.biases[-1]))), *scores])

    def _chunk_scores(self, table: Table) -> Iterator[Floats]:
        blocks = [block.compact() for block in table.blocks]
        shared = [
            projection(block.values) if len(block.values) < len(table) else None
            for projection, block in zip(self.projections, blocks, strict=True)
        ]
        for start in range(0, len(table), _CACHED_ROWS):
            hidden = self.biases[0]
            for projection, block, ready in zip(self.projections, blocks, shared, strict=True):
                rows = block.index[start : start + _CACHED_ROWS]
                if ready is None:
                    part = projection(block.values.take(rows, axis=0))
                else:
                    part = ready.take(rows, axis=0)
                hidden = np.add(part, hidden, out=part)
            for weights, bias in zip(self.weights, self.biases[1:], strict=True):
                hidden = _stepped(hidden.clip(0, np.inf, out=hidden)) @ weights
                hidden += bias
            yield hidden


def _stepped(values: Floats) -> Floats:
    """Round in place, by way of a float32 so large that its last bit is worth one step."""
    large = np.float32(1.5 * 2**23 * _VALUE_STEP)
    values += large
    values -= large
    return values


@frozen(eq=False)
class Pass:
    """A forward pass that keeps what the backward pass needs."""

    layers: Layers
    blocks: Sequence[Block]
    codes: list[Ints]
    read: list[Floats]
    """For each block, [stored rows, inputs]."""
    hidden: list[Floats]
    """Each hidden layer's output."""
    gates: list[Floats]
    """What multiplied each hidden layer's sums to give its output: ReLU and dropout at once."""
    scores: Floats

    @classmethod
    def through(
        cls,
        layers: Layers,
        blocks: Sequence[Block],
        drop_categories: Callable[[Inputs, Ints], Ints] = lambda _, codes: codes,
        dropout: Callable[[Floats], Floats | float] = lambda _: 1.0,
        drop_numbers: Callable[[Floats], Floats | float] = lambda _: 1.0,
    ) -> Self:
        """Score the rows of compact blocks. The last two give a factor for each hidden value, and
        for each scaled number.
        """
        codes, read, hidden, gates = [], [], [], []
        sums = layers.biases[0]
        for projection, block in zip(layers.projections, blocks, strict=True):
            codes.append(drop_categories(projection.inputs, projection.inputs.codes(block.values)))
            read.append(projection.read(block.values, codes[-1]))
            numbers = read[-1][:, : len(projection.inputs.numeric)]
            numbers *= drop_numbers(numbers)
            part = read[-1] @ projection.weights
            part = part if _unshared(block) else part.take(block.index, axis=0)
            sums = np.add(part, sums, out=part)
        for weights, bias in zip(layers.weights, layers.biases[1:], strict=True):
            gate = (sums > 0).astype(sums.dtype)
            gate *= dropout(sums)
            gates.append(gate)
            hidden.append(np.multiply(sums, gate, out=sums))
            sums = hidden[-1] @ weights
            sums += bias
        return cls(layers, blocks, codes, read, hidden, gates, sums)

    def slopes(self, of_scores: Floats) -> list[Floats]:
        """The gradient at each layer's sums, the first layer's first, given that at the scores."""
        slopes = [of_scores]
        for weights, gate in zip(self.layers.weights[::-1], self.gates[::-1], strict=True):
            slope = np.dot(slopes[0], weights.T)
            slopes.insert(0, np.multiply(slope, gate, out=slope))
        return slopes

    def gradients(self, of_scores: Floats) -> list[Gradient]:
        """The gradient of every parameter, given that at the scores."""
        slopes = self.slopes(of_scores)
        ones = np.ones(len(of_scores), dtype=of_scores.dtype)
        biases = zip(self.layers.biases, slopes, strict=True)
        result: list[Gradient] = [(bias, ones @ slope, None) for bias, slope in biases]
        later = zip(self.layers.weights, self.hidden, slopes[1:], strict=True)
        result += [(weights, hidden.T @ slope, None) for weights, hidden, slope in later]
        for projection, block, codes, read in zip(
            self.layers.projections, self.blocks, self.codes, self.read, strict=True
        ):
            slope = slopes[0] if _unshared(block) else _sums(slopes[0], block.index, len(read))
            result.append((projection.weights, read.T @ slope, None))
            if codes.size:
                width = projection.embedding.shape[1]
                embedded = slope @ projection.weights[-codes.shape[1] * width :].T
                rows, places = _distinct(codes.ravel(), len(projection.embedding))
                sums = _sums(embedded.reshape(-1, width), places, len(rows))
                result.append((projection.embedding, sums, rows))
        return result


def _unshared(block: Block) -> bool:
    return np.array_equal(block.index, np.arange(len(block.values)))


def _distinct(codes: Ints, size: int) -> tuple[Ints, Ints]:
    """As `np.unique` with the inverse, without sorting."""
    seen = np.zeros(size, dtype=bool)
    seen[codes] = True
    rows = np.flatnonzero(seen)
    places = np.empty(size, dtype=np.int64)
    places[rows] = np.arange(len(rows))
    return rows, places[codes]


def _sums(values: Floats, targets: Ints, size: int) -> Floats:
    """[size, width]: the sum of the rows that have each target."""
    from scipy.sparse import csc_matrix

    ones = np.ones(len(targets), dtype=values.dtype)
    columns = np.arange(len(targets) + 1, dtype=np.int32)
    scatter = csc_matrix((ones, targets.astype(np.int32), columns), (size, len(targets)))
    sums: Floats = scatter @ values
    return sums
