"""Telling the user which mentions and fields a writer could not keep."""

from collections import Counter
from collections.abc import Iterable, Iterator

from corefkit.document import Document
from corefkit.errors import warn

DETAILS = ("judgements", "entity names", "heads", "alternative heads", "optional marks", "links")
"""The layers that a format of plain spans lacks."""
CROSSING = "mentions that cross another of their own chain are left out"
WORDLESS = "mentions that have no words, as on empty nodes, are left out"
EMPTY_NODES = "the empty nodes of mentions are left out"
GAPS_FILLED = "discontinuous mentions are written with their gaps filled"


class Losses:
    """Counts each kind of loss, for one warning of it when the documents run out."""

    def __init__(self, format: str) -> None:
        self._format = format
        self._counts: Counter[str] = Counter()
        self._first: dict[str, str] = {}
        self._current = ""

    def over(
        self, documents: Iterable[Document], records: bool = False, fields: bool = False
    ) -> Iterator[Document]:
        """The documents to write. A format of `records` has room for fields and errors."""
        for document in documents:
            self._current = document.id
            if document.error is not None and not records:
                self.add("documents that failed are left out")
                continue
            if document.fields and not (records or fields):
                self.add("the other fields of records are left out")
            yield document
        for what, count in self._counts.items():
            first = f"the first in document {self._first[what]!r}"
            warn(f"in {self._format}, {what} ({count:,}, {first})")

    def add(self, what: str, count: int = 1) -> None:
        """Count losses in the current document."""
        if count > 0:
            self._counts[what] += count
            self._first.setdefault(what, self._current)
