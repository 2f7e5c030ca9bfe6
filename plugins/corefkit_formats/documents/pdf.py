"""PDF: the lines of each page as PDFium finds them, put back together into paragraphs."""

import math
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from statistics import mode
from typing import Any

from attrs import frozen

from corefkit.document import Document, Span
from corefkit.errors import InputError, warn
from corefkit.source import Source
from corefkit_formats.documents.extracted import example, extracted, reading
from corefkit_formats.documents.pdf_layout import Line, reflowed

_LINE = re.compile(r"[^\s\x02](?:[^\r\n\x02]*[^\s\x02])?\x02?")
"""PDFium gives a hyphen that ends a line as U+0002, with no line end after it."""
_PERHAPS_RAISED = re.compile(
    r"(?<![\d\n−])(?<!\b[A-Za-z])(?:\r\n)?(?P<mark>\d{1,3}(?:[,–]\d{1,3})*)(?!\d)"
)
"""After a digit or a single letter, a raised number is a power."""
_NO_LETTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_STREAM = re.compile(rb">>\s{0,9}stream\r?\n")
_NOT_DRAWN = re.compile(rb"/Subtype\s*/Image|/Length1|/EmbeddedFile")
_BLOCK = 4096
_BYTES_A_CHARACTER = 5
_LIGATURE = re.compile("[\ufb00-\ufb06]")


@frozen
class PdfReader:
    """PDF files that have text, one document a file."""

    examples = example("story.pdf")

    def recognises(self, source: Source) -> float:
        """By its header. With the extension, other bytes may come before that."""
        start = source.magic.find(b"%PDF-", 0, 1024)
        return 0.99 if start == 0 or (start > 0 and source.suffix == ".pdf") else 0

    def read(self, source: Source) -> Iterator[Document]:
        pages, scanned, length = [], [], 0
        with reading("PDF", source), closing(_opened(source)) as file:
            for number in range(len(file)):
                with closing(file[number]) as page:
                    characters = _upright(page)
                    length += characters.count_chars()
                    source.limits.check_characters(length, source.name)
                    pages.append(list(_lines(characters, page.get_rotation())))
                    if not pages[-1] and next(page.get_objects(), None):
                        scanned.append(str(number + 1))
        text, starts = reflowed(pages)
        if not text.strip():
            message = "is a PDF with no text, such as a scanned one; run OCR on it first"
            raise InputError(message, source.name)
        if len(re.findall("[\ue000-\uf8ff\ufffd]", text)) > len(text) / 10:
            message = "is a PDF whose fonts do not say which letters they draw; run OCR on it first"
            raise InputError(message, source.name)
        if scanned:
            listed = ", ".join(scanned[:10]) + (" and more" if len(scanned) > 10 else "")
            warn(f"some pages have only pictures, and may need OCR: {listed}", source.name)
        yield extracted(text, source, starts)


def _opened(source: Source) -> Any:
    from pypdfium2 import PdfDocument, PdfiumError, raw

    _check_streams(content := source.bytes(), source)
    try:
        return PdfDocument(content)
    except PdfiumError as error:
        if error.err_code not in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise
        message = "is an encrypted PDF; save a copy without the password"
        raise InputError(message, source.name) from None


def _check_streams(content: bytes, source: Source) -> None:
    """PDFium unpacks a page's drawing commands with no limit, so they are measured first."""
    total = 0
    for stream in _STREAM.finditer(content):
        described = content[max(stream.start() - 1000, 0) : stream.start()].rpartition(b" obj")[2]
        if _NOT_DRAWN.search(described):
            continue
        unpacker, position, size = zlib.decompressobj(), stream.end(), 0
        with suppress(zlib.error):  # it is packed in another way, or not at all
            while not unpacker.eof and (block := content[position : position + _BLOCK]):
                position, size = position + _BLOCK, size + len(unpacker.decompress(block))
                source.limits.check_characters(size // _BYTES_A_CHARACTER, source.name)
        source.limits.check_unpacked(total := total + size, source.name)


def _upright(page: Any) -> Any:
    """A page's characters, once it is turned so that they run from left to right."""
    from pypdfium2.raw import FPDFText_GetCharAngle

    characters = page.get_textpage()
    sample = range(0, count := characters.count_chars(), count // 50 + 1)
    angles = [math.degrees(FPDFText_GetCharAngle(characters.raw, index)) for index in sample]
    rotation = -90 * round(mode(angles or [0]) / 90) % 360
    if rotation == page.get_rotation():
        return characters
    page.set_rotation(rotation)
    return page.get_textpage()


def _lines(characters: Any, rotation: int) -> Iterator[Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    def box(index: int) -> Line:
        left, bottom, right, top = characters.get_charbox(index, loose=True)
        for _ in range(rotation // 90):
            left, bottom, right, top = bottom, -right, top, -left
        return Line("", left, bottom, right, top)

    def unless_raised(number: re.Match[str]) -> str:
        """A small, raised number is the mark of a note."""
        own = box(start + number.start("mark"))
        is_raised = own.size < 0.9 * usual.size and own.bottom > usual.bottom + 0.2 * usual.size
        return "" if is_raised else number[0]

    # One by one, since the page's text as a whole does not keep their positions.
    codes = (FPDFText_GetUnicode(characters.raw, i) for i in range(characters.count_chars()))
    page, rows = "".join(chr(min(code, 0x10FFFF)) for code in codes), list[Span]()
    # PDFium ends a line where the text rises or falls, and on a turned page not after a hyphen.
    for found in _LINE.finditer(page.replace("- ", "-\n")):
        is_beside = rows and box(found.start()).follows(box(rows[-1][1] - 1))
        rows.append((rows.pop()[0] if is_beside else found.start(), found.end()))
    for start, end in rows:
        inked = [index for index in range(start, end) if not page[index].isspace()]
        usual = max((box(inked[len(inked) * n // 3]) for n in (1, 2)), key=lambda one: one.size)
        text = _PERHAPS_RAISED.sub(unless_raised, page[start:end]).replace("\x02", "-")
        text = _LIGATURE.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
        text = " ".join(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split())
        if text := _NO_LETTER.sub("\ufffd", text):
            yield Line(text, box(start).left, usual.bottom, box(end - 1).right, usual.top)
