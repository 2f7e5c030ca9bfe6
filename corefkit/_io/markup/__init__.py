"""Text as people have it: finding the prose in Markdown, HTML, subtitles and Gutenberg's books."""

from attrs import evolve

from corefkit._io.decoding import declaring_utf8
from corefkit._io.limits import Limits
from corefkit._io.markup import gutenberg, html, markdown, subtitles
from corefkit._io.markup.draft import Draft
from corefkit.document import Document
from corefkit.errors import InputError, unknown, warn

_READERS = {
    "markdown": markdown.read,
    "html": html.read,
    "gutenberg": gutenberg.read,
    "srt": subtitles.read,
    "vtt": subtitles.read,
}
KINDS = ("none", *_READERS)

_ESCAPES = {"markdown": markdown.escaped, "html": html.escaped, "vtt": html.escaped}
_EXTENSIONS = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".srt": "srt",
    ".vtt": "vtt",
}


def check_kind(kind: str | None) -> None:
    """Refuse an unknown kind of markup."""
    if kind is not None and kind not in KINDS:
        raise unknown("markup", kind, KINDS)


def guess(text: str, suffix: str = "") -> str:
    """The markup that a file's extension or its first lines show."""
    if suffix in _EXTENSIONS:
        return _EXTENSIONS[suffix]
    if html.is_page(text):
        return "html"
    if kind := subtitles.kind_of(text):
        return kind
    return "gutenberg" if gutenberg.has_header(text) else "none"


def with_prose(document: Document, kind: str, limits: Limits | None = None) -> Document:
    """The document with its `prose`. One that comes with its own tokens is left as it is."""
    check_kind(kind)
    if document.tokens is not None or document.error is not None:
        return document
    if kind == "none":
        return document if document.prose is None else evolve(document, prose=None)
    origin = document.origin
    place = (origin.name, origin.line) if origin else (None, None)
    draft = Draft(document.text, limits or Limits())
    try:
        _READERS[kind](draft)
    except InputError as error:
        raise InputError(error.message, *place) from None
    except RecursionError:
        raise InputError("the markup nests too deeply to be read", *place) from None
    for offset, doubt in draft.doubts:
        warn(doubt, place[0], place[1] or document.text.count("\n", 0, offset) + 1)
    return evolve(document, prose=draft.prose(kind), turns=document.turns or tuple(draft.turns))


def escaped(text: str, kind: str) -> str:
    """Plain text, as it must be spelt in that markup to stay plain text."""
    return _ESCAPES.get(kind, str)(text)


def as_written(text: str, document: Document) -> str:
    """A document's text, or its rewriting, for a file in UTF-8. A page must then declare that."""
    is_html = html.is_page(text) or (document.prose and document.prose.markup == "html")
    return declaring_utf8(text) if is_html else text
