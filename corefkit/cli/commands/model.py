"""`corefkit model`: what a model is made of."""

import json
from typing import Annotated

import typer

import corefkit
from corefkit.cli.messages import examples, say
from corefkit.cli.options import Components, StrategyOption, with_groups
from corefkit.errors import UsageError
from corefkit.escaping import inert

app = typer.Typer(
    name="model",
    help="Look into a model, or download what it needs.",
    epilog=examples("corefkit model info"),
)


@app.command(epilog=examples("corefkit model info", "corefkit model info yang2005 --learned"))
@with_groups
def info(
    model: Annotated[
        str | None,
        typer.Argument(metavar="[MODEL]", help="A model file, or a bundled model's name."),
    ] = None,
    *,
    strategy: StrategyOption = None,
    learned: Annotated[
        bool, typer.Option("--learned", help="Show what the learner learned, such as its tree.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole manifest.")] = False,
    components: Components,
) -> None:
    """Show a model's recipe, data, licences and scores. With no name, the default model's."""
    from corefkit._pipeline.explaining.model_report import learned_by, report
    from corefkit._runtime.models.archive import LIMIT_SETTING
    from corefkit._runtime.models.lookup import find_model

    if learned and as_json:
        raise UsageError("--learned is for reading, and has no --json form")
    registry, settings = components.registry, components.assigned()
    if settings.keys() - {LIMIT_SETTING}:
        raise UsageError(f"--set takes only {LIMIT_SETTING} here")
    found = find_model(model, strategy, registry, settings.get(LIMIT_SETTING))
    if as_json:
        print(json.dumps(found.manifest, indent=1))
        return
    for line in learned_by(found, registry).splitlines() if learned else report(found):
        print(inert(line))


@app.command(epilog=examples("corefkit model fetch large"))
@with_groups
def fetch(
    model: Annotated[str, typer.Argument(help="A model file, or a bundled model's name.")],
    *,
    components: Components,
) -> None:
    """Download a model's encoder now, so that resolving needs no network."""
    settings = components.settings("recipe").recipe
    resolver = corefkit.load(model, settings=settings, registry=components.registry)
    encoder = resolver.manifest.get("encoder")
    say(f"{model} is ready, with {encoder}" if encoder else f"{model} needs no download")
