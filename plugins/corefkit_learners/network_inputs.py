"""How the network reads one block of a table."""

from typing import Self

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints, offsets_of
from corefkit.contracts import State
from corefkit.table import Block, Table
from corefkit_learners import fitted
from corefkit_learners.losses import LARGEST

_LIMIT = 8
"""No scaled number goes further from 0 than this. None in training goes past 6."""
_CHUNK = 8192


@frozen(eq=False)
class Inputs:
    """Turns stored rows into scaled numbers, flags for missing ones, and rows of an embedding."""

    numeric: Ints
    mean: Floats
    scale: Floats
    """Brings a column's deviation to 1, but its range to no more than 6. 0 if it is constant."""
    gaps: Ints
    """The positions, among the numeric columns, of those with a flag for a missing value.

    Of several that always miss together, only the first has one.
    """
    categorical: Ints
    sizes: Ints
    """How many of each column's categories have their own embedding. The rest share one more."""

    @classmethod
    def of(cls, table: Table, min_count: int, vocabulary: int) -> list[Self]:
        """The inputs of each block, with the table's `vocabulary` commonest values embedded."""
        counts = [_counts(block) for block in table.blocks]
        ranked = np.sort(np.concatenate([[0], *(c for each in counts for c in each.values())]))
        least = max(min_count, ranked[-vocabulary - 1] + 1 if len(ranked) > vocabulary else 0)
        inputs = []
        for block, own in zip(table.blocks, counts, strict=True):
            numeric = np.flatnonzero([feature.categories is None for feature in block.features])
            sizes = np.array([np.count_nonzero(c >= least) for c in own.values()], dtype=np.int64)
            categorical = np.array(list(own), dtype=np.int64)
            inputs.append(cls(numeric, *_spread(block, numeric), categorical, sizes))
        return inputs

    @classmethod
    def load(cls, state: State) -> Self:
        numeric = fitted.ints(state, "numeric", None)
        categorical = fitted.ints(state, "categorical", None)
        columns = np.sort(np.concatenate([numeric, categorical]))
        fitted.require(np.array_equal(columns, np.arange(len(columns))), "columns")
        return cls(
            numeric,
            fitted.floats(state, "mean", len(numeric)).astype(np.float32),
            fitted.floats(state, "scale", len(numeric)).astype(np.float32),
            fitted.ints(state, "gaps", None, 0, len(numeric)),
            categorical,
            fitted.ints(state, "sizes", len(categorical), 0, 2**24),
        )

    @property
    def columns(self) -> int:
        return len(self.numeric) + len(self.categorical)

    @property
    def embeddings(self) -> int:
        return int(self.sizes.sum()) + len(self.sizes)

    def sources(self, embedding: int) -> Ints:
        """The column behind each of the network's inputs."""
        flags = self.numeric[self.gaps]
        return np.concatenate([self.numeric, flags, np.repeat(self.categorical, embedding)])

    def numbers(self, values: Floats) -> tuple[Floats, Floats]:
        """The scaled numbers, with the mean for a missing one, and the flags."""
        numbers = _compressed(values.take(self.numeric, axis=1))
        missing = np.isnan(numbers)
        numbers -= self.mean
        numbers *= self.scale
        np.copyto(numbers, 0, where=missing)
        return numbers.clip(-_LIMIT, _LIMIT, out=numbers), missing[:, self.gaps].astype(np.float32)

    def codes(self, values: Floats) -> Ints:
        """[rows, categorical columns]: rows of the embedding."""
        # `fmin` sends NaN, too, to the shared row after the column's own.
        codes = np.fmin(values.take(self.categorical, axis=1), self.sizes.astype(np.float32))
        return codes.astype(np.int64) + offsets_of(self.sizes + 1)[:-1]


def _counts(block: Block) -> dict[int, Ints]:
    """For each categorical column, how many stored rows have each category."""
    used = used_rows(block)
    counts: dict[int, Ints] = {}
    for column, feature in enumerate(block.features):
        if feature.categories is not None:
            codes = block.values[used, column]
            counts[column] = np.bincount(codes[~np.isnan(codes)].astype(np.int64))
    return counts


def _spread(block: Block, columns: Ints) -> tuple[Floats, Floats, Ints]:
    """The `mean`, `scale` and `gaps` of compressed columns, over the stored rows in use."""
    used = used_rows(block)
    known, total, squares = np.zeros((3, len(columns)))
    low, high = np.full(len(columns), np.inf), np.full(len(columns), -np.inf)
    patterns = []
    for start in range(0, len(used), _CHUNK):
        rows = block.values.take(used[start : start + _CHUNK], axis=0)
        values = _compressed(rows.T[columns]).astype(np.float64)  # [columns, rows]
        low = np.fmin(low, np.fmin.reduce(values, axis=1))
        high = np.fmax(high, np.fmax.reduce(values, axis=1))
        missing = np.isnan(values)
        patterns.append(np.packbits(missing, axis=1))
        values[missing] = 0
        known += len(rows) - np.count_nonzero(missing, axis=1)
        total += values.sum(axis=1)
        squares += np.einsum("ij,ij->i", values, values)
    mean = total / known.clip(1)
    deviation = np.sqrt((squares / known.clip(1) - mean**2).clip(0))
    # Without the range, a rare flag would be scaled up until it drowned every other column.
    width = np.maximum(deviation, (high - low) / 6)
    scale = np.where(high > low, 1 / width.clip(1 / LARGEST), 0)
    first: dict[bytes, int] = {}
    for column, pattern in enumerate(np.concatenate(patterns, axis=1)):
        if pattern.any():
            first.setdefault(pattern.tobytes(), column)
    gaps = np.array(list(first.values()), dtype=np.int64)
    return mean.astype(np.float32), scale.astype(np.float32), gaps


def used_rows(block: Block) -> Ints:
    """The stored rows that stand behind any row."""
    seen = np.zeros(len(block.values), dtype=bool)
    seen[block.index] = True
    return np.flatnonzero(seen)


def _compressed(values: Floats) -> Floats:
    """A signed logarithm, which keeps long tails, as of distances and counts, from dominating."""
    result: Floats = np.abs(values).clip(0, LARGEST)
    result += 1
    np.log(result, out=result)
    np.copysign(result, values, out=result)
    return result
