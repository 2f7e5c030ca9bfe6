"""Feature tables as learners see them: numbers only, and nothing about coreference."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import numpy as np
from attrs import field, frozen

from corefkit.arrays import Array, Bools, Floats, Ints, offsets_of

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

__all__ = ["Block", "Feature", "Groups", "Table"]


@frozen
class Feature:
    """One column of a table."""

    name: str
    categories: tuple[str, ...] | None = field(default=None, repr=False)
    """The values seen in training, commonest first; the column holds positions among them."""
    counts: tuple[int, ...] = field(default=(), repr=False)
    """How often training saw each category."""


@frozen(eq=False)
class Block:
    """Columns that are stored once and shared by many rows, as an anaphor's are by its pairs."""

    features: tuple[Feature, ...]
    values: Floats
    """[stored rows, features], float32. NaN is a missing value or an unseen category."""
    index: Ints
    """[rows]: the stored row behind each row of the table."""

    def compact(self) -> "Block":
        """The same block, storing only rows that it uses."""
        if len(self.values) > 4 * len(self.index):
            used, index = np.unique(self.index % len(self.values), return_inverse=True)
        else:
            seen = np.zeros(len(self.values), dtype=bool)
            seen[self.index] = True
            used, index = np.flatnonzero(seen), (np.cumsum(seen) - 1)[self.index]
        return Block(self.features, self.values[used], index)

    def one_hot(self) -> "csr_matrix":
        """The stored rows, laid out as `Table.sparse` lays them out."""
        from scipy.sparse import csr_matrix

        starts = offsets_of(np.array([_width(f) for f in self.features], dtype=np.int64))
        numeric = np.array([feature.categories is None for feature in self.features], dtype=bool)
        missing = np.isnan(self.values)
        codes = np.where(numeric | missing, 0, self.values).astype(np.int32)
        columns = (starts[:-1].astype(np.int32) + codes) + (numeric & missing)
        data = np.where(numeric & ~missing, self.values, np.float32(1))
        stored = (data != 0) & (numeric | ~missing)
        shape = (len(self.values), starts[-1])
        return csr_matrix((data[stored], columns[stored], offsets_of(stored.sum(axis=1))), shape)


@frozen(eq=False)
class Table:
    """Rows of features, as blocks side by side. Most learners just call `dense` or `sparse`."""

    blocks: tuple[Block, ...]

    @classmethod
    def of(cls, features: tuple[Feature, ...], values: Array) -> Self:
        """A table of one plain matrix."""
        return cls((Block(features, values.astype(np.float32), np.arange(len(values))),))

    def __len__(self) -> int:
        return len(self.blocks[0].index)

    @property
    def features(self) -> tuple[Feature, ...]:
        """The columns, in the order of `dense`."""
        return tuple(feature for block in self.blocks for feature in block.features)

    @property
    def sparse_names(self) -> list[str]:
        """The names of the columns of `sparse`."""
        names: list[str] = []
        for feature in self.features:
            if feature.categories is None:
                names += [feature.name, f"{feature.name} is missing"]
            else:
                names += [f"{feature.name}={value}" for value in feature.categories]
        return names

    def take(self, rows: Array | slice) -> "Table":
        """Some of the rows. No values are copied."""
        return Table(tuple(Block(b.features, b.values, b.index[rows]) for b in self.blocks))

    def chunks(self, size: int) -> Iterator["Table"]:
        """The table in pieces of at most `size` rows."""
        return (self.take(slice(start, start + size)) for start in range(0, len(self), size))

    def dense(self) -> Floats:
        """[rows, features], float32, with categories as their positions and NaN for missing."""
        matrix = np.empty((len(self), len(self.features)), dtype=np.float32)
        for start in range(0, len(self), _CACHED_ROWS):
            rows = slice(start, start + _CACHED_ROWS)
            parts = [block.values.take(block.index[rows], axis=0) for block in self.blocks]
            np.concatenate(parts, axis=1, out=matrix[rows])
        return matrix

    def sparse(self) -> "csr_matrix":
        """A matrix without NaN: a column for each category, and two for each number.

        A number's second column flags a missing value. A missing or unseen category is all zeros.
        """
        from scipy.sparse import hstack

        compact = [block.compact() for block in self.blocks]
        return hstack([block.one_hot()[block.index] for block in compact], format="csr")


@frozen(eq=False)
class Groups:
    """The answers for a ranker. Every group has at least one correct row, and may have several."""

    offsets: Ints
    """[groups + 1]: group `i` is the table's rows `offsets[i]` to `offsets[i + 1]`."""
    correct: Bools
    costs: Floats
    """[rows]: each row's weight in the softmax's denominator while training; 1 if correct."""


_CACHED_ROWS = 2048


def _width(feature: Feature) -> int:
    return 2 if feature.categories is None else len(feature.categories)
