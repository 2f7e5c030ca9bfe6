"""From files, folders and standard input to documents."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from corefkit._io.inputs import InputFile, Inputs, Patterns, input_files
from corefkit._io.limits import Limits
from corefkit._io.markup import check_kind, guess, with_prose
from corefkit._runtime.plugins.catalogue import survey
from corefkit._runtime.plugins.components import build, checked, options_of
from corefkit._runtime.plugins.registry import Registry, load_registry
from corefkit.contracts import Reader
from corefkit.document import Document, Origin
from corefkit.errors import CorefkitError, InputError, PluginError, UsageError, unknown, warn
from corefkit.source import Source

_LAST_RESORT = 0.1  # a reader that is less sure than this takes any file
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = ("docx", "xlsx", "pptx")  # a password puts them into the old container
_UNREAD = {
    "doc": "an old Word document (.doc); save it as .docx",
    "odt": "an OpenDocument text (.odt); save it as .docx",
    "msg": "an Outlook message (.msg); save it as .eml",
    "xls": "an Excel workbook (.xls); save it as CSV",
    "xlsx": "an Excel workbook (.xlsx); save it as CSV",
    "ods": "an OpenDocument spreadsheet (.ods); save it as CSV",
    "ppt": "a PowerPoint presentation (.ppt); save it as PDF",
    "pptx": "a PowerPoint presentation (.pptx); save it as PDF",
    "odp": "an OpenDocument presentation (.odp); save it as PDF",
    "image": "an image ({}); run OCR on it first",
    "audio": "a sound file ({}); transcribe it first",
    "video": "a video ({}); transcribe it first",
    **dict.fromkeys(("zip", "tar", "rar", "7z", "bz2", "xz", "zst"), "an archive ({}); unpack it"),
}


def read(
    inputs: Inputs,
    *,
    format: str | None = None,
    include: Patterns = None,
    text_field: str | None = None,
    id_field: str | None = None,
    markup: str | None = None,
    options: Mapping[str, Any] | None = None,
    keep_going: bool = False,
    registry: Registry | None = None,
) -> Iterator[Document]:
    """The documents of files, folders or `-` (standard input), lazily and in order.

    Each file's format is detected, unless `format` names it. `include` has glob patterns that
    choose among a folder's files. `options` are the readers' own, `encoding`, and the limits.
    `markup` names what to hide from the model; in a plain text file it is otherwise guessed.
    With `keep_going`, a bad record, or a bad file among several, gives a document with an `error`.
    """
    check_kind(markup)
    settings = dict(options or {})
    for key, value in (("text_field", text_field), ("id_field", id_field)):
        if value is not None:
            settings[key] = value
    encoding = checked(settings.pop("encoding", None), str | None, "the reader's encoding")
    limits = Limits.taken_from(settings)
    readers = _readers(registry or load_registry(), format, settings)
    files = _without_companions(input_files(inputs, include), readers)

    def opened(file: InputFile) -> Source:
        return Source(file.path, relative=file.relative, encoding=encoding, limits=limits)

    def documents() -> Iterator[Document]:
        # A named format picks its files out of a folder, if it can tell them from the others.
        picks = format is not None and any(
            _is_own(readers[format], opened(file)) for file in files if file.in_folder
        )
        for file in files:
            source = opened(file)
            if format and picks and file.in_folder and not _is_own(readers[format], source):
                warn(f"skipped: not a {format} file", source.name)
                continue
            try:
                name, sureness = (format, 1.0) if format else _detect(source, readers)
                if len(files) == 1 and sureness < _LAST_RESORT:
                    _check_options(source, name, readers[name], settings)
                yield from documents_in(source, name, readers[name], markup, keep_going)
            except InputError as error:
                if not keep_going or len(files) == 1:
                    raise
                origin = Origin(source.name, error.line, relative=source.relative)
                yield Document("", source.id, origin=origin, error=str(error))

    return documents()


def _readers(
    registry: Registry, format: str | None, settings: Mapping[str, Any]
) -> dict[str, Reader]:
    """The readers to choose from, each with those of the settings that it has options for."""
    readers = {}
    known = {"encoding", *options_of(Limits)}
    for name in [format] if format is not None else survey(registry, "reader", type):
        own = options_of(registry.find("reader", name).component)
        known.update(own)
        given = {key: value for key, value in settings.items() if key in own}
        readers[name] = build(registry, "reader", {**given, "name": name})
    for key in sorted(settings.keys() - known):
        raise unknown(f"option of the {format + ' ' if format else ''}reader:", key, known)
    return readers


def _without_companions(files: list[InputFile], readers: Mapping[str, Reader]) -> list[InputFile]:
    """Leaves out the files that are read along with another, as brat's texts are."""
    finders = [reader.companions for reader in readers.values() if hasattr(reader, "companions")]
    along = {other for file in files for find in finders for other in find(Path(file.path))}
    return [file for file in files if Path(file.path) not in along]


def _is_own(reader: Reader, source: Source) -> bool:
    try:
        return reader.recognises(source) > 0
    except InputError:
        return False


def _detect(source: Source, readers: Mapping[str, Reader]) -> tuple[str, float]:
    sureness = {}
    unreadable = None
    for name, reader in readers.items():
        try:
            sureness[name] = float(reader.recognises(source))
        except InputError as error:  # a file that is no text may yet be a binary reader's
            unreadable = unreadable or error
        except CorefkitError:
            raise
        except Exception as error:  # one plugin's fault must not make every file unreadable
            warn(f"the reader {name} failed to look at the file: {error!r}", source.name)
    if unreadable and max(sureness.values(), default=0) < _LAST_RESORT:
        raise _unread_format(source) or unreadable
    if not any(sureness.values()):
        raise InputError("no reader recognises the file; name one with --from", source.name)
    return max(sureness.items(), key=lambda item: item[1])


def _check_options(source: Source, name: str, reader: Reader, settings: Mapping[str, Any]) -> None:
    """An option of another reader shows that the user took the file for something else."""
    for key in sorted(settings.keys() - options_of(type(reader)).keys()):
        message = f"was detected as {name}, which has no {key}; name its format with --from"
        raise UsageError(message, source.name)


def documents_in(
    source: Source, name: str, reader: Reader, markup: str | None, keep_going: bool
) -> Iterator[Document]:
    """A reader's documents, with their origins and prose filled in and their lengths checked."""
    try:
        for document in reader.read(source):
            origin = document.origin or Origin(source.name)
            origin = evolve(
                origin,
                format=origin.format or name,
                relative=source.relative,
                has_bom=source.has_bom,
            )
            document = evolve(document, id=document.id or source.id, origin=origin)
            try:
                source.limits.check_characters(len(document.text), origin.name, origin.line)
                if markup or name == "text":
                    kind = markup or guess(document.text, source.suffix)
                    document = with_prose(document, kind, source.limits)
            except InputError as error:
                document = Document("", document.id, origin=origin, error=str(error))
            if document.error is not None and not keep_going:
                place = str(InputError("", origin.name, origin.line))
                raise InputError(document.error.removeprefix(place), origin.name, origin.line)
            yield document
    except (CorefkitError, Warning, MemoryError):
        raise
    except Exception as error:
        raise PluginError(f"the reader {name} failed: {error!r}", source.name) from error


def _unread_format(source: Source) -> InputError | None:
    """The error for a file whose first bytes show a format that has no reader."""
    import filetype

    kind, named = filetype.guess(source.magic), source.suffix[1:]
    extension, family = (kind.extension, kind.mime.partition("/")[0]) if kind else ("", "")
    if source.magic.startswith(_OLD_OFFICE):
        if named in _ENCRYPTED and not extension:
            message = "is an encrypted Office file; save a copy without the password"
            return InputError(message, source.name)
        extension = extension or (named if named in _UNREAD else "doc")
    elif extension == "zip" and named in _UNREAD:  # its parts are in an unusual order
        extension = named
    if not extension:
        return None
    what = _UNREAD.get(extension) or _UNREAD.get(family, "a file of the type {}")
    what = what.format(f".{extension}")
    return InputError(f"is not a format that corefkit reads, but {what}", source.name)
