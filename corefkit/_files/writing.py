"""From documents to a file, a folder or a stream."""

import gzip
import io
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO, cast

from corefkit._files.atomic import replacing
from corefkit._files.dropped_layers import reporting_losses
from corefkit._files.inputs import Inputs, PathName, Patterns, input_files
from corefkit._plugins.components import build
from corefkit._plugins.registry import Registry, load_registry
from corefkit._plugins.survey import survey
from corefkit.contracts import FolderWriter, Writer
from corefkit.document import Document
from corefkit.errors import OutputError, PluginError, UsageError, warn

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def write(
    documents: Document | Iterable[Document],
    output: PathName | TextIO | None = None,
    *,
    format: str | None = None,
    options: Mapping[str, Any] | None = None,
    inputs: Inputs = (),
    include: Patterns = None,
    report_layers: bool = False,
    registry: Registry | None = None,
) -> None:
    """Write documents as they arrive, to a file, a `FOLDER/`, a stream or standard output.

    Without a `format`, the file's extension decides, or else it is `pretty` on a terminal and
    `json` elsewhere. A file is replaced whole or not at all, and never one that the documents
    come from: given the `inputs` and `include` of `read`, that is checked before any is read.

    A mention or a field that the format cannot hold is named in a warning. With `report_layers`,
    so is a whole layer that it has no place for, such as syntax or entity types.
    """
    registry = registry or load_registry()
    documents = [documents] if isinstance(documents, Document) else documents
    format = format or output_format(output, registry)
    writer = build(registry, "writer", {**(options or {}), "name": format})
    if report_layers:
        documents = reporting_losses(documents, format, getattr(writer, "lacks", ()))
    if output is None or output == "-" or not isinstance(output, str | os.PathLike):
        if isinstance(writer, FolderWriter):
            raise UsageError(f"{format} writes several files; name a folder with -o FOLDER/")
        with _stream(output, getattr(writer, "styled", False)) as stream:
            writer.write(documents, stream)
        return
    protected = _Protected(inputs, include, registry)
    path = Path(output)
    if isinstance(writer, FolderWriter):
        if not _is_folder(output) and path.name.endswith(getattr(writer, "extensions", ())):
            raise UsageError(f"{format} writes several files; name a folder with -o FOLDER/")
        _make_folder(path)
        for relative, text in writer.files(protected.noting(documents)):
            with _file(_below(path, relative), protected) as stream:
                stream.write(text)
    elif _is_folder(output):
        _make_folder(path)
        _mirror(protected.noting(documents), path, writer, protected)
    else:
        with _file(path, protected) as stream:
            writer.write(protected.noting(documents), stream)


def output_format(output: PathName | TextIO | None, registry: Registry) -> str:
    """The format that an output asks for when none is named."""
    if output is None or output == "-" or not isinstance(output, str | os.PathLike):
        stream = output if hasattr(output, "isatty") else sys.stdout
        return "pretty" if cast(TextIO, stream).isatty() else "json"
    filename = Path(output).name.lower().removesuffix(".gz")
    if _is_folder(output) or not Path(filename).suffix:
        return "json"
    endings = survey(registry, "writer", lambda writer: tuple(getattr(writer, "extensions", ())))
    claims = [
        (-len(end), rank, name)
        for name in endings
        for rank, end in enumerate(endings[name])
        if filename.endswith(end)
    ]
    if not claims:
        warn("no format has this extension, so it is written as json; --to names another", output)
    return min(claims)[2] if claims else "json"


class _Protected:
    """The files that are being read, known by identity, so that links and case cannot hide one."""

    def __init__(self, inputs: Inputs, include: Patterns, registry: Registry) -> None:
        components = [entry.component for entry in registry.entries if entry.kind == "reader"]
        self._finders = [c.companions for c in components if hasattr(c, "companions")]
        self._names: set[PathName] = set()
        self._identities: set[tuple[int, int]] = set()
        for file in input_files(inputs, include):
            self._add(file.path)

    def noting(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents, with the file of each protected as it passes."""
        for document in documents:
            if document.origin is not None:
                self._add(document.origin.name)
            yield document

    def check(self, path: Path) -> None:
        """Refuse a path that is one of the files."""
        with suppress(OSError):
            status = path.stat()
            if path.is_file() and (status.st_dev, status.st_ino) in self._identities:
                raise OutputError("is an input, and is not overwritten; name another output", path)

    def _add(self, name: PathName) -> None:
        if name in self._names:
            return
        self._names.add(name)
        # A folder's settings, such as brat's annotation.conf, are shared and not the input's own.
        stem = Path(name).name.partition(".")[0]
        along = [p for find in self._finders for p in find(Path(name)) if p.name.startswith(stem)]
        for path in (name, *along):
            with suppress(OSError, ValueError, AttributeError):
                status = os.fstat(sys.stdin.fileno()) if path == "-" else Path(path).stat()
                self._identities.add((status.st_dev, status.st_ino))


class _Text(io.TextIOWrapper):
    """UTF-8 with line endings untouched, under the name that the file will have."""

    def __init__(
        self, buffer: Any, name: str, terminal: bool = False, styled: bool = False
    ) -> None:
        super().__init__(buffer, encoding="utf-8", errors="backslashreplace", newline="")
        self._name, self._terminal, self._inert = name, terminal, terminal and not styled

    @property
    def name(self) -> str:
        return self._name

    def isatty(self) -> bool:
        return self._terminal

    def write(self, text: str) -> int:
        return super().write(_CONTROL.sub("\ufffd", text) if self._inert else text)

    def close(self) -> None:
        """The buffer belongs to whoever opened it."""


@contextmanager
def _stream(output: object, styled: bool) -> Iterator[TextIO]:
    """The stream given, or standard output, where no text may act on a terminal."""
    stream = cast(TextIO, output if hasattr(output, "write") else sys.stdout)
    try:
        if stream is sys.stdout and hasattr(stream, "buffer"):
            stream.flush()
            stream = _Text(stream.buffer, "<stdout>", stream.isatty(), styled)
        try:
            yield stream
        finally:
            stream.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write: {error.strerror or error}") from error


@contextmanager
def _file(path: Path, protected: _Protected) -> Iterator[TextIO]:
    protected.check(path)
    with ExitStack() as stack:
        binary: Any = stack.enter_context(replacing(path))
        if path.suffix == ".gz":
            binary = stack.enter_context(gzip.GzipFile("", "wb", fileobj=binary, mtime=0))
        stream = _Text(binary, str(path))
        yield stream
        stream.flush()
        protected.check(path)


def _is_folder(output: PathName) -> bool:
    return os.fspath(output).endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OutputError(f"cannot write to the folder: {error.strerror}", folder) from error


def _below(folder: Path, relative: Path) -> Path:
    if relative.is_absolute() or ".." in relative.parts:
        raise PluginError(f"the file {relative} would lie outside the output folder")
    if relative.parent.parts and not (folder / relative.parent).is_dir():
        _make_folder(folder / relative.parent)
    return folder / relative


def _mirror(
    documents: Iterable[Document], folder: Path, writer: Writer, protected: _Protected
) -> None:
    """One file for each input file, at the same path below the folder."""
    taken: set[str] = set()
    for (_, relative), group in groupby(documents, _input_of):
        plain = Path(relative.name.removesuffix(".gz"))
        kept = plain.suffix in writer.extensions or not writer.extensions
        suffix = plain.suffix if kept else next(iter(writer.extensions), "")
        target, number = relative.with_name(plain.stem + suffix), 1
        while str(target).casefold() in taken:
            number += 1
            target = relative.with_name(f"{plain.stem}-{number}{suffix}")
        taken.add(str(target).casefold())
        with _file(_below(folder, target), protected) as stream:
            writer.write(group, stream)


def _input_of(document: Document) -> tuple[str, Path]:
    if document.origin is not None and document.origin.relative is not None:
        return document.origin.name, document.origin.relative
    return document.id, Path(re.sub(r"\W+", "_", document.id)[:100] or "document")
