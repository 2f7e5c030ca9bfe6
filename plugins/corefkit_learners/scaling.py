"""What a block's numeric columns look like in training, and the scaling that follows from it."""

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints
from corefkit.table import Block

_CHUNK = 8192
_LARGEST = 1e15


@frozen(eq=False)
class Spread:
    """Statistics of some columns, over the stored rows that a table uses."""

    mean: Floats
    scale: Floats
    """Brings a column's deviation to 1, but its range to no more than 6. 0 if it is constant."""
    gaps: Ints
    """The columns that have missing values; of several that always miss together, the first."""


def spread_of(block: Block, columns: Ints) -> Spread:
    """The spread of the compressed columns, computed in bounded pieces."""
    used = used_rows(block)
    known, total, squares = np.zeros((3, len(columns)))
    low, high = np.full(len(columns), np.inf), np.full(len(columns), -np.inf)
    patterns = []
    for start in range(0, len(used), _CHUNK):
        rows = block.values.take(used[start : start + _CHUNK], axis=0)
        values = compressed(rows.T[columns]).astype(np.float64)  # [columns, rows]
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
    scale = np.where(high > low, 1 / width.clip(1 / _LARGEST), 0)
    first: dict[bytes, int] = {}
    for column, pattern in enumerate(np.concatenate(patterns, axis=1)):
        if pattern.any():
            first.setdefault(pattern.tobytes(), column)
    return Spread(mean, scale, np.array(list(first.values()), dtype=np.int64))


def used_rows(block: Block) -> Ints:
    """The stored rows that stand behind any row."""
    seen = np.zeros(len(block.values), dtype=bool)
    seen[block.index] = True
    return np.flatnonzero(seen)


def finite(values: Floats) -> Floats:
    """The values, with the infinite and the absurdly large brought within bounds. NaN stays."""
    return values.clip(-_LARGEST, _LARGEST)


def compressed(values: Floats) -> Floats:
    """A signed logarithm, which keeps long tails, as of distances and counts, from dominating."""
    result: Floats = np.abs(values).clip(0, _LARGEST)
    result += 1
    np.log(result, out=result)
    np.copysign(result, values, out=result)
    return result
