"""Writing CoNLL-2012. A document that was read from it changes only in its last column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import ClassVar, TextIO

from attrs import frozen

from corefkit.document import Document, Tokens
from corefkit_formats.conll.brackets import cells_of, without_crossing
from corefkit_formats.conll.conll2012 import BEGIN, NO_MENTION, ConllLayout, has_tabs
from corefkit_formats.losses import CROSSING, DETAILS, Losses
from corefkit_formats.tokens import (
    forms_of,
    one_line,
    plain_ranges,
    sentence_ranges,
    tokens_of,
    turn_of_each,
)

_END = "#end document"


@frozen
class Conll2012Writer:
    """CoNLL-2012, as the reference scorer reads it."""

    extensions: ClassVar = (".conll", "_conll", ".conll2012")
    lacks: ClassVar = ("syntax", "addressees", "entity types", *DETAILS)

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        losses = Losses("conll2012")
        for document in losses.over(documents):
            tokens = tokens_of(document)
            layout = document.origin and document.origin.layout
            if isinstance(layout, ConllLayout) and len(layout.rows) == len(tokens):
                lines = list(layout.lines)
                if document.chains != layout.chains:
                    _replace(lines, layout, _cells(document, tokens, losses))
                if not any(map(BEGIN.match, lines)):
                    lines = [_header(document), *lines, _END]
            else:
                rows = _rows(document, tokens, _cells(document, tokens, losses))
                lines = [_header(document), *rows, _END]
            stream.write("\n".join(lines) + "\n")


def _cells(document: Document, tokens: Tokens, losses: Losses) -> dict[int, str]:
    marks = []
    for number, chain in enumerate(document.chains):
        ranges = plain_ranges(chain, tokens, losses)
        kept = without_crossing(ranges)
        losses.add(CROSSING, len(ranges) - len(kept))
        marks += [(first, last, str(number), str(number)) for first, last in kept]
    return cells_of(marks, "|")


def _name_and_part(document: Document) -> tuple[str, int]:
    name = one_line(document.id) or "document"
    from_e2e = document.origin is not None and document.origin.format == "e2e"
    if from_e2e and (key := re.fullmatch(r"(.+)_(0|[1-9][0-9]{0,2})", name)):
        return key[1], int(key[2])
    return name, 0


def _header(document: Document) -> str:
    return "#begin document ({}); part {:03}".format(*_name_and_part(document))


def _rows(document: Document, tokens: Tokens, cells: dict[int, str]) -> Iterator[str]:
    """The twelve columns of OntoNotes."""
    name, part = _name_and_part(document)
    name = name.replace(" ", "_").replace("#", "_")
    forms, turns = forms_of(document, tokens), turn_of_each(document, tokens)
    for sentence in sentence_ranges(tokens):
        for index, word in enumerate(sentence):
            tag = (document.syntax and document.syntax.xpos[word]) or "-"
            speaker = "_".join(turn.speaker.split()) if (turn := turns[word]) else ""
            known = name, str(part), str(index), forms[word], tag
            yield "\t".join((*known, "*", "-", "-", "-", speaker or "-", "*", cells.get(word, "-")))
        if tokens.sentences is not None:
            yield ""


def _replace(lines: list[str], layout: ConllLayout, cells: dict[int, str]) -> None:
    """Put the cells in the place of the old ones, keeping the file's own mark for no mention."""
    rows = [_around(lines[line], column) for line, column, _ in layout.rows]
    blanks = Counter(old for _, old, _ in rows if old in NO_MENTION)
    blank = blanks.most_common(1)[0][0] if blanks else "-"
    for word, (before, old, after) in enumerate(rows):
        line, _, lacking = layout.rows[word]
        if word not in cells:  # only brackets tell a short row from one that was cut off
            before += f"-{before[-1:]}" * lacking
        lines[line] = before + cells.get(word, old if old in NO_MENTION else blank) + after


def _around(line: str, column: int) -> tuple[str, str, str]:
    """A row as what stands before a column, the column, and what follows it."""
    if has_tabs(line):
        cells = line.split("\t")
        cells += [""] * (column + 1 - len(cells))
        after = "\t".join(["", *cells[column + 1 :]])
        return "\t".join([*cells[:column], ""]), cells[column].strip(), after
    found = list(re.finditer("[^ ]+", line.rstrip()))
    if column >= len(found):
        return f"{line.rstrip()} ", "", ""
    return line[: found[column].start()], found[column][0], line[found[column].end() :]
