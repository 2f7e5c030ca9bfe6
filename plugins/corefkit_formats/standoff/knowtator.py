"""Reading Knowtator 2, as the CRAFT corpus uses it (Cohen et al. 2017).

The XML names a text file, which lies beside it or in CRAFT's `articles/txt`. An `annotation` has
one `span`, or several if it is discontinuous. A `vertex` stands for an annotation, and each
`triple` with the property "Coreferring strings" adds its object to the chain of its subject.
Appositions have properties of their own, and make no chains, as in OntoNotes.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import ClassVar
from xml.etree.ElementTree import Element

from attrs import frozen

from corefkit.document import Document, Origin, Span
from corefkit.errors import InputError
from corefkit.source import Source
from corefkit_formats.chains import chain_of, mention_of
from corefkit_formats.standoff.sgml import parse_xml


@frozen
class KnowtatorReader:
    """Knowtator 2 XML with its text file, as in CRAFT."""

    examples: ClassVar = {
        "example.xml": '<knowtator-project><document id="example" text-file="example.txt">\n'
        '<annotation id="a"><span start="0" end="3"/></annotation>\n'
        '<annotation id="b"><span start="10" end="13"/></annotation>\n'
        '<graph-space><vertex id="m" annotation="a"/><vertex id="n" annotation="b"/>\n'
        '<triple subject="m" object="m" property="Coreferring strings"/>\n'
        '<triple subject="m" object="n" property="Coreferring strings"/>\n'
        "</graph-space></document></knowtator-project>\n",
        "example.txt": "Zoë left. She ran.\n",
    }

    @staticmethod
    def companions(path: Path) -> list[Path]:
        """The text beside a file of this format."""
        with suppress(InputError, OSError):
            is_xml = path.suffix == ".xml" and path.is_file()
            if is_xml and KnowtatorReader().recognises(Source(path)):
                return [path.with_suffix(".txt")]
        return []

    def recognises(self, source: Source) -> float:
        """By its root element."""
        is_xml = source.head.lstrip().startswith(("<?xml", "<knowtator-project"))
        return 0.97 if is_xml and "<knowtator-project" in source.head[:300] else 0

    def read(self, source: Source) -> Iterator[Document]:
        """Each `document` element."""
        try:
            for element in parse_xml(source.record(), source).iter("document"):
                yield _document(element, source)
        except (KeyError, ValueError) as error:
            fault = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"not Knowtator 2: {fault}", source.name) from error


def _document(element: Element, source: Source) -> Document:
    text = _text_file(source, Path(element.attrib["text-file"]).name).text()
    annotations = {one.attrib["id"]: one for one in element.iter("annotation")}
    vertices = {v.attrib["id"]: annotations[v.attrib["annotation"]] for v in element.iter("vertex")}
    members = defaultdict(set)
    for triple in element.iter("triple"):
        if triple.get("property") == "Coreferring strings":
            members[triple.attrib["subject"]].add(_spans(vertices[triple.attrib["object"]], text))
    wholes = ((spans[0][0], spans[-1][1]) for own in members.values() for spans in own)
    source.limits.check_mentions(wholes, source.name)
    chains = tuple(chain_of(mention_of(text, s) for s in sorted(own)) for own in members.values())
    return Document(text, element.get("id", source.id), chains, origin=Origin(source.name))


def _text_file(source: Source, name: str) -> Source:
    if beside := source.sibling(name):
        return beside
    if source.path is not None:
        path = os.path.normpath(source.path.parent / ".." / ".." / "articles" / "txt" / name)
        if os.path.isfile(path):  # noqa: PTH113, a name may be too long
            return Source(path, limits=source.limits)
    raise InputError(f"its text, {name!r}, is neither beside it nor in articles/txt", source.name)


def _spans(annotation: Element, text: str) -> tuple[Span, ...]:
    spans = sorted((int(s.attrib["start"]), int(s.attrib["end"])) for s in annotation.iter("span"))
    if not spans or not all(0 <= start < end <= len(text) for start, end in spans):
        raise ValueError(f"the annotation {annotation.get('id')!r} lies outside the text")
    return tuple(spans)
