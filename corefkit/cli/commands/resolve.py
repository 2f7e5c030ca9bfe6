"""`corefkit resolve` and `corefkit convert`, which read documents and write them out."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

import corefkit
from corefkit import progress
from corefkit.cli.messages import examples, say
from corefkit.cli.options import (
    Components,
    JobsOption,
    KnownOption,
    MinConfidenceOption,
    ModelChoice,
    Reading,
    SchedulerOption,
    SingletonsOption,
    Writing,
    with_groups,
)
from corefkit.cli.startup import import_less
from corefkit.document import Document

app = typer.Typer()


@app.command(
    epilog=examples(
        'corefkit resolve --text "Maria waved. Tom thanked her."',
        "corefkit resolve story.txt --strategy round-robin",
        "corefkit resolve notes.md --rewrite -o explicit.md",
        "corefkit resolve records.jsonl -o chains.jsonl --jobs 4",
    )
)
@with_groups
def resolve(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...",
            help="Files, folders, corpora such as gum:dev, or - for standard input (the default).",
        ),
    ] = None,
    *,
    text: Annotated[
        str | None, typer.Option("--text", metavar="TEXT", help="Resolve this text.")
    ] = None,
    rewrite: Annotated[
        bool,
        typer.Option("--rewrite", help="Give the text with its pronouns replaced."),
    ] = False,
    quotations: Annotated[
        bool, typer.Option("--quotations", help="Add the quotations and their speakers.")
    ] = False,
    known: KnownOption = None,
    history_field: Annotated[
        str | None,
        typer.Option(
            "--history-field",
            metavar="NAME",
            help="The field that holds the conversation before a record's text, as a list.",
        ),
    ] = None,
    choice: ModelChoice,
    min_confidence: MinConfidenceOption = 0.0,
    singletons: SingletonsOption = "drop",
    reading: Reading,
    writing: Writing,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    components: Components,
) -> None:
    """Find the chains of mentions that refer to the same thing.

    A record that fails is reported and keeps its place. The rest go on, and the exit status is 1.
    With -o, a run that was interrupted goes on from where it stopped.
    """
    from corefkit._io.writing import write_from
    from corefkit._pipeline.python_input import with_histories
    from corefkit._pipeline.resuming import Job
    from corefkit.cli.documents import given_documents, planned_output

    settings = components.settings("recipe", "reader", "writer", "rewriter")
    registry, output = components.registry, writing.output
    import_less(registry, choice.model, settings.recipe)
    documents, paths = given_documents(
        inputs or [], text, reading.keywords(settings), registry, keep_going=True
    )
    resolver = choice.load(
        settings,
        registry,
        min_confidence=min_confidence,
        singletons=singletons,
        known=known,
        quotations=quotations or writing.to == "quotations",
    )
    if history_field is not None:
        documents = with_histories(documents, history_field, expected=True)
    documents, plan = planned_output(
        documents, rewrite, writing, settings, registry, lambda: resolver
    )
    named = (choice.model, known, settings.writer.get("key"), *(components.files or ()))
    failures: list[str] = []
    on_screen = output in (None, "-") and sys.stdout.isatty()
    job = Job(resolver, output, plan.rewriter)
    with job, closing(job.pipe(documents, jobs, scheduler)) as results:
        written = write_from(
            [*paths, *(path for path in named if path and Path(path).is_file())],
            plan.documents(_reported(results, failures, on_screen)),
            output,
            format=plan.format,
            format_of=plan.format_of,
            options=settings.writer,
            include=reading.include,
            registry=registry,
        )
        job.finish(written, len(failures))
    if failures:
        raise typer.Exit(1)


@app.command(
    epilog=examples(
        "corefkit convert story.conllu -o story.conll",
        "corefkit convert corpus/ --include '*.apf.xml' --to brat -o corrected/",
        "corefkit convert corrected/ --rewrite --to text -o explicit/",
    )
)
@with_groups
def convert(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input."),
    ] = None,
    *,
    rewrite: Annotated[
        bool,
        typer.Option("--rewrite", help="Replace the pronouns, going by the input's own chains."),
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", metavar="PATH|NAME", help="Whose parser --rewrite and --to chunks use."
        ),
    ] = None,
    reading: Reading,
    writing: Writing,
    components: Components,
) -> None:
    """Write documents and their chains in another format."""
    from corefkit._io.writing import write_from
    from corefkit._pipeline.rewriting.rewrite import from_own_chains
    from corefkit.cli.documents import planned_output

    settings, registry = components.settings("reader", "writer", "rewriter"), components.registry
    inputs = inputs or ["-"]
    documents = corefkit.read(inputs, registry=registry, **reading.keywords(settings))
    resolver = cache(partial(corefkit.load, model, registry=registry))
    documents, plan = planned_output(documents, rewrite, writing, settings, registry, resolver)
    if plan.rewriter:
        documents = plan.documents(from_own_chains(documents, resolver(), plan.rewriter))
    write_from(
        inputs,
        documents,
        writing.output,
        format=plan.format,
        format_of=plan.format_of,
        options=settings.writer,
        include=reading.include,
        report_layers=plan.rewriter is None,
        registry=registry,
    )


def _reported(
    results: Iterator[tuple[Document, Any]], failures: list[str], on_screen: bool
) -> Iterator[tuple[Document, Any]]:
    """The same results, with their progress shown and their failures printed and listed."""
    with ExitStack() as bar:
        advance = bar.enter_context(progress.step("Resolving documents"))
        for document, edits in results:
            advance(1)
            if on_screen:  # where the bar would run through the results
                bar.close()
            if document.error:
                failures.append(document.id)
                say(f"error: {document.error}")
            yield document, edits
