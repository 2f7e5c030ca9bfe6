"""`report.html`: every table and plot in one file, which loads nothing and runs nothing."""

import json
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files

import jinja2

from corefkit.study._planning.splits import Corpus
from corefkit.study._reporting.summary import Summary
from corefkit.study._reporting.tables import Best, Table, plain
from corefkit.study._running.attempts import Failure


def report(
    summary: Summary,
    tables: Sequence[Table],
    plots: Sequence[tuple[str, bytes]],
    warnings: Sequence[str],
) -> str:
    """The page. Each plot is a title and an SVG file."""
    plan, results = summary.plan, summary.results
    environment = jinja2.Environment(
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: plain(value) if type(value) is str and "\n" not in value else value,
    )
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    template = files("corefkit.study._reporting").joinpath("report.html.jinja").read_text("utf-8")
    versions = {name: version for result in results for name, version in result.versions.items()}
    return environment.from_string(template).render(
        title=plan.title,
        tables=tables,
        plots=[(title, b64encode(svg).decode()) for title, svg in plots],
        failures=[
            f"{r.run}: {r.outcome.message}" for r in results if isinstance(r.outcome, Failure)
        ],
        corpora=map(_described, plan.corpora),
        versions=", ".join(f"{name} {version}" for name, version in versions.items()),
        warnings=warnings,
        recipes=[
            (system.name, json.dumps(system.recipe.asdict(), indent=2, default=str))
            for system in plan.systems
            if system.recipe
        ],
    )


def _described(corpus: Corpus) -> str:
    split, folds = corpus.splits[0], len(corpus.splits)
    counts = (
        f"{len(split.train)} training, {len(split.dev)} dev and {len(split.test)} test documents"
    )
    return f"{corpus.name}: {counts}" + (f" in the first of {folds} folds" if folds > 1 else "")
