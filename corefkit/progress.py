"""Progress of long steps. Nothing is shown unless a caller, such as the command line, asks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

__all__ = ["shown", "step"]

_DISPLAY: ContextVar["Progress | None"] = ContextVar("display", default=None)


@contextmanager
def shown(wanted: bool = True) -> Iterator[None]:
    """Show the steps of this block as bars on standard error, or hide them."""
    display = _bars() if wanted else None
    token = _DISPLAY.set(display)
    try:
        yield
    finally:
        _DISPLAY.reset(token)
        if display is not None and display.live.is_started:  # a generator was left inside a step
            display.stop()


@contextmanager
def step(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """A long step. The function that it gives reports how much more of the total is done."""
    display = _DISPLAY.get()
    if display is None:
        yield lambda _: None
        return
    display.start()  # and only now, so that results printed between steps have the terminal
    task = display.add_task(description, total=total)

    def advance(amount: float) -> None:
        with suppress(KeyError):  # the step is over
            display.advance(task, amount)

    try:
        yield advance
    finally:
        display.remove_task(task)
        if not display.tasks:
            display.live.stop()


def _bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,.0f}"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
