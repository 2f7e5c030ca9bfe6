"""Plain text: a file is one document, and only a document's text is written."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, TextIO

from attrs import frozen

from corefkit.document import Document
from corefkit.markup import as_written
from corefkit.source import Source
from corefkit_formats.losses import Losses


@frozen
class TextReader:
    """Plain text, one document a file."""

    def recognises(self, source: Source) -> float:
        """Any file that no other reader claims."""
        return 0.01

    def read(self, source: Source) -> Iterator[Document]:
        yield Document(source.text(), source.id)


@frozen
class TextWriter:
    """The text alone, with a blank line between two documents."""

    extensions: ClassVar[tuple[str, ...]] = ()
    lacks: ClassVar = (
        "chains",
        "tokens",
        "syntax",
        "speakers",
        "judgements",
        "entity names",
        "links",
    )

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        ending = between = ""
        for document in Losses("text").over(documents):
            origin = document.origin
            is_whole_file = origin is not None and origin.line is None
            if origin and origin.has_bom and is_whole_file and not (between or stream.isatty()):
                stream.write("\ufeff")
            stream.write(between + as_written(document.text, document))
            ending = "" if document.text.endswith("\n") else "\n"
            between = ending + "\n"
        if stream.isatty():
            stream.write(ending)
