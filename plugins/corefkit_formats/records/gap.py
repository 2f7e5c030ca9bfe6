"""GAP (Webster et al. 2018): its table, and the answer file that its scorer reads.

A row of the table has a passage, a pronoun and two names, A and B, each with its offset, and says
of each name whether the pronoun refers to it. Nothing else is annotated.

The answer file has `ID`, `A-coref` and `B-coref`, with no header. Its row is read as a document
with no text, whose two judgements answer those of the key's passage with the same id.
"""

import re
from collections.abc import Iterable, Iterator
from typing import ClassVar, TextIO

from attrs import evolve, frozen

from corefkit.document import Document, Judgement, Origin, Span
from corefkit.errors import InputError, UsageError
from corefkit.source import Source
from corefkit_formats.chains import chain_of, mention_of
from corefkit_formats.losses import Losses
from corefkit_formats.records.csv_reader import rows_of
from corefkit_formats.records.record_fields import failed
from corefkit_formats.tokens import one_line

_COLUMNS = (
    *("ID", "Text", "Pronoun", "Pronoun-offset"),
    *("A", "A-offset", "A-coref", "B", "B-offset", "B-coref"),
)
_TELLTALE = re.compile(r"pronoun.?offset", re.IGNORECASE)
_TRUTH = r'[\t,;][ "]*+(true|false)[ "]*+'
_ROW = re.compile(rf"([^\t,;]+|[^\t]+(?=\t)){_TRUTH}{_TRUTH}[\s,;]*", re.IGNORECASE)
_HEADER_OR_BLANK = re.compile(r"\W*+(?:id\W+a\W?coref\W+b\W?coref\W*)?", re.IGNORECASE)


@frozen
class GapReader:
    """GAP: a pronoun judged against two names in each passage, or a system's answers."""

    examples: ClassVar = {
        "example.tsv": "\t".join(_COLUMNS)
        + "\nx-1\tZoë met Ann. She waved.\tShe\t13\tZoë\t0\tTRUE\tAnn\t8\tFALSE\n"
    }

    def recognises(self, source: Source) -> float:
        """By its header, or by a row of answers."""
        return 0.95 if _header(source) or _is_answer_file(source) else 0

    def read(self, source: Source) -> Iterator[Document]:
        if _is_answer_file(source):
            yield from _read_answers(source)
            return
        if not (header := _header(source)):
            raise InputError(f"no header with GAP's columns: {', '.join(_COLUMNS)}", source.name, 1)
        above, delimiter = header
        names: list[str] = []
        for line, cells, fault in rows_of(source.lines(), delimiter, source.limits.max_characters):
            if line <= above:
                continue
            if not names:
                names = _names(cells, source.name, line)
                continue
            origin = Origin(source.name, line)
            try:
                if fault or len(cells) < len(names) or "".join(cells[len(names) :]).strip():
                    shape = f"the row has {len(cells)} columns, the header {len(names)}"
                    raise InputError(fault or shape)
                yield _document(dict(zip(names, cells, strict=False)), origin)
            except InputError as error:
                yield failed(error.message, cells[0], origin)


def _header(source: Source) -> tuple[int, str] | None:
    """How many lines stand above the header, and its delimiter."""
    for above, line in enumerate(re.split(r"\r\n?|\n", source.head[:2000])):
        delimiter = max("\t,;", key=line.count)
        cells = [cell.strip(' "') for cell in line.split(delimiter)]
        if len(cells) > len(_COLUMNS) / 2 and any(map(_TELLTALE.fullmatch, cells)):
            return above, delimiter
    return None


def _names(headings: list[str], path: str, line: int) -> list[str]:
    """The header as GAP spells it, whatever became of its case and hyphens."""

    def letters(name: str) -> str:
        return re.sub("[^a-z]", "", name.lower())

    own = {letters(name): name for name in _COLUMNS}
    names = [own.get(letters(heading), heading.strip()) for heading in headings]
    if missing := [name for name in _COLUMNS if name not in names]:
        raise InputError(f"the header lacks GAP's columns {', '.join(missing)}", path, line)
    return names


def _document(row: dict[str, str], origin: Origin) -> Document:
    text = row["Text"]
    pronoun = _span(row, "Pronoun")
    judgements = tuple(Judgement(pronoun, _span(row, name), _truth(row, name)) for name in "AB")
    spans = [pronoun] + [judgement.candidate for judgement in judgements if judgement.coreferent]
    chain = chain_of(mention_of(text, [span]) for span in spans)
    return Document(
        text,
        row["ID"].strip(),
        (chain,) if len(spans) > 1 else (),
        guidelines="gap",
        judgements=judgements,
        fields={key: value for key, value in row.items() if key not in _COLUMNS},
        origin=evolve(origin, layout=GapLayout(judgements)),
    )


def _span(row: dict[str, str], column: str) -> Span:
    words, offset = row[column].strip(), row[f"{column}-offset"].strip()
    start = int(offset) if offset.isdecimal() and len(offset) < 10 else -1
    if start < 0 or not words or not row["Text"].startswith(words, start):
        raise InputError(f"the text does not have {words!r} at {column}-offset {offset}")
    return start, start + len(words)


def _truth(row: dict[str, str], name: str) -> bool:
    value = row[f"{name}-coref"].strip()
    if value.upper() not in ("TRUE", "FALSE"):
        raise InputError(f"{name}-coref is {value!r}, not TRUE or FALSE")
    return value.upper() == "TRUE"


@frozen
class GapLayout:
    """What a passage asks. It stays with the document when resolving removes its judgements."""

    judgements: tuple[Judgement, ...]


def _is_answer_file(source: Source) -> bool:
    """Whether the first row is an id and two truth values."""
    lines = source.head[:2000].splitlines()
    return bool(_ROW.fullmatch(next((x for x in lines if not _HEADER_OR_BLANK.fullmatch(x)), "")))


def _read_answers(source: Source) -> Iterator[Document]:
    for number, line in enumerate(source.lines(), 1):
        if _HEADER_OR_BLANK.fullmatch(line):
            continue
        if not (row := _ROW.fullmatch(line)):
            message = f"{line.strip()[:60]!r} is not an ID with TRUE or FALSE for A and for B"
            raise InputError(message, source.name, number)
        said = tuple(Judgement((0, 0), (0, 0), x.upper() == "TRUE") for x in row.groups()[1:])
        yield Document("", row[1].strip(' "'), judgements=said, origin=Origin(source.name, number))


@frozen
class GapWriter:
    """GAP's answer file, as its scorer reads it."""

    extensions: ClassVar = (".answers.tsv",)
    lacks: ClassVar = ("chains",)
    examples: ClassVar = (
        Document(
            "Zoë met Ann. She waved.",
            "x-1",
            judgements=(Judgement((13, 16), (0, 3), True), Judgement((13, 16), (8, 11), False)),
        ),
    )

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        for document in Losses("gap").over(evolve(d, fields={}) for d in documents):
            answers = (str(answer).upper() for answer in _answers(document))
            stream.write("\t".join([one_line(document.id), *answers]) + "\n")


def _answers(document: Document) -> list[bool]:
    from corefkit.scoring import answer_judgements

    if len(document.judgements) == 2:
        return [judgement.coreferent for judgement in document.judgements]
    if not isinstance(layout := document.origin and document.origin.layout, GapLayout):
        raise UsageError(
            f"gap writes the answers to GAP's passages, and document {document.id!r} is not one; "
            "resolve GAP's own table with --to gap"
        )
    return answer_judgements(evolve(document, judgements=layout.judgements), document)
