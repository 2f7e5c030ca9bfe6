"""Reading CSV and TSV: a header, then a document a row.

Commas, semicolons, tabs or bars separate the cells, and a title may stand above the header. The
columns `clusters` and `entities` hold JSON, as in the `json` format.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from attrs import frozen

from corefkit.document import Document, Origin
from corefkit.errors import InputError, warn
from corefkit.escaping import restored
from corefkit.options import option
from corefkit.source import Limits, Source
from corefkit_formats.records import json_values
from corefkit_formats.records.clusters import SURROGATE
from corefkit_formats.records.record_fields import PROSE, RecordReader, failed, find_field

EXTENSIONS = (".csv", ".tsv")
ADDED = ("clusters", "entities", "error")
"""The columns that corefkit writes."""

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 12
_NAME = re.compile(r"[^\W\d][\w.-]*")
_LONGEST_CELL = 2**31 - 1


@frozen
class CsvLayout:
    """The shape of the table that a row was read from."""

    delimiter: str
    columns: tuple[tuple[str, str], ...]
    """Each column's field, which is unique, and its heading."""
    text_field: str


class Row(NamedTuple):
    """A row's cells, or what is wrong with its quotes."""

    line: int
    cells: list[str]
    fault: str | None = None


class _Table(NamedTuple):
    delimiter: str
    header: Row
    body: list[Row]
    """The first few rows below the header."""
    above: list[Row]

    @property
    def is_quoted(self) -> bool:
        """Whether what stands above the header, and would be passed over, is more than a title."""
        lines = [line for row in self.above if (line := "".join(row.cells).strip())]
        is_prose = len(lines) > 1 or any(re.search(r"[.!?:](\s|$)|\n", line) for line in lines)
        return is_prose or bool(lines and not (self.body and self.is_even))

    def has_as_title(self, row: Row) -> bool:
        """Whether a row above the header can be a title. One as wide as the table cannot."""
        if len(self.header.cells) == 1:  # only a blank line can tell
            return _width(row) <= 1 and self.above[-1].line < self.header.line - 1
        if self.header.cells[0].strip().isdecimal():  # a row of data
            return False
        # A row of data with a stray delimiter is wider than all the others.
        others = [len(other.cells) for other in self.body] or [len(self.header.cells)]
        width = min(_width(self.header), max(others))
        is_a_phrase = len(row.cells) > 1 and all(cell[:1] == " " for cell in row.cells[1:])
        is_merged = 1 < sum(bool(cell.strip()) for cell in row.cells) <= width / 2  # group headings
        return _width(row) < width or is_merged or (is_a_phrase and not self.is_spaced)

    @property
    def is_spaced(self) -> bool:
        names = self.header.cells[1:]
        return bool(names) and all(name.startswith(" ") for name in names)

    @property
    def is_even(self) -> bool:
        return all(len(row.cells) == len(self.header.cells) for row in self.body)


def _width(row: Row) -> int:
    """Its cells, less the empty ones with which a spreadsheet pads it."""
    return max((number for number, cell in enumerate(row.cells, 1) if cell.strip()), default=0)


def delimiter_option() -> Any:
    """The option that names a delimiter."""
    return option(None, "The character between cells, or `tab`; by default it is found out.")


def delimiter_named(name: str | None) -> str | None:
    """The character that the option stands for."""
    character = "\t" if name in ("tab", "\\t") else name
    if character is not None and (len(character) != 1 or character in '"\r\n'):
        raise ValueError(f"delimiter must be one character, not {name!r}")
    return character


@frozen
class CsvReader(RecordReader):
    """CSV or TSV, with a text in one column."""

    delimiter: str | None = delimiter_option()

    def __attrs_post_init__(self) -> None:
        delimiter_named(self.delimiter)

    def recognises(self, source: Source) -> float:
        """By the extension, or by a header above rows of its own width."""
        if source.suffix in EXTENSIONS:
            return 0.6
        named = self.text_field != "text" or self.id_field is not None or self.delimiter is not None
        table = self._table(source)
        if table is None or (table.delimiter == "|" and not named):  # bars: a Markdown table
            return 0
        if table.is_spaced and source.suffix in PROSE and self.delimiter is None:
            return 0
        names = table.header.cells
        has_text = find_field(self.text_field, names) is not None
        if named:
            return 0.3 if has_text or (len(names) > 1 and table.is_even) else 0
        if len(names) < 2:
            return 0
        if table.is_quoted:
            if has_text and table.body and table.is_even:
                doubt = "not taken for a table, since sentences stand above this header"
                warn(f"{doubt}; see --from csv", source.name, table.header.line)
            return 0
        # Prose has a space after its commas, and no line of it is only names.
        if table.is_spaced and has_text and find_field("id", names):
            return 0.3 if all(_NAME.fullmatch(name.strip()) for name in names) else 0
        if not table.is_even or any(name[:1].isspace() for name in names):
            return 0
        if has_text:
            return 0.3 if table.body or source.suffix not in PROSE else 0
        bare = table.header.line == 1 and all(map(_NAME.fullmatch, names))
        return 0.3 if bare and table.body and table.delimiter != "\t" and not source.suffix else 0

    def read(self, source: Source) -> Iterator[Document]:
        if (table := self._table(source)) is None:
            return
        columns = _columns(table.header.cells)
        names = [name for name, _ in columns]
        try:
            text_field = self.text_key(names)
        except InputError as error:
            raise InputError(error.message, source.name, table.header.line) from None
        layout = CsvLayout(table.delimiter, columns, text_field)
        longest = 20 * source.limits.max_characters  # a text, and its clusters
        lines = source.lines(lenient=True)
        width = None if "clusters" in names else len(names)  # corefkit's own quotes are sound
        rows = rows_of(lines, table.delimiter, longest, table.is_spaced, width)
        stem, count = source.id, 0
        for row in rows:
            fault = source.fault_in("".join(row.cells))
            if row.line <= table.header.line:
                if fault:
                    raise InputError(fault, source.name, row.line)
                continue
            count += 1
            origin, unnamed = Origin(source.name, row.line, layout=layout), f"{stem}-{count}"
            cells = [SURROGATE.sub("\ufffd", cell) for cell in row.cells] if fault else row.cells
            given = dict(zip(names, cells, strict=False))
            record: dict[str, Any] = given
            if "clusters" in names:
                record = {name: restored(cell) for name, cell in given.items()}
            try:
                _check_shape(row._replace(fault=fault or row.fault), names, text_field)
                record = _with_annotation(dict.fromkeys(names, "") | record, source.limits)
            except InputError as error:
                id = record.get("id") or unnamed
                yield failed(error.message, id, origin, record)
            else:
                guarded = record[text_field] != given[text_field]
                yield self.document(record, unnamed, origin, source.limits, guarded)

    def _table(self, source: Source) -> _Table | None:
        """The likeliest delimiter and header: one with the text's column, then the widest."""
        declared = re.match(r'"?sep=([^\r\n"])"?[\r\n]', source.head)  # Excel's own first line
        given = delimiter_named(self.delimiter) or (declared and declared[1])
        usual = "\t" if source.suffix == ".tsv" else ","
        tables = []
        for delimiter in given or dict.fromkeys(usual + _DELIMITERS):
            lines = io.StringIO(source.head, newline="")
            rows = list(islice(rows_of(lines, delimiter, len(source.head)), 2 * _TITLE_ROWS))
            if len(source.head) > 8000:  # the head may cut a row
                faulty = (index for index, row in enumerate(rows) if row.fault)
                rows = rows[: max(1, next(faulty, len(rows) - 1))]
            for index in range(bool(declared), min(len(rows), _TITLE_ROWS)):
                above = rows[bool(declared) : index]
                table = _Table(delimiter, rows[index], rows[index + 1 :], above)
                if all(map(table.has_as_title, above)):
                    tables.append(table)

        def likelihood(table: _Table) -> tuple[int, ...]:
            names = [name for name in table.header.cells if name.strip()]
            has_text = find_field(self.text_field, names) is not None
            if has_text:
                return 2, -table.header.line, table.is_even
            return len(names) > 1, len(names) * (table.is_even and bool(table.body)), table.is_even

        return max(tables, key=likelihood, default=None)


def _columns(headings: list[str]) -> tuple[tuple[str, str], ...]:
    columns: dict[str, str] = {}
    annotated = {"clusters", "entities"} <= {heading.strip().lower() for heading in headings}
    for number, heading in enumerate(map(restored, headings), 1):
        name = heading.strip() or f"column_{number}"
        name = name.lower() if annotated and name.lower() in ADDED else name
        while name in columns:
            name = f"{name}_{number}"
        columns[name] = heading
    return tuple(columns.items())


def _check_shape(row: Row, names: list[str], text_field: str) -> None:
    if row.fault:
        raise InputError(row.fault)
    shape = f"the row has {len(row.cells)} cells and the header {len(names)}"
    if any(cell.strip() for cell in row.cells[len(names) :]):
        raise InputError(f"{shape}; a cell that holds the delimiter needs quotes")
    if len(row.cells) <= names.index(text_field):
        raise InputError(f"{shape}; a cell that holds a line break needs quotes")


def _with_annotation(record: dict[str, Any], limits: Limits) -> dict[str, Any]:
    """The record with the columns that corefkit writes turned back into values."""
    if "clusters" not in record:
        return record
    record = {key: cell for key, cell in record.items() if key != "error" or cell.strip()}
    for name in ("clusters", "entities"):
        cell = record.get(name, "").strip()
        if name in record and (name == "clusters" or cell.startswith("[") or not cell):
            try:
                record[name] = json_values.parse(cell or "[]", limits)
            except InputError as error:
                raise InputError(f"in the column {name!r}: {error.message}") from None
    return record


def rows_of(
    lines: Iterable[str],
    delimiter: str,
    longest: int,
    spaced: bool = False,
    width: int | None = None,
) -> Iterator[Row]:
    """The rows that are not blank. A quote that stays open for `longest` characters is unclosed.

    After a row with bad quotes, reading goes on with its second line, so no other row is lost.
    `csv` alone would take the rest of the file into that cell, or drop it.
    With `spaced`, the spaces after a delimiter are no part of a cell.
    With the header's `width`, a quote that would join whole tab-separated rows is text.
    """
    csv.field_size_limit(_LONGEST_CELL)  # the module's only way to take a long text
    numbered = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        while size <= longest and (item := again.popleft() if again else next(numbered, None)):
            taken.append(item)
            size += len(item[1])
            yield item[1]
            if again:  # a cell that is still open here was open here before, and did not close
                return

    def cells_of(text: Iterable[str]) -> list[str] | None:
        rows = csv.reader(text, delimiter=delimiter, strict=True, skipinitialspace=spaced)
        try:
            return next(rows, [])
        except csv.Error:
            return None

    while True:
        taken.clear()
        cells, fault = cells_of(feed()), None
        if not taken:
            return
        (number, first), (_, last) = taken[0], taken[-1]
        if delimiter == "\t":
            # Such files are often not quoted at all.
            if len(taken) > 1 and 1 < len(first.split("\t")) == len(last.split("\t")) == width:
                cells = None
        elif cells is None:  # perhaps only spaces follow a closing quote
            text = "".join(line for _, line in taken)
            cells = cells_of([re.sub(f'" +(?={re.escape(delimiter)}|[\r\n]*\\Z)', '"', text)])
            fault = None if cells else "a quoted cell is not closed, or has a quote not doubled"
        if cells is None:
            cells = first.rstrip("\r\n").split(delimiter)
            again.extendleft(reversed(taken[1:]))
        if cells == [""] or any(cell.strip() for cell in cells):  # `""` is an empty text
            yield Row(number, cells, fault)
