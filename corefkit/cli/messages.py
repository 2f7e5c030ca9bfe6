"""How the command line prints: errors, warnings, examples and tables."""

import io
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

from corefkit.errors import CorefkitWarning
from corefkit.escaping import inert

_NEVER_WRAPS = 100_000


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


def table(header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> str:
    """Aligned columns, of which the first `labels` name a row and the others hold figures."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object) -> Text:  # a Text, so that no name is taken for Rich's markup
        if value is None:
            return Text("-")
        return Text(f"{value:.2f}" if isinstance(value, float) else inert(str(value)))

    laid_out = Table(box=None, pad_edge=False)
    for number, name in enumerate(header):
        laid_out.add_column(cell(name), justify="left" if number < labels else "right", min_width=2)
    for row in rows:
        laid_out.add_row(*map(cell, row))
    Console(file=(page := io.StringIO()), width=_NEVER_WRAPS, color_system=None).print(laid_out)
    return page.getvalue().rstrip("\n")
