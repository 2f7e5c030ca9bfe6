"""The folder of a study's results, and the rows of `results.json` and `results.csv`."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import asdict, frozen

from corefkit._io.atomic import check_file, make_folder, replacing
from corefkit._io.text_streams import spreadsheet
from corefkit._runtime.plugins.components import build
from corefkit.errors import UsageError, warn
from corefkit.study._planning.file import ALL
from corefkit.study._planning.plan import Plan, Run
from corefkit.study._planning.systems import label
from corefkit.study._reporting.rendering import latex, markdown, report
from corefkit.study._reporting.summary import Row, Summary, differences_of
from corefkit.study._reporting.tables import tables_of
from corefkit.study._running.outcomes import Outcome, Scorer, anaphor_score
from corefkit.study._running.results import Result

_FOLDERS = ("predictions", "tables", "plots", "cache")
_FILES = ("results.json", "results.csv", "report.html")
_TIMES = ("training_seconds", "resolving_seconds", "tokens")
_SIZES = ("model_bytes", "instances", "reduction")
_ELSEWHERE = "use another folder"
_OWN_FILE = re.compile(r"(predictions|tables|plots)/\w[\w.=-]*")


@frozen
class Findings:
    """What a study found.

    A run's row has its `system`, `corpus`, `size`, training `documents`, `seed`, `sweep`,
    `predictions` and `warnings`, and these:

    - `scores` and `signature`, as `score --json` prints them, and the `mistakes` by cause.
    - `anaphors`: the recall, precision and F1 of the choice to link a mention at all.
    - `training_seconds`, `resolving_seconds` and the test's `tokens`. These are CPU time, without
      reading, annotating, encoding, tuning and parsing the test. A shared step counts in full for
      each run, and a process's first run also pays for loading libraries.
    - `model_bytes`, the training `instances` by class, and `reduction`, which says whether a
      classifier stood in for a ranker.
    - `recipe`, `hidden_columns`, `versions`, and each fold's tuned options as `chosen`.
    """

    runs: Sequence[Row]
    """One row for each run, as in `results.json`. A failed one has an `error`."""
    differences: Sequence[Row]
    table: str
    """The main table, in Markdown."""
    failures: Sequence[str]
    """Each failed run, with its cause."""


class Folder:
    """Writes each file whole, and removes those of its earlier files that no longer apply."""

    def __init__(self, path: Path, plan: Plan) -> None:
        """Check, before the work, that the results can go here."""
        self._path, self._plan = path, plan
        self._written: list[str] = []
        endings = build(plan.registry, "writer", plan.file.predictions).extensions
        self._extension = next(iter(endings), ".txt")
        own = [Path(os.path.realpath(path / name)) for name in (*_FOLDERS, *_FILES)]
        for source in plan.inputs:
            if any(map(source.resolve().is_relative_to, own)):
                raise UsageError(f"the results would overwrite the input {source}; {_ELSEWHERE}")
            if source.is_dir() and Path(os.path.realpath(path)).is_relative_to(source.resolve()):
                raise UsageError(f"the results would be read as part of {source}; {_ELSEWHERE}")
        make_folder(path)
        for name in _FOLDERS:
            if os.path.lexists(path / name):
                make_folder(path / name)
        for name in _FILES:
            check_file(path / name)

    def publish(self, results: Sequence[Result], scorer: Scorer) -> Findings:
        """Write everything."""
        # Workers and dry runs need not wait for Matplotlib.
        from corefkit.study._reporting.plots import draw, plots_of

        plan, earlier = self._plan, self._earlier_files()
        summary = Summary(plan, results)
        tested, warnings = differences_of(summary)
        runs = [_run_row(result, self._predictions(result)) for result in results]
        for corpus in plan.corpora:
            key = [plan.documents[name] for name in corpus.test]
            text, lost = scorer.written(key, key)
            self._write("predictions", f"key-{corpus.name}", self._extension, text)
            warnings += [f"the key of {corpus.name}: {message}" for message in lost]
        warnings += _warnings(results)
        tables = tables_of(summary, tested)
        for table in tables:
            self._write("tables", table.name, ".md", markdown(table))
            self._write("tables", table.name, ".tex", latex(table))
        plots = []
        for chart in plots_of(summary, tested):
            images = draw(chart)
            for kind, image in images.items():
                self._write("plots", chart.name, f".{kind}", image)
            plots.append((chart.title, images["svg"]))
        whole = {"title": plan.file.title, "metric": plan.metric, "runs": runs}
        whole |= {"differences": tested, "files": self._written}
        self._put("results.json", json.dumps(whole, indent=1, default=str))
        self._put("results.csv", spreadsheet(list(map(_flat, runs))))
        self._put("report.html", report(summary, tables, plots, warnings))
        for name in earlier - {*self._written}:
            (self._path / name).unlink(missing_ok=True)
        for message in warnings:
            warn(message)
        return Findings(runs, tested, markdown(tables[0]), summary.failures)

    def _predictions(self, result: Result) -> str | None:
        if not isinstance(result.outcome, Outcome) or result.recipe is None:
            return None
        name = _file_name(result.run)
        return self._write("predictions", name, self._extension, result.outcome.predictions)

    def _write(self, folder: str, name: str, extension: str, content: str | bytes) -> str:
        """Write a file under a name that any file system takes, and that is not yet in use."""
        stem = re.sub(r"[^\w.=]+", "-", name, flags=re.ASCII).strip("-.=")[:120] or "run"
        taken, copy = {path.lower() for path in self._written}, 1
        path = f"{folder}/{stem}{extension}"
        while path.lower() in taken:
            copy += 1
            path = f"{folder}/{stem}-{copy}{extension}"
        make_folder(self._path / folder)
        self._put(path, content)
        self._written.append(path)
        return path

    def _put(self, path: str, content: str | bytes) -> None:
        data = content if isinstance(content, bytes) else content.encode(errors="replace")
        with replacing(self._path / path) as stream:
            stream.write(data)

    def _earlier_files(self) -> set[str]:
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
            names: Any = json.loads((self._path / "results.json").read_bytes())["files"]
            return {name for name in names if _OWN_FILE.fullmatch(name)}
        return set()


def _file_name(run: Run) -> str:
    parts = [run.system.name, *(label(*item) for item in run.setting.items()), run.corpus.name]
    return "-".join([*parts, *([] if run.size == ALL else [str(run.size)]), f"seed{run.seed}"])


def _warnings(results: Sequence[Result]) -> list[str]:
    """Each warning once, with the first run that gave it."""
    runs: dict[str, list[Run]] = {}
    for result in results:
        for message in result.outcome.warnings if isinstance(result.outcome, Outcome) else ():
            runs.setdefault(message, []).append(result.run)
    return [
        f"{first}{f' (and {len(more)} more runs)' if more else ''}: {message}"
        for message, (first, *more) in runs.items()
    ]


def _run_row(result: Result, predictions: str | None) -> Row:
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
        anaphors = anaphor_score([outcome])
        row |= {"signature": scores.pop("signature"), "scores": scores}
        row |= {"anaphors": anaphors and asdict(anaphors), "mistakes": outcome.mistakes}
        row |= {cost: getattr(outcome, cost) if trained else None for cost in (*_TIMES, *_SIZES)}
        row |= {"predictions": predictions, "warnings": list(outcome.warnings)}
    return row | {
        "chosen": [tuning.chosen for tuning in result.tunings],
        "hidden_columns": list(run.system.hidden),
        "recipe": result.recipe and result.recipe.asdict(),
        "versions": dict(result.versions),
    }


def _flat(row: Row) -> Row:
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
