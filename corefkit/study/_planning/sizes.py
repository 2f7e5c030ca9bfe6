"""How many of a corpus's training documents a run learns from."""

import re
from typing import Self

from attrs import frozen

from corefkit.errors import UsageError

_RANGE = re.compile(r"(?:([1-9][0-9]{0,8})-)?([1-9][0-9]{0,8})")


@frozen(order=True)
class Size:
    """A stretch of the shuffled training documents."""

    count: int
    skipped: int = 0

    @classmethod
    def of(cls, value: int | str) -> Self:
        """The size that `30`, `"101-130"` or `"all"` stands for."""
        if value == "all":
            return cls(ALL.count)
        found = _RANGE.fullmatch(str(value))
        if not found or (skipped := int(found[1] or 1) - 1) >= int(found[2]):
            raise UsageError(
                f'a size is a number of documents, a range such as "101-130", or "all", '
                f"not {value!r}"
            )
        return cls(int(found[2]) - skipped, skipped)

    def within(self, available: int) -> "Size":
        """The nearest size that so many documents can fill."""
        stop = min(self.skipped + self.count, available)
        return ALL if self.count >= available else Size(self.count, stop - self.count)

    def __str__(self) -> str:
        if self.skipped:
            return f"{self.skipped + 1}-{self.skipped + self.count}"
        return "all" if self == ALL else str(self.count)


ALL = Size(2**62)
