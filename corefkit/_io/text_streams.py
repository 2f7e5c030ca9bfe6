"""The streams that writers are given: UTF-8, perhaps packed, and harmless to a terminal."""

import csv
import gzip
import io
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from corefkit._io.atomic import replacing, reported
from corefkit.escaping import LAYOUT, defused, inert


@contextmanager
def to_file(path: Path) -> Iterator[TextIO]:
    """A stream whose text replaces the file if the block ends without an error."""
    with ExitStack() as stack:
        binary: Any = stack.enter_context(replacing(path))
        if path.suffix.lower() == ".gz":
            binary = stack.enter_context(gzip.GzipFile("", "wb", fileobj=binary, mtime=0))
        stream = _Text(binary, str(path))
        yield stream
        stream.flush()


@contextmanager
def to_stream(stream: TextIO, styled: bool) -> Iterator[TextIO]:
    """The stream itself. On standard output, only a `styled` writer may act on a terminal."""
    with reported("standard output" if stream is sys.stdout else None):
        if stream is sys.stdout and hasattr(stream, "buffer"):
            stream.flush()
            stream = _Text(stream.buffer, "<stdout>", stream.isatty(), styled)
        try:
            yield stream
        finally:
            stream.flush()


class _Text(io.TextIOWrapper):
    """UTF-8 with line endings untouched, under the name that the file will have."""

    def __init__(
        self, buffer: Any, name: str, terminal: bool = False, styled: bool = False
    ) -> None:
        super().__init__(buffer, encoding="utf-8", errors="backslashreplace", newline="")
        self._name, self._terminal, self._inert = name, terminal, terminal and not styled

    @property
    def name(self) -> str:
        return self._name

    def isatty(self) -> bool:
        return self._terminal

    def write(self, text: str) -> int:
        if self._inert:
            text = "\r\n".join(inert(part, "\ufffd", keep=LAYOUT) for part in text.split("\r\n"))
        return super().write(text)

    def close(self) -> None:
        """The buffer belongs to whoever opened it."""


def spreadsheet(rows: Sequence[Mapping[str, Any]]) -> str:
    """The rows as CSV, with a column for every key that any of them has."""
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    for row in rows:
        writer.writerow({k: defused(v) if isinstance(v, str) else v for k, v in row.items()})
    return stream.getvalue()
