"""What the readers share that take prose out of a file: Word, PDF, EPUB, RTF and mail."""

import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from importlib.resources import files
from itertools import pairwise
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from corefkit.document import Document, Origin
from corefkit.errors import CorefkitError, InputError
from corefkit.source import Source

_BLOCK = 1 << 20
_TAG = re.compile(r"<[^>]*>?")
_WRAPPED_WIDTHS = range(40, 131)


def extracted(text: str, source: Source, pages: tuple[int, ...] = ()) -> Document:
    """The document of a file whose text is the prose that was taken out of it."""
    return Document(text, source.id, origin=Origin(source.name, extracted=True, pages=pages))


def joined(paragraphs: Iterable[str]) -> str:
    """A word processor's paragraphs, with a blank line between them.

    Where they are the lines of a hard-wrapped text that was pasted in, they stay lines.
    """
    lines = [paragraph.replace("\xad", "").strip() for paragraph in paragraphs]
    is_wrapped = max(map(len, lines), default=0) in _WRAPPED_WIDTHS and any(
        len(line) in _WRAPPED_WIDTHS and line[-1].isalpha() and following[:1].islower()
        for line, following in pairwise(lines)
    )
    return "\n".join(lines).strip() if is_wrapped else "\n\n".join(filter(None, lines))


def example(name: str) -> property:
    """A reader's `examples`: a file of this package, which is read only for the contract checks."""
    return property(lambda _: {name: (files(__package__) / "examples" / name).read_bytes()})


@contextmanager
def reading(kind: str, source: Source) -> Iterator[None]:
    """Libraries answer a damaged file with errors of every class."""
    try:
        yield
    except (CorefkitError, ImportError, MemoryError, Warning):
        raise
    except Exception as error:
        cause = str(error)[:200] or type(error).__name__
        message = f"is a damaged {kind}, or no {kind} at all: {cause}"
        raise InputError(message, source.name) from error


class Archive:
    """A zip file that is refused before it is unpacked into memory, if it holds too much."""

    def __init__(self, source: Source) -> None:
        self.stream = io.BytesIO(source.bytes())
        self._zip, self._source = ZipFile(self.stream), source
        self.names = dict.fromkeys(self._zip.namelist()).keys()
        self._size = self._characters = self._tags = 0
        declared = sum(member.file_size for member in self._zip.infolist())
        source.limits.check_unpacked(declared, source.name)

    def read(self, name: str) -> bytes:
        """A member that holds XML."""
        self.measure(name, is_xml=True)
        return self._zip.read(name)

    def measure(self, name: str, is_xml: bool) -> None:
        """Count a member towards the limits. A parser needs memory for each tag, too."""
        member, limits, path = copy(self._zip.getinfo(name)), self._source.limits, self._source.name
        if member.flag_bits & 1:
            raise InputError("is encrypted; save a copy without the password", path)
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack all at once
            raise ValueError(f"{name} is compressed in a way that the format does not allow")
        member.file_size, open_tag = sys.maxsize, ""  # the size that it declares may be false
        with self._zip.open(member) as stream:
            while block := stream.read(_BLOCK):
                self._size += len(block)
                limits.check_unpacked(self._size, path)
                limits.check_record(self._size, path)
                if is_xml:
                    markup = open_tag + block.decode(errors="ignore")
                    open_tag = "<" if markup.rfind("<") > markup.rfind(">") else ""
                    self._characters += len(_TAG.sub("", markup))
                    self._tags += markup.count("<")
                    limits.check_characters(max(self._characters, self._tags), path)
