"""EPUB: a zip file of XHTML pages, with a package file that lists them in the order of reading."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from attrs import frozen

from corefkit.document import Document
from corefkit.errors import InputError
from corefkit.markup import prose
from corefkit.source import Source
from corefkit_formats.documents.extracted import Archive, example, extracted, reading

_CONTAINER = "META-INF/container.xml"
_MARKS = (b"mimetypeapplication/epub+zip", _CONTAINER.encode())
_ENCRYPTION = "META-INF/encryption.xml"


@frozen
class EpubReader:
    """E-books (.epub), one document a book."""

    examples = example("story.epub")

    def recognises(self, source: Source) -> float:
        """A zip file with the extension, or with the media type or the container."""
        is_book = source.suffix == ".epub" or any(mark in source.magic for mark in _MARKS)
        return 0.95 if is_book and source.magic.startswith(b"PK\3\4") else 0

    def read(self, source: Source) -> Iterator[Document]:
        with reading("EPUB book", source):
            archive = Archive(source)
            names = list(_pages(archive))
            if not _encrypted(archive).isdisjoint(names):
                raise InputError("is an EPUB book that is encrypted (DRM)", source.name)
            pages = [source.decoded(archive.read(name)) for name in names]
        if not (text := prose("<hr>".join(pages), "html", source)):
            raise InputError("is an EPUB book with no text; its pages may be images", source.name)
        yield extracted(text, source)


def _found(archive: Archive, name: str, *tags: str) -> list[list[Element]]:
    """The elements of each tag in a member."""
    from defusedxml.ElementTree import fromstring

    root = fromstring(archive.read(name))
    return [root.findall(f".//{{*}}{tag}") for tag in tags]


def _pages(archive: Archive) -> Iterator[str]:
    (packages,) = _found(archive, _CONTAINER, "rootfile")
    package = packages[0].attrib["full-path"]
    manifest, spine = _found(archive, package, "item", "itemref")
    items = {item.get("id"): item for item in manifest}
    for item in (items[entry.get("idref")] for entry in spine):
        if not item.get("media-type", "").startswith("image/"):
            path = posixpath.join(posixpath.dirname(package), unquote(item.attrib["href"]))
            yield posixpath.normpath(path)


def _encrypted(archive: Archive) -> set[str]:
    """Many books encrypt only their fonts."""
    if _ENCRYPTION not in archive.names:
        return set()
    (references,) = _found(archive, _ENCRYPTION, "CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
