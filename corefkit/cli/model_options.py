"""The options of the commands that use a model or components, and what they amount to."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from attrs import frozen

from corefkit.errors import UsageError

if TYPE_CHECKING:
    from corefkit._plugins.registry import Registry


class Layer(StrEnum):
    """Where mentions or syntax come from."""

    predicted = "predicted"
    given = "given"


class Singletons(StrEnum):
    """What becomes of chains of one mention."""

    keep = "keep"
    drop = "drop"


ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="PATH|NAME",
        help="A model file, or a bundled model. [default: the most accurate one]",
    ),
]
StrategyOption = Annotated[
    str | None,
    typer.Option(
        "--strategy", metavar="NAME", help="closest-first, best-first, round-robin, ranking, ..."
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KIND.OPTION=VALUE",
        help="Set a component's option; 'corefkit plugins list' shows them. Repeatable.",
    ),
]
MentionsOption = Annotated[
    Layer | None,
    typer.Option(
        "--mentions", help="Find the mentions, or take the input's. [default: as trained]"
    ),
]
SyntaxOption = Annotated[
    Layer | None,
    typer.Option("--syntax", help="Parse, or take the input's UD trees. [default: as trained]"),
]
MinConfidenceOption = Annotated[
    float,
    typer.Option("--min-confidence", metavar="P", help="Leave out the links that are less likely."),
]
SingletonsOption = Annotated[
    Singletons, typer.Option("--singletons", help="What to do with chains of one mention.")
]
JobsOption = Annotated[
    int, typer.Option("--jobs", "-j", metavar="N", help="Worker processes; -1 for one a core.")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask cluster."),
]
PluginOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin", metavar="FILE.py", help="Run a file and use its hooks' components. Repeatable."
    ),
]


@frozen
class Settings:
    """The values of `--set`, by where they belong."""

    recipe: dict[str, Any]
    """Dotted paths, for `load` and `train`."""
    reader: dict[str, Any]
    writer: dict[str, Any]


def settings_of(assignments: Sequence[str] | None, **flags: object) -> Settings:
    """Sort out `--set`. `flags` are recipe keys with an option of their own, None if not given."""
    recipe: dict[str, Any] = {
        key: str(value) if isinstance(value, StrEnum) else value
        for key, value in flags.items()
        if value is not None
    }
    ends: dict[str, dict[str, Any]] = {"reader": {}, "writer": {}}
    for assignment in assignments or ():
        path, equals, value = assignment.partition("=")
        kind, _, option = path.strip().partition(".")
        if not equals or not kind or (kind in ends and not option):
            raise UsageError(f"--set takes KIND.OPTION=VALUE, not {assignment!r}")
        if kind in ends:
            ends[kind][option] = value
        else:
            recipe[path.strip()] = value
    return Settings(recipe, ends["reader"], ends["writer"])


def registry_with(plugins: Sequence[Path] | None) -> "Registry":
    """The installed components, and those of `--plugin`."""
    from corefkit._plugins.plugin_file import load_plugin_file
    from corefkit._plugins.registry import load_registry

    return load_registry(load_plugin_file(path) for path in dict.fromkeys(plugins or ()))
