"""`corefkit explain`."""

import json
from typing import Annotated

import typer
from attrs import asdict

import corefkit
from corefkit.cli.component_options import Components
from corefkit.cli.document_options import Reading
from corefkit.cli.explanation_report import report
from corefkit.cli.messages import examples
from corefkit.cli.model_options import (
    ModelChoice,
)
from corefkit.cli.option_groups import with_groups

app = typer.Typer()


@app.command(
    epilog=examples(
        'corefkit explain --text "Maria waved. Tom thanked her." --mention her',
        "corefkit explain story.txt --mention it:2 --model yang2005",
    )
)
@with_groups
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
    *,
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
    choice: ModelChoice,
    reading: Reading,
    components: Components,
) -> None:
    """Show a mention's candidates, their scores, and the features that decided."""
    from corefkit.cli.documents import given_documents

    settings, registry = components.settings("recipe", "reader"), components.registry
    inputs = [] if source is None else [source]
    documents, _ = given_documents(
        inputs, text, reading.keywords(settings), registry, keep_going=False
    )
    found = corefkit.explain(documents, mention, choice.load(settings, registry), top=top)
    print(json.dumps(asdict(found)) if as_json else "\n".join(report(found, top, reasons)))
