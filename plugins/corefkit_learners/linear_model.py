"""Linear models over a table's one-hot columns: what `maxent` and `liblinear` both learn."""

from typing import TYPE_CHECKING, Self

import numpy as np
from attrs import evolve, frozen

from corefkit.arrays import Floats, Ints, offsets_of
from corefkit.contracts import State
from corefkit.table import Block, Feature, Table
from corefkit_learners import fitted
from corefkit_learners.fitted import Reasons, weighed
from corefkit_learners.losses import LARGEST, probabilities

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_CHUNK = 65_536


@frozen(eq=False)
class Design:
    """`Table.sparse` as a product that is never multiplied out: a matrix and an index a block."""

    matrices: tuple["csr_matrix", ...]
    indexes: tuple[Ints, ...]

    @classmethod
    def of(cls, table: Table) -> Self:
        blocks = [block.compact() for block in table.blocks]
        return cls(tuple(map(_one_hot, blocks)), tuple(block.index for block in blocks))

    def scaled(self) -> tuple[Self, Floats]:
        """The design with no column's root mean square above 1, and each column's factor.

        Flags and categories stay as they are, and a large number cannot escape the penalty.
        """
        squares = self.moments(2) / len(self.indexes[0])
        factors = 1 / np.sqrt(squares.clip(1))
        matrices = tuple(matrix.copy() for matrix in self.matrices)
        for matrix, own in zip(matrices, self._split(factors), strict=True):
            matrix.data *= own[matrix.indices]
        return evolve(self, matrices=matrices), factors

    def moments(self, power: int) -> Floats:
        """[columns]: the sum of each column's non-zero values to a power."""
        sums = []
        for matrix, index in zip(self.matrices, self.indexes, strict=True):
            uses = np.repeat(np.bincount(index, minlength=matrix.shape[0]), np.diff(matrix.indptr))
            sums.append(np.bincount(matrix.indices, uses * matrix.data**power, matrix.shape[1]))
        return np.concatenate(sums, dtype=np.float64)

    def rows(self, rows: Ints | slice) -> "csr_matrix":
        """Some rows, multiplied out."""
        from scipy.sparse import hstack

        pairs = zip(self.matrices, self.indexes, strict=True)
        return hstack([matrix[index[rows]] for matrix, index in pairs], format="csr")

    def times(self, weights: Floats) -> Floats:
        """[rows, outputs], from weights of [columns, outputs]."""
        scores = np.zeros((len(self.indexes[0]), weights.shape[1]))
        parts = zip(self.matrices, self.indexes, self._split(weights), strict=True)
        for matrix, index, own in parts:
            scores += (matrix @ own).take(index, axis=0)
        return scores

    def transposed_times(self, slopes: Floats) -> Floats:
        """[columns, outputs], from slopes of [rows, outputs]."""
        parts = []
        for matrix, index in zip(self.matrices, self.indexes, strict=True):
            sums = [np.bincount(index, slope, matrix.shape[0]) for slope in slopes.T]
            parts.append(matrix.T @ np.stack(sums, axis=1))
        return np.concatenate(parts)

    def _split(self, columns: Floats) -> list[Floats]:
        return np.split(columns, np.cumsum([matrix.shape[1] for matrix in self.matrices])[:-1])


@frozen(eq=False)
class Linear:
    """A fitted linear classifier or ranker."""

    weights: Floats
    """[one-hot columns, outputs]"""
    bias: Floats
    against_rest: bool = False
    """Whether each output is the log-odds of its class against all the others."""

    @classmethod
    def load(cls, state: State, *, outputs: int | None = None, against_rest: bool = False) -> Self:
        bias = fitted.floats(state, "bias", outputs).astype(np.float64)
        fitted.require(len(bias), "bias")
        weights = fitted.floats(state, "weights", None, len(bias)).astype(np.float64)
        return cls(weights, bias, against_rest)

    def state(self) -> State:
        return {"weights": self.weights.astype(np.float32), "bias": self.bias}

    def predict(self, table: Table) -> Floats:
        scores = self._scores(table)
        if self.against_rest and scores.shape[1] > 1:
            scores = -np.logaddexp(0, -scores)  # the log of each class's own probability
        return probabilities(scores)

    def score(self, table: Table) -> Floats:
        return self._scores(table)[:, 0]

    def explain(self, table: Table) -> Reasons:
        """Each feature's value times its weight."""
        chosen = self._scores(table).argmax(axis=1)
        terms = Design.of(table).rows(slice(None)).tocoo()
        source = np.searchsorted(_starts(table.features), terms.col, "right") - 1
        contributions = np.zeros((len(table), len(table.features)))
        contributions[terms.row, source] = terms.data * self.weights[terms.col, chosen[terms.row]]
        return weighed(table, contributions)

    def _scores(self, table: Table) -> Floats:
        fitted.require_fit(_starts(table.features)[-1] == len(self.weights))
        scores = [Design.of(chunk).times(self.weights) for chunk in table.chunks(_CHUNK)]
        return np.concatenate([np.empty((0, len(self.bias))), *scores]) + self.bias


def _one_hot(block: Block) -> "csr_matrix":
    matrix = block.one_hot()
    matrix.data = matrix.data.clip(-LARGEST, LARGEST).astype(np.float64)
    return matrix


def _starts(features: tuple[Feature, ...]) -> Ints:
    return offsets_of(
        np.array([2 if f.categories is None else len(f.categories) for f in features])
    )
