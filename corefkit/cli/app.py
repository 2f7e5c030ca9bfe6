"""The `corefkit` program: its commands, and the one place where errors become messages."""

import errno
import gc
import glob
import logging
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Sequence
from typing import Annotated

import typer

from corefkit import progress
from corefkit.cli.commands import data, explain, model, plugins, resolve, score, serve, study, train
from corefkit.cli.messages import examples, say, show_warning
from corefkit.errors import CorefkitError, CorefkitWarning, UsageError

_INTERRUPTED = 130  # 128 + SIGINT, as a shell reports it
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LITERAL = ("--text", "--include", "--set", "--mention")


def main() -> None:
    """Run the command line and exit."""
    # Unwinding removes unfinished files and stops the workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # closed by whoever started the program
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace"))
        elif hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    status = run(with_wildcards(sys.argv[1:]) if os.name == "nt" else sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # already dealt with; the interpreter would report it again on its way out
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # or the interpreter would search every library for garbage on its way out
    sys.exit(status)


def run(args: Sequence[str]) -> int:
    """Carry out one command line, and give its exit status."""
    end = args.index("--") if "--" in args else len(args)
    debug = "--debug" in args[:end]  # taken here, so that it may stand before or after the command
    words = [word for word in args[:end] if word != "--debug"] + list(args[end:])
    if debug:  # the faults that the work goes on past are logged
        logging.basicConfig(format="%(message)s")
        logging.getLogger("corefkit").setLevel(logging.DEBUG)
    try:
        with warnings.catch_warnings(), progress.shown(sys.stderr.isatty()):
            warnings.simplefilter("always", CorefkitWarning)
            warnings.filterwarnings("ignore", "A worker stopped")  # loky renews one that grew
            warnings.showwarning = show_warning
            return _invoke(words)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # the reader has all that it wants
        return 0
    except Exception as error:
        if debug:
            traceback.print_exc()
        message, status = _explained(error)
        say(f"error: {message}")
        return status


def with_wildcards(args: Sequence[str]) -> list[str]:
    """The arguments with `~` and wildcards expanded, which the shells of Windows leave undone."""
    words = []
    for before, word in zip(["", *args], args, strict=False):
        pattern = os.path.expanduser(word)  # noqa: PTH111 (a Path would lose the final slash)
        if before in _LITERAL or os.path.lexists(word):
            words.append(word)
        else:
            words += sorted(glob.glob(pattern, recursive=True)) or [pattern]  # noqa: PTH207
    return words


def program() -> typer.Typer:
    """The program, with its commands."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        callback=_options,
        epilog=examples(
            'corefkit resolve --text "Maria waved. Tom thanked her."', "corefkit resolve --help"
        ),
    )
    for module in (resolve, serve, explain, train, score, study, model, data, plugins):
        app.add_typer(module.app)
    return app


def _invoke(words: list[str]) -> int:
    command = typer.main.get_command(program())
    status = 0
    try:
        with command.make_context("corefkit", words or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as end:
        status = end.exit_code
    sys.stdout.flush()
    return status


def _explained(error: Exception) -> tuple[str, int]:
    """What to tell the user, and the exit status."""
    if isinstance(error, CorefkitError):
        return str(error), 2 if isinstance(error, UsageError) else 1
    if hasattr(error, "format_message"):  # the parser's; its class depends on Typer's version
        context = getattr(error, "ctx", None)
        path = context.command_path if context else "corefkit"
        return f"{error.format_message().rstrip('.')} (see '{path} --help')", 2
    if isinstance(error, MemoryError):
        return "out of memory", 1
    if isinstance(error, OSError) and error.errno in _NO_ROOM and error.filename is None:
        return f"standard output: cannot write: {error.strerror}", 1  # files name themselves
    if isinstance(error, OSError) and error.strerror:
        return str(CorefkitError(error.strerror, error.filename)), 1
    return f"unexpected {type(error).__name__}: {error} (--debug shows where)", 1


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"corefkit {version('corefkit')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Show an error's traceback.")] = False,
) -> None:
    """Coreference resolution: find which mentions in a text refer to the same thing."""
