"""Rich Text Format: the paragraphs of the body, and then its notes and text boxes.

striprtf makes the text. It would drop notes and text boxes, and keep deleted and hidden text, so
those groups are moved or cut out first.
"""

import re
from collections.abc import Iterator

from attrs import frozen

from corefkit.document import Document
from corefkit.source import Source
from corefkit_formats.documents.extracted import example, extracted, joined, reading

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=\{\\(rtf)?)")
_STRUCTURE = re.compile(
    r"\\bin(?P<binary>\d+) ?|\\[\\{}]|\}|\{(?:\s*(?:\\\*)?\\"
    r"(?:(?P<moved>footnote|shptxt)|(?P<cut>pict|objdata|themedata|datastore|shprslt))(?![a-z]))?"
)
_UNSEEN = re.compile(
    r"(?<!\\)\\(v|deleted)(?![a-z0])"
    r"(?:[^\\{}]|\\(?!\1(?![a-z])|plain).)*+(?:\\\1[0] ?|(?=\}|\\plain))",
    re.S,
)
_CONTROL = re.compile(r"\\(?:([a-z]+) ?|.)|[\udc80-\udcff]", re.S)
_RESPELT = {
    "cell": r"\par ",
    "nestcell": r"\par ",
    "line": r"\'0b",  # to tell it from the end of a paragraph
    "field": r"\relax ",  # or a link's address is put into the sentence
}
_NO_TEXT = re.compile(r"\\[a-z]+-?\d* ?|\\'.|[{}\r\n]")


@frozen
class RtfReader:
    """Rich Text Format (.rtf)."""

    examples = example("story.rtf")

    def recognises(self, source: Source) -> float:
        """By its opening. A fragment without the header needs the extension too."""
        opening = _OPENING.match(source.magic)
        return 0.99 if opening and (opening[1] or source.suffix == ".rtf") else 0

    def read(self, source: Source) -> Iterator[Document]:
        from striprtf.striprtf import rtf_to_text

        with reading("RTF file", source):
            markup = _rearranged(source.bytes().decode("latin-1"), source)
            markup = markup.encode("latin-1").decode("utf-8-sig", "surrogateescape")
            markup = _CONTROL.sub(_respelt, _UNSEEN.sub(r"\\relax ", markup))
            text = rtf_to_text(f"{{{markup}}}")  # type: ignore[no-untyped-call]
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        lines = re.split(r"[\r\n]", text.replace("\0", ""))
        yield extracted(joined(line.replace("\v", "\n") for line in lines), source)


def _rearranged(markup: str, source: Source) -> str:
    """The markup without its pictures, and with its notes and text boxes at the end."""
    body: list[str] = []
    notes: list[str] = []
    outputs: list[list[str] | None] = [body]  # for each open group; None if it is cut out
    position = length = 0
    while found := _STRUCTURE.search(markup, position):
        output, piece = outputs[-1], markup[position : found.start()]
        position = found.end() + int(found["binary"] or 0)
        if output is not None:
            output.append(piece)
            length += len(_NO_TEXT.sub("", piece))
            source.limits.check_characters(length, source.name)
        if found[0].startswith("{"):
            is_cut = found["cut"] or output is None
            outputs.append(output := None if is_cut else notes if found["moved"] else output)
            source.limits.check_nesting(len(outputs) - 1, source.name)
        elif found[0] == "}" and len(outputs) > 1:
            outputs.pop()
        if output is not None and not found["binary"]:
            output.append(r"{\par " if found["moved"] else found[0])
    if len(outputs) > 1 or not body:
        raise ValueError("it ends before its text does")
    return "".join(body + notes)


def _respelt(found: re.Match[str]) -> str:
    """A byte that is not UTF-8 is in the file's code page, as an escaped one is."""
    if len(found[0]) == 1:
        return rf"\'{ord(found[0]) - 0xDC00:x}"
    return _RESPELT.get(found[1], found[0])
