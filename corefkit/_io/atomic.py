"""Files and folders that appear whole or not at all."""

import errno
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from boltons.fileutils import atomic_save

from corefkit.errors import OutputError

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/\d+")
_LONGEST_NAME = 50  # characters, so that the name of a draft stays within 255 bytes


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` if the block ends without an error.

    A path that cannot be written is reported on entry, so enter before doing the work.
    """
    check_file(path)
    with reported(path):
        if is_written_directly(path):
            with path.open("ab") as stream:
                yield stream
            return
        target = path.resolve()
        draft = _draft_of(target)
        try:
            with atomic_save(str(target), part_file=draft.name) as unfinished:
                yield cast(BinaryIO, unfinished)
        finally:
            with suppress(OSError):  # boltons leaves the draft if the disk is full
                draft.unlink()


def is_written_directly(path: Path) -> bool:
    """A device or a pipe cannot be renamed over, and a redirection's file is the shell's."""
    is_special = path.exists() and not path.is_file() and not path.is_dir()
    return is_special or bool(_DESCRIPTOR.fullmatch(str(path)))


def remove_drafts(paths: Iterable[Path], before: float) -> None:
    """Delete the drafts of these files that were last written before a time, as by a killed run."""
    hidden = {hidden_beside(path.resolve()) for path in paths}
    for folder in {path.parent for path in hidden}:
        for draft in folder.glob(".*.part"):
            is_theirs = folder / draft.name.rsplit(".", 2)[0] in hidden
            with suppress(OSError):
                if is_theirs and draft.stat().st_mtime < before:
                    draft.unlink()


def hidden_beside(path: Path, ending: str = "") -> Path:
    """A name for a file that belongs to another, and is never read as part of their folder."""
    name = path.name
    if len(name) > _LONGEST_NAME:
        name = f"{name[:_LONGEST_NAME]}-{zlib.crc32(os.fsencode(name)):08x}"
    return path.with_name(f".{name}{ending}")


def check_file(path: Path) -> None:
    """Refuse a path at which something stands that may not be replaced."""
    with reported(path), suppress(FileNotFoundError):
        path.stat()  # which fails on a loop of links, and on a file where a folder should be
        if path.is_dir():
            raise OutputError("is a folder, not a file", path)
        if not os.access(path, os.W_OK):  # renaming would not ask
            raise PermissionError(errno.EACCES, "the file is read-only")


def make_folder(folder: Path) -> None:
    """Make sure that a folder exists, and that files can be written in it."""
    with reported(folder, "cannot write to the folder"):
        folder.mkdir(parents=True, exist_ok=True)
        probe = _draft_of(folder / "probe")  # `tempfile` tries for ever where Windows denies access
        probe.touch(exist_ok=False)
        probe.unlink()


def create_folder(folder: Path, files: Mapping[Path, str]) -> None:
    """Fill a new or empty folder with all of the files, or with none."""
    with reported(folder):
        if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
            raise OutputError("already exists, and is not overwritten", folder)
        # A folder that exists stays, since a shell may be in it.
        exists = folder.exists()
        draft = _draft_of(folder / "new" if exists else folder)
        try:
            for path, text in files.items():
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                (draft / path).write_text(text, encoding="utf-8")
            if exists:
                for entry in list(draft.iterdir()):
                    entry.rename(folder / entry.name)
            else:
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def reported(path: Path | str | None, what: str = "cannot write") -> Iterator[None]:
    """The block's `OSError` becomes an `OutputError`. A closed pipe is no error."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{what}: {error.strerror or error}", path) from error


def _draft_of(target: Path) -> Path:
    return hidden_beside(target, f".{secrets.token_hex(4)}.part")
