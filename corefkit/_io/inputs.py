"""Which files a list of paths stands for, and keeping a command's output off them."""

import glob
import os
import stat
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path
from typing import TextIO

from attrs import evolve, frozen

from corefkit._runtime.plugins.registry import Registry
from corefkit.document import Document
from corefkit.errors import InputError, OutputError, UsageError, warn

PathName = str | os.PathLike[str]
Inputs = PathName | Iterable[PathName]
Patterns = str | Iterable[str] | None

_SHELL_EXPANDS = os.name != "nt"
_REFUSAL = "is an input, and is not overwritten; name another output"


@frozen
class InputFile:
    """A file to read. Standard input has the path `-`."""

    path: PathName
    relative: Path | None = None
    """Its path below the folder that was read, or None where its bare name tells it apart."""
    in_folder: bool = False


def listed(inputs: Inputs) -> list[PathName]:
    """One path or several, as a list."""
    if hasattr(inputs, "read"):  # its lines would pass for paths
        raise UsageError("an input is a path, not an open file")
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return ["-" if os.fspath(path) == "-" else path for path in paths]


def input_files(inputs: Inputs, include: Patterns = None) -> list[InputFile]:
    """The files named, and those below the folders named, in order. Hidden files are left out."""
    patterns = [include] if isinstance(include, str) else list(include or ())
    files = []
    for path in (match for given in listed(inputs) for match in _expanded(given)):
        if path == "-" or not os.path.isdir(path):  # noqa: PTH112 (which takes "" for ".")
            files.append(InputFile(path))
            continue
        found = [below for below in _walk(Path(path)) if _matches(below, patterns)]
        if not found:
            wanted = f" that match {' or '.join(patterns)}" if patterns else ""
            raise InputError(f"the folder has no files{wanted}", path)
        files += [InputFile(Path(path, below), below, in_folder=True) for below in found]
    return _told_apart(files)


def _expanded(path: PathName) -> list[PathName]:
    """On Windows the shell leaves `~` and wildcards to the program."""
    if _SHELL_EXPANDS or os.path.lexists(path):
        return [path]
    pattern = os.path.expanduser(path)  # noqa: PTH111 (which would drop a final slash)
    return [*sorted(glob.glob(pattern, recursive=True))] or [path]  # noqa: PTH207


def _told_apart(files: list[InputFile]) -> list[InputFile]:
    """Files that would share an id and an output get the folders in which their paths differ."""
    groups = defaultdict(list)
    for index, file in enumerate(files):
        if file.path != "-":
            groups[file.relative or Path(Path(file.path).name)].append(index)
    for relative, indexes in groups.items():
        if len(indexes) > 1:
            paths = [Path(os.path.abspath(files[index].path)) for index in indexes]  # noqa: PTH100
            roots = [path.parts[1 : -len(relative.parts)] for path in paths]
            levels = zip(*roots, strict=False)
            shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
            for index, root in zip(indexes, roots, strict=True):
                files[index] = evolve(files[index], relative=Path(*root[shared:], relative))
    return files


def _walk(root: Path) -> Iterator[Path]:
    """The files below a folder, and the broken links, which fail when they are read."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read: {error.strerror}", error.filename) from error

    def is_new(folder: Path) -> bool:
        """Each folder is read once: by its own path if it has one here, or else by a link."""
        real = folder.resolve()
        if real != top and top.is_relative_to(real):
            warn("skipped: a link to a folder above the one that is read", folder)
            return False
        is_below = real.is_relative_to(top) and all(
            n[0] != "." for n in real.relative_to(top).parts
        )
        if real in seen or (folder.is_symlink() and is_below):
            return False
        seen.add(real)
        return True

    top, seen = root.resolve(), set[Path]()
    for folder, folders, names in os.walk(root, onerror=refuse, followlinks=True):
        folders[:] = [n for n in sorted(folders) if n[0] != "." and is_new(Path(folder, n))]
        for path in (Path(folder, name) for name in sorted(names) if name[0] != "."):
            if path.is_file() or not path.exists():
                yield path.relative_to(root)
            else:
                warn("skipped: not a regular file", path)


def _matches(path: Path, patterns: list[str]) -> bool:
    names = (path.name, path.as_posix())
    forms = [form for pattern in patterns for form in (pattern, pattern.replace("**/", ""))]
    return not patterns or any(fnmatchcase(name, form) for name in names for form in forms)


class Protected:
    """The files that are being read, known by identity, so that links and case cannot hide one."""

    def __init__(self, inputs: Inputs, include: Patterns, registry: Registry) -> None:
        components = [entry.component for entry in registry.entries if entry.kind == "reader"]
        self._finders = [c.companions for c in components if hasattr(c, "companions")]
        self._names: set[PathName] = set()
        self._identities: set[tuple[int, int]] = set()
        self.files = input_files(inputs, include)
        for file in self.files:
            self._add(file.path)

    def noting(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents, with the file of each protected as it passes."""
        for document in documents:
            if document.origin is not None:
                self._add(document.origin.name)
            yield document

    def check(self, path: Path) -> None:
        """Refuse a path that is one of the files."""
        if _identity(path) in self._identities:
            raise OutputError(_REFUSAL, path)

    def check_stream(self, stream: TextIO) -> None:
        """Refuse a stream to one of the files, which `>>` would make grow as it is read."""
        if _identity(stream) in self._identities:
            raise OutputError(_REFUSAL, str(getattr(stream, "name", "the output")))

    def _add(self, name: PathName) -> None:
        if name in self._names:
            return
        self._names.add(name)
        # A folder's settings, such as brat's annotation.conf, are shared and not the input's own.
        stem = Path(name).name.partition(".")[0]
        along = [p for find in self._finders for p in find(Path(name)) if p.name.startswith(stem)]
        own = sys.stdin if name == "-" else Path(name)
        self._identities.update(filter(None, map(_identity, [own, *along])))


def _identity(file: Path | TextIO) -> tuple[int, int] | None:
    """The device and number of a regular file. A terminal may well be both read and written."""
    with suppress(OSError, ValueError, AttributeError):
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None
