"""`corefkit evaluate`."""

import json
from typing import Annotated

import typer

from corefkit.cli.document_options import From, IdField, Include, Markup, TextField
from corefkit.cli.messages import examples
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
from corefkit.cli.score_options import (
    JsonOption,
    Match,
    MatchOption,
    PerDocumentOption,
    Task,
    TaskOption,
)
from corefkit.errors import UsageError, warn

app = typer.Typer()


@app.command(
    epilog=examples(
        "corefkit evaluate ontogum:dev --strategy round-robin --errors",
        "corefkit evaluate litbank:dev --model mine.corefkit --task pronouns",
    )
)
def evaluate(
    corpus: Annotated[
        str, typer.Argument(metavar="CORPUS", help="A file, a folder, or a name such as gum:dev.")
    ],
    model: ModelOption = None,
    strategy: StrategyOption = None,
    mentions: MentionsOption = None,
    syntax: SyntaxOption = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Hide the given tokens, sentences and speakers.")
    ] = False,
    min_confidence: MinConfidenceOption = 0.0,
    singletons: SingletonsOption = Singletons.drop,
    match: MatchOption = Match.exact,
    task: TaskOption = Task.coreference,
    errors: Annotated[
        bool, typer.Option("--errors", help="Add the errors by cause and kind, with examples.")
    ] = False,
    by_genre: Annotated[
        bool, typer.Option("--by-genre", help="Add the scores of each genre.")
    ] = False,
    per_document: PerDocumentOption = False,
    as_json: JsonOption = False,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    format: From = None,
    include: Include = None,
    text_field: TextField = None,
    id_field: IdField = None,
    markup: Markup = None,
    assignments: SetOption = None,
    plugins: PluginOption = None,
) -> None:
    """Resolve an annotated corpus with a model, and score the result."""
    from corefkit import _evaluation as evaluation
    from corefkit._files.corpora import read_corpus
    from corefkit.cli import score_report as report

    settings = settings_of(assignments, mentions=mentions, syntax=syntax)
    if settings.writer:
        raise UsageError("evaluate writes no documents, so --set takes no writer.OPTION")
    registry = registry_with(plugins)
    documents = read_corpus(
        corpus,
        format=format,
        include=include,
        text_field=text_field,
        id_field=id_field,
        markup=markup,
        options=settings.reader,
        registry=registry,
    )
    result = evaluation.evaluate(
        documents,
        model,
        strategy=strategy,
        settings=settings.recipe,
        min_confidence=min_confidence,
        singletons=singletons.value,
        match=match.value,
        task=task.value,
        raw=raw,
        errors=errors,
        jobs=jobs,
        scheduler=scheduler,
        registry=registry,
    )
    if by_genre and not result.genres:
        warn("no document has a field 'genre', so there are no scores by genre", corpus)
    if as_json:
        print(json.dumps(result.asdict(per_document, by_genre)))
        return
    sections = [
        *(report.errors(result.mistakes) if result.mistakes else ()),
        report.documents(result.scores) if per_document else "",
        report.parts("Genre", result.genres.items()) if by_genre and result.genres else "",
        report.confidence(result.confidence),
        report.totals(result.scores),
    ]
    report.show(sections, result.scores.signature)
