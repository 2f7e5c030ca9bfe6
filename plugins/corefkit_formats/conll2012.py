"""Reading the CoNLL-2012 format and its dialects.

A document lies between `#begin document (NAME); part N` and `#end document`. Each row is a word,
blank lines part sentences, and the last column holds the brackets: `(7`, `7)`, `(7)|(8`, or `-`.
Columns are parted by tabs where a row has any, and otherwise by spaces.

    word coref                          index word ... coref
    name index word coref               name part index word ... [speaker, tenth] ... coref
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from attrs import frozen

from corefkit.document import Chain, Document, Mention, Origin, Tokens
from corefkit.errors import InputError
from corefkit.source import Source
from corefkit_formats.brackets import Matcher, Stretch, parse_cell
from corefkit_formats.broken import Faults, skip_broken_option
from corefkit_formats.chains import chain_of, mention_of
from corefkit_formats.spelling import spell, turns_of

_BEGIN = re.compile(r"\s*#\s*begin document\b(.*)", re.IGNORECASE)
_END = re.compile(r"\s*#\s*end document\b", re.IGNORECASE)
_PART = re.compile(r"\bpart\s+([0-9]{1,9})$")
_TYPED = re.compile(r"([^\W\d]+)-[0-9]+")  # GUM's `person-12-Name`
NO_MENTION = ("", "-", "_", "*")
_SPEAKER = 9


@frozen
class ConllLayout:
    """A document's lines as they were read."""

    lines: tuple[str, ...]
    rows: tuple[tuple[int, int, int], ...]
    """For each word: its line, the column of its brackets, and how many columns the row lacks."""
    part: int | None
    chains: tuple[Chain, ...] | None
    """The chains that the lines hold, or None if any mention was skipped."""


class _Row(NamedTuple):
    line: int
    sentence: int
    cells: list[str]
    """Without the empty ones at the end."""
    padded: bool
    """Whether there were any such."""


@frozen
class Conll2012Reader:
    """CoNLL-2012: OntoNotes, LitBank, and dialects of two columns and up."""

    skip_broken: bool = skip_broken_option()

    def recognises(self, source: Source) -> float:
        """By `#begin document`, or else by rows that all end in brackets or a dash."""
        lines = [line for line in source.head.splitlines()[:300] if line.strip()]
        for line in lines:
            if _BEGIN.match(line):
                return 0.95
            if not line.startswith("#"):
                break
        if source.suffix.endswith("conll"):
            return 0.5
        rows = [split_row(line) for line in lines[:-1] if not line.startswith("#")]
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
        rows, has_breaks = _rows(lines)
        word = _word_column(rows)
        columns, lacking = _bracket_columns(rows, word)
        for row, column in zip(rows, columns, strict=True):
            if len(row.cells) < column and not row.padded:
                message = f"the row has {len(row.cells)} columns, where {column + 1} are expected"
                raise InputError(message, source.name, start + row.line)
        firsts = [i for i, row in enumerate(rows) if not i or row.sentence != rows[i - 1].sentence]
        text, tokens = spell([_cell(row, word) for row in rows], firsts if has_breaks else None)
        source.limits.check_characters(len(text), source.name, start)
        voices = (
            (_cell(row, _SPEAKER) if word == 3 and column > _SPEAKER else None, None)
            for row, column in zip(rows, columns, strict=True)
        )
        faults = Faults(source.name, self.skip_broken)
        cells = [(start + row.line, _cell(row, c)) for row, c in zip(rows, columns, strict=True)]
        stretches = _stretches(cells, faults)
        source.limits.check_mentions(((s.first, s.last + 1) for s in stretches), source.name, start)
        chains = _chains(text, tokens, stretches)
        header = next(filter(None, map(_BEGIN.match, lines)), None)
        name, part = _name_and_part(header[1] if header else "")
        name = name or source.id
        layout = ConllLayout(
            tuple(lines),
            tuple(zip((row.line for row in rows), columns, lacking, strict=True)),
            part,
            None if faults.count else chains,
        )
        return Document(
            text,
            f"{name}_{part}" if part else name,
            chains,
            tokens,
            turns=turns_of(tokens, voices),
            origin=Origin(source.name, start, layout=layout),
        )


def split_row(line: str) -> list[str]:
    """A row's cells."""
    if has_tabs(line):
        return [cell.strip() for cell in line.split("\t")]
    return re.split(" +", line.strip())


def has_tabs(line: str) -> bool:
    """Whether tabs part a row's cells, and do not merely follow cells that spaces part."""
    return "\t" in line.strip() or ("\t" in line and " " not in line.strip())


def is_header(line: str) -> bool:
    """Whether a line begins a document."""
    return bool(_BEGIN.match(line))


def _blocks(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each document's lines, with the number of the first. A file may have no headers at all."""
    lines: list[str] = []
    start, size, opened, ended, stray = 1, 0, 0, False, 0
    for number, line in enumerate(source.lines(), 1):
        line = line.rstrip("\r\n").removeprefix("\ufeff")
        if _BEGIN.match(line):
            if opened or stray:
                break
            if ended:
                yield start, lines
                lines, start, size, ended = [], number, 0, False
            opened = number
        elif _END.match(line):
            opened, ended, stray = 0, True, 0
        elif not opened and _is_row(line):
            stray = stray or number
            if ended:
                break
        lines.append(line)
        size += len(line) + 1
        source.limits.check_record(size, source.name, start)
        source.limits.check_characters(len(lines), source.name, start)  # a word takes two
    else:
        if not opened:
            if ended or stray:
                yield start, lines
            return
    if opened:
        message = "the document that begins here has no '#end document'; is the file truncated?"
        raise InputError(message, source.name, opened)
    raise InputError("a row outside any document: '#begin document' is missing", source.name, stray)


def _is_row(line: str) -> bool:
    if not line.lstrip().startswith("#"):
        return bool(line.strip())
    if _BEGIN.match(line) or _END.match(line):
        return False
    cells = split_row(line.rstrip())  # a comment, unless its word is "#"
    shaped = len(cells) == 2 or "\t" in line.strip()
    return shaped and (cells[-1] in ("-", "_") or _has_numbered_brackets(cells[-1]))


def _rows(lines: Sequence[str]) -> tuple[list[_Row], bool]:
    """The rows, and whether sentences are marked."""
    rows: list[_Row] = []
    sentence, has_breaks, after_blank = 0, False, False
    for index, line in enumerate(lines):
        if not line.strip():
            after_blank = bool(rows)
        elif _END.match(line):
            has_breaks = has_breaks or after_blank
        elif _is_row(line):
            cells = split_row(line)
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
        return sum(_cell(row, column).isdecimal() for row in rows) > 0.9 * len(rows)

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


def _cell(row: _Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _has_numbered_brackets(cell: str) -> bool:
    brackets = parse_cell(cell) if "(" in cell or ")" in cell else None
    return bool(brackets) and all(
        bracket.label.isdecimal() or _TYPED.match(bracket.label) for bracket in brackets or ()
    )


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
