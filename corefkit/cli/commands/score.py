"""`corefkit evaluate` and `corefkit score`."""

import json
from typing import Annotated

import typer
from attrs import asdict

import corefkit
from corefkit.cli.messages import examples
from corefkit.cli.options import (
    Components,
    JobsOption,
    MinConfidenceOption,
    ModelChoice,
    Reading,
    SchedulerOption,
    Scoring,
    with_groups,
)
from corefkit.errors import InputError, UsageError, warn

app = typer.Typer()


@app.command(
    epilog=examples(
        "corefkit evaluate ontogum:dev --strategy round-robin --errors",
        "corefkit evaluate litbank:dev --model mine.corefkit --task pronouns",
    )
)
@with_groups
def evaluate(
    corpus: Annotated[
        str, typer.Argument(metavar="CORPUS", help="A file, a folder, or a name such as gum:dev.")
    ],
    *,
    choice: ModelChoice,
    raw: Annotated[
        bool, typer.Option("--raw", help="Hide the given tokens, sentences and speakers.")
    ] = False,
    min_confidence: MinConfidenceOption = 0.0,
    scoring: Scoring,
    errors: Annotated[
        bool, typer.Option("--errors", help="Add the errors by cause and kind, with examples.")
    ] = False,
    by_genre: Annotated[
        bool, typer.Option("--by-genre", help="Add the scores of each genre.")
    ] = False,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    reading: Reading,
    components: Components,
) -> None:
    """Resolve an annotated corpus with a model, and score the result."""
    from corefkit.cli import score_report as report

    settings, registry = components.settings("recipe", "reader"), components.registry
    result = corefkit.evaluate(
        corefkit.read_corpus(corpus, registry=registry, **reading.keywords(settings)),
        choice.load(settings, registry, min_confidence=min_confidence),
        raw=raw,
        errors=errors,
        jobs=jobs,
        scheduler=scheduler,
        **scoring.rules(),
    )
    if by_genre and not result.genres:
        warn("no document has a field 'genre', so there are no scores by genre", corpus)
    if scoring.as_json:
        print(json.dumps(result.asdict(per_document=scoring.per_document, by_genre=by_genre)))
        return
    sections = [*(report.errors(result.mistakes) if result.mistakes else ())]
    sections.append(report.confidence(result.confidence))
    genres = result.genres if by_genre else {}
    for heading, (scores, *parts) in report.conventions([result.scores, *genres.values()]):
        sections += [
            heading,
            report.documents(scores) if scoring.per_document else "",
            report.parts("Genre", zip(genres, parts, strict=True)) if genres else "",
            report.totals(scores),
            report.signatures([scores]),
        ]
    report.show(sections)


@app.command(
    epilog=examples(
        "corefkit score key.conll response.conll",
        "corefkit score ontogum:test old.jsonl new.jsonl --match head",
    )
)
@with_groups
def score(
    key: Annotated[
        str, typer.Argument(metavar="KEY", help="The right answers: a file, folder or corpus.")
    ],
    response: Annotated[str, typer.Argument(metavar="RESPONSE", help="A system's chains.")],
    second: Annotated[
        str | None,
        typer.Argument(metavar="[RESPONSE]", help="Another system's, to test the difference."),
    ] = None,
    *,
    scoring: Scoring,
    reading: Reading,
    components: Components,
) -> None:
    """Score chains against a key, as the official scorers do."""
    from corefkit.cli import score_report as report
    from corefkit.scoring import compare

    settings = components.settings("reader", "response")
    keywords = {**reading.keywords(settings), "registry": components.registry}
    theirs = {**keywords, "options": {**settings.reader, **settings.response}}
    names = [response] if second is None else [response, second]
    if [key, *names].count("-") > 1:
        raise UsageError("only one of the key and the responses can be standard input")
    if key in names and settings.reader and not settings.response:
        warn("--set reader.* acts on both sides; --set response.* acts on the response alone", key)
    if not (answers := list(corefkit.read_corpus(key, **keywords))):
        raise InputError("the key has no documents", key)
    results = [
        corefkit.score(answers, corefkit.read_corpus(name, **theirs), **scoring.rules())
        for name in names
    ]
    conventions = report.conventions(results)
    tests = [{} if second is None else compare(*scores) for _, scores in conventions]
    if scoring.as_json:
        figures = [scores.asdict(per_document=scoring.per_document) for scores in results]
        fields = ("differences", "differences_with_singletons")
        both = {"responses": figures, "signature": results[0].signature} | {
            field: {metric: asdict(test) for metric, test in tested.items()}
            for field, tested in zip(fields, tests, strict=False)
        }
        print(json.dumps(figures[0] if second is None else both))
        return
    sections = []
    for (heading, each), tested in zip(conventions, tests, strict=True):
        sections.append(heading)
        for name, scores in zip(names, each, strict=True):
            sections += [report.documents(scores)] if scoring.per_document else []
            sections += [report.totals(scores, name if tested else "")]
        sections += [report.differences(each[0], tested) if tested else "", report.signatures(each)]
    report.show(sections)
