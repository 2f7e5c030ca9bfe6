"""Components that are registered from Python, or that come from a file."""

import subprocess
import sys

import pytest
from attrs import frozen

import corefkit
from corefkit.errors import PluginError, UsageError

NOTEBOOK = """
import sys
from pathlib import Path

from attrs import frozen

import corefkit
from corefkit.options import option
from corefkit._runtime.plugins.registry import load_plugin_file

plugin, recipe, corpus = map(Path, sys.argv[1:])


def lengths(mentions):
    return mentions.end - mentions.start


@frozen
class Length:
    most: int = option(9, "The longest length.", low=1)

    def candidate(self, mentions):
        return {"length": mentions.derive(lengths).clip(max=self.most)}


registry = corefkit.load_registry([load_plugin_file(plugin)])
registry = registry.with_component("featurizer", "length", Length)
settings = {"features": "toy,length", "features.length.most": 4}
resolver = corefkit.train(corpus, recipe, settings=settings, registry=registry)
texts = ["Maria waved. Tom thanked her."] * 3
spread = list(resolver.pipe(texts, jobs=2))
assert spread == list(resolver.pipe(texts))
print([mention.text for mention in spread[-1].chains[0].mentions])
"""


@frozen
class First:
    """The first."""


@frozen
class Second:
    """The second."""


def test_a_class_with_no_file_works_in_worker_processes(toy, examples):
    arguments = [toy.plugin, toy.recipe, examples / "tiny" / "train.conllu"]
    done = subprocess.run(
        [sys.executable, "-c", NOTEBOOK, *arguments], capture_output=True, text=True, check=False
    )
    assert (done.stdout, done.stderr) == ("['Maria', 'her']\n", "")


def test_registering_again_replaces_and_leaves_the_earlier_registry_alone(registry):
    first = registry.with_component("learner", "mine", First)
    second = first.with_component("learner", "mine", Second)
    assert [r.find("learner", "mine").component for r in (first, second)] == [First, Second]
    assert "mine" not in registry.names("learner")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("learner", "c5", First), PluginError, r"claimed by both corefkit_learners \(from"),
        (("lerner", "mine", First), UsageError, "did you mean 'learner'"),
        (("learner", "mine", First()), PluginError, "must be a class"),
        (("learner", "mine", dict), PluginError, "attrs.frozen"),
        (("learner", "a,b", First), PluginError, "letters, digits"),
    ],
)
def test_a_wrong_registration_is_refused(registry, arguments, error, message):
    with pytest.raises(error, match=message):
        registry.with_component(*arguments)


def test_any_object_with_hooks_is_a_plugin():
    class Mine:
        @corefkit.hookimpl
        def corefkit_learners(self):
            return {"mine": First}

    entry = corefkit.load_registry([Mine()]).find("learner", "mine")
    assert (entry.component, entry.plugin, entry.summary) == (First, "Mine", "The first.")


def test_one_file_under_two_spellings_is_loaded_once(cli, toy):
    again = toy.plugin.parent / ".." / toy.plugin.parent.name / toy.plugin.name
    result = cli("plugins", "list", "--plugin", toy.plugin, "--plugin", again)
    assert (result.stdout.count("learner toy (toy_plugin.py)"), result.stderr) == (1, "")
