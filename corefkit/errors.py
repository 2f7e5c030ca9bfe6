"""The one family of errors, and the one kind of warning."""

import difflib
import warnings
from collections.abc import Iterable
from importlib.util import find_spec
from os import PathLike

__all__ = [
    "CorefkitError",
    "CorefkitWarning",
    "InputError",
    "ModelError",
    "OutputError",
    "PluginError",
    "UsageError",
    "require_extra",
    "unknown",
    "warn",
]


class CorefkitError(Exception):
    """Anything that corefkit can explain in a line. `path` and `line` say where the cause lies."""

    def __init__(
        self, message: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(message, path, line)
        self.message = message
        self.path = path
        self.line = line

    def __str__(self) -> str:
        if self.path is None:
            return self.message
        place = f"{self.path}" if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.message}"


class UsageError(CorefkitError):
    """A wrong call: an unknown name, a bad option, or options that contradict each other."""


class InputError(CorefkitError):
    """Input that is missing, malformed or past a limit."""


class OutputError(CorefkitError):
    """Output that cannot be written."""


class ModelError(CorefkitError):
    """A model that cannot be loaded, or trained from the data at hand."""


class PluginError(CorefkitError):
    """A plugin that is broken, breaks its contract, or lacks a library."""


class CorefkitWarning(UserWarning):
    """Something was skipped, lost or guessed, and the work went on."""


def warn(message: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
    """Issue a `CorefkitWarning`, worded as an error would be."""
    warnings.warn(str(CorefkitError(message, path, line)), CorefkitWarning, stacklevel=2)


def unknown(what: str, name: str, valid: Iterable[str]) -> UsageError:
    """The error for a name that is not one of the valid ones."""
    names = sorted(valid)
    close = difflib.get_close_matches(name, names, n=1)
    hint = f"; did you mean {close[0]!r}?" if close else ""
    return UsageError(f"unknown {what} {name!r}{hint} ({', '.join(names) or 'there are none'})")


def require_extra(extra: str, purpose: str, *libraries: str) -> None:
    """Answer a missing library with the command that installs that extra of corefkit."""
    for library in libraries:
        if find_spec(library) is None:
            command = f"""run pip install ".[{extra}]" in corefkit's folder"""
            raise PluginError(f"{purpose} needs {library}; {command}")
