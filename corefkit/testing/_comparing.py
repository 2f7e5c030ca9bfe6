"""Comparing what a component gave in two runs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from corefkit.arrays import Array
from corefkit.columns import Categories, Column, Columns
from corefkit.testing._subject import require


def require_same(one: Columns, other: Columns, fault: str) -> None:
    """Fail unless the columns agree, to within the rounding of 32-bit arithmetic."""
    require(list(one) == list(other), f"the names of the columns, or their order, {fault}")
    for name in one:
        require(same(one[name], other[name]), f"the values of {name!r} {fault}")


def same(one: Column, other: Column) -> bool:
    """Whether two columns hold the same values. The codes of categories may differ."""
    if isinstance(one, Categories) or isinstance(other, Categories):
        return one.tolist() == other.tolist()
    return one.shape == other.shape and np.allclose(one, other, 1e-4, 1e-5, equal_nan=True)


def taken(columns: Columns, rows: Array | slice) -> dict[str, Column]:
    """Some rows of every column."""
    return {name: column[rows] for name, column in columns.items()}


def arrays(values: Mapping[str, Any]) -> dict[str, Column]:
    """Copies of the values as columns, which the component can no longer change."""
    return {
        name: Categories.of(value.tolist()) if isinstance(value, Categories) else np.array(value)
        for name, value in values.items()
    }
