"""The rows of `results.json` and `results.csv`."""

import json
from collections.abc import Mapping
from typing import Any

from attrs import asdict

from corefkit.study._reporting.differences import Tested
from corefkit.study._reporting.summary import Entry
from corefkit.study._running.outcomes import Outcome
from corefkit.study._running.results import Result

Row = dict[str, Any]

_COSTS = (
    "training_seconds",
    "resolving_seconds",
    "tokens",
    "model_bytes",
    "instances",
    "reduction",
)


def run_row(result: Result, predictions: str | None) -> Row:
    """All that is known of a run. `predictions` is the path of its response."""
    run, outcome = result.run, result.outcome
    trained = result.recipe is not None
    row: Row = {
        "system": run.system.name,
        "corpus": run.corpus.name,
        "size": str(run.size) if trained else None,
        "documents": result.documents,
        "seed": run.seed if trained else None,
        "sweep": run.setting,
        "error": None if isinstance(outcome, Outcome) else outcome.message,
    }
    if isinstance(outcome, Outcome):
        scores = outcome.scores.asdict()
        anaphors = Entry([result], [outcome]).anaphors
        row |= {"signature": scores.pop("signature"), "scores": scores}
        row |= {"anaphors": anaphors and asdict(anaphors), "mistakes": outcome.mistakes}
        row |= {cost: getattr(outcome, cost) if trained else None for cost in _COSTS}
        row |= {"predictions": predictions, "warnings": list(outcome.warnings)}
    return row | {
        "chosen": [tuning.chosen for tuning in result.tunings],
        "hidden_columns": list(run.system.hidden),
        "recipe": result.recipe and result.recipe.asdict(),
        "versions": dict(result.versions),
    }


def difference_row(tested: Tested) -> Row:
    """A test, with its p-values before and after correction."""
    row = asdict(tested)
    difference = row.pop("difference")
    return {**row, "difference": difference.pop("f1"), **difference}


def flat(row: Row) -> Row:
    """A run's row for a spreadsheet: a column for each score, and JSON for what else is nested."""
    cells: Row = {}
    for key, value in row.items():
        if key == "scores":
            cells |= _spread("", value)
        elif key == "anaphors":
            cells |= _spread("anaphors_", value or {})
        elif isinstance(value, Mapping | list):
            cells[key] = json.dumps(value, ensure_ascii=False, default=str) if value else None
        else:
            cells[key] = value
    return cells


def _spread(prefix: str, figures: Mapping[str, Any]) -> Row:
    cells: Row = {}
    for key, value in figures.items():
        nested = isinstance(value, Mapping)
        cells |= _spread(f"{prefix}{key}_", value) if nested else {prefix + key: value}
    return cells
