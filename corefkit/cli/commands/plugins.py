"""`corefkit plugins`: listing components, starting a new one, and checking one."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from corefkit.cli.messages import examples, inert, say
from corefkit.cli.model_options import PluginOption, SetOption, registry_with, settings_of
from corefkit.errors import PluginError, UsageError, unknown, warn

app = typer.Typer(
    name="plugins",
    help="List the components that plugins offer, start a plugin, or check one.",
    epilog=examples("corefkit plugins list"),
)


@app.command(
    "list", epilog=examples("corefkit plugins list", "corefkit plugins list --kind learner")
)
def list_components(
    kind: Annotated[
        str | None, typer.Option("--kind", metavar="KIND", help="Show one kind only.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    plugins: PluginOption = None,
) -> None:
    """Show every component, with its plugin and the options that --set can change."""
    from corefkit._plugins.catalogue import catalogue
    from corefkit.hookspecs import HOOKS

    if kind is not None and kind not in HOOKS:
        raise unknown("kind", kind, HOOKS)
    registry = registry_with(plugins)
    components = [one for one in catalogue(registry) if kind in (None, one["kind"])]
    for claim in dict.fromkeys((one["kind"], one["name"]) for one in components):
        try:
            registry.find(*claim)
        except PluginError as clash:
            warn(str(clash))
    if as_json:
        print(json.dumps(components, indent=1))
    else:
        _print(components)


@app.command(epilog=examples("corefkit plugins new centroid --kind learner"))
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The component, and the new folder.")],
    kind: Annotated[
        str,
        typer.Option(
            "--kind", metavar="KIND", help="reader, selector, featurizer, learner or strategy."
        ),
    ],
) -> None:
    """Write an installable package with a small working component and its test."""
    import shlex

    from corefkit._plugins.scaffold import scaffold

    folder = Path(name)
    module = scaffold(folder, kind, registry_with(None))
    where = shlex.quote(str(folder) if len(folder.parts) > 1 else f"./{folder}")
    say(f"wrote the {kind} {folder.name} to {module}; next:")
    say(f"  pip install -e {where}")
    say(f"  corefkit plugins check {kind}:{folder.name}")


@app.command(
    epilog=examples(
        "corefkit plugins check learner:c5",
        "corefkit plugins check selector:window --set selector.sentences=2",
    )
)
def check(
    component: Annotated[str, typer.Argument(metavar="KIND:NAME", help="Such as learner:c5.")],
    samples: Annotated[
        list[Path] | None,
        typer.Option("--sample", metavar="FILE", help="A file for a reader to read. Repeatable."),
    ] = None,
    set_values: SetOption = None,
    plugins: PluginOption = None,
) -> None:
    """Check that a component keeps the contract of its kind. The status is 1 if it does not."""
    from corefkit.testing import outcomes

    kind, colon, name = component.partition(":")
    if not colon:
        raise UsageError(f"name the component as KIND:NAME, such as learner:c5, not {component!r}")
    settings = settings_of(set_values)
    options = {**settings.reader, **settings.writer}
    options |= {path.removeprefix(f"{kind}."): value for path, value in settings.recipe.items()}
    registry, counts = registry_with(plugins), Counter[str]()
    for outcome in outcomes(kind, name, options=options, samples=samples or (), registry=registry):
        print(inert(str(outcome)), flush=True)
        counts[outcome.status] += 1
    print(f"{kind} {name}: {', '.join(f'{count} {status}' for status, count in counts.items())}")
    if counts["failed"]:
        raise typer.Exit(1)


def _print(components: list[dict[str, Any]]) -> None:
    for component in components:
        print(inert("{kind} {name} ({plugin}): {summary}".format(**component)))
        for name, option in component["options"].items():
            value = json.dumps(option["default"]) if "default" in option else "(required)"
            print(inert(f"    {f'{name} = {value}':32}  {option['summary']}".rstrip()))
