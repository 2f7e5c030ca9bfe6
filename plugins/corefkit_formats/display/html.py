"""One self-contained page: each text with its mentions marked, beside a list of its chains."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from html import escape
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TextIO

from attrs import frozen

from corefkit.document import Document
from corefkit.escaping import LAYOUT, inert
from corefkit.options import option
from corefkit_formats.display.tables import entities_of

if TYPE_CHECKING:
    from corefkit.review import Reviewer

_PAGE = Path(__file__).parent / "page"
_COLOURS = 12
_PARAGRAPH_END = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*(?:\r\n|\r|\n)\s*")
_PAUSE = re.compile(r"(?<=[.!?]) +|[\r\n]+")
_LONG_PARAGRAPH = 4000
"""A browser lays out only the paragraphs in view, so a longer one is cut at a pause."""
_LINE_END = re.compile(r"(?<=\S)[ \t]*\r?\n(?=[ \t]*\S)")
_WRAP = re.compile(r"(?<=[^\n]{40}[\w,;])[ \t]*\r?\n(?=[ \t]*\S)")
_KEPT = LAYOUT + "\r\f"


class Mark(NamedTuple):
    """A stretch of text, with the attributes of its span, which are safe as they are."""

    start: int
    end: int
    classes: str
    attributes: str


@frozen
class HtmlWriter:
    """A page to look at, with the mentions coloured and numbered by chain."""

    extensions: ClassVar = (".html", ".htm")

    key: str | None = option(None, "A file or corpus with the right chains, to show the errors.")

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        from jinja2 import Environment, StrictUndefined

        from corefkit.review import Reviewer

        reviewer = None if self.key is None else Reviewer(self.key)
        template, style, script = (
            (_PAGE / name).read_text("utf-8") for name in ("page.html", "page.css", "page.js")
        )
        remaining = iter(documents)
        first = list(islice(remaining, 1))
        environment = Environment(
            autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
        )
        stream.writelines(
            environment.from_string(template).generate(
                title=first[0].id if first else "",
                documents=(_shown(document, reviewer) for document in chain(first, remaining)),
                style=style,
                script=script,
                script_hash=b64encode(sha256(script.encode()).digest()).decode(),
            )
        )


def _shown(document: Document, reviewer: "Reviewer | None") -> dict[str, Any]:
    review = reviewer.review(document) if reviewer and document.error is None else None
    faults = []
    for number, (span, mistake) in enumerate(review.mistakes if review else ()):
        start, end = document.prose.inward(*span) if document.prose else span
        faults.append(Mark(start, end, f"fault {mistake.side}", f'data-fault="{number}"'))
    read = document.as_read()
    entities = entities_of(read)
    # By rank, so that the most mentioned all differ.
    colours = {entity.number: f"c{rank % _COLOURS}" for rank, entity in enumerate(entities)}
    marks = [*_quotations(read, colours), *faults, *_mentions(read, colours)]
    return {
        "id": document.id,
        "error": document.error,
        "flowing": is_hard_wrapped(read.text),
        "paragraphs": paragraphs(read.text, marks),
        "entities": entities,
        "colours": colours,
        "review": review,
    }


def _quotations(document: Document, colours: dict[int, str]) -> Iterator[Mark]:
    for said in document.quotations or ():
        speaker, colour = said.speaker, ""
        if said.entity is not None:
            speaker = speaker or document.chains[said.entity].name
            colour = f" {colours[said.entity + 1]}"
        label = escape(inert((speaker or "?")[:60], "\ufffd"))
        attributes = f'data-speaker="{label}"'
        if said.confidence is not None:
            attributes += f' title="{label}, with confidence {said.confidence:.2f}"'
        yield Mark(said.start, said.end, f"quotation{colour}", attributes)


def _mentions(document: Document, colours: dict[int, str]) -> Iterator[Mark]:
    for number, found in enumerate(document.chains, 1):
        for mention in found.mentions:
            attributes = f'data-chain="{number}"'
            if mention.confidence is not None:
                attributes += f' data-confidence="{mention.confidence:.2f}"'
            for part, span in enumerate(mention.parts or [(mention.start, mention.end)]):
                classes = f"mention {colours[number]}" + " rest" * bool(part)
                yield Mark(*span, classes, attributes)


def is_hard_wrapped(text: str) -> bool:
    """Whether lines end in mid-sentence so often that their ends mean nothing."""
    return 3 * len(_WRAP.findall(text)) >= len(_LINE_END.findall(text)) > 0


def paragraphs(text: str, marks: Iterable[Mark]) -> Iterator[str]:
    """The inner HTML of each paragraph, with a `<span>` around each marked stretch.

    Spans must nest, so a mark that crosses another, or a paragraph's end, goes on in a second span
    of the class `rest`.
    """
    waiting = sorted(marks, key=lambda mark: (mark.start, -mark.end))[::-1]
    opened: list[Mark] = []
    bounds = list(_bounds(text))
    for number, (position, end) in enumerate(bounds, 1):
        opened = [mark for mark in opened if mark.end > position]
        pieces = [_opening(mark, " rest") for mark in opened]
        while True:
            closes = min((mark.end for mark in opened), default=end)
            starts = bool(waiting) and (waiting[-1].start < end or number == len(bounds))
            opens = starts and (not opened or closes > min(end, waiting[-1].start))
            offset = max(position, min(waiting[-1].start if opens else closes, end))
            pieces.append(inert(escape(text[position:offset], quote=False), "\ufffd", keep=_KEPT))
            position = offset
            if opens:
                opened.append(waiting.pop())
                pieces.append(_opening(opened[-1]))
            elif opened and closes <= end:
                depth = next(n for n, mark in enumerate(opened) if mark.end == closes)
                pieces.append("</span>" * (len(opened) - depth))
                opened[depth:] = [mark for mark in opened[depth:] if mark.end > closes]
                pieces += (_opening(mark, " rest") for mark in opened[depth:])
            else:
                break
        yield "".join(pieces) + "</span>" * len(opened)


def _opening(mark: Mark, more: str = "") -> str:
    return f'<span class="{mark.classes}{more}" {mark.attributes}>'


def _bounds(text: str) -> Iterator[tuple[int, int]]:
    start, last = len(text) - len(text.lstrip("\r\n")), len(text.rstrip())
    ends = [found.span() for found in _PARAGRAPH_END.finditer(text, start, last)]
    for end, following in (*ends, (max(start, last), last)):
        while pause := _PAUSE.search(text, start + _LONG_PARAGRAPH, end):
            yield start, pause.start()
            start = pause.end()
        yield start, end
        start = following
