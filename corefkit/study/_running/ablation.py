"""Keeping columns from a learner."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from corefkit.errors import ModelError, unknown
from corefkit.table import Block, Table

_SUFFIX = re.compile(r"(\[\d+\])?(_[12])?$")  # a vector's position, and a twin's side


def without_columns(table: Table, patterns: Sequence[str]) -> Table:
    """The table without the columns whose names match, with or without their suffixes."""
    if not patterns:
        return table
    names = {f.name: _SUFFIX.sub("", f.name) for f in table.features}
    hidden: set[str] = set()
    for pattern in patterns:
        found = {
            n for n, stem in names.items() if fnmatchcase(n, pattern) or fnmatchcase(stem, pattern)
        }
        if not found:
            raise unknown("column", pattern, set(names.values()))
        hidden |= found
    blocks = []
    for block in table.blocks:
        if kept := [n for n, feature in enumerate(block.features) if feature.name not in hidden]:
            features = tuple(block.features[n] for n in kept)
            blocks.append(Block(features, np.take(block.values, kept, axis=1), block.index))
    if not blocks:
        raise ModelError(f"without {', '.join(patterns)}, no column is left")
    return Table(tuple(blocks))
