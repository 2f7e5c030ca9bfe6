"""`corefkit score`."""

import json
from typing import Annotated

import typer

from corefkit.cli.document_options import From, IdField, Include, TextField
from corefkit.cli.messages import examples
from corefkit.cli.model_options import (
    PluginOption,
    SetOption,
    Singletons,
    SingletonsOption,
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
from corefkit.errors import InputError, UsageError

app = typer.Typer()


@app.command(
    epilog=examples(
        "corefkit score key.conll response.conll",
        "corefkit score ontogum:test old.jsonl new.jsonl --match head",
    )
)
def score(
    key: Annotated[
        str, typer.Argument(metavar="KEY", help="The right answers: a file, folder or corpus.")
    ],
    response: Annotated[str, typer.Argument(metavar="RESPONSE", help="A system's chains.")],
    second: Annotated[
        str | None,
        typer.Argument(metavar="[RESPONSE]", help="Another system's, to test the difference."),
    ] = None,
    singletons: SingletonsOption = Singletons.drop,
    match: MatchOption = Match.exact,
    task: TaskOption = Task.coreference,
    per_document: PerDocumentOption = False,
    as_json: JsonOption = False,
    format: From = None,
    include: Include = None,
    text_field: TextField = None,
    id_field: IdField = None,
    assignments: SetOption = None,
    plugins: PluginOption = None,
) -> None:
    """Score chains against a key, as the official scorers do."""
    from attrs import asdict

    from corefkit import scoring
    from corefkit._files.corpora import read_corpus
    from corefkit.cli import score_report as report
    from corefkit.document import Document

    settings, registry = settings_of(assignments), registry_with(plugins)
    if settings.recipe or settings.writer:
        raise UsageError("score only reads files, so --set takes only reader.OPTION=VALUE")
    names = [response] if second is None else [response, second]
    if [key, *names].count("-") > 1:
        raise UsageError("only one of the key and the responses can be standard input")

    def documents(name: str) -> list[Document]:
        found = read_corpus(
            name,
            format=format,
            include=include,
            text_field=text_field,
            id_field=id_field,
            options=settings.reader,
            registry=registry,
        )
        return list(found)

    if not (answers := documents(key)):
        raise InputError("the key has no documents", key)
    results = [
        scoring.score(
            answers,
            documents(name),
            singletons=singletons.value,
            match=match.value,
            task=task.value,
        )
        for name in names
    ]
    first, last = results[0], results[-1]
    tested = {} if second is None else scoring.compare(first, last)

    if not as_json:
        sections = []
        for name, scores in zip(names, results, strict=True):
            sections += [report.documents(scores)] if per_document else []
            sections += [report.totals(scores, name if tested else "")]
        report.show(
            [*sections, report.differences(first, tested) if tested else ""], first.signature
        )
    elif tested:
        both = {
            "responses": [scores.asdict(per_document) for scores in results],
            "differences": {metric: asdict(test) for metric, test in tested.items()},
            "signature": first.signature,
        }
        print(json.dumps(both))
    else:
        print(json.dumps(first.asdict(per_document)))
