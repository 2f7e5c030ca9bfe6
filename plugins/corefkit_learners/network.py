"""The `network` learner: a small feed-forward network, as a classifier and as a softmax ranker."""

from collections.abc import Callable, Iterator

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints, offsets_of, ranges
from corefkit.contracts import State
from corefkit.errors import ModelError
from corefkit.options import option
from corefkit.progress import step
from corefkit.table import Groups, Table
from corefkit_learners import fitted
from corefkit_learners.losses import RankingLoss, class_loss, one_thread, outputs_for
from corefkit_learners.network_inputs import Inputs, used_rows
from corefkit_learners.network_layers import Gradient, Layers, Pass

_FEWEST_STEPS = 200
_BATCHES_AN_EPOCH = 400
_RUNS_A_BATCH = 4
_WARM_UP = 0.03

_Slope = Callable[[Floats, Ints, Ints], Floats]
"""The loss's gradient, from a batch's scores, its rows, and the offsets of its groups."""
_OPEN_CLASS = 50
"""Only a column with more categories than this, such as one of words, has them dropped."""


@frozen
class Network:
    """A small feed-forward network with embedded categories, quick on millions of pairs."""

    widths: tuple[int, ...] = option((96, 32), "The width of each hidden layer.")
    embedding: int = option(8, "The width of a category's embedding.", low=1, high=256)
    min_count: int = option(20, "A rarer category counts as unknown.", low=1)
    vocabulary: int = option(50_000, "The most categories embedded, over all columns.", low=1)
    epochs: int = option(5, "Passes over the data; a tiny table gets more.", low=1)
    batch: int = option(2048, "The most rows in a minibatch.", low=1)
    rate: float = option(0.003, "The learning rate, which falls to 0.", low=1e-6, high=1)
    dropout: float = option(0.2, "The share of hidden units dropped.", low=0, high=0.9)
    category_dropout: float = option(0.5, "The share of words made unknown.", low=0, high=0.9)
    number_dropout: float = option(0.0, "The share of numbers set to their mean.", low=0, high=0.9)
    decay: float = option(0.3, "The weight decay.", low=0)

    def __attrs_post_init__(self) -> None:
        if not self.widths or not all(1 <= width <= 4096 for width in self.widths):
            raise ValueError(f"widths must be one or more of 1 to 4096, not {list(self.widths)}")

    def fit(self, table: Table, labels: Ints, seed: int) -> State:
        def slope(scores: Floats, rows: Ints, _: Ints) -> Floats:
            return class_loss(scores, labels[rows])[1]

        return self._train(table, np.arange(len(table) + 1), slope, outputs_for(labels), seed)

    def fit_ranker(self, table: Table, groups: Groups, seed: int) -> State:
        def slope(scores: Floats, rows: Ints, offsets: Ints) -> Floats:
            loss = RankingLoss(Groups(offsets, groups.correct[rows], groups.costs[rows]))
            return loss(scores[:, 0])[1][:, None]

        return self._train(table, groups.offsets, slope, 1, seed)

    def load(self, state: State) -> Layers:
        return Layers.load(state)

    def load_ranker(self, state: State) -> Layers:
        layers = Layers.load(state)
        fitted.require(len(layers.biases[-1]) == 1, "outputs")
        return layers

    def _train(self, table: Table, offsets: Ints, slope: _Slope, outputs: int, seed: int) -> State:
        """Train on groups of rows. For a classifier, each row is a group."""
        inputs = Inputs.of(table, self.min_count, self.vocabulary)
        layers = Layers.random(inputs, self.embedding, (*self.widths, outputs), seed)
        rng = np.random.default_rng([seed, 1])
        dropout = Dropout(self.dropout, self.category_dropout, rng)
        noise = Dropout(self.number_dropout, 0, rng)
        adam = Adam(self.decay)
        groups = len(offsets) - 1
        size, run = self._batching(table, groups)
        epochs = max(self.epochs, batch_count(_FEWEST_STEPS, batch_count(groups, size)))
        steps = epochs * batch_count(groups, size)
        batches = (batch for _ in range(epochs) for batch in minibatches(groups, size, run, rng))
        with one_thread(), step("Training a network", steps) as advance:
            for number, batch in enumerate(batches):
                rows, inner = ranges(offsets[batch], offsets[batch + 1])
                blocks = [block.compact() for block in table.take(rows).blocks]
                forward = Pass.through(
                    layers, blocks, dropout.categories, dropout.units, noise.units
                )
                if not np.isfinite(forward.scores).all():
                    raise ModelError("the network's training diverged; lower its rate")
                # Rounding leaves no subnormal numbers, which are slow to multiply.
                of_scores = slope(forward.scores, rows, inner).round(9) / size
                gradients = forward.gradients(of_scores.astype(np.float32, order="C"))
                done = (number + 0.5) / steps
                adam.step(gradients, self.rate * min(done / _WARM_UP, 1 - done))
                advance(1)
        return layers.state()

    def _batching(self, table: Table, groups: int) -> tuple[int, int]:
        """The groups in a minibatch, and in each of its runs of neighbours."""
        rows = min(max(len(table) // _BATCHES_AN_EPOCH, 64), self.batch)
        size = max(round(rows * groups / len(table)), 1)
        # Runs make a batch less varied, and pay only where neighbours share stored rows.
        shares = any(2 * len(used_rows(block)) < len(table) for block in table.blocks)
        return size, min(max(size // _RUNS_A_BATCH, 1), 32) if shares else 1


def minibatches(items: int, size: int, run: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Every item once, in batches of about `size`, each made of random runs of neighbours."""
    cuts = np.unique(np.concatenate([[0, items], np.arange(rng.integers(run), items, run)]))
    order = rng.permutation(len(cuts) - 1)
    for chosen in np.array_split(order, min(batch_count(items, size), len(order))):
        chosen.sort()
        yield ranges(cuts[chosen], cuts[chosen + 1])[0]


def batch_count(items: int, size: int) -> int:
    return -(-items // size)


class Dropout:
    """Hides hidden units, and makes categories unknown, at random."""

    def __init__(self, units: float, categories: float, rng: np.random.Generator) -> None:
        self._units = units
        self._categories = categories
        self._rng = rng
        self._pool: Floats = np.empty(0, dtype=np.float32)

    def units(self, hidden: Floats) -> Floats | float:
        """A factor for each value: a random stretch of a pool, as fresh draws cost too much."""
        if not self._units:
            return 1.0
        if len(self._pool) < hidden.size + 2**14:
            kept = self._rng.random(hidden.size + 2**15) >= self._units
            self._pool = (kept / (1 - self._units)).astype(np.float32)
        start = self._rng.integers(len(self._pool) - hidden.size)
        return self._pool[start : start + hidden.size].reshape(hidden.shape)

    def categories(self, inputs: Inputs, codes: Ints) -> Ints:
        """The codes, some replaced by their column's code for an unknown category."""
        open_class = inputs.sizes > _OPEN_CLASS
        if not open_class.any():
            return codes
        dropped = self._rng.random(codes.shape, dtype=np.float32) < self._categories * open_class
        return np.where(dropped, offsets_of(inputs.sizes + 1)[1:] - 1, codes)


class Adam:
    """Adam with decoupled weight decay. Of an embedding, it visits only the rows in the batch."""

    _FIRST, _SECOND = 0.9, 0.999

    def __init__(self, decay: float) -> None:
        self._decay = decay
        self._moments: dict[int, tuple[Floats, Floats]] = {}
        self._steps = 0

    def step(self, gradients: list[Gradient], rate: float) -> None:
        """Update the parameters in place. The gradients are used up."""
        self._steps += 1
        for parameter, gradient, rows in gradients:
            if id(parameter) not in self._moments:
                self._moments[id(parameter)] = np.zeros_like(parameter), np.zeros_like(parameter)
            arrays = (parameter, *self._moments[id(parameter)])
            if rows is None:
                self._update(*arrays, gradient, rate, self._decay * (parameter.ndim > 1))
                continue
            values, first, second = (array.take(rows, axis=0) for array in arrays)
            self._update(values, first, second, gradient, rate, self._decay)
            whole_row = np.dtype((np.void, parameter.strides[0]))  # far quicker to scatter
            for array, part in zip(arrays, (values, first, second), strict=True):
                array.view(whole_row).put(rows, part.view(whole_row))

    def _update(
        self,
        values: Floats,
        first: Floats,
        second: Floats,
        gradient: Floats,
        rate: float,
        decay: float,
    ) -> None:
        # The moments are kept as plain decayed sums; their scale is folded into the step.
        first_scale = (1 - self._FIRST) / (1 - self._FIRST**self._steps)
        second_scale = ((1 - self._SECOND) / (1 - self._SECOND**self._steps)) ** 0.5
        gradient += 1e-15  # keeps a dead unit's moments from fading into slow subnormal numbers
        first *= self._FIRST
        first += gradient
        second *= self._SECOND
        second += np.square(gradient, out=gradient)
        change = np.sqrt(second, out=gradient)
        change += 1e-8 / second_scale
        np.divide(first, change, out=change)
        change *= rate * first_scale / second_scale
        values *= max(1 - rate * decay, 0)
        values -= change
