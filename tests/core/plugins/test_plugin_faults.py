"""A faulty plugin is named once, and costs only what needs it."""

import json
import sys

import pytest
from attrs import evolve, frozen

import corefkit
from corefkit._runtime.plugins.registry import load_plugin_file
from corefkit.candidates import Verdict
from corefkit.errors import PluginError
from corefkit_selectors.windows import All
from corefkit_strategies.single_candidate import ClosestFirst

TEXT = "Maria waved. Tom thanked her."
OWNER = "acme (from acme-tools)"
HEAD = '''
import attrs, corefkit

@attrs.frozen
class Length:
    """Lengths."""
    def anaphor(self, mentions):
        return {"length": mentions.stop - mentions.first}
'''


def hook(name, answer, marked=True):
    return f"{'@corefkit.hookimpl' * marked}\ndef {name}():\n    return {answer}\n"


SOUND = HEAD + hook("corefkit_featurizers", "{'length': Length}")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a distribution on the path, as an installer would."""

    def add(code):
        site = tmp_path / "site"
        record = site / "acme_tools-1.0.dist-info"
        record.mkdir(parents=True)
        (record / "METADATA").write_text("Metadata-Version: 2.1\nName: acme-tools\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text("[corefkit]\nacme = acme\n")
        (site / "acme.py").write_text(code)
        monkeypatch.syspath_prepend(site)
        return site

    yield add
    sys.modules.pop("acme", None)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import nonesuch", "ModuleNotFoundError: No module named 'nonesuch'"),
        ("def (", "SyntaxError"),
        ("import sys; sys.exit('no GPU')", "SystemExit: no GPU"),
        (HEAD + hook("corefkit_learnrs", "{}"), "did you mean 'corefkit_learners'"),
        (HEAD + hook("corefkit_learners", "{}", False), "no function marked"),
        (HEAD + hook("corefkit_learners", "1 / 0"), "corefkit_learners raised ZeroDivisionError"),
        (HEAD + hook("corefkit_learners", "[Length]"), "must return a mapping"),
        (HEAD + hook("corefkit_learners", "{'a': Length()}"), "must be a class"),
        (HEAD + hook("corefkit_learners", "{'a.b': Length}"), "not 'a.b'"),
        (HEAD + "@corefkit.hookimpl\ndef corefkit_learners(extra): ...", "extra"),
    ],
)
def test_a_broken_plugin_is_named_in_one_warning(install, cli, toy, code, cause):
    install(code)
    result = cli("resolve", "--text", TEXT, *toy.flags)
    assert result.exit_code == 0
    assert json.loads(result.stdout)["clusters"]
    (warning,) = result.stderr.splitlines()
    assert warning.startswith(f"warning: plugin {OWNER} is left out: ")
    assert cause in warning


@pytest.mark.parametrize("command", ["list", "convert", "score", "evaluate", "train", "explain"])
def test_every_command_warns_once_and_works(install, cli, toy, examples, tmp_path, command):
    dev, flags = examples / "tiny" / "dev.conllu", ("--plugin", toy.plugin)
    install("import nonesuch")
    result = cli(
        *{
            "list": ("plugins", "list"),
            "convert": ("convert", dev, "-o", tmp_path / "out.conllu"),
            "score": ("score", dev, dev, dev),
            "evaluate": ("evaluate", dev, *toy.flags),
            "train": (
                "train",
                dev,
                "--dev",
                dev,
                "--recipe",
                toy.recipe,
                *flags,
                "-o",
                tmp_path / "m",
            ),
            "explain": ("explain", "--text", TEXT, "--mention", "her", *toy.flags),
        }[command]
    )
    assert (result.exit_code, result.stderr.count(OWNER)) == (0, 1)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (hook("corefkit_strategys", "{}"), "did you mean 'corefkit_strategies'"),
        (hook("corefkit_readers", "{}", False), "corefkit_readers is not marked"),
        (
            hook("corefkit_learners", "{'a': attrs.make_class('A', ['name'])}"),
            "an option called 'name'",
        ),
        (hook("corefkit_learners", "{'a': attrs.make_class('A', ['b'])}"), "type annotation"),
    ],
)
def test_a_plugin_keeps_its_sound_components(install, cli, extra, cause):
    install(SOUND + extra)
    result = cli("plugins", "list")
    assert "featurizer length (acme)" in result.stdout
    (warning,) = result.stderr.splitlines()
    assert f"{OWNER} is partly left out" in warning
    assert cause in warning


def test_an_optional_hook_of_a_later_version_is_no_fault(install, cli):
    install(SOUND + "@corefkit.hookimpl(optionalhook=True)\ndef corefkit_novelties(): ...")
    assert cli("plugins", "list").stderr == ""


@pytest.mark.parametrize(
    ("hook_name", "name", "plugin", "needing"),
    [
        ("corefkit_learners", "c5", "corefkit_learners", ("plugins", "check", "learner:c5")),
        ("corefkit_readers", "muc", "corefkit_formats", ("convert", "-", "--from", "muc")),
        ("corefkit_writers", "csv", "corefkit_formats", ("convert", "-", "--to", "csv")),
    ],
)
def test_a_name_in_use_stops_only_what_needs_it(
    install, cli, toy, tmp_path, hook_name, name, plugin, needing
):
    install(HEAD + hook(hook_name, f"{{{name!r}: Length}}"))
    clash = f"{name!r} is claimed by both {OWNER} and {plugin} (from corefkit)"
    listed, needed = cli("plugins", "list"), cli(*needing, input=TEXT)
    assert (listed.exit_code, listed.stderr.count(clash)) == (0, 1)
    assert (needed.exit_code, needed.stderr.count(clash)) == (1, 1)
    assert cli("resolve", *toy.flags, "-o", tmp_path / "out.jsonl", input=TEXT).exit_code == 0


def test_a_broken_or_disputed_model_does_not_stop_the_default_one(install, cli):
    install(HEAD + hook("corefkit_models", "{'denis2007': Length, 'mine': Length}"))
    result = cli("model", "info")
    assert result.exit_code == 0
    assert result.stderr.count(OWNER) == len(result.stderr.splitlines()) == 2


@pytest.mark.parametrize(
    "body",
    ["    path: str", "    def __attrs_post_init__(self): import nonesuch", "    pass"],
    ids=["needs an option", "fails when built", "has no methods"],
)
@pytest.mark.parametrize("hook_name", ["corefkit_readers", "corefkit_writers"])
def test_a_broken_format_does_not_stop_the_others(install, cli, tmp_path, hook_name, body):
    install(f"{HEAD}\n@attrs.frozen\nclass Odd:\n{body}\n" + hook(hook_name, "{'odd': Odd}"))
    result = cli("convert", "-", "-o", tmp_path / "out.jsonl", input=TEXT)
    assert result.exit_code == 0, result.stderr
    assert len(result.stderr.splitlines()) <= 1
    assert json.loads((tmp_path / "out.jsonl").read_text())["text"] == TEXT


def test_a_model_says_which_package_it_needs(install, cli, toy, examples, tmp_path):
    site, model = install(SOUND), tmp_path / "acme.corefkit"
    recipe = ("--recipe", toy.recipe, "--plugin", toy.plugin, "--features", "toy,length")
    assert cli("train", examples / "tiny" / "dev.conllu", *recipe, "-o", model).exit_code == 0
    sys.path.remove(str(site))
    result = cli("resolve", "--text", TEXT, "--model", model, "--plugin", toy.plugin)
    assert result.exit_code == 1
    assert "needs the featurizer 'length': install the package acme-tools" in result.stderr


def test_a_model_says_which_file_it_needs(cli, toy):
    result = cli("resolve", "--text", TEXT, "--model", toy.model)
    assert result.exit_code == 1
    assert "it came from toy_plugin.py, so name that with --plugin" in result.stderr


def test_a_wrong_shape_is_blamed_with_its_distribution(install, cli, toy, examples, tmp_path):
    install(SOUND.replace("mentions.stop - mentions.first", "[1, 2]"))
    recipe = ("--recipe", toy.recipe, "--plugin", toy.plugin, "--features", "toy,length")
    result = cli("train", examples / "tiny" / "dev.conllu", *recipe, "-o", tmp_path / "m")
    assert result.exit_code == 1
    assert f"error: the featurizer length of {OWNER} gives the column 'length'" in result.stderr


def spoilt(sound, method, spoil):
    def wrong(self, *args, **named):
        return spoil(getattr(sound, method)(self, *args, **named))

    return frozen(type("Wrong", (sound,), {method: wrong}))


class Flat:
    def predict(self, table):
        return [0.5] * len(table)


class Hidden:
    def select(self, mentions, anaphors, gold):
        return None


@frozen
class Learns:
    def fit(self, mentions, gold, seed):
        return {}

    def load(self, state):
        return Hidden()


def wrong_components(toy):
    return {
        "annotator": (spoilt(toy.Annotator, "annotate", lambda d: d[1:]), "one document for each"),
        "detector": (spoilt(toy.Detector, "detect", lambda m: m.first), "must return Mentions"),
        "describer": (frozen(type("D", (), {"describe": lambda *_: None})), "must return Mentions"),
        "selector": (spoilt(All, "select", lambda c: evolve(c, candidate=c.anaphor)), "precede"),
        "selector, loaded": (Learns, "must return Candidates"),
        "selector, evidence": (
            spoilt(All, "select", lambda c: evolve(c, evidence={"a": c.offsets})),
            "one value for each pair",
        ),
        "featurizer": (spoilt(toy.Featurizer, "pair", list), "must return a mapping"),
        "featurizer, misspelt": (frozen(type("F", (), {"pairs": print})), "none of anaphor"),
        "featurizer, ragged": (
            spoilt(toy.Featurizer, "pair", lambda _: {"a": [[1], [1, 2]]}),
            "different widths",
        ),
        "selector, lists": (
            spoilt(All, "select", lambda c: evolve(c, candidate=c.candidate.tolist())),
            "flat arrays",
        ),
        "learner, loaded": (spoilt(toy.Learner, "load", lambda _: None), "with no predict"),
        "learner": (spoilt(toy.Learner, "load", lambda _: Flat()), "predicted the shape"),
        "learner, state": (spoilt(toy.Learner, "fit", lambda s: {"a": [Flat()]}), "learned a Flat"),
        "strategy": (spoilt(ClosestFirst, "decide", lambda v: Verdict([1], [1])), "a Verdict"),
        "strategy, labels": (
            spoilt(ClosestFirst, "examples", lambda e: evolve(e, labels=e.labels[1:])),
            "labels of the shape",
        ),
        "strategy, instances": (
            spoilt(ClosestFirst, "examples", lambda e: evolve(e, instances=e.instances.pair)),
            "Pairs, Twins or Sets",
        ),
    }


def test_each_stage_is_blamed_by_its_own_name(toy, examples):
    corpus = list(corefkit.read(examples / "tiny" / "dev.conllu", registry=toy.registry))
    for case, (component, fault) in wrong_components(load_plugin_file(toy.plugin)).items():
        kind = case.partition(",")[0]
        registry = toy.registry.with_component(kind, "culprit", component)
        with pytest.raises(PluginError, match=f"^the {kind} culprit of .*{fault}"):
            corefkit.train(corpus, toy.recipe, settings={kind: "culprit"}, registry=registry)(TEXT)


def test_an_ordinary_exception_in_training_names_the_innermost_component(toy, examples):
    corpus = examples / "tiny" / "dev.conllu"
    wrong = frozen(type("Wrong", (), {"fit": lambda *_: {}["nothing"]}))
    registry = toy.registry.with_component("learner", "culprit", wrong)
    settings = {"selector": {"name": "pruned", "features": ["toy"], "learner": "culprit"}}
    with pytest.raises(
        PluginError, match="KeyError: 'nothing', in the learner culprit of "
    ) as error:
        corefkit.train(corpus, toy.recipe, settings=settings, registry=registry)
    assert isinstance(error.value.__cause__, KeyError)


def test_an_ordinary_exception_in_resolving_names_the_component(toy):
    resolver = corefkit.load(toy.model, registry=toy.registry)
    cause = "ValueError: poisoned, in the annotator toy of toy_plugin.py"
    assert next(resolver.pipe(["POISON"])).error.endswith(cause)
    with pytest.raises(PluginError, match=cause):
        resolver("POISON")
