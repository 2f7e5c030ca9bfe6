"""Word's `.docx`: the paragraphs of the body, its tables and text boxes, and then its notes.

Tracked changes count as accepted. Comments, headers, footers and hidden text are left out.
"""

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from corefkit.document import Document
from corefkit.errors import InputError
from corefkit.source import Source
from corefkit_formats.documents.extracted import Archive, example, extracted, joined, reading

_EXTENSIONS = (".docx", ".docm", ".dotx", ".dotm")
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_LEFT_OUT = (
    f"{_W}del",
    f"{_W}moveFrom",
    f"{_W}rt",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",  # a second copy
)


@frozen
class WordReader:
    """Word documents (.docx)."""

    examples = example("story.docx")

    def recognises(self, source: Source) -> float:
        """A zip file with Word's extension or Word's parts."""
        is_word = source.suffix in _EXTENSIONS or b"word/document" in source.magic
        return 0.95 if is_word and source.magic.startswith(b"PK\3\4") else 0

    def read(self, source: Source) -> Iterator[Document]:
        from docx.opc.package import OpcPackage
        from docx.oxml.parser import parse_xml

        with reading("Word document", source):
            archive = Archive(source)
            for name in archive.names:
                archive.measure(name, is_xml=name.endswith((".xml", ".rels")))
            (body,) = _related(OpcPackage.open(archive.stream), "/officeDocument")
            if "word" not in body.content_type:
                raise InputError("is an Office file, but no Word document", source.name)
            parts = [body, *_related(body, "/footnotes"), *_related(body, "/endnotes")]
            # The strict dialect differs only in its namespace.
            roots = (parse_xml(part.blob.replace(_STRICT, _W[1:-1].encode())) for part in parts)
            text = joined(paragraph for root in roots for paragraph in _paragraphs(root))
        yield extracted(text, source)


def _related(part: Any, kind: str) -> list[Any]:
    return [link.target_part for link in part.rels.values() if link.reltype.endswith(kind)]


def _paragraphs(root: Any) -> Iterator[str]:
    """python-docx's own paragraphs lack inserted text, fields, content controls and text boxes."""
    runs: dict[Any, list[str]] = {paragraph: [] for paragraph in root.iter(f"{_W}p")}
    for run in root.iter(f"{_W}r"):
        hiding = run.find(f"{_W}rPr/{_W}vanish")
        if (hiding is None or not hiding.val) and next(run.iterancestors(*_LEFT_OUT), None) is None:
            runs.get(next(run.iterancestors(f"{_W}p"), None), []).append(run.text)
    held = ""
    for paragraph, texts in runs.items():
        held += "".join(texts)
        if paragraph.find(f"{_W}pPr/{_W}rPr/{_W}del") is None:  # or else its end was deleted
            yield held
            held = ""
    yield held
