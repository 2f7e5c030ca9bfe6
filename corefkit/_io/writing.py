"""From documents to a file, a folder or a stream."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TextIO, cast

from corefkit._io.atomic import check_file, is_written_directly, make_folder, reported
from corefkit._io.inputs import Inputs, PathName, Patterns, Protected
from corefkit._io.text_streams import to_file, to_stream
from corefkit._runtime.plugins.catalogue import survey
from corefkit._runtime.plugins.components import build
from corefkit._runtime.plugins.registry import Registry, load_registry
from corefkit.contracts import FolderWriter, Writer
from corefkit.document import Document, Origin
from corefkit.errors import OutputError, PluginError, UsageError, warn

_NO_DOCUMENTS = (".corefkit", ".py")  # inputs that get no output: a model, and a plugin
_EXTRACTED = (".docx", ".pdf", ".epub", ".rtf", ".eml", ".mbox")  # their text goes to a .txt


def write(
    documents: Document | Iterable[Document],
    output: PathName | TextIO | None = None,
    *,
    format: str | None = None,
    options: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> None:
    """Write documents as they arrive, to a file, a `FOLDER/`, a stream or standard output.

    Without a `format`, the file's extension decides, or else it is `pretty` on a terminal and
    `json` elsewhere. A file is replaced whole or not at all, and never one that the documents
    come from. It is also left alone if every document has an `error`. A mention or a field that the
    format cannot hold is named in a warning.
    """
    if isinstance(documents, str):
        raise UsageError("write takes documents, such as a resolver gives, not a string")
    write_from((), documents, output, format=format, options=options, registry=registry)


def write_from(
    inputs: Inputs,
    documents: Document | Iterable[Document],
    output: PathName | TextIO | None,
    *,
    format: str | None = None,
    options: Mapping[str, Any] | None = None,
    include: Patterns = None,
    report_layers: bool = False,
    format_of: Callable[[Document], str] | None = None,
    registry: Registry | None = None,
) -> list[Path]:
    """As `write`, but an output that is among the `inputs` is refused before any of them is read.

    With `report_layers`, a warning names each whole layer that the format has no place for.
    In a folder, `format_of` chooses each file's format by its first document.
    The result is the files that were written.
    """
    registry = registry or load_registry()
    documents = [documents] if isinstance(documents, Document) else documents
    format = format or output_format(output, registry)

    @cache
    def named(name: str) -> Any:
        return build(registry, "writer", {**(options or {}), "name": name})

    def writer_for(document: Document) -> Any:
        return named(format_of(document) if format_of else format)

    writer = named(format)
    if report_layers:
        documents = _reporting_losses(documents, format, getattr(writer, "lacks", ()))
    protected, path = Protected(inputs, include, registry), _path_of(output)
    documents = protected.noting(documents)
    is_one_file = hasattr(writer, "write") and (path is None or not is_folder(path))
    if isinstance(writer, FolderWriter) and not is_one_file:
        endings = getattr(writer, "extensions", ())
        if path is None or (not is_folder(path) and path.endswith(endings)):
            raise UsageError(f"{format} writes several files; name a folder with -o FOLDER/")
        return list(_several_files(documents, Path(path), writer, protected))
    if path is None:
        protected.check_stream(given := _stream_of(output))
        with to_stream(given, getattr(writer, "styled", False)) as stream:
            writer.write(_flushing(documents, stream), stream)
        return []
    if is_folder(path):
        return list(_mirror(documents, Path(path), writer, writer_for, protected))
    return list(_one_file(documents, Path(path), writer, protected))


def output_format(output: PathName | TextIO | None, registry: Registry) -> str:
    """The format that an output asks for when none is named."""
    if (path := _path_of(output)) is None:
        return "pretty" if getattr(_stream_of(output), "isatty", bool)() else "json"
    filename = Path(path).name.lower().removesuffix(".gz")
    if is_folder(path) or not Path(filename).suffix:
        return "json"
    endings = survey(registry, "writer", lambda writer: tuple(getattr(writer, "extensions", ())))
    claims = [
        (-len(end), rank, name)
        for name in endings
        for rank, end in enumerate(endings[name])
        if filename.endswith(end)
    ]
    if not claims:
        warn("no format has this extension, so it is written as json; --to names another", path)
    return min(claims)[2] if claims else "json"


def _path_of(output: PathName | TextIO | None) -> str | None:
    """The output as it was spelt, since a `Path` loses a final slash; None for a stream."""
    is_path = isinstance(output, str | os.PathLike) and output != "-"
    return os.fspath(cast(PathName, output)) if is_path else None


def _stream_of(output: object) -> TextIO:
    if (stream := output if hasattr(output, "write") else sys.stdout) is None:
        raise OutputError("standard output is closed")
    return cast(TextIO, stream)


def is_folder(path: str) -> bool:
    """Whether an output, as it was spelt, names a folder."""
    return path.endswith(("/", os.sep)) or os.path.isdir(path)  # noqa: PTH112 ("" is not ".")


def _flushing(documents: Iterable[Document], stream: TextIO) -> Iterator[Document]:
    """What was written of a document is sent on before the next is awaited."""
    for document in documents:
        yield document
        stream.flush()


@contextmanager
def _file(path: Path, protected: Protected) -> Iterator[TextIO]:
    protected.check(path)
    with to_file(path) as stream:
        yield stream
        protected.check(path)  # the documents may have shown further inputs


def _below(folder: Path, relative: Path) -> Path:
    if relative.is_absolute() or ".." in relative.parts:
        raise PluginError(f"the file {relative} would lie outside the output folder")
    if relative.parent.parts and not (folder / relative.parent).is_dir():
        make_folder(folder / relative.parent)
    return folder / relative


def _one_file(
    documents: Iterable[Document], path: Path, writer: Writer, protected: Protected
) -> Iterator[Path]:
    try:
        with _file(path, protected) as stream:
            if is_written_directly(path):
                documents = _flushing(documents, stream)
            elif path.is_file() and path.stat().st_size:
                documents = _unless_all_fail(documents)
            writer.write(documents, stream)
        yield path
    except _AllFailedError:
        warn("every record failed, so the earlier file is left as it was", path)


def _several_files(
    documents: Iterable[Document], folder: Path, writer: FolderWriter, protected: Protected
) -> Iterator[Path]:
    """The files of a format such as brat. Those that the writer `keeps` are never replaced."""
    make_folder(folder)
    with suppress(_AllFailedError):
        for relative, text in writer.files(_unless_all_fail(documents)):
            path = _below(folder, relative)
            if relative.name in getattr(writer, "keeps", ()) and path.is_file():
                _warn_of_missing_lines(path, text)
                continue
            with _file(path, protected) as stream:
                stream.write(text)
            yield path


def _warn_of_missing_lines(path: Path, wanted: str) -> None:
    """A line of settings is known by its first word."""
    with reported(path, "cannot read"):
        words = set(path.read_text("utf-8-sig", errors="replace").split())
    lines = [line.split() for line in wanted.splitlines()]
    if lacking := [" ".join(line) for line in lines if line and line[0] not in words]:
        warn(f"left as it is, but the new files may need: {'; '.join(lacking)}", path)


def _mirror(
    documents: Iterable[Document],
    folder: Path,
    usual: Writer,
    writer_for: Callable[[Document], Writer],
    protected: Protected,
) -> Iterator[Path]:
    """One file for each input file, at the same path below the folder."""
    make_folder(folder)
    for file in protected.files:
        relative = file.relative or Path(Path(file.path).name)
        if relative.suffix not in _NO_DOCUMENTS:
            protected.check(expected := folder / _mirrored(relative, usual))
            check_file(expected)
    taken: Counter[str] = Counter()  # the last number that was put after each name
    for (_, relative), group in groupby(documents, _input_of):
        opening = next(group)
        writer = writer_for(opening)
        target = first = _mirrored(relative, writer, opening.origin)
        while str(target).casefold() in taken:
            taken[str(first).casefold()] += 1
            target = first.with_stem(f"{first.stem}-{taken[str(first).casefold()]}")
        taken[str(target).casefold()] = 1
        with suppress(_AllFailedError):
            with _file(path := _below(folder, target), protected) as stream:
                writer.write(_unless_all_fail(chain([opening], group)), stream)  # noqa: B031
            yield path


class _AllFailedError(Exception):
    """Nothing came of an input, so its draft must not replace an earlier output."""


def _unless_all_fail(documents: Iterable[Document]) -> Iterator[Document]:
    failed = set()
    for document in documents:
        failed.add(document.error is not None)
        yield document
    if failed == {True}:
        raise _AllFailedError


def _mirrored(relative: Path, writer: Writer, origin: Origin | None = None) -> Path:
    """An input's path, with the writer's extension."""
    plain = Path(relative.name.removesuffix(".gz"))
    if not writer.extensions and (origin.extracted if origin else plain.suffix in _EXTRACTED):
        plain = Path(f"{plain.stem}.txt")
    kept = plain.suffix in writer.extensions or not writer.extensions
    return relative.parent / (plain.stem + (plain.suffix if kept else writer.extensions[0]))


def _input_of(document: Document) -> tuple[str, Path]:
    if document.origin is not None and document.origin.relative is not None:
        return document.origin.name, document.origin.relative
    return document.id, Path(re.sub(r"\W+", "_", document.id)[:100] or "document")


def _reporting_losses(
    documents: Iterable[Document], format: str, lacks: Collection[str]
) -> Iterator[Document]:
    """The documents, and after the last a warning of the layers of theirs that a format lacks."""
    lost: Counter[str] = Counter()
    for document in documents:
        origin = document.origin
        if origin is None or origin.format != format:
            lost.update(name for name, held in _layers(document).items() if held and name in lacks)
            if origin is not None and origin.layout is not None and document.tokens is not None:
                lost["the input's other columns and comments"] += 1
        yield document
    if lost:
        warn(f"not written, since {format} has no place for them: {', '.join(lost)}")


def _layers(document: Document) -> dict[str, bool]:
    """The names that a writer's `lacks` may have, and whether the document has each layer."""
    mentions = [mention for chain in document.chains for mention in chain.mentions]
    return {
        "tokens": document.tokens is not None,
        "syntax": document.syntax is not None,
        "speakers": bool(document.turns),
        "addressees": any(turn.addressee for turn in document.turns),
        "judgements": bool(document.judgements),
        "entity names": any(chain.name for chain in document.chains),
        "entity types": any(chain.type for chain in document.chains),
        "heads": any(mention.head is not None for mention in mentions),
        "alternative heads": any(mention.other_heads for mention in mentions),
        "optional marks": any(mention.optional for mention in mentions),
        "links": any(mention.antecedent is not None for mention in mentions),
    }
