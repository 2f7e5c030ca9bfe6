"""What the tables and plots call a measure, and a row."""

from corefkit.scoring._scores import METRIC_NAMES
from corefkit.study._reporting.summary import Entry, Summary

METRICS = {**METRIC_NAMES, "mentions": "Mention", "pronouns": "Pronoun"}
"""Each metric as the first word of a heading."""


def measure_name(metric: str, measure: str = "f1") -> str:
    """Such as `MUC F1`, `MUC recall` or `Pronoun accuracy`."""
    name = "accuracy" if metric == "pronouns" else "F1" if measure == "f1" else measure
    return f"{METRICS[metric]} {name}"


def row_labels(summary: Summary, entry: Entry) -> list[str]:
    """An entry's system, and its corpus and size."""
    run = entry.run
    trained = run.system.recipe is not None
    return [
        run.system.name,
        summary.condition(run.corpus, run.size) if trained else run.corpus.name,
    ]
