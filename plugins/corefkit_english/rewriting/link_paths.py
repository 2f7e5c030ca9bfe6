"""The links that lead from one mention of a chain to another."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Path(NamedTuple):
    """The surest way from a mention to a source."""

    doubt: float
    """One less the confidence of its weakest link."""
    steps: int
    source: int


class LinkPaths:
    """The links of a document's chains, between rows of the mention table."""

    def __init__(self) -> None:
        self._links: dict[int, list[tuple[int, float]]] = defaultdict(list)

    def link(self, one: int, other: int, confidence: float) -> None:
        """Add a link, which can be followed both ways."""
        doubt = 1 - min(max(confidence, 0.0), 1.0)
        self._links[one].append((other, doubt))
        self._links[other].append((one, doubt))

    def to(self, sources: Iterable[int]) -> dict[int, Path]:
        """For each row that is linked to any of these, the path with the least doubt."""
        found: dict[int, Path] = {}
        heap = [(Path(0.0, 0, row), row) for row in sorted(sources)]
        while heap:
            path, row = heapq.heappop(heap)
            if found.setdefault(row, path) is not path:
                continue
            for other, doubt in self._links[row]:
                if other not in found:
                    longer = Path(max(path.doubt, doubt), path.steps + 1, path.source)
                    heapq.heappush(heap, (longer, other))
        return found
