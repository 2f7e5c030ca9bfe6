"""Reading ACE, 2002 to 2005: a text in `NAME.sgm`, and its entities in `NAME.apf.xml`.

From 2003 on, a stretch is `<charseq START="4" END="9">words</charseq>`. In 2002 it has `<start>`
and `<end>` elements, the words stand in a comment, and the type is an `<entity_type>` element.
Offsets count the text without its tags, with `&amp;` as five characters, and include their END.
<<<<<<< HEAD
In 2002 the annotation is `NAME.sgm.tmx.rdc.xml`. Entities are read with their types and heads, and
turns and posts with their speakers. Elements such as `DOCID` are replaced by spaces, so a
document's offsets are the corpus's own up to the first `&amp;`. A file that declares an XML entity
is refused, and no third file is opened.
=======
Relations, events and values are not coreference of entities.
>>>>>>> 8ade9e6 (wip)
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from attrs import frozen

from corefkit.document import Document, Origin, Span, Turn
from corefkit.errors import InputError
from corefkit.source import Source
from corefkit_formats.chains import Faults, chain_of, mention_of, skip_broken_option, text_order
from corefkit_formats.offsets import Shift, best_counting, countings, then, trimmed
from corefkit_formats.standoff import sgml

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ANNOTATIONS = (".apf.xml", ".sgm.apf.xml", ".sgm.tmx.rdc.xml", ".apf")
_TEXTS = (".sgm", ".sgml", ".SGM")
_OTHERS = (".ag.xml", ".tab", ".apf.xml.score", ".alf.xml")  # the same annotation in other forms
_VOICES = {"SPEAKER": "TURN", "POSTER": "POST"}
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_QUOTATION = re.compile(r'\s*string\s*=\s*"(.*)"\s*', re.DOTALL)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")


class _Charseq(NamedTuple):
    """A stretch of the source's text. `end` is past its last character."""

    start: int
    end: int
    words: str
    """What the annotation says stands there, if it says."""
    line: int


class _Element(NamedTuple):
    name: str
    start: int
    end: int


@frozen
class AceReader:
    """ACE 2002 to 2005: a .sgm text with its .apf.xml."""

    skip_broken: bool = skip_broken_option()

    examples: ClassVar = {
        "example.sgm": "<DOC>\n<TEXT>\nZoë left.\nShe waved.\n</TEXT>\n</DOC>\n",
        "example.apf.xml": '<source_file><document DOCID="example"><entity TYPE="PER">\n'
        '<entity_mention><extent><charseq START="2" END="4">Zoë</charseq></extent>\n'
        '</entity_mention><entity_mention><extent><charseq START="12" END="14">She</charseq>\n'
        "</extent></entity_mention></entity></document></source_file>\n",
    }

    @staticmethod
    def companions(path: Path) -> list[Path]:
        """The files that an annotation file stands for."""
        stem = _stem(path.name.removesuffix(".gz"), _ANNOTATIONS)
        names = [stem + ending + gz for ending in _TEXTS + _OTHERS for gz in ("", ".gz") if stem]
        return [path.with_name(name) for name in names]

    def recognises(self, source: Source) -> float:
        """An annotation file by its root element, and a text by the annotation beside it."""
        return 0.95 if _is_annotation(source) or _beside(source, _TEXTS, _ANNOTATIONS) else 0

    def read(self, source: Source) -> Iterator[Document]:
        """The one document of either file."""
        is_annotation = _is_annotation(source)
        apf = source if is_annotation else _beside(source, _TEXTS, _ANNOTATIONS)
        if apf is None:
            raise InputError("ACE needs this text's .apf.xml beside it", source.name)
        faults = Faults(apf.name, self.skip_broken)
        markup = _BARE_AMPERSAND.sub("&amp;", _COMMENT.sub(_uncommented, apf.record()))
        root = sgml.parse_xml(markup, apf)
        if len(documents := list(root.iter("document"))) != 1:
            message = f"an ACE annotation has one <document>, and this has {len(documents)}"
            raise InputError(message, apf.name, sgml.line_of(root))
        listed = list(_entities(root, faults))
        sgm = _beside(source, _ANNOTATIONS, _TEXTS) if is_annotation else source
        if not (sgm := sgm or source.sibling(Path(root.get("URI", "")).name)):
            raise InputError("ACE needs this annotation's .sgm beside it", source.name)
        raw, elements, breaks = _without_tags(sgm.text())
        text, expanded = sgml.unescape(raw), _expansion(raw)
        pairs = [pair for _, mentions in listed for pair in mentions]
        for role in zip(*pairs, strict=True):  # the extents, and the heads
            source.limits.check_mentions(((c.start, c.end) for c in role if c), apf.name)
        stretches = [stretch for pair in pairs for stretch in pair if stretch]
        shifts = chain((then(shift, expanded) for shift in countings(raw)), countings(text))
        shift = best_counting(shifts, lambda s: sum(not _span(text, c, s) for c in stretches))

        def checked(stretch: _Charseq) -> Span | None:
            if (span := _span(text, stretch, shift)) is None:
                found = text[max(0, shift(stretch.start)) : shift(stretch.end)]
                place = f"{sgm.filename} has {found[:60]!r} at {stretch.start}-{stretch.end - 1}"
                faults.report(f"{place}, not {stretch.words[:60] or 'a mention'!r}", stretch.line)
            return span

        entities = [
            (kind, [(span, head and checked(head)) for e, head in mentions if (span := checked(e))])
            for kind, mentions in listed
        ]
        elements = [_Element(name, expanded(start), expanded(end)) for name, start, end in elements]
        text = _blanked(text, elements, [span for _, found in entities for span, _ in found])
        chains = (
            chain_of((mention_of(text, [span], head=head) for span, head in found), kind)
            for kind, found in entities
            if found
        )
        yield Document(
            text,
            documents[0].get("DOCID") or _stem(source.filename, _ANNOTATIONS + _TEXTS),
            tuple(sorted(chains, key=lambda one: text_order(one.mentions[0]))),
            breaks=tuple(sorted({expanded(at) for at in breaks if 0 < at < len(raw)})),
            turns=tuple(_turns(text, elements)),
            guidelines="ace",
            origin=Origin(source.name),
        )


def _stem(filename: str, endings: tuple[str, ...]) -> str:
    stems = [filename.removesuffix(ending) for ending in endings if filename.endswith(ending)]
    return min(stems, key=len, default="")


def _is_annotation(source: Source) -> bool:
    rooted = source.head.lstrip().startswith("<") and "<source_file" in source.head[:2000]
    return rooted or bool(_stem(source.filename, _ANNOTATIONS))


def _beside(source: Source, own: tuple[str, ...], wanted: tuple[str, ...]) -> Source | None:
    stem = _stem(source.filename, own)
    return next(filter(None, (source.sibling(stem + ending) for ending in wanted if stem)), None)


def _without_tags(markup: str) -> tuple[str, list[_Element], list[int]]:
    """The text that offsets count, its elements in the order of their ends, and its breaks."""
    pieces, elements, breaks, length = [], [], [], 0
    opened: dict[str, int] = {}
    for item in sgml.scan(markup):
        if isinstance(item, str):
            pieces.append(item)
            length += len(item)
        elif item.is_break:
            breaks.append(length)
            if not item.closes:
                opened[item.name] = length
            elif item.name in opened:
                elements.append(_Element(item.name, opened.pop(item.name), length))
    return "".join(pieces), elements, breaks


def _expansion(raw: str) -> Shift:
    """From offsets in the text to those in the text with its references expanded."""
    ends, saved = [], [0]
    for reference in sgml.ENTITY.finditer(raw):
        ends.append(reference.end())
        saved.append(saved[-1] + len(reference[0]) - 1)
    return lambda offset: offset - saved[bisect_right(ends, offset)]


def _span(text: str, stretch: _Charseq, shift: Shift) -> Span | None:
    """Where the stretch lies, if the text has its words there."""
    start, end = shift(stretch.start), shift(stretch.end)
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        return None
    found, quoted = (re.sub(r"\W", "", w) for w in (text[start:end], sgml.unescape(stretch.words)))
    return trimmed(text, start, end) if found == quoted or not stretch.words else None


def _blanked(text: str, elements: list[_Element], spans: list[Span]) -> str:
    """The text with spaces for what only files it, so that the offsets stay the corpus's."""
    for start, end in {name: (a, b) for name, a, b in elements if name in sgml.FILING}.values():
        if not any(first < end and start < last for first, last in spans):
            text = text[:start] + re.sub(r"\S", " ", text[start:end]) + text[end:]
    return text


def _turns(text: str, elements: list[_Element]) -> Iterator[Turn]:
    """Each turn or post, from the end of the element that names its speaker."""
    voice = None
    for element in elements:
        if element.name in _VOICES:
            voice = element
        elif voice and element.name == _VOICES[voice.name] and element.start <= voice.start:
            if speaker := " ".join(text[voice.start : voice.end].split()):
                yield Turn(voice.end, element.end, speaker)
            voice = None


def _entities(
    root: "Element", faults: Faults
) -> Iterator[tuple[str, list[tuple[_Charseq, _Charseq | None]]]]:
    """Each entity's type, with the extent and the head of each of its mentions."""
    for entity in root.iter("entity"):
        mentions = []
        for mention in entity.iter("entity_mention"):
            extent, head = (mention.find(f"{name}/charseq") for name in ("extent", "head"))
            try:
                stretches = [_charseq(found) for found in (extent, head) if found is not None]
                mentions.append((stretches[0], None if head is None else stretches[-1]))
            except (ValueError, IndexError):
                message = "the mention lacks a <charseq> with a whole start and end"
                faults.report(message, sgml.line_of(mention))
        yield entity.get("TYPE") or entity.findtext("entity_type", "").strip(), mentions


def _charseq(element: "Element") -> _Charseq:
    start, end = (int(element.get(n.upper()) or element.findtext(n, "")) for n in ("start", "end"))
    return _Charseq(start, end + 1, (element.text or "").strip(), sgml.line_of(element))


def _uncommented(comment: re.Match[str]) -> str:
    """A quotation as text, and nothing of any other comment: they hold `--`, which XML forbids."""
    quotation = _QUOTATION.fullmatch(comment[1])
    words = html.escape(" ".join(quotation[1].split())) if quotation else ""
    return words + "\n" * comment[0].count("\n")
