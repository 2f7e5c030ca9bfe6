"""Fixtures for the whole suite."""

import io
import os
import shutil
import sys
from pathlib import Path

import pytest
from attrs import frozen
from hypothesis import HealthCheck, settings

from corefkit._runtime.plugins.registry import Registry, load_plugin_file, load_registry
from corefkit.cli.app import run

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]


@frozen
class Result:
    exit_code: int
    stdout: str
    stderr: str


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


def folder_in(variable, what):
    if not os.environ.get(variable):
        pytest.skip(f"needs {what}: set {variable} to their folder")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def data():
    """The folder of the open corpora, as `corefkit data fetch` lays it out."""
    return folder_in("COREFKIT_DATA", "the open corpora")


@pytest.fixture(scope="session")
def samples():
    """The folder of other projects' sample files for the readers and the scorer."""
    return folder_in("COREFKIT_SAMPLES", "the sample files")


@pytest.fixture(scope="session")
def examples():
    """The project's own examples."""
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def registry():
    return load_registry()


@pytest.fixture(scope="session")
def cli():
    """Runs the command line in this process. The streams named in `terminal` pass for one."""

    def call(*args, input=None, terminal=()):
        given = input.encode() if isinstance(input, str) else input or b""
        buffers = {
            "stdin": io.BufferedReader(io.BytesIO(given)),
            "stdout": io.BytesIO(),
            "stderr": io.BytesIO(),
        }
        streams = {
            name: (Terminal if name in terminal else io.TextIOWrapper)(
                buffer, encoding="utf-8", newline="", write_through=True
            )
            for name, buffer in buffers.items()
        }
        with pytest.MonkeyPatch.context() as patch:
            for name, stream in streams.items():
                patch.setattr(sys, name, stream)
            status = run([str(arg) for arg in args])
        return Result(status, *(buffers[name].getvalue().decode() for name in ("stdout", "stderr")))

    return call


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@frozen
class Toy:
    plugin: Path
    recipe: Path
    model: Path
    registry: Registry

    @property
    def flags(self):
        return ("--plugin", self.plugin, "--model", self.model)


@pytest.fixture(scope="session")
def toy(examples, tmp_path_factory):
    """A model made of the components of `toy_plugin.py`, which loads in no time."""
    from corefkit._pipeline.training.train import train

    folder = tmp_path_factory.mktemp("toy")
    plugin, recipe = Path(__file__).with_name("toy_plugin.py"), folder / "toy.toml"
    recipe.write_text(
        'annotator = "toy"\ndetector = "toy"\ndescriber = "ud"\nselector = "all"\n'
        'features = ["toy"]\nlearner = "toy"\nstrategy = "closest-first"\n'
    )
    registry = load_registry([load_plugin_file(plugin)])
    corpus = examples / "tiny" / "train.conllu"
    train(corpus, recipe, registry=registry).save(folder / "toy.corefkit")
    return Toy(plugin, recipe, folder / "toy.corefkit", registry)


@pytest.fixture(scope="session")
def tiny_encoder(examples, tmp_path_factory):
    """The folder of a RoBERTa model with two layers and random weights."""
    from tiny_encoder import write_encoder

    return write_encoder(tmp_path_factory.mktemp("encoder"), examples / "texts" / "story.txt")


@pytest.fixture(scope="session")
def real_encoder():
    """Tests never download it, so they need it in the cache."""
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(try_to_load_from_cache("FacebookAI/roberta-base", "model.safetensors"), str):
        pytest.skip("needs the large model's encoder: run 'corefkit model fetch large'")
