"""`corefkit convert`."""

from typing import Annotated

import typer

from corefkit.cli.document_options import From, IdField, Include, Markup, Output, TextField, To
from corefkit.cli.messages import examples
from corefkit.cli.model_options import PluginOption, SetOption, registry_with, settings_of
from corefkit.errors import unknown

app = typer.Typer()


@app.command(
    epilog=examples(
        "corefkit convert story.conllu -o story.conll",
        "corefkit convert corpus/ --include '*.apf.xml' --to brat -o corrected/",
    )
)
def convert(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input."),
    ] = None,
    from_format: From = None,
    include: Include = None,
    text_field: TextField = None,
    id_field: IdField = None,
    markup: Markup = None,
    to: To = None,
    output: Output = None,
    assignments: SetOption = None,
    plugins: PluginOption = None,
) -> None:
    """Write documents and their chains in another format."""
    from corefkit._files.reading import read
    from corefkit._files.writing import write_from

    settings = settings_of(assignments)
    for path in settings.recipe:
        raise unknown("kind for convert's --set:", path.partition(".")[0], ["reader", "writer"])
    registry = registry_with(plugins)
    inputs = inputs or ["-"]
    documents = read(
        inputs,
        format=from_format,
        include=include,
        text_field=text_field,
        id_field=id_field,
        markup=markup,
        options=settings.reader,
        registry=registry,
    )
    write_from(
        inputs,
        documents,
        output,
        format=to,
        options=settings.writer,
        include=include,
        report_layers=True,
        registry=registry,
    )
