"""`corefkit plugins`: listing components, starting a new one, and checking one."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

import corefkit
from corefkit.cli.messages import examples, say
from corefkit.cli.options import Components, Plugins, with_groups
from corefkit.errors import UsageError
from corefkit.escaping import inert

app = typer.Typer(
    name="plugins",
    help="List the components that plugins offer, start a plugin, or check one.",
    epilog=examples("corefkit plugins list"),
)


@app.command(
    "list", epilog=examples("corefkit plugins list", "corefkit plugins list --kind learner")
)
@with_groups
def list_components(
    *,
    kind: Annotated[
        str | None, typer.Option("--kind", metavar="KIND", help="Show one kind only.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    plugins: Plugins,
) -> None:
    """Show every component, with its plugin and the options that --set can change."""
    from corefkit._runtime.plugins.catalogue import catalogue

    components = catalogue(plugins.registry, kind)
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

    from corefkit._runtime.plugins.scaffold import scaffold

    folder = Path(name)
    module = scaffold(folder, kind, corefkit.load_registry())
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
@with_groups
def check(
    component: Annotated[str, typer.Argument(metavar="KIND:NAME", help="Such as learner:c5.")],
    samples: Annotated[
        list[Path] | None,
        typer.Option("--sample", metavar="FILE", help="A file for a reader to read. Repeatable."),
    ] = None,
    *,
    components: Components,
) -> None:
    """Check that a component keeps the contract of its kind. The status is 1 if it does not."""
    from corefkit.testing import outcomes

    kind, colon, name = component.partition(":")
    if not colon:
        raise UsageError(f"name the component as KIND:NAME, such as learner:c5, not {component!r}")
    options = {path.removeprefix(f"{kind}."): v for path, v in components.assigned().items()}
    registry, counts = components.registry, Counter[str]()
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
