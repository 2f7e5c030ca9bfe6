"""The folder of a study's results."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import frozen

from corefkit._io.atomic import check_file, make_folder, replacing
from corefkit._io.text_streams import spreadsheet
from corefkit._runtime.plugins.components import build
from corefkit.errors import UsageError, warn
from corefkit.study._planning.plan import Plan, Run
from corefkit.study._planning.sizes import ALL
from corefkit.study._planning.systems import label
from corefkit.study._reporting.charts import charts_of
from corefkit.study._reporting.differences import differences_of
from corefkit.study._reporting.report import report
from corefkit.study._reporting.rows import Row, difference_row, flat, run_row
from corefkit.study._reporting.run_tables import run_tables
from corefkit.study._reporting.score_tables import score_tables
from corefkit.study._reporting.summary import Summary
from corefkit.study._reporting.tables import latex, markdown
from corefkit.study._running.outcomes import Outcome
from corefkit.study._running.results import Result
from corefkit.study._running.scorer import Scorer

_FOLDERS = ("predictions", "tables", "plots", "cache")
_FILES = ("results.json", "results.csv", "report.html")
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
        own = [Path(os.path.realpath(path / name)) for name in (*_FOLDERS, *_FILES)]
        for source in plan.inputs:
            if any(map(source.resolve().is_relative_to, own)):
                raise UsageError(
                    f"the results would overwrite the input {source}; use another folder"
                )
            if source.is_dir() and Path(os.path.realpath(path)).is_relative_to(source.resolve()):
                raise UsageError(
                    f"the results would be read as part of {source}; use another folder"
                )
        make_folder(path)
        for name in _FOLDERS:
            if os.path.lexists(path / name):
                make_folder(path / name)
        for name in _FILES:
            check_file(path / name)

    def publish(self, results: Sequence[Result], scorer: Scorer) -> Findings:
        """Write everything."""
        from corefkit.study._reporting.drawing import (
            draw,  # which workers and dry runs need not wait for
        )

        plan, earlier = self._plan, self._earlier_files()
        summary = Summary(plan, results)
        tested, warnings = differences_of(summary)
        runs = [run_row(result, self._predictions(result)) for result in results]
        for corpus in plan.corpora:
            key = [plan.documents[name] for name in corpus.test]
            text, lost = scorer.written(key, key)
            self._write("predictions", f"key-{corpus.name}", self._extension, text)
            warnings += [f"the key of {corpus.name}: {message}" for message in lost]
        warnings += _warnings(results)
        tables = [*score_tables(summary, tested), *run_tables(summary)]
        for table in tables:
            self._write("tables", table.name, ".md", markdown(table))
            self._write("tables", table.name, ".tex", latex(table))
        plots = []
        for chart in charts_of(summary, tested):
            images = draw(chart)
            for kind, image in images.items():
                self._write("plots", chart.name, f".{kind}", image)
            plots.append((chart.title, images["svg"]))
        differences = list(map(difference_row, tested))
        whole = {
            "title": plan.title,
            "metric": plan.metric,
            "runs": runs,
            "differences": differences,
        }
        self._put(
            "results.json", json.dumps({**whole, "files": self._written}, indent=1, default=str)
        )
        self._put("results.csv", spreadsheet(list(map(flat, runs))))
        self._put("report.html", report(summary, tables, plots, warnings))
        for name in earlier - {*self._written}:
            (self._path / name).unlink(missing_ok=True)
        for message in warnings:
            warn(message)
        failures = [
            f"{r.run}: {row['error']}" for r, row in zip(results, runs, strict=True) if row["error"]
        ]
        return Findings(runs, differences, markdown(tables[0]), failures)

    @property
    def _extension(self) -> str:
        writer = build(self._plan.registry, "writer", self._plan.file.predictions)
        return str(next(iter(writer.extensions), ".txt"))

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
        with replacing(self._path / path) as stream:
            stream.write(
                content if isinstance(content, bytes) else content.encode(errors="replace")
            )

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
