"""Tables as Markdown, LaTeX and HTML. Whatever a cell holds stays text."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from importlib.resources import files

import jinja2
from attrs import frozen
from tabulate import tabulate

from corefkit.escaping import inert
from corefkit.study._reporting.summary import Summary

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")  # TC_NEW is no emphasis
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # which could pass for arguments of a line break
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "−": "$-$",
}


class Best(str):
    """A cell that is printed in bold."""


@frozen
class Table:
    """Rows of text. The first `labels` columns name a row, and the others hold figures."""

    name: str
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    groups: Sequence[str] = ()
    """Headings above `header`, each over an equal share of the figures' columns."""

    @property
    def span(self) -> int:
        """How many columns a group has."""
        return (len(self.header) - self.labels) // max(len(self.groups), 1)


def plain(text: str) -> str:
    """The text without what would break its line or reorder it."""
    return inert(text, " ")


def markdown(table: Table) -> str:
    """The table as GitHub renders it, under its title."""

    def escaped(text: str) -> str:
        safe = _MARKDOWN.sub(r"\\\g<0>", plain(text))
        return f"**{safe}**" if isinstance(text, Best) else safe

    header = list(table.header)
    for number, group in enumerate(table.groups):
        at = table.labels + number * table.span
        header[at] = f"{group}: {header[at]}"
    body = _laid_out(table, header, escaped, "pipe")
    return f"## {escaped(table.title)}\n\n{body}\n\n{escaped(table.note)}\n"


def latex(table: Table) -> str:
    """The table as a float, for a document that uses booktabs."""

    def escaped(text: str) -> str:
        safe = "".join(_LATEX.get(character, character) for character in plain(text))
        return f"\\textbf{{{safe}}}" if isinstance(text, Best) else safe

    # tabulate's own booktabs format escapes every cell, so it could print none in bold.
    body = _laid_out(table, table.header, escaped, "latex_raw")
    spanning = [f"\\multicolumn{{{table.span}}}{{c}}{{{escaped(g)}}}" for g in table.groups]
    above = "\n" + " & ".join([""] * table.labels + spanning) + r" \\" if spanning else ""
    for rule in (rf"\toprule{above}", r"\midrule", r"\bottomrule"):
        body = body.replace(r"\hline", rule, 1)
    caption = f"\\caption{{{escaped(table.title)}. {escaped(table.note)}}}"
    label = f"\\label{{tab:{table.name}}}"
    return "\n".join([r"\begin{table}", r"\centering", body, caption, label, "\\end{table}\n"])


def _laid_out(table: Table, header: Sequence[str], escaped: Callable[[str], str], form: str) -> str:
    rows = [list(map(escaped, row)) for row in table.rows]
    sides = ["left"] * table.labels + ["right"] * (len(header) - table.labels)
    return tabulate(rows, list(map(escaped, header)), form, colalign=sides, disable_numparse=True)


def report(
    summary: Summary,
    tables: Sequence[Table],
    plots: Sequence[tuple[str, bytes]],
    warnings: Sequence[str],
) -> str:
    """A page with every table and plot, which loads and runs nothing. A plot is a title and SVG."""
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
        title=plan.file.title,
        tables=tables,
        plots=[(title, b64encode(svg).decode()) for title, svg in plots],
        failures=summary.failures,
        corpora=plan.corpora,
        versions=", ".join(f"{name} {version}" for name, version in versions.items()),
        warnings=warnings,
        recipes=[
            (system.name, json.dumps(system.recipe.asdict(), indent=2, default=str))
            for system in plan.systems
            if system.recipe
        ],
    )
