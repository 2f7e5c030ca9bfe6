"""Writing rewritten documents: as the text itself, or as one more field of each record."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import evolve

from corefkit._files.markup.html import declared_encoding
from corefkit._files.writing import output_format
from corefkit._plugins.components import build
from corefkit._plugins.registry import Registry
from corefkit._rewriting.rewritten import Rewritten
from corefkit.document import Document
from corefkit.errors import UsageError, warn

_FIELD = "rewritten"
_RECORDS = ("json", "csv", "e2e")
_TEXT = "text"


def rewritten_format(
    asked: str | None, output: str | None, first: Document | None, registry: Registry
) -> str:
    """The format under `--rewrite`. Unless `--to` or `-o` says otherwise, a text stays a text."""
    if asked is not None:
        registry.find("writer", asked)
        if asked not in (*_RECORDS, _TEXT, "pretty"):
            choices = ", ".join((_TEXT, *_RECORDS))
            raise UsageError(f"{asked} has no place for a rewritten text; use one of {choices}")
        return asked if asked in _RECORDS else _TEXT
    name = Path(output or "").name.lower().removesuffix(".gz")
    if Path(name).suffix and not Path(output or "").is_dir() and not (output or "").endswith("/"):
        for record in _RECORDS:
            if name.endswith(build(registry, "writer", record).extensions):
                return record
        return _TEXT
    if first is None or first.origin is None or first.origin.format in (_TEXT, None):
        return _TEXT
    return "json" if output_format(output, registry) == "json" else _TEXT


def for_writing(results: Iterable[tuple[Document, Rewritten]], format: str) -> Iterator[Document]:
    """The documents that a writer of that format should be given."""
    warned = False
    for document, rewritten in results:
        if document.error is not None:
            yield document
        elif format == _TEXT:
            _warn_if_misdeclared(document, rewritten.text)
            yield Document(rewritten.text, document.id, origin=document.origin)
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


def _warn_if_misdeclared(document: Document, text: str) -> None:
    """Output is UTF-8 and no tag is ever changed, so a page may come to name the wrong encoding."""
    if not document.prose or document.prose.markup != "html" or text.isascii():
        return
    if (named := declared_encoding(text)) and named.lower() not in ("utf-8", "utf8"):
        message = f"the page is written as UTF-8, but still declares {named}; change that tag"
        warn(message, document.origin.name if document.origin else None)
