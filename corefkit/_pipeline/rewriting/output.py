"""Writing rewritten documents: as the text itself, as one more field of a record, or in chunks."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from attrs import evolve, frozen

from corefkit._io.markup import as_written
from corefkit._io.writing import is_folder, output_format
from corefkit._pipeline.resolver import Resolved, Resolver
from corefkit._pipeline.rewriting.chunks import chunk_rewriter, chunks_of, split
from corefkit._pipeline.rewriting.rewrite import Rewritten, rewriter_for
from corefkit._runtime.plugins.components import build
from corefkit._runtime.plugins.registry import Registry
from corefkit.contracts import Rewriter
from corefkit.document import Document
from corefkit.errors import UsageError, warn

CHUNKS = "chunks"
Options = Mapping[str, Any]

_FIELD = "rewritten"
_RECORDS = ("json", "csv", "e2e")
_TEXT = "text"


@frozen
class Output:
    """What a command writes, and the rewriter that this takes."""

    format: str
    rewriter: Rewriter | None = None
    format_of: Callable[[Document], str] | None = None
    """For rewritten documents."""
    sizes: tuple[int, int] | None = None
    """For chunks: their size and overlap."""

    @classmethod
    def rewritten(
        cls, to: str | None, path: str | None, first: Document, resolver: Resolver, options: Options
    ) -> Self:
        """That of `--rewrite`, given the first document."""
        format_of = _formats(to, path, first, resolver._registry)
        return cls(format_of(first), rewriter_for(resolver, options), format_of)

    @classmethod
    def chunked(cls, resolver: Resolver, options: Options, of_writer: Options) -> Self:
        """That of `--to chunks`."""
        writer = build(resolver._registry, "writer", {**of_writer, "name": CHUNKS})
        return cls(CHUNKS, chunk_rewriter(resolver, options), sizes=(writer.size, writer.overlap))

    def documents(self, results: Iterable[Resolved]) -> Iterator[Document]:
        """What the writer should be given."""
        if self.sizes:
            return _with_chunks(results, *self.sizes)
        if self.format_of:
            return _rewritten(results, self.format_of)
        return (document for document, _ in results)


def _formats(
    asked: str | None, output: str | None, first: Document, registry: Registry
) -> Callable[[Document], str]:
    """Each document's format. One file has one, which the first of its documents decides."""
    usual = _format(asked, output, first, registry)
    if asked is None and output is not None and is_folder(output):
        return lambda document: _TEXT if _is_text(document) else "json"
    return lambda _: usual


def _format(asked: str | None, output: str | None, first: Document, registry: Registry) -> str:
    """Unless `--to` or `-o` says otherwise, a text stays a text."""
    if asked is not None:
        registry.find("writer", asked)
        if asked not in (*_RECORDS, _TEXT, "pretty"):
            choices = ", ".join((_TEXT, *_RECORDS))
            raise UsageError(f"{asked} has no place for a rewritten text; use one of {choices}")
        return asked if asked in _RECORDS else _TEXT
    name = Path(output or "").name.lower().removesuffix(".gz")
    if Path(name).suffix and not is_folder(output or ""):
        for record in _RECORDS:
            if name.endswith(build(registry, "writer", record).extensions):
                return record
        return _TEXT
    return "json" if not _is_text(first) and output_format(output, registry) == "json" else _TEXT


def _is_text(document: Document) -> bool:
    return not (origin := document.origin) or origin.extracted or origin.format in (_TEXT, None)


def _rewritten(
    results: Iterable[Resolved], format_of: Callable[[Document], str]
) -> Iterator[Document]:
    warned = False
    for document, edits in results:
        rewritten = Rewritten.of(document.text, edits or ())
        if document.error is not None:
            yield document
        elif format_of(document) == _TEXT:
            text = as_written(rewritten.text, document)
            yield Document(text, document.id, fields=document.fields, origin=document.origin)
        else:
            fields = dict(document.fields)
            if fields.get(_FIELD, rewritten.text) != rewritten.text:
                key = _FIELD
                while key in fields:
                    key = f"input_{key}"
                fields[key] = fields[_FIELD]
                if not warned:
                    warn(f"the output has its own {_FIELD!r}, so the input's is kept as {key!r}")
                warned = True
            yield evolve(document, fields={**fields, _FIELD: rewritten.text})


def _with_chunks(results: Iterable[Resolved], size: int, overlap: int) -> Iterator[Document]:
    for document, edits in results:
        spans = split(document, size, overlap) if document.error is None else ()
        chunks = tuple(chunks_of(document, edits or (), spans))
        yield evolve(document, fields={**document.fields, CHUNKS: chunks})
