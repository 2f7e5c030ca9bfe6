"""A folder with the tiny corpus, a plugin and a recipe, in which tests write and run studies."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

RECIPE = """
annotator = "plain"
detector = "spans"
describer = "ud"
selector = "all"
features = ["plain"]
learner = "ridge"
strategy = "closest-first"
mentions = "given"
syntax = "given"
"""
CORPUS = '[corpora.tiny]\ntrain = "train.conllu"\ntest = "dev.conllu"\n'


class Lab:
    def __init__(self, folder, cli):
        self.folder, self.cli = folder, cli
        self.file, self.plugin, self.log = folder / "study.toml", folder / "mine.py", folder / "log"

    def write(self, *systems, top="", corpus=CORPUS):
        entries = "".join(f"[[systems]]\n{system}\n" for system in systems)
        self.file.write_text(f'recipe = "recipe.toml"\n{top}\n{corpus}\n{entries}')
        return self

    def arguments(self, out="out"):
        return ["study", self.file, "-o", self.folder / out, "--plugin", self.plugin]

    def call(self, *flags, out="out"):
        self.log.write_text("")
        return self.cli(*self.arguments(out), *flags)

    def run(self, *flags, out="out"):
        """The rows of a study that must succeed."""
        result = self.call(*flags, out=out)
        assert result.exit_code == 0, result.stderr
        return self.results(out)["runs"]

    def scores(self, *flags, out="out"):
        return [row["scores"] for row in self.run(*flags, out=out)]

    def results(self, out="out"):
        return json.loads(self.text("results.json", out))

    def text(self, name, out="out"):
        return (self.folder / out / name).read_text("utf-8")

    @property
    def work(self):
        """What the plugin's components did in the last call."""
        return Counter(self.log.read_text().split())


@pytest.fixture
def lab(tmp_path, examples, cli, monkeypatch):
    """Plots are left blank, since drawing them takes longer than these studies."""
    for name in ("train.conllu", "dev.conllu"):
        shutil.copy(examples / "tiny" / name, tmp_path)
    (tmp_path / "recipe.toml").write_text(RECIPE)
    lab = Lab(tmp_path, cli)
    source = Path(__file__).with_name("study_plugin.py").read_text()
    lab.plugin.write_text(f"{source}\n# {tmp_path}\n")  # so that no two tests share its module
    monkeypatch.setenv("STUDY_LOG", str(lab.log))
    monkeypatch.setattr(
        "corefkit.study._reporting.plots.draw", lambda chart: {"png": b"", "svg": b""}
    )
    return lab
