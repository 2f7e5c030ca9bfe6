"""`corefkit explain`, and how it lays an explanation out for a terminal."""

import json
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer
from attrs import asdict

import corefkit
from corefkit.cli.messages import examples, table
from corefkit.cli.options import Components, ModelChoice, Reading, with_groups
from corefkit.escaping import inert
from corefkit.explanation import Candidate, Explanation, Match, Reasons

app = typer.Typer()

_WIDEST = 40
_REASONED = 3
"""How many candidates, or matches of the best one, have their reasons printed."""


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
    history_field: Annotated[
        str | None,
        typer.Option(
            "--history-field",
            metavar="NAME",
            help="The field that holds the conversation before a record's text, as a list.",
        ),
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
    from corefkit._pipeline.python_input import with_histories
    from corefkit.cli.documents import given_documents

    settings, registry = components.settings("recipe", "reader"), components.registry
    inputs = [] if source is None else [source]
    documents, _ = given_documents(
        inputs, text, reading.keywords(settings), registry, keep_going=False
    )
    if history_field is not None:
        documents = with_histories(documents, history_field, expected=True)
    found = corefkit.explain(documents, mention, choice.load(settings, registry), top=top)
    lines = map(inert, _lines(found, top, reasons))
    print(json.dumps(asdict(found)) if as_json else "\n".join(lines))


def _lines(found: Explanation, top: int, features: int) -> Iterator[str]:
    known = [value for value in (found.description or {}).values() if value != "unknown"]
    place = f'"{_short(found.text)}" at {found.start}-{found.end}'
    yield f"{place}: {', '.join(known)}" if known else place
    yield found.outcome
    if not (shown := found.candidates[:top]):
        return
    yield ""
    yield f"Candidates ({found.strategy} with {found.learner}; * chosen, - not acceptable)"
    yield from _candidates(shown)
    if more := len(found.candidates) - len(shown):
        yield f"  and {more:,} more; --top shows them"
    if found.matches:
        yield ""
        yield "Tournament (W: the row won, L: it lost, 00: neither fits, ~: too doubtful to count)"
        yield from _tournament(shown, found.matches)
    if features:
        reasoned = [(title, reasons) for title, reasons in _reasoned(found) if reasons]
        for title, reasons in reasoned:
            yield ""
            yield title
            yield from _reasons(reasons, features)
        if not reasoned and (found.matches or "record" not in shown[0].trace):
            yield ""
            yield f"The learner {found.learner} gives no reasons."


def _candidates(candidates: Sequence[Candidate]) -> list[str]:
    names, rows = list(candidates[0].trace) or ["support"], []
    for number, one in enumerate(candidates, 1):
        sign = "*" if one.chosen else "-" if one.merit is None else " "
        figures = [_figure(one.trace.get(name, one.support)) for name in names]
        rows.append([f"{sign} {number}", _short(one.text), one.start, one.sentences_back, *figures])
    return table(["", "candidate", "at", "sentences back", *names], rows, labels=2).splitlines()


def _tournament(candidates: Sequence[Candidate], matches: Sequence[Match]) -> list[str]:
    marks = {"first": ("W", "L"), "second": ("L", "W"), "neither": ("00", "00"), "void": ("~", "~")}
    cells = {}
    for match in matches:
        cells[match.first, match.second], cells[match.second, match.first] = marks[match.result]
    places = range(len(candidates))
    rows = [
        [f"  {row + 1}", _short(one.text), *(cells.get((row, column), ".") for column in places)]
        for row, one in enumerate(candidates)
    ]
    return table(["", "against", *(str(n + 1) for n in places)], rows, labels=2).splitlines()


def _reasoned(found: Explanation) -> Iterator[tuple[str, Reasons]]:
    def named(place: int) -> str:
        return f'{place + 1} "{_short(found.candidates[place].text)}"'

    for place, one in enumerate(found.candidates[:_REASONED]):
        yield f"Why {named(place)}", one.reasons
    yield 'Why "no antecedent"', found.reasons_for_none
    of_the_best = [match for match in found.matches if 0 in (match.first, match.second)]
    for match in sorted(of_the_best, key=lambda m: m.first + m.second)[:_REASONED]:
        chances = ", ".join(f"P({name}) = {p:.2f}" for name, p in match.probabilities.items())
        players = f"C1 = {named(match.first)}, C2 = {named(match.second)}"
        likeliest = max(match.probabilities, key=match.probabilities.__getitem__)
        yield f"Why {likeliest} for {players}: {chances}", match.reasons


def _reasons(reasons: Reasons, most: int) -> Iterator[str]:
    """The largest weights, and the whole of a path through a tree."""
    weighed = [(text, weight) for text, weight in reasons if weight is not None]
    yield from (f"  {weight:+7.2f}  {_short(text, 90)}" for text, weight in weighed[:most])
    yield from (f"  {text}" for text, weight in reasons if weight is None)


def _figure(value: float) -> str:
    return str(value) if isinstance(value, int | str) else f"{value:.3f}"


def _short(text: str, widest: int = _WIDEST) -> str:
    text = inert(text)
    return text if len(text) <= widest else text[: widest - 1] + "…"
