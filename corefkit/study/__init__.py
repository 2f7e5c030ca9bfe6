"""Comparative studies: a TOML file in; tables, plots, significance tests and a report out."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from corefkit._runtime.plugins.registry import Registry, load_registry
from corefkit._runtime.workers import worker_count
from corefkit.study._planning.plan import plan_study
from corefkit.study._reporting.folder import Findings, Folder
from corefkit.study._running.results import results_of
from corefkit.study._running.runner import Runner

__all__ = ["Findings", "run_study"]


def run_study(
    file: str | PathLike[str],
    folder: str | PathLike[str],
    *,
    corpora: Mapping[str, Mapping[str, Any]] | None = None,
    settings: Mapping[str, Any] | None = None,
    reader: Mapping[str, Any] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    registry: Registry | None = None,
) -> Findings:
    """Run a study, and write its results into a folder. What the folder's cache has is not redone.

    `corpora` take the place of the file's own, `settings` change every recipe, as `--set` does,
    and `reader` has options for reading the corpora.
    """
    jobs = worker_count(jobs)
    plan = plan_study(
        Path(file), registry or load_registry(), corpora or {}, settings or {}, reader or {}
    )
    output = Folder(Path(folder), plan)
    runner = Runner(plan, Path(folder) / "cache", jobs, scheduler)
    return output.publish(results_of(plan, runner), runner.scorer)
