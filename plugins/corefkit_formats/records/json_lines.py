"""corefkit's own format: JSON Lines, one document a line.

A record needs only `text`. `clusters` lists each chain's mentions by their offsets in code points,
`entities` runs parallel to it, and every other field comes back unchanged.
"""

import re
from collections.abc import Iterable, Iterator
from typing import ClassVar, TextIO

from attrs import frozen

import corefkit
from corefkit.document import Document, Origin
from corefkit.errors import InputError
from corefkit.options import option
from corefkit.source import Source
from corefkit_formats.records.json_values import (
    NO_OBJECT,
    BadRecordError,
    dump,
    json_values,
    looks_like_json,
)
from corefkit_formats.records.record_fields import (
    PROSE,
    RecordReader,
    failed,
    id_of,
    own_fields,
    with_fields,
)

_QUOTED = re.compile(r"\s*\S.*[}\]] +\w[^{}\[\]\"\n]*\n")  # a sentence goes on after the value


@frozen
class JsonReader(RecordReader):
    """JSON Lines, or an array of records, each with a text."""

    def recognises(self, source: Source) -> float:
        """By an opening object, or by the extension."""
        if looks_like_json(source.head):
            is_quoted = source.suffix in PROSE and _QUOTED.match(source.head, 0, 2000)
            return 0 if is_quoted else 0.8
        later = [line for line in source.head.splitlines()[1:20] if line.strip()]
        if source.suffix in PROSE:
            return 0
        if len(later) > 1 and all(map(looks_like_json, later[:-1])) and later[-1].startswith("{"):
            return 0.5  # only the first record is bad
        return 0.5 if source.suffix in (".json", ".jsonl", ".ndjson") else 0

    def read(self, source: Source) -> Iterator[Document]:
        stem = source.id
        for count, (line, record) in enumerate(json_values(source), 1):
            origin, unnamed = Origin(source.name, line), f"{stem}-{count}"
            if isinstance(record, InputError):
                readable = record.record if isinstance(record, BadRecordError) else None
                id, fields = self.identified(
                    readable if isinstance(readable, dict) else {}, unnamed
                )
                yield failed(record.message, id, origin, fields)
            elif not isinstance(record, dict):
                yield failed(NO_OBJECT, unnamed, origin)
            else:
                yield self.document(record, unnamed, origin, source.limits)


@frozen
class JsonWriter:
    """JSON Lines, one document a line, with offsets into its text."""

    extensions: ClassVar = (".jsonl", ".json", ".ndjson")
    lacks: ClassVar = ("tokens", "syntax", "speakers", "judgements")

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        renamed: set[str] = set()
        for document in documents:
            own = own_fields(document, id_of(document))
            stream.write(dump(with_fields(own, document.fields, renamed)) + "\n")


@frozen
class ChunksWriter:
    """Chunks that each name the entities they refer to, one a line."""

    size: int = option(1000, "The most characters in a chunk, before names are put in.", low=1)
    overlap: int = option(0, "The most characters that a chunk shares with the one before.", low=0)

    extensions: ClassVar = (".chunks.jsonl",)

    def __attrs_post_init__(self) -> None:
        if self.overlap >= self.size:
            raise ValueError(f"overlap must be less than size ({self.size}), not {self.overlap}")

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        """A document that failed gets a line that says why."""
        for document in documents:
            id = {"id": id_of(document)}
            if document.error is not None:
                stream.write(dump(id | {"error": document.error}) + "\n")
                continue
            # The commands have made them with their own model. No file's field holds a tuple.
            if not isinstance(chunks := document.fields.get("chunks"), tuple):
                chunks = corefkit.chunks(document, size=self.size, overlap=self.overlap)
            stream.writelines(dump({**chunk, **id}) + "\n" for chunk in chunks)
