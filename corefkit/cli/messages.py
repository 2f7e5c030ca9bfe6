"""What the command line says besides its results: errors, warnings and examples."""

import re
import sys
from contextlib import suppress

from corefkit.errors import CorefkitWarning

# Control characters, line separators, and the marks that reorder text.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """The text as one line that cannot act on a terminal."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    """Print one line on standard error. The work goes on even if nobody reads that."""
    with suppress(OSError):
        print(inert(message), file=sys.stderr, flush=True)


def show_warning(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
    """Print a warning as one line. It stands in for `warnings.showwarning`."""
    ours = issubclass(category, CorefkitWarning)
    say(f"warning: {message}" if ours else f"warning: {category.__name__}: {message}")


def examples(*commands: str) -> str:
    """The epilog of a command's help."""
    title = "Examples:" if len(commands) > 1 else "Example:"
    return "\n".join(["\b", title, *(f"  {command}" for command in commands)])  # \b: do not wrap
