"""`corefkit explain`."""

import json
from typing import Annotated

import typer
from attrs import asdict

from corefkit.cli.document_options import From, IdField, Include, Markup, TextField
from corefkit.cli.explanation_report import report
from corefkit.cli.messages import examples
from corefkit.cli.model_options import (
    MentionsOption,
    ModelOption,
    PluginOption,
    SetOption,
    StrategyOption,
    SyntaxOption,
    registry_with,
    settings_of,
)

app = typer.Typer()


@app.command(
    epilog=examples(
        'corefkit explain --text "Maria waved. Tom thanked her." --mention her',
        "corefkit explain story.txt --mention it:2 --model yang2005",
    )
)
def explain(
    mention: Annotated[
        str,
        typer.Option(
            "--mention", metavar="TEXT[:N]", help="The mention's words, and which occurrence."
        ),
    ],
    source: Annotated[
        str | None,
        typer.Argument(metavar="[INPUT]", help="A file, a corpus, or - for standard input."),
    ] = None,
    text: Annotated[
        str | None, typer.Option("--text", metavar="TEXT", help="Explain a mention of this text.")
    ] = None,
    top: Annotated[
        int, typer.Option("--top", metavar="N", min=1, help="How many candidates to show.")
    ] = 8,
    reasons: Annotated[
        int,
        typer.Option("--reasons", metavar="N", min=0, help="How many weights to show for each."),
    ] = 6,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
    model: ModelOption = None,
    strategy: StrategyOption = None,
    mentions: MentionsOption = None,
    syntax: SyntaxOption = None,
    format: From = None,
    include: Include = None,
    text_field: TextField = None,
    id_field: IdField = None,
    markup: Markup = None,
    assignments: SetOption = None,
    plugins: PluginOption = None,
) -> None:
    """Show a mention's candidates, their scores, and the features that decided."""
    from corefkit._explaining import explain as explaining
    from corefkit._resolving.resolver import load
    from corefkit.cli.documents import given_documents

    settings = settings_of(assignments, mentions=mentions, syntax=syntax)
    registry = registry_with(plugins)
    reading = {
        "format": format,
        "include": include,
        "text_field": text_field,
        "id_field": id_field,
        "options": settings.reader,
    }
    inputs = [] if source is None else [source]
    documents, _ = given_documents(inputs, text, markup, reading, registry, keep_going=False)
    resolver = load(model, strategy=strategy, settings=settings.recipe, registry=registry)
    found = explaining.explain(documents, mention, resolver, top=top)
    print(json.dumps(asdict(found)) if as_json else "\n".join(report(found, top, reasons)))
