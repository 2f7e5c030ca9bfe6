"""The plots. Markers, fills and dashes repeat what the colours say, for print in grey."""

import io
import math
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import matplotlib
from attrs import evolve, frozen
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from corefkit.study._planning.plan import Plan
from corefkit.study._planning.systems import System, value_label
from corefkit.study._reporting.rendering import plain
from corefkit.study._reporting.summary import Entry, Row, Summary, measure_name

_FEWEST_SIZES = 3
"""Two sizes are a comparison, and not a curve."""
# Okabe and Ito's palette, which people with any kind of colour blindness tell apart, less yellow.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^DvP*Xh<>"
_FILLS = ("full", "none", "left", "bottom")
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e3e3e3",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "savefig.dpi": 150,
    "svg.hashsalt": "corefkit",
    "text.parse_math": False,
    "text.usetex": False,
}
_LONGEST_LABEL = 90
_MOST_ROWS = 200
_ROWS_A_LEGEND = 18


@frozen
class Series:
    """Points that are drawn alike. `colour` and `marker` are positions in the palettes."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    colour: int
    marker: int
    dashed: bool = False


@frozen
class Chart:
    """Lines or points on two axes."""

    name: str
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    ticks: Sequence[str] = ()
    """For an axis of categories, the names of 0, 1, 2 and so on."""
    logarithmic: bool = False
    tests: Sequence[Row] = ()
    """In place of series: differences with their intervals, one above the other."""


def plots_of(summary: Summary, tested: Sequence[Row]) -> Iterator[Chart]:
    """Those that the study has something for."""
    plan = summary.plan
    measure = plan.file.measures[0]
    if tests := [test for test in tested if test["measure"] == measure]:
        axis = f"Difference in {measure_name(plan.metric, measure)} (points)"
        yield Chart("differences", "Differences, with 95% intervals", axis, "", (), tests=tests)
    for number, corpus in enumerate(plan.corpora, 1):
        suffix = f"-{number}" if len(plan.corpora) > 1 else ""
        entries = _by_system([e for e in summary.entries if e.run.corpus is corpus])
        swept = [entry for entry in summary.swept if entry.run.corpus is corpus]
        for chart in (_learning_curve(plan, entries), *_sweeps(plan, swept), _speed(plan, entries)):
            if chart.series:
                yield evolve(
                    chart, name=chart.name + suffix, title=f"{chart.title} on {corpus.name}"
                )


def _by_system(entries: Sequence[Entry]) -> dict[System, list[Entry]]:
    found: dict[System, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.run.system.recipe:
            found[entry.run.system].append(entry)
    return found


def _series(plan: Plan, system: System, x: Sequence[float], y: Sequence[float]) -> Series:
    """A system looks the same in every plot."""
    place = plan.systems.index(system)
    return Series(system.name, x, y, place, place)


def _learning_curve(plan: Plan, entries: dict[System, list[Entry]]) -> Chart:
    series = []
    for system, own in entries.items():
        nested = [entry for entry in own if not entry.run.size.skipped]
        if len(nested) >= _FEWEST_SIZES:
            x, y = [e.documents for e in nested], [e.scores[plan.metric].f1 for e in nested]
            series.append(_series(plan, system, x, y))
    axis = f"{measure_name(plan.metric)} (%)"
    return Chart("learning-curve", "Learning curve", "Training documents", axis, series)


def _sweeps(plan: Plan, swept: Sequence[Entry]) -> Iterator[Chart]:
    """Recall and precision against each swept option, and against each other."""
    metric, curves = plan.metric, list[Series]()
    for path in dict.fromkeys(path for entry in swept for path in entry.run.setting):
        values = {entry: entry.run.setting[path] for entry in swept if path in entry.run.setting}
        numeric = all(type(value) in (int, float) for value in values.values())
        ticks = [] if numeric else list(dict.fromkeys(map(value_label, values.values())))
        places = values if numeric else {e: ticks.index(value_label(v)) for e, v in values.items()}
        series = []
        for system, own in _by_system(list(places)).items():
            own.sort(key=places.__getitem__)
            scores = [entry.scores[metric] for entry in own]
            recall = [score.recall for score in scores]
            precision = [score.precision or math.nan for score in scores]  # none without links
            line = _series(plan, system, [places[entry] for entry in own], recall)
            if metric == "pronouns":
                series.append(line)
                continue
            series.append(evolve(line, label=f"{system.name}, recall"))
            series.append(evolve(line, label=f"{system.name}, precision", y=precision, dashed=True))
            name = f"{system.name}, {path}" if len(system.sweep) > 1 else system.name
            dashed = path != next(iter(system.sweep))
            curves.append(evolve(line, label=name, x=recall, y=precision, dashed=dashed))
        axis = f"{measure_name(metric, 'recall and precision')} (%)"
        wide = numeric and 0 < 30 * min(places.values()) < max(places.values())
        yield Chart(f"sweep-{path}", f"The effect of {path}", path, axis, series, ticks, wide)
    x_label, y_label = (f"{measure_name(metric, side)} (%)" for side in ("recall", "precision"))
    yield Chart("precision-recall", "Precision against recall", x_label, y_label, curves)


def _speed(plan: Plan, entries: dict[System, list[Entry]]) -> Chart:
    """Each system at its largest size. A grid of two axes has one in colours, one in markers."""
    systems, series = plan.systems, []
    grid = all(len(system.cell) == 2 and system.entry == systems[0].entry for system in systems)
    for system, own in entries.items():
        point = _series(plan, system, [own[-1].speed], [own[-1].scores[plan.metric].f1])
        if grid:
            marker, colour = (
                list(dict.fromkeys(other.cell[axis] for other in systems)).index(system.cell[axis])
                for axis in (0, 1)
            )
            point = evolve(point, colour=colour, marker=marker)
        series.append(point)
    axes = "Tokens resolved a CPU-second, without parsing", f"{measure_name(plan.metric)} (%)"
    return Chart("speed", "Accuracy against speed", *axes, series, logarithmic=True)


def draw(chart: Chart) -> Mapping[str, bytes]:
    """The chart as `png` and as `svg`."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        tall = 0.8 + 0.2 * len(chart.tests[:_MOST_ROWS]) if chart.tests else 3.8
        figure = Figure(figsize=(5, tall))
        axes = figure.subplots()
        axes.set(title=_short(chart.title), xlabel=_short(chart.x_label))
        if chart.tests:
            _intervals(axes, chart)
        else:
            _lines(axes, chart)
        png, svg, box = io.BytesIO(), io.BytesIO(), figure.get_tightbbox().padded(0.1)
        figure.savefig(png, format="png", bbox_inches=box)
        figure.savefig(svg, format="svg", bbox_inches=box, metadata={"Date": None})
    return {"png": png.getvalue(), "svg": svg.getvalue()}


def _lines(axes: Axes, chart: Chart) -> None:
    handles = []
    for series in chart.series:
        handles += axes.plot(
            series.x,
            series.y,
            color=_COLOURS[series.colour % len(_COLOURS)],
            marker=_MARKERS[series.marker % len(_MARKERS)],
            markersize=5 if len(series.x) > 1 else 8,
            markerfacecolor="white" if series.dashed else None,
            fillstyle=_FILLS[series.colour % len(_FILLS)] if len(series.x) == 1 else "full",
            linestyle="none" if len(series.x) == 1 else "--" if series.dashed else "-",
        )
    axes.set_ylabel(chart.y_label)
    places = [x for series in chart.series for x in series.x]
    if chart.ticks:
        axes.set_xticks(range(len(chart.ticks)), list(map(_short, chart.ticks)))
    elif chart.logarithmic and 0 < 4 * min(places) < max(places):
        axes.set_xscale("log")
        steps = (1, 2, 5) if max(places) < 50 * min(places) else (1,)
        axes.xaxis.set_major_locator(LogLocator(subs=steps))
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=(1, 2, 5, 10), integer=max(places) > 5))
    if not chart.ticks:
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.10g}"))
    _legend(axes, handles, [series.label for series in chart.series])


def _intervals(axes: Axes, chart: Chart) -> None:
    rows = chart.tests[:_MOST_ROWS]
    middles, lows, highs = ([row[key] for row in rows] for key in ("difference", "low", "high"))
    labels = ["{second} − {first} ({condition})".format(**row) for row in rows]
    axes.axvline(0, color="black", linewidth=0.8)
    axes.hlines(range(len(rows)), lows, highs, color=_COLOURS[0])
    faces = [_COLOURS[0] if row["bootstrap_holm"] <= 0.05 else "white" for row in rows]
    axes.scatter(middles, range(len(rows)), c=faces, edgecolors=_COLOURS[0], zorder=3)
    axes.set_yticks(range(len(rows)), list(map(_short, labels)), fontsize=9)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    if len(rows) < len(chart.tests):
        axes.set_title(f"{chart.title}: the first {len(rows)} of {len(chart.tests)}")
    handles = [
        Line2D([], [], color=_COLOURS[0], marker="o", markerfacecolor=face)
        for face in (_COLOURS[0], "white")
    ]
    labels = ["bootstrap p ≤ 0.05 after Holm's correction", "not significant"]
    below = -0.55 / (axes.get_position().height * axes.figure.bbox.height / axes.figure.dpi)
    axes.legend(handles, labels, loc="upper right", bbox_to_anchor=(1, below), ncols=2)


def _legend(axes: Axes, handles: list[Line2D], labels: list[str]) -> None:
    shown = slice(3 * _ROWS_A_LEGEND)
    legend = axes.legend(
        handles[shown],
        ["-"] * len(handles[shown]),  # Matplotlib would leave out a name that starts with _
        loc="upper left",
        bbox_to_anchor=(1.02, 1),
        borderaxespad=0,
        ncols=-(-len(handles[shown]) // _ROWS_A_LEGEND),
    )
    for text, label in zip(legend.get_texts(), labels, strict=False):
        text.set_text(textwrap.fill(_short(label), 40))


def _short(text: str) -> str:
    return plain(text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL]}…")
