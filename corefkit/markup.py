"""For a reader or writer whose format holds HTML or other markup, as an e-book does."""

from corefkit._io.markup import as_written, with_prose
from corefkit.document import Document, Origin
from corefkit.source import Source

__all__ = ["as_written", "prose"]


def prose(text: str, markup: str, source: Source) -> str:
    """A text from within `source`, less its markup, with a blank line between its blocks."""
    document = Document(text, origin=Origin(source.name))
    return with_prose(document, markup, source.limits).as_read().text
