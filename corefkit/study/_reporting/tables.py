"""What the tables of a study hold: scores, differences, choices, costs and mistakes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from corefkit.scoring._mistakes import CAUSES, SIDES
from corefkit.study._planning.file import Size
from corefkit.study._planning.systems import System, label
from corefkit.study._reporting.rendering import Best, Table
from corefkit.study._reporting.summary import METRICS, Entry, Row, Summary, measure_name, size_name
from corefkit.study._running.outcomes import anaphor_score

_ABSENT = "-"


def tables_of(summary: Summary, tested: Sequence[Row]) -> list[Table]:
    """Those that the study has something for, the main one first."""
    measures = dict.fromkeys(test["measure"] for test in tested)
    tables = [
        _scores(summary),
        *_grids(summary),
        *(_differences(summary, measure, tested) for measure in measures),
        *(table(summary) for table in (_metrics, _sweeps, _tuning, _costs)),
        *(_mistakes(summary, side) for side in SIDES),
    ]
    return [table for table in tables if table.rows]


def _scores(summary: Summary) -> Table:
    plan, metric = summary.plan, summary.plan.metric
    parts = {"pronouns": ["Accuracy"], "conll": ["F1"]}.get(metric, ["R", "P", "F1"])
    columns: list[tuple[str, list[list[Entry | None]]]] = []  # each system's entries, to average
    for size in summary.main_sizes:
        found = [[summary.at(s, corpus, size) for corpus in plan.corpora] for s in plan.systems]
        for number, corpus in enumerate(plan.corpora):
            columns.append((summary.condition(corpus, size), [[own[number]] for own in found]))
        if len(plan.corpora) > 1:
            several = len(summary.main_sizes) > 1
            columns.append((f"Mean, {size_name(size, None)}" if several else "Mean", found))
    cells = [_column(entries, metric, len(parts)) for _, entries in columns]
    rows = [
        [system.name, *(cell for column in cells for cell in column[number])]
        for number, system in enumerate(plan.systems)
    ]
    titles = [title for title, _ in columns]
    signatures = dict.fromkeys(entry.scores.signature for entry in summary.entries)
    note = f"In percent, with each column's best in bold. Signature: {'; '.join(signatures)}."
    if any(len(entry.outcomes) > 1 for entry in summary.entries):
        note += " Counts are averaged over the seeds; ± is the standard deviation between them."
    if len(parts) == 1:
        return Table("scores", measure_name(metric), note, ["System", *titles], rows)
    header = ["System", *parts * len(titles)]
    return Table("scores", f"{METRICS[metric]} scores", note, header, rows, groups=titles)


def _column(entries: Sequence[Sequence[Entry | None]], metric: str, width: int) -> list[list[str]]:
    """For each system, the last `width` of recall, precision and F1, as means of its entries."""
    means = [
        np.mean([e.scores.weighted(metric, np.ones(len(e.scores.documents))) for e in own if e], 0)
        if all(own)
        else None
        for own in entries
    ]
    best = max((mean[-1] for mean in means if mean is not None), default=None)
    column = []
    for own, mean in zip(entries, means, strict=True):
        cells = [_ABSENT] * 3 if mean is None else [f"{figure:.1f}" for figure in mean]
        if len(own) == 1 and own[0] and (deviation := own[0].deviation(metric)) is not None:
            cells[-1] += f" ± {deviation:.1f}"
        if mean is not None and mean[-1] == best:
            cells[-1] = Best(cells[-1])
        column.append(cells[-width:])
    return column


def _grids(summary: Summary) -> Iterator[Table]:
    """A grid of two axes as a matrix, at its largest size."""
    plan = summary.plan
    grids: dict[int, dict[tuple[str, ...], System]] = defaultdict(dict)
    for system in plan.systems:
        if len(system.cell) == 2:
            grids[system.entry][system.cell] = system
    for number, grid in grids.items():
        down, across = (list(dict.fromkeys(cell[axis] for cell in grid)) for axis in (0, 1))
        size = next(iter(grid.values())).sizes[-1]
        entries = [[summary.at(s, corpus, size) for corpus in plan.corpora] for s in grid.values()]
        cells = dict(zip(grid, _column(entries, plan.metric, 1), strict=True))
        rows = [[row, *(cells[row, column][0] for column in across)] for row in down]
        conditions = "; ".join(summary.condition(corpus, size) for corpus in plan.corpora)
        note = f"{'The mean over' if len(plan.corpora) > 1 else 'On'} {conditions}."
        title = f"{measure_name(plan.metric)} over the grid"
        yield Table(f"grid-{number}", title, note, ["", *across], rows)


def _differences(summary: Summary, measure: str, tested: Sequence[Row]) -> Table:
    def signed(figure: float) -> str:
        return f"{figure:+.1f}".replace("-", "−")

    def chance(p: float, corrected: bool = False) -> str:
        text = "<0.001" if p < 0.001 else f"{p:.3f}"
        return Best(text) if corrected and p <= 0.05 else text

    rows = []
    for test in (test for test in tested if test["measure"] == measure):
        gain, low, high = (signed(test[key]) for key in ("difference", "low", "high"))
        row = [test["second"], test["first"], test["condition"], gain, f"{low} to {high}"]
        row += [chance(test["bootstrap_p"]), chance(test["bootstrap_holm"], True)]
        row += [f"{test['wins']}:{test['losses']}"]
        rows.append([*row, chance(test["sign_p"]), chance(test["sign_holm"], True)])
    header = ["System", "Against", "Corpus", "Difference", "95% interval", "Bootstrap p", "Holm"]
    header += ["Won:lost", "Sign p", "Holm"]
    note = (
        "Two-sided paired tests over documents. Holm's method corrects each p-value for the "
        f"{len(rows)} comparisons of this table, and bold is at most 0.05. The intervals are the "
        "bootstrap's, and are not corrected."
    )
    if any(test["wins"] + test["losses"] + test["ties"] < 10 for test in tested):
        note += " With fewer than ten test documents, the bootstrap is too sure of itself."
    title = f"Differences in {measure_name(summary.plan.metric, measure)}"
    return Table(f"differences-{measure}", title, note, header, rows, labels=3)


def _metrics(summary: Summary) -> Table:
    found = {metric for entry in summary.entries for metric in entry.scores.metrics}
    shown = ("muc", "bcub", "ceafe", "conll", "gap", "pronouns", summary.plan.metric)
    metrics = [metric for metric in METRICS if metric in found and metric in shown]
    header = ["System", "Corpus", *map(measure_name, metrics), "Anaphor R", "Anaphor P"]
    rows = []
    for entry in summary.entries:
        figures = [f"{entry.scores[metric].f1:.1f}" for metric in metrics]
        score = anaphor_score(entry.outcomes)
        figures += [f"{score.recall:.1f}", f"{score.precision:.1f}"] if score else [_ABSENT] * 2
        rows.append([*summary.labels(entry), *figures])
    note = (
        "Anaphor R and P judge only whether a mention is linked at all: an anaphor is a mention "
        "that the system had, with an antecedent among those that it had."
    )
    return Table("metrics", "Every system at every size", note, header, rows, labels=2)


def _sweeps(summary: Summary) -> Table:
    rows = []
    for entry in summary.swept:
        score, (setting,) = entry.scores[summary.plan.metric], entry.run.setting.items()
        figures = (f"{figure:.1f}" for figure in (score.recall, score.precision, score.f1))
        rows.append([*summary.labels(entry), label(*setting), *figures])
    note = "These are scores on the test documents: they describe an option, and do not choose it."
    header = ["System", "Corpus", "Setting", "R", "P", "F1"]
    title = f"{METRICS[summary.plan.metric]} scores under each swept setting"
    return Table("sweeps", title, note, header, rows, labels=3)


def _tuning(summary: Summary) -> Table:
    rows = []
    for entry in summary.entries:
        for result in entry.results:
            for fold, tuning in enumerate(result.tunings):
                system, condition = summary.labels(entry)
                condition += f", seed {result.run.seed}" if len(entry.results) > 1 else ""
                condition += f", fold {fold}" if len(result.tunings) > 1 else ""
                for choice, score in tuning.tried:
                    cells = [", ".join(label(*item) for item in choice.items()), f"{score:.2f}"]
                    style = Best if choice is tuning.chosen else str
                    rows.append([system, condition, *map(style, cells)])
    folds = summary.plan.file.tune_on
    in_folds = f"in {folds}-fold cross-validation on the training documents"
    where = "on dev" if folds == "dev" else in_folds
    header = ["System", "Corpus", "Setting", measure_name(summary.plan.metric)]
    size = summary.plan.file.tune_size
    where += "" if size is None else f", for every size with {size_name(Size.of(size), None)}"
    note = f"Scores {where}. The chosen setting is in bold."
    return Table("tuning", "Tuned options", note, header, rows, labels=3)


def _costs(summary: Summary) -> Table:
    rows = []
    entries = [entry for entry in summary.entries if entry.run.system.recipe]
    for entry in entries:
        system, condition = summary.labels(entry)
        instances = entry.outcomes[0].instances
        total = sum(instances.values())
        shares = ", ".join(f"{name}: {n / total:.0%}" for name, n in instances.items() if n)
        system += " †" if entry.outcomes[0].reduction else ""
        seconds = (f"{entry.mean(cost):.1f}" for cost in ("training_seconds", "resolving_seconds"))
        speed, size = f"{entry.speed:,.0f}", f"{entry.mean('model_bytes') / 1000:,.0f}"
        rows.append([system, condition, shares, f"{total:,}", *seconds, speed, size])
    header = ["System", "Corpus", "Classes", "Instances", "Training (s)", "Resolving (s)"]
    header += ["Tokens/s", "Model (kB)"]
    note = (
        "CPU time, without reading, parsing and tuning. A step that runs share counts in full for "
        "each of them."
    )
    if any(entry.outcomes[0].reduction for entry in entries):
        note += " † The learner fits no ranker, so candidates are ranked by its classifier."
    return Table("costs", "Instances, time and size", note, header, rows, labels=3)


def _mistakes(summary: Summary, side: str) -> Table:
    counts = [[outcome.mistakes[side] for outcome in entry.outcomes] for entry in summary.entries]
    causes = [cause for cause in CAUSES if any(cause in seed for own in counts for seed in own)]
    rows = []
    for entry, own in zip(summary.entries, counts, strict=True):
        means = [np.mean([seed.get(cause, 0) for seed in own]) for cause in causes]
        rows.append([*summary.labels(entry), *(f"{n:,.0f}" for n in (*means, sum(means)))])
    header = ["System", "Corpus", *(cause.capitalize() for cause in causes), "All"]
    what = "Anaphors of the key that were not resolved" if side == "recall" else "Wrong links"
    note = f"{what}, by the first stage that failed."
    if summary.plan.responses:
        note += " For an outside system, a mention in no chain passes for missed."
    return Table(f"errors-{side}", f"{side.capitalize()} errors", note, header, rows, labels=2)
