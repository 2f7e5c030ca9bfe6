"""Featurizers' columns as the inputs of a network: numbers scaled, and categories one-hot."""

from collections.abc import Sequence

import numpy as np

from corefkit import progress
from corefkit.arrays import Floats, Ints, blocks
from corefkit.candidates import Candidates
from corefkit.contracts import State
from corefkit.errors import ModelError
from corefkit.learning import PairTables
from corefkit.mentions import Mentions
from corefkit.table import Block, Table

_COMMONEST = 16
"""Rarer categories are left out: the encoder knows the words, and a network would only memorise."""
_PAIRS_AT_ONCE = 100_000
_LARGEST = 4.0


def scales_of(table: Table) -> list[State]:
    """For each block: which columns vary, their means and spreads, and their one-hot widths."""
    if len(table.blocks) != 3:
        raise ModelError("the selector's features need columns for anaphors, candidates and pairs")
    scales: list[State] = []
    for block in table.blocks:
        values = np.nan_to_num(block.compact().values)
        sizes = np.array([len(feature.categories or ()) for feature in block.features])
        is_number = np.array([feature.categories is None for feature in block.features])
        numbers = np.flatnonzero(is_number & (values.min(axis=0) < values.max(axis=0)))
        scales.append(
            {
                "numbers": numbers,
                "mean": values[:, numbers].mean(axis=0),
                "spread": values[:, numbers].std(axis=0) + np.ptp(values[:, numbers], axis=0) / 10,
                "categories": np.flatnonzero(sizes),
                "sizes": sizes[sizes > 0].clip(max=_COMMONEST),
            }
        )
    return scales


class PairInputs:
    """The inputs for one mention table."""

    def __init__(self, tables: PairTables, mentions: Mentions, state: State) -> None:
        self._table, self._scales = tables.of(mentions), state["scales"]
        self._of_mentions: Sequence[Block] = ()

    def stored(self, candidates: Candidates) -> Floats:
        """[pairs, columns], small enough to keep for all the passes of training."""
        *self._of_mentions, pairs = self._table(candidates).blocks
        return _scaled(pairs.values[:-1], self._scales[2]).astype(np.float16)

    def stored_in_blocks(self, candidates: Candidates) -> Floats:
        """As `stored`, for all the pairs of a corpus, whose whole table would not fit in memory."""
        width = len(self._scales[2]["numbers"]) + len(self._scales[2]["categories"])
        stored = np.empty((len(candidates), width), dtype=np.float16)
        with progress.step("Featurizing for the selector", len(candidates)) as advance:
            for block in blocks(candidates.sizes, _PAIRS_AT_ONCE):
                low, high = candidates.offsets[[block.start, block.stop]]
                stored[low:high] = self.stored(candidates.take(block))
                advance(high - low)
        return stored

    def of_pairs(self, stored: Floats) -> Floats:
        """[pairs, inputs]"""
        return _spelt_out(stored, self._scales[2])

    def of_mentions(self, rows: Ints) -> Floats:
        """[rows, inputs]: as anaphors and as candidates. `stored` must have been asked before."""
        pairs = zip(self._of_mentions, self._scales, strict=False)
        return np.hstack([_spelt_out(_scaled(b.values[rows], scale), scale) for b, scale in pairs])


def _scaled(values: Floats, scale: State) -> Floats:
    """The numbers, and then each category's code, or -1 for a rare one."""
    numbers = (np.nan_to_num(values[:, scale["numbers"]]) - scale["mean"]) / scale["spread"]
    codes = values[:, scale["categories"]]
    return np.hstack(
        [numbers.clip(-_LARGEST, _LARGEST), np.where(codes < scale["sizes"], codes, -1)]
    )


def _spelt_out(scaled: Floats, scale: State) -> Floats:
    count, sizes = len(scale["numbers"]), scale["sizes"]
    inputs = np.zeros((len(scaled), count + sizes.sum()), dtype=np.float32)
    inputs[:, :count] = scaled[:, :count]
    codes = scaled[:, count:].astype(np.int64)
    row, column = np.nonzero(codes >= 0)
    inputs[row, count + (np.cumsum(sizes) - sizes)[column] + codes[row, column]] = 1
    return inputs
