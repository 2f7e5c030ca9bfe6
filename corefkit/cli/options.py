"""The options that several commands share, each declared once."""

import inspect
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any, Literal

import attrs
import typer
from attrs import asdict, field, frozen

import corefkit
from corefkit.errors import UsageError

_Layer = Literal["predicted", "given"]
_Singletons = Literal["keep", "drop"]

StrategyOption = Annotated[
    str | None,
    typer.Option(
        "--strategy", metavar="NAME", help="closest-first, best-first, round-robin, ranking, ..."
    ),
]
MentionsOption = Annotated[
    _Layer | None,
    typer.Option(
        "--mentions", help="Find the mentions, or take the input's. [default: as trained]"
    ),
]
SyntaxOption = Annotated[
    _Layer | None,
    typer.Option("--syntax", help="Parse, or take the input's UD trees. [default: as trained]"),
]
MinConfidenceOption = Annotated[
    float,
    typer.Option("--min-confidence", metavar="P", help="Leave out the links that are less likely."),
]
SingletonsOption = Annotated[
    _Singletons, typer.Option("--singletons", help="What to do with chains of one mention.")
]
KnownOption = Annotated[
    str | None,
    typer.Option(
        "--known", metavar="FILE", help="A table of entities: name, other_names, type, gender."
    ),
]
JobsOption = Annotated[
    int, typer.Option("--jobs", "-j", metavar="N", help="Worker processes; -1 for one a core.")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask cluster."),
]


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it: each attrs class among its parameters becomes its fields."""
    groups: dict[str, type] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(parameter.annotation, type) and attrs.has(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(parameter.annotation).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def regrouping(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{key: values.pop(key) for key in attrs.fields_dict(group)})
        command(**values)

    flat = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    regrouping.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    regrouping.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return regrouping


@frozen
class Settings:
    """The values of `--set`, by where they belong."""

    recipe: dict[str, Any] = field(factory=dict)
    """Dotted paths, for `load` and `train`."""
    reader: dict[str, Any] = field(factory=dict)
    response: dict[str, Any] = field(factory=dict)
    """Options of the reader, for the responses of `score` and not its key."""
    writer: dict[str, Any] = field(factory=dict)
    rewriter: dict[str, Any] = field(factory=dict)


@frozen(slots=False)
class Plugins:
    """The option of every command that looks components up."""

    files: Annotated[
        list[Path] | None,
        typer.Option(
            "--plugin",
            metavar="FILE.py",
            help="Run a file and use its hooks' components. Repeatable.",
        ),
    ] = None

    @cached_property
    def registry(self) -> "corefkit.Registry":
        """The installed components, and those of the files."""
        from corefkit._runtime.plugins.registry import load_plugin_file

        return corefkit.load_registry(map(load_plugin_file, dict.fromkeys(self.files or ())))


@frozen(slots=False)
class Components(Plugins):
    """The options of every command that puts components to work."""

    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KIND.OPTION=VALUE",
            help="Set a component's option; 'corefkit plugins list' shows them. Repeatable.",
        ),
    ] = None

    def assigned(self) -> dict[str, str]:
        """The value of each dotted path."""
        values = {}
        for assignment in self.assignments or ():
            path, equals, value = assignment.partition("=")
            kind, _, option = path.strip().partition(".")
            if not equals or not kind or (kind in ("reader", "response", "writer") and not option):
                raise UsageError(f"--set takes KIND.OPTION=VALUE, not {assignment!r}")
            values[path.strip()] = value
        return values

    def settings(self, *used: str) -> Settings:
        """The values, sorted out. One for a part that the command does not use is refused."""
        settings = Settings()
        for path, value in self.assigned().items():
            kind, _, option = path.partition(".")
            part = kind if kind in ("reader", "response", "writer", "rewriter") else "recipe"
            if part not in used:
                only = " and the ".join(used)
                raise UsageError(f"--set {path} has no effect: this command uses only the {only}")
            getattr(settings, part)[path if part == "recipe" else option or "name"] = value
        return settings


@frozen
class Reading:
    """How the input is read."""

    format: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help="The input's format. By default it is detected from the content.",
        ),
    ] = None
    include: Annotated[
        list[str] | None,
        typer.Option(
            "--include",
            metavar="GLOB",
            help="Read only those files of a folder that match, such as '*.txt'. May be repeated.",
        ),
    ] = None
    text_field: Annotated[
        str | None,
        typer.Option(
            "--text-field",
            metavar="NAME",
            help="The JSON field or CSV column that holds the text, if not 'text'.",
        ),
    ] = None
    id_field: Annotated[
        str | None,
        typer.Option(
            "--id-field",
            metavar="NAME",
            help="The JSON field or CSV column that names a record, if not 'id'.",
        ),
    ] = None
    markup: Annotated[
        str | None,
        typer.Option(
            "--markup",
            metavar="none|markdown|html|gutenberg|srt|vtt",
            help="The markup to hide from the model. By default a text file's extension "
            "or header decides.",
        ),
    ] = None

    def keywords(self, settings: Settings) -> dict[str, Any]:
        """These options and those of `--set`, as `corefkit.read` takes them."""
        return {**asdict(self), "options": settings.reader}


@frozen
class Writing:
    """How the output is written."""

    to: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="FORMAT",
            help="The output's format. By default -o's extension decides, "
            "or else it is pretty on a terminal and json in a pipe.",
        ),
    ] = None
    output: Annotated[
        str | None,  # a Path would lose the final slash
        typer.Option(
            "-o",
            "--output",
            metavar="FILE|FOLDER/",
            help="Where to write. A folder gets one file for each input file.",
        ),
    ] = None


@frozen
class ModelChoice:
    """The options that say which model resolves, and what it is given."""

    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="PATH|NAME",
            help="A model file, or a bundled model. [default: the strategy's own, or ranking]",
        ),
    ] = None
    strategy: StrategyOption = None
    mentions: MentionsOption = None
    syntax: SyntaxOption = None

    def load(
        self, settings: Settings, registry: "corefkit.Registry", **choices: Any
    ) -> "corefkit.Resolver":
        """The resolver. `choices` are further keywords of `corefkit.load`."""
        changes = recipe_flags(mentions=self.mentions, syntax=self.syntax) | settings.recipe
        return corefkit.load(
            self.model, strategy=self.strategy, settings=changes, registry=registry, **choices
        )


def recipe_flags(**flags: object) -> dict[str, Any]:
    """The keys of a recipe that have a flag of their own, less those that were not given."""
    return {key: value for key, value in flags.items() if value is not None}


@frozen
class Scoring:
    """How a response is scored, and how the scores are shown."""

    singletons: Annotated[
        _Singletons | None,
        typer.Option(
            "--singletons",
            help="Whether chains of one mention count. [default: both ways, if the key has any]",
        ),
    ] = None
    match: Annotated[
        Literal["exact", "head", "partial"],
        typer.Option(
            "--match", help="Mentions need the same words, the same head, or a part with the head."
        ),
    ] = "exact"
    task: Annotated[
        Literal["coreference", "pronouns"],
        typer.Option("--task", help="Score whole chains, or the links of anaphoric pronouns."),
    ] = "coreference"
    per_document: Annotated[
        bool, typer.Option("--per-document", help="Add the scores of each document.")
    ] = False
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, unrounded.")] = (
        False
    )

    def rules(self) -> dict[str, Any]:
        """The keywords that `corefkit.score` and `corefkit.evaluate` share."""
        return {"singletons": self.singletons or "both", "match": self.match, "task": self.task}
