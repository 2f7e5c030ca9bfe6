"""What a study writes."""

import csv
import io
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib
import pytest
from markdown_it import MarkdownIt

from corefkit.scoring import compare, score
from corefkit.study._reporting.plots import Chart, Series, draw
from corefkit.study._reporting.summary import holm

NAMES = ["=1+1", "<b>_%", "_a_ | $x^{$ \\input", "../../up"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_holm_gives_the_textbook_values():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_the_quick_study_writes_every_kind_of_result(cli, examples, tmp_path):
    result = cli("study", examples / "studies" / "quick.toml", "-o", tmp_path)
    assert result.exit_code == 0 and "| TC_NEW " in result.stdout
    results = json.loads((tmp_path / "results.json").read_text())
    rows = list(csv.DictReader(io.StringIO((tmp_path / "results.csv").read_text())))
    assert [float(row["muc_f1"]) for row in rows] == [
        r["scores"]["muc"]["f1"] for r in results["runs"]
    ]
    for run in results["runs"]:
        assert min(run["training_seconds"], run["resolving_seconds"], run["model_bytes"]) > 0
        assert run["recipe"]["seed"] == run["seed"] and "numpy" in run["versions"]
        written = score(tmp_path / "predictions" / "key-tiny.conll", tmp_path / run["predictions"])
        assert written["conll"].f1 == pytest.approx(run["scores"]["conll"]["f1"])
    plots = [
        "differences",
        "learning-curve",
        "precision-recall",
        "speed",
        "sweep-strategy.threshold",
    ]
    for plot in plots:
        assert (tmp_path / "plots" / f"{plot}.png").read_bytes().startswith(b"\x89PNG")
        assert ElementTree.parse(tmp_path / "plots" / f"{plot}.svg").getroot().tag.endswith("svg")
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert len([link for link in page.links if not link.startswith("#")]) == len(plots)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert {"Recall errors", "Precision errors", "Wrong link"} <= {*page.texts}


@pytest.mark.parametrize("name", ["yang2005", "denis2007", "learners"])
def test_the_full_studies_run_on_the_tiny_corpus(lab, examples, name):
    train, dev = lab.folder / "train.conllu", lab.folder / "dev.conllu"
    flags = [
        "--corpus",
        f"tiny={train},{dev},{dev}",
        "--set",
        "syntax=given",
        "--set",
        "mentions=given",
    ]
    result = lab.cli(
        "study", examples / "studies" / f"{name}.toml", "-o", lab.folder / "out", *flags
    )
    assert result.exit_code == 0, result.stderr
    assert lab.results()["differences"]


def test_a_corpus_without_tokens_gives_a_key_and_predictions_with_the_same_words(lab, examples):
    story = json.dumps(str(examples / "formats" / "story.muc.sgml"))
    corpus = f'[corpora.muc]\ntrain = "train.conllu"\ntest = {story}'
    system = 'name = "one"\nsettings = {annotator = "spacy", syntax = "predicted"}'
    (row,) = lab.write(system, corpus=corpus).run()
    key, response = (
        [line.split("\t")[:4] for line in lab.text(name).splitlines()]
        for name in ("predictions/key-muc.conll", row["predictions"])
    )
    assert key == response and len(key) > 20


def test_names_stay_text(lab):
    rows = lab.write(*(f"name = {json.dumps(name)}" for name in NAMES)).run()
    assert [row["system"] for row in rows] == NAMES
    cells = [row["system"] for row in csv.DictReader(io.StringIO(lab.text("results.csv")))]
    assert cells == ["'=1+1", *NAMES[1:]]
    rendered = MarkdownIt().enable("table").render(lab.text("tables/scores.md"))
    for page in map(Page, (lab.text("report.html"), rendered)):
        assert {*NAMES} <= {*page.texts} and not page.tags & {"b", "em"}
    latex = re.sub(" +", " ", lab.text("tables/scores.tex"))
    assert re.findall(r"\\\w*(?:rule|hline)", latex) == [r"\toprule", r"\midrule", r"\bottomrule"]
    assert "\n =1+1 & " in latex and "\n \\textless{}b\\textgreater{}\\_\\% & " in latex
    assert r"\_a\_ \textbar{} \$x\textasciicircum{}\{\$ \textbackslash{}input & " in latex
    assert all(re.fullmatch(r"predictions/\w[\w.=-]*", row["predictions"]) for row in rows)


def test_names_stay_text_in_a_plot():
    series = [Series(name, [1, 2], [n, n], n, n) for n, name in enumerate(NAMES)]
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        svg = draw(Chart("plot", NAMES[2], "x", "y", series))["svg"]
    assert {*NAMES} <= {*ElementTree.fromstring(svg).itertext()}


def test_names_that_make_one_file_name_get_a_file_each(lab):
    rows = lab.write('name = "a b"', 'name = "A/B"\nsettings.strategy = "ranking"').run()
    assert len({row["predictions"].lower() for row in rows}) == 2


@pytest.mark.filterwarnings("ignore:the tests compare")
def test_differences_are_the_scorers_and_are_corrected_within_each_measure(lab):
    grid = "grid.strategy.threshold = [0.5, 0.2, 0.7]"
    rows = lab.write(grid, top='metric = "muc"\nmeasures = ["f1", "precision"]').run()
    first, second, _ = (
        score(lab.folder / "dev.conllu", lab.folder / "out" / r["predictions"]) for r in rows
    )
    f1, other, precision, _ = lab.results()["differences"]
    expected = compare(first, second)["muc"]
    assert (f1["difference"], f1["low"], f1["sign_p"]) == (
        expected.f1,
        expected.low,
        expected.sign_p,
    )
    assert precision["difference"] == pytest.approx(
        second["muc"].precision - first["muc"].precision
    )
    assert [f1["bootstrap_holm"], other["bootstrap_holm"]] == holm(
        [f1["bootstrap_p"], other["bootstrap_p"]]
    )


def test_several_corpora_get_a_mean_and_a_pooled_test(lab):
    corpora = "".join(
        f'[corpora.{train}]\ntrain = "{train}.conllu"\ntest = "{test}.conllu"\n'
        for train, test in (("train", "dev"), ("dev", "train"))
    )
    rows = lab.write("grid.strategy.threshold = [0.5, 0.2]", corpus=corpora).run()
    one, two = (r["scores"]["conll"]["f1"] for r in rows if r["system"] == "threshold=0.5")
    line = f"| threshold=0.5 | {one:.1f} | {two:.1f} | {(one + two) / 2:.1f} |"
    assert line in re.sub(" +", " ", lab.text("tables/scores.md").replace("*", ""))
    pooled = lab.results()["differences"][-1]
    assert (pooled["condition"], pooled["wins"] + pooled["losses"] + pooled["ties"]) == (
        "All corpora",
        12,
    )


def test_anaphors_are_counted_whatever_they_are_linked_to(lab):
    (row,) = lab.write('name = "all"\nsettings.strategy = {name = "ranking", new = false}').run()
    key = score(lab.folder / "dev.conllu", lab.folder / "dev.conllu", singletons="keep")
    anaphors, mentions = (key.counts[metric][:, 1].sum() for metric in ("muc", "mentions"))
    assert row["anaphors"]["recall"] == 100
    assert row["anaphors"]["precision"] == pytest.approx(100 * anaphors / (mentions - 3))


def test_files_of_a_dropped_system_go_and_the_users_own_stay(lab):
    old = lab.folder / "out" / lab.write('name = "old"').run()[0]["predictions"]
    notes = old.with_name("notes.txt")
    notes.write_text("mine")
    lab.write('name = "new"', top='predictions = "corefud"').run()
    assert not old.exists() and notes.exists()
    assert score(lab.folder / "dev.conllu", old.with_name("key-tiny.conllu"))["conll"].f1 == 100
