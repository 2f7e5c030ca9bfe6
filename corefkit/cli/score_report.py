"""Scores, tests and mistakes as plain text, one section at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from corefkit.cli.messages import table
from corefkit.escaping import inert
from corefkit.scoring import ConfidentLinks, Difference, Excerpt, Mistake, Mistakes, Scores
from corefkit.scoring._mistakes import SIDES
from corefkit.scoring._scores import METRIC_NAMES

_EXAMPLES = 3


def show(sections: Iterable[str]) -> None:
    """Print the sections that are not empty."""
    print("\n\n".join(filter(None, sections)))


def conventions(results: Sequence[Scores]) -> list[tuple[str, Sequence[Scores]]]:
    """The scores under each treatment of singletons, with a heading where there are two."""
    if kept := [scores.with_singletons for scores in results if scores.with_singletons]:
        return [
            ("Singletons dropped, as the CorefUD scorer does by default", results),
            ("Singletons kept, as the CoNLL reference scorer does", kept),
        ]
    return [("", results)]


def signatures(results: Iterable[Scores]) -> str:
    """The settings behind the figures. Two responses may differ in the source of their heads."""
    return "\n".join(dict.fromkeys(f"signature: {scores.signature}" for scores in results))


def totals(scores: Scores, title: str = "") -> str:
    """The figures of the whole corpus."""
    figures = scores.asdict()
    if scores.headline == "pronouns":
        kinds = {"Pronouns": figures["pronouns"]}
        kinds |= {f"  {kind}": row for kind, row in figures["pronouns"]["kinds"].items()}
        rows = [
            [name, row["accuracy"] if row["total"] else None, row["right"], row["total"]]
            for name, row in kinds.items()
        ]
        return table([title, "Accuracy", "Right", "Total"], rows)
    rows = []
    for metric in _shown(scores):
        score = scores[metric]
        rates = [None, None] if metric == "conll" else [score.recall, score.precision]
        rows.append([_name(metric, indent=True), *rates, score.f1])
    if "gap" in figures:
        rows.append(["  feminine / masculine", None, None, figures["gap"]["bias"]])
    return table([title, "Recall", "Precision", "F1"], rows)


def parts(title: str, scores: Iterable[tuple[str, Scores]]) -> str:
    """One row for each part of the corpus, with the F1 or accuracy of every metric."""
    named = list(scores)
    metrics = _shown(named[0][1])
    rows = [[name, *(_f1(part, metric) for metric in metrics)] for name, part in named]
    return table([title, *map(_name, metrics)], rows)


def documents(scores: Scores) -> str:
    """One row for each document."""
    return parts("Document", ((name, scores.take([n])) for n, name in enumerate(scores.documents)))


def differences(scores: Scores, tested: Mapping[str, Difference]) -> str:
    """The second response against the first."""
    rows = [
        [
            _name(metric, indent=True),
            f"{test.f1:+.2f}",
            f"{test.low:+.2f} to {test.high:+.2f}",
            _p(test.bootstrap_p),
            f"{test.wins}/{test.ties}/{test.losses}",
            _p(test.sign_p),
        ]
        for metric in _shown(scores)
        for test in [tested[metric]]
    ]
    measure = "Accuracy" if scores.headline == "pronouns" else "F1"
    header = [measure, "95% interval", "Bootstrap p", "Won/tied/lost", "Sign test p"]
    return table(["Second less first", *header], rows)


def confidence(levels: Sequence[ConfidentLinks]) -> str:
    """The precision of the links at each least confidence."""
    rows = [
        [f">= {x.confidence}" if x.confidence else "any", x.links, x.share, x.precision]
        for x in levels
    ]
    return table(["Confidence", "Links", "Share", "Precision"], rows) if rows else ""


def errors(mistakes: Mistakes) -> Iterator[str]:
    """Examples of each cause, then the counts by cause and kind of anaphor."""
    for side in SIDES:
        for cause in mistakes.table(side):
            examples = map(_example, mistakes.examples(side, cause, _EXAMPLES))
            yield "\n".join([f"{side.capitalize()} errors: {cause}", *examples])
    for side, unit in zip(SIDES, ("anaphors", "links"), strict=True):
        causes, kinds = mistakes.table(side), mistakes.totals[side]
        causes["all errors"] = {kind: sum(row[kind] for row in causes.values()) for kind in kinds}
        causes[f"all {unit}"] = dict(kinds)
        rows = [[cause, *row.values(), sum(row.values())] for cause, row in causes.items()]
        yield table([f"{side.capitalize()} errors", *kinds, "All"], rows)


def _example(mistake: Mistake) -> str:
    def line(label: str, excerpt: Excerpt) -> str:
        text = excerpt.text
        text = text if len(text) <= 80 else f"{text[:50]} ... {text[-25:]}"
        words = f"{excerpt.before}[{text}]{excerpt.after}".split()
        return f"    {label:9}{inert(' '.join(words))}"

    other = "detected" if mistake.side == "recall" else "in key"
    excerpts = {
        "anaphor": mistake.anaphor,
        "expected": mistake.expected,
        "linked": mistake.linked,
        other: mistake.found,
    }
    lines = (line(label, excerpt) for label, excerpt in excerpts.items() if excerpt)
    return "\n".join([f"  {inert(mistake.document)} ({mistake.kind})", *lines])


def _shown(scores: Scores) -> list[str]:
    """A key of judgements has no whole chains, so its chain metrics would only mislead."""
    if scores.headline == "conll":
        return list(scores.metrics)
    return [metric for metric in scores.metrics if metric.startswith(scores.headline)]


def _name(metric: str, indent: bool = False) -> str:
    whole, _, part = metric.partition(":")
    return "  " * indent + part if part else METRIC_NAMES[whole]


def _f1(scores: Scores, metric: str) -> float | None:
    """None where neither side has anything that the metric counts."""
    empty = metric in scores.counts and not scores.counts[metric].any()
    return None if empty else scores[metric].f1


def _p(value: float) -> str:
    return f"{value:.4f}" if value >= 0.00005 else f"{value:.0e}"
