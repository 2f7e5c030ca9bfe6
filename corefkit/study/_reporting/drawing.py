"""Drawing charts. Markers, fills and dashes repeat what the colours say, for print in grey."""

import io
import textwrap
import warnings
from collections.abc import Mapping
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from corefkit.study._reporting.charts import Chart, Intervals
from corefkit.study._reporting.tables import plain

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


def draw(chart: Chart | Intervals) -> Mapping[str, bytes]:
    """The chart as `png` and as `svg`."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        tall = 0.8 + 0.2 * len(chart.rows[:_MOST_ROWS]) if isinstance(chart, Intervals) else 3.8
        figure = Figure(figsize=(5, tall))
        axes = figure.subplots()
        axes.set(title=_short(chart.title), xlabel=_short(chart.x_label))
        if isinstance(chart, Intervals):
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


def _intervals(axes: Axes, chart: Intervals) -> None:
    rows = chart.rows[:_MOST_ROWS]
    labels, middles, lows, highs, significant = zip(*rows, strict=True)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.hlines(range(len(rows)), lows, highs, color=_COLOURS[0])
    faces = [_COLOURS[0] if sure else "white" for sure in significant]
    axes.scatter(middles, range(len(rows)), c=faces, edgecolors=_COLOURS[0], zorder=3)
    axes.set_yticks(range(len(rows)), list(map(_short, labels)), fontsize=9)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    if len(rows) < len(chart.rows):
        axes.set_title(f"{chart.title}: the first {len(rows)} of {len(chart.rows)}")
    handles = [
        Line2D([], [], color=_COLOURS[0], marker="o", markerfacecolor=face)
        for face in (_COLOURS[0], "white")
    ]
    labels = ("bootstrap p ≤ 0.05 after Holm's correction", "not significant")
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
