"""The named, typed columns that featurizers return."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from attrs import frozen
from numpy.typing import DTypeLike

from corefkit.arrays import Array, Bools, Ints

__all__ = ["Categories", "Column", "Columns", "prefixed"]


@frozen(eq=False)
class Categories:
    """A column of strings, as codes into its distinct values. The code -1 is a missing value.

    Work on strings is done once for each distinct value. Codes mean nothing outside the column
    that they came with, and the columns taken from it.
    """

    codes: Ints
    values: Sequence[str]

    @classmethod
    def of(cls, strings: Iterable[str | None]) -> Self:
        """The column that holds these strings."""
        index: dict[str, int] = {}
        codes = [-1 if s is None else index.setdefault(s, len(index)) for s in strings]
        return cls(np.array(codes, dtype=np.int32), list(index))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> "Categories":
        return Categories(self.codes[rows], self.values)

    def tolist(self) -> list[str | None]:
        """The strings, with None for a missing one."""
        values = [*self.values, None]
        return [values[code] for code in self.codes.tolist()]

    def where(self, present: Bools) -> "Categories":
        """The same column, missing wherever `present` is false."""
        return Categories(np.where(present, self.codes, -1), self.values)

    def isin(self, *values: str) -> Bools:
        """Which rows hold one of these values."""
        wanted: Collection[str] = frozenset(values)
        return self.apply(wanted.__contains__, bool)

    def apply(self, function: Callable[[str], Any], dtype: DTypeLike, missing: Any = 0) -> Array:
        """A numeric function of each string."""
        results: Array = np.array([*map(function, self.values), missing], dtype=dtype)[self.codes]
        return results

    def map(self, function: Callable[[str], str | None]) -> "Categories":
        """A string function of each string."""
        mapped = Categories.of(map(function, self.values))
        return Categories(np.append(mapped.codes, -1)[self.codes], mapped.values)

    def cross(self, other: "Categories") -> "Categories":
        """The conjunction of two columns, as `left+right`; a missing side is left empty."""
        left, right = ["", *self.values], ["", *other.values]
        joint = (self.codes.astype(np.int64) + 1) * len(right) + other.codes + 1
        if len(left) * len(right) <= 4 * len(joint):  # counting is then cheaper than sorting
            seen = np.bincount(joint, minlength=1) > 0
            distinct, codes = np.flatnonzero(seen), (np.cumsum(seen) - 1)[joint]
        else:
            distinct, codes = np.unique(joint, return_inverse=True)
        names = [f"{left[c // len(right)]}+{right[c % len(right)]}" for c in distinct.tolist()]
        return Categories(codes.astype(np.int32), names)


Column = Array | Categories
"""Numbers or booleans (NaN is missing), a vector for each row (`[rows, width]`), or categories."""

Columns = Mapping[str, Column]


def prefixed(prefix: str, columns: Columns) -> dict[str, Column]:
    """The same columns with a prefix on each name."""
    return {prefix + name: column for name, column in columns.items()}
