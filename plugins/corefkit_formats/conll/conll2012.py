"""Reading the CoNLL-2012 format and its dialects.

A document lies between `#begin document (NAME); part N` and `#end document`. Each row is a word,
blank lines part sentences, and the last column holds the brackets: `(7`, `7)`, `(7)|(8`, or `-`.
Columns are parted by tabs where a row has any, and otherwise by spaces.

    word coref                          index word ... coref
    name index word coref               name part index word ... [speaker, tenth] ... coref

Part 0 has the id `NAME`, and part 3 has `NAME_3`. GUM's `(person-12` gives an entity type, and an
empty token is read as `_`. A line outside the documents is skipped with a warning.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from attrs import frozen

from corefkit.document import Chain, Document, Mention, Origin, Tokens
from corefkit.errors import InputError, warn
from corefkit.source import Source
from corefkit_formats.chains import Faults, chain_of, mention_of, skip_broken_option
from corefkit_formats.conll.brackets import Matcher, Stretch, parse_cell
from corefkit_formats.tokens import spell, turns_of

_PART = re.compile(r"\bpart\s+([0-9]{1,9})$")
_SPEAKER = 9
_STRAY_LINES = 3  # above the first header; after more, the file only quotes one
BEGIN = re.compile(r"\s*#\s*begin document\b(.*)", re.IGNORECASE)
_END = re.compile(r"\s*#\s*end document\b", re.IGNORECASE)
_TYPED = re.compile(r"([^\W\d]+)-[0-9]+")  # GUM's `person-12-Name`
NO_MENTION = ("", "-", "_", "*")
_NO_HEADER = "a row outside any document: '#begin document' is missing"


class _Row(NamedTuple):
    """A word's line, with its position among the document's lines."""

    line: int
    sentence: int
    cells: list[str]
    """Without the empty ones at the end."""
    padded: bool
    """Whether there were any such."""

    def cell(self, column: int) -> str:
        """One cell, which is empty past the end."""
        return self.cells[column] if column < len(self.cells) else ""


@frozen
class ConllLayout:
    """A document's lines as they were read."""

    lines: tuple[str, ...]
    rows: tuple[tuple[int, int, int], ...]
    """For each word: its line, the column of its brackets, and how many columns the row lacks."""
    part: int | None
    chains: tuple[Chain, ...] | None
    """The chains that the lines hold, or None if any mention was skipped."""


@frozen
class Conll2012Reader:
    """CoNLL-2012: OntoNotes, LitBank, and dialects of two columns and up."""

    skip_broken: bool = skip_broken_option()

    def recognises(self, source: Source) -> float:
        """By `#begin document`, or else by rows that all end in brackets or a dash."""
        lines = [line for line in source.head.splitlines()[:300] if line.strip()]
        header = next((n for n, line in enumerate(lines) if BEGIN.match(line)), None)
        if header is not None:
            stray = sum(not line.startswith("#") for line in lines[:header])
            if not stray or (stray <= _STRAY_LINES and source.suffix != ".md"):
                return 0.95
        if source.suffix.endswith("conll"):
            return 0.5
        rows = [_split_row(line) for line in lines[:-1] if not line.startswith("#")]
        lasts = [row[-1] for row in rows]
        if len(rows) < 3 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
            return 0
        plain = sum(last in ("-", "_") for last in lasts)
        marked = sum(map(_has_numbered_brackets, lasts))
        return 0.4 if plain and marked and plain + marked == len(lasts) else 0

    def read(self, source: Source) -> Iterator[Document]:
        """Each document, or each part of one."""
        for start, lines in _blocks(source):
            yield self._document(source, start, lines)

    def _document(self, source: Source, start: int, lines: list[str]) -> Document:
        rows, has_breaks = _rows_of(lines)
        word = _word_column(rows)
        columns, lacking = _bracket_columns(rows, word)
        for row, column in zip(rows, columns, strict=True):
            if len(row.cells) < column and not row.padded:
                message = f"the row has {len(row.cells)} columns, where {column + 1} are expected"
                raise InputError(message, source.name, start + row.line)
        firsts = [i for i, row in enumerate(rows) if not i or row.sentence != rows[i - 1].sentence]
        text, tokens = spell([row.cell(word) for row in rows], firsts if has_breaks else None)
        source.limits.check_characters(len(text), source.name, start)
        voices = (
            (row.cell(_SPEAKER) if word == 3 and column > _SPEAKER else None, None)
            for row, column in zip(rows, columns, strict=True)
        )
        faults = Faults(source.name, self.skip_broken)
        cells = [(start + row.line, row.cell(c)) for row, c in zip(rows, columns, strict=True)]
        stretches = _stretches(cells, faults)
        source.limits.check_mentions(((s.first, s.last + 1) for s in stretches), source.name, start)
        chains = _chains(text, tokens, stretches)
        header = next(filter(None, map(BEGIN.match, lines)), None)
        name, part = _name_and_part(header[1] if header else "")
        name = name or source.id
        places = tuple(zip((row.line for row in rows), columns, lacking, strict=True))
        layout = ConllLayout(tuple(lines), places, part, None if faults.count else chains)
        id, origin = f"{name}_{part}" if part else name, Origin(source.name, start, layout=layout)
        return Document(text, id, chains, tokens, turns=turns_of(tokens, voices), origin=origin)


def _stretches(cells: Sequence[tuple[int, str]], faults: Faults) -> list[Stretch]:
    matcher = Matcher(faults)
    for word, (line, cell) in enumerate(cells):
        if cell in NO_MENTION:
            continue
        brackets = parse_cell(cell)
        if brackets is None or any(" " in b.label or "*" in b.label for b in brackets):
            faults.report(f"the last column holds {cell[:60]!r}, not coreference brackets", line)
            continue
        # As in the reference scorer, a word's brackets all open before any closes.
        for bracket in sorted(brackets, key=lambda bracket: not bracket.opens):
            typed = _TYPED.match(bracket.label)
            matcher.add(typed[0] if typed else bracket.label, bracket, word, line)
    return matcher.finish()


def _chains(text: str, tokens: Tokens, stretches: Sequence[Stretch]) -> tuple[Chain, ...]:
    mentions: dict[str, list[Mention]] = {}
    for stretch in stretches:
        span = tokens.starts[stretch.first], tokens.ends[stretch.last]
        mentions.setdefault(stretch.key, []).append(mention_of(text, [span]))
    return tuple(
        chain_of(found, typed[1] if (typed := _TYPED.match(key)) else None)
        for key, found in mentions.items()
    )


def _name_and_part(header: str) -> tuple[str, int | None]:
    name = header.strip()
    if part := _PART.search(name):
        name = name[: part.start()]
    name = name.rstrip("; \t")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1].strip()
    return name, int(part[1]) if part else None


def _split_row(line: str) -> list[str]:
    """A row's cells."""
    if has_tabs(line):
        return [cell.strip() for cell in line.split("\t")]
    return re.split(" +", line.strip())


def has_tabs(line: str) -> bool:
    """Whether tabs part a row's cells, and do not merely follow cells that spaces part."""
    return "\t" in line.strip() or ("\t" in line and " " not in line.strip())


def _blocks(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each document's lines, with the number of the first. A file may have no headers at all."""
    lines: list[str] = []
    loose: list[int] = []  # the positions of the rows that no header has opened
    start, size, opened, ended = 1, 0, 0, False
    for number, line in enumerate(source.lines(), 1):
        line = line.rstrip("\r\n").removeprefix("\ufeff")
        if BEGIN.match(line):
            if opened:
                break
            _skip(lines, loose, source.name, start)
            if ended:
                yield start, lines
                lines, start, size = [], number, 0
            opened, ended, loose = number, False, []
        elif _END.match(line):
            if ended and loose:
                raise InputError(_NO_HEADER, source.name, start + loose[0])
            opened, ended, loose = 0, True, []
        elif not opened and _is_row(line):
            loose.append(len(lines))
        lines.append(line)
        size += len(line) + 1
        source.limits.check_record(size, source.name, start)
        source.limits.check_characters(len(lines), source.name, start)  # a word takes two
    if opened:
        message = "the document that begins here has no '#end document'; is the file truncated?"
        raise InputError(message, source.name, opened)
    if ended:
        _skip(lines, loose, source.name, start)
    if ended or loose:
        yield start, lines


def _skip(lines: list[str], loose: list[int], path: str, start: int) -> None:
    """Blank the lines outside the documents, as the reference scorer skips them.

    Lines that hold mentions are a document whose header is lost.
    """
    if any(_has_numbered_brackets(_split_row(lines[index].rstrip())[-1]) for index in loose):
        raise InputError(_NO_HEADER, path, start + loose[0])
    if loose:
        more = f" and {len(loose) - 1:,} more lines" if len(loose) > 1 else ""
        first = lines[loose[0]].strip()[:40]
        warn(f"skipped {first!r}{more}, outside any document", path, start + loose[0])
    for index in loose:
        lines[index] = ""


def _is_row(line: str) -> bool:
    if not line.lstrip().startswith("#"):
        return bool(line.strip())
    if BEGIN.match(line) or _END.match(line):
        return False
    cells = _split_row(line.rstrip())  # a comment, unless its word is "#"
    shaped = len(cells) == 2 or "\t" in line.strip()
    return shaped and (cells[-1] in ("-", "_") or _has_numbered_brackets(cells[-1]))


def _rows_of(lines: Sequence[str]) -> tuple[list[_Row], bool]:
    """The rows, and whether sentences are marked."""
    rows: list[_Row] = []
    sentence, has_breaks, after_blank = 0, False, False
    for index, line in enumerate(lines):
        if not line.strip():
            after_blank = bool(rows)
        elif _END.match(line):
            has_breaks = has_breaks or after_blank
        elif _is_row(line):
            cells = _split_row(line)
            padded = not cells[-1]
            while not cells[-1]:
                cells.pop()
            sentence += after_blank
            has_breaks, after_blank = has_breaks or after_blank, False
            rows.append(_Row(index, sentence, cells, padded))
    return rows, has_breaks


def _word_column(rows: Sequence[_Row]) -> int:
    """The column after the last of the leading counters."""
    width = max((len(row.cells) + row.padded for row in rows), default=0)

    def counts(column: int) -> bool:
        return sum(row.cell(column).isdecimal() for row in rows) > 0.9 * len(rows)

    if width >= 5 and counts(2) and (counts(1) or not counts(0)):
        return 3
    if width >= 3 and counts(0):
        return 1
    return 2 if width >= 4 and counts(1) else 0


def _bracket_columns(rows: Sequence[_Row], word: int) -> tuple[list[int], list[int]]:
    """The last column, which differs by sentence in OntoNotes; and how far each row falls short.

    A final tab may stand before an empty last column, as in LitBank, or be mere padding.
    """
    marked = {len(row.cells) - 1 for row in rows if _has_numbered_brackets(row.cells[-1])}
    columns, lacking = [], []
    for _, group in groupby(rows, lambda row: row.sentence):
        sentence = list(group)
        last = max(len(row.cells) for row in sentence) - 1
        if last not in marked and all(row.padded and row.cells[-1] != "-" for row in sentence):
            last += all(row.cells[-1] in NO_MENTION for row in sentence)
        for row in sentence:
            own = len(row.cells) - 1
            ragged = word < own < last and _has_numbered_brackets(row.cells[-1])
            columns.append(own if ragged else max(last, word + 1))
            lacking.append(last - own if ragged else 0)
    return columns, lacking


def _has_numbered_brackets(cell: str) -> bool:
    """Whether a cell holds coreference brackets, and not those of a parse or a name."""
    brackets = (parse_cell(cell) if "(" in cell or ")" in cell else None) or []
    return bool(brackets) and all(b.label.isdecimal() or _TYPED.match(b.label) for b in brackets)
