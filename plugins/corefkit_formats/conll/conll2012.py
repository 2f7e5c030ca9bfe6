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

from attrs import frozen

from corefkit.document import Chain, Document, Mention, Origin, Tokens
from corefkit.errors import InputError
from corefkit.source import Source
from corefkit_formats.broken import Faults, skip_broken_option
from corefkit_formats.chains import chain_of, mention_of
from corefkit_formats.conll.brackets import Matcher, Stretch, parse_cell
from corefkit_formats.conll.conll2012_rows import (
    BEGIN,
    NO_MENTION,
    TYPED,
    blocks,
    bracket_columns,
    has_numbered_brackets,
    rows_of,
    split_row,
    word_column,
)
from corefkit_formats.detokenize import spell, turns_of

_PART = re.compile(r"\bpart\s+([0-9]{1,9})$")
_SPEAKER = 9
_STRAY_LINES = 3  # above the first header; after more, the file only quotes one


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
        rows = [split_row(line) for line in lines[:-1] if not line.startswith("#")]
        lasts = [row[-1] for row in rows]
        if len(rows) < 3 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
            return 0
        plain = sum(last in ("-", "_") for last in lasts)
        marked = sum(map(has_numbered_brackets, lasts))
        return 0.4 if plain and marked and plain + marked == len(lasts) else 0

    def read(self, source: Source) -> Iterator[Document]:
        """Each document, or each part of one."""
        for start, lines in blocks(source):
            yield self._document(source, start, lines)

    def _document(self, source: Source, start: int, lines: list[str]) -> Document:
        rows, has_breaks = rows_of(lines)
        word = word_column(rows)
        columns, lacking = bracket_columns(rows, word)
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
            typed = TYPED.match(bracket.label)
            matcher.add(typed[0] if typed else bracket.label, bracket, word, line)
    return matcher.finish()


def _chains(text: str, tokens: Tokens, stretches: Sequence[Stretch]) -> tuple[Chain, ...]:
    mentions: dict[str, list[Mention]] = {}
    for stretch in stretches:
        span = tokens.starts[stretch.first], tokens.ends[stretch.last]
        mentions.setdefault(stretch.key, []).append(mention_of(text, [span]))
    return tuple(
        chain_of(found, typed[1] if (typed := TYPED.match(key)) else None)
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
