"""`corefkit resolve`."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from corefkit import progress
from corefkit.cli.document_options import From, IdField, Include, Markup, Output, TextField, To
from corefkit.cli.messages import examples, say
from corefkit.cli.model_options import (
    JobsOption,
    MentionsOption,
    MinConfidenceOption,
    ModelOption,
    PluginOption,
    SchedulerOption,
    SetOption,
    Singletons,
    SingletonsOption,
    StrategyOption,
    SyntaxOption,
    registry_with,
    settings_of,
)
from corefkit.document import Document
from corefkit.errors import UsageError

app = typer.Typer()


@app.command(
    epilog=examples(
        'corefkit resolve --text "Maria waved. Tom thanked her."',
        "corefkit resolve story.txt --strategy round-robin",
        "corefkit resolve notes.md --rewrite -o explicit.md",
        "corefkit resolve records.jsonl -o chains.jsonl --jobs 4",
    )
)
def resolve(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...",
            help="Files, folders, corpora such as gum:dev, or - for standard input (the default).",
        ),
    ] = None,
    text: Annotated[
        str | None, typer.Option("--text", metavar="TEXT", help="Resolve this text.")
    ] = None,
    rewrite: Annotated[
        bool,
        typer.Option("--rewrite", help="Give the text with its pronouns replaced."),
    ] = False,
    model: ModelOption = None,
    strategy: StrategyOption = None,
    min_confidence: MinConfidenceOption = 0.0,
    singletons: SingletonsOption = Singletons.drop,
    mentions: MentionsOption = None,
    syntax: SyntaxOption = None,
    format: From = None,
    include: Include = None,
    text_field: TextField = None,
    id_field: IdField = None,
    markup: Markup = None,
    to: To = None,
    output: Output = None,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    assignments: SetOption = None,
    plugins: PluginOption = None,
) -> None:
    """Find the chains of mentions that refer to the same thing.

    A record that fails is reported and keeps its place. The rest go on, and the exit status is 1.
    """
    from corefkit._files.writing import write_from
    from corefkit._resolving.resolver import load
    from corefkit._rewriting.output import for_writing, rewritten_format
    from corefkit._rewriting.rewrite import rewrite_all, rewriter_for
    from corefkit.cli.documents import given_documents

    settings = settings_of(assignments, mentions=mentions, syntax=syntax)
    rewriting = _take_rewriter_options(settings.recipe)
    if rewriting and not rewrite:
        raise UsageError("the rewriter's options need --rewrite")
    registry = registry_with(plugins)
    reading = {
        "format": format,
        "include": include,
        "text_field": text_field,
        "id_field": id_field,
        "options": settings.reader,
    }
    documents, paths = given_documents(
        inputs or [], text, markup, reading, registry, keep_going=True
    )
    resolver = load(
        model,
        strategy=strategy,
        settings=settings.recipe,
        min_confidence=min_confidence,
        singletons=singletons is Singletons.keep,
        registry=registry,
    )
    if rewrite:
        rewriter = rewriter_for(resolver, rewriting)
        first = list(islice(documents, 1))
        documents = chain(first, documents)
        to = rewritten_format(to, output, next(iter(first), None), registry)
    failures = 0
    watched = output in (None, "-") and sys.stdout.isatty()

    def reported(results: Iterator[Document]) -> Iterator[Document]:
        nonlocal failures
        with ExitStack() as bar:
            advance = bar.enter_context(progress.step("Resolving documents"))
            for document in results:
                advance(1)
                if watched:  # from here on, the bar would run through the results
                    bar.close()
                if document.error:
                    failures += 1
                    say(f"error: {document.error}")
                yield document

    used = [
        path
        for path in (model, settings.writer.get("key"), *(plugins or ()))
        if path and Path(path).is_file()
    ]
    with closing(resolver.pipe(documents, jobs, scheduler)) as results:
        done = reported(results)
        write_from(
            [*paths, *used],
            for_writing(rewrite_all(done, resolver, rewriter), to) if rewrite and to else done,
            output,
            format=to,
            options=settings.writer,
            include=include,
            registry=registry,
        )
    if failures:
        raise typer.Exit(1)


def _take_rewriter_options(settings: dict[str, Any]) -> dict[str, Any]:
    """Take out of `--set`'s paths those of the rewriter, which is no part of a recipe."""
    paths = [path for path in settings if path.partition(".")[0] == "rewriter"]
    return {path.partition(".")[2] or "name": settings.pop(path) for path in paths}
