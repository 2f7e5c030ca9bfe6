import pytest

from corefkit._runtime.models.recipe import Recipe, read_recipe
from corefkit._runtime.plugins.components import checked
from corefkit.errors import InputError, UsageError

PLAIN = {
    "annotator": "spacy",
    "detector": "spans",
    "describer": "ud",
    "selector": "pruned",
    "features": ["ud", "vectors"],
    "learner": "lightgbm",
    "strategy": "ranking",
}


@pytest.fixture
def recipe(registry):
    return Recipe.of(PLAIN, registry)


def test_a_recipe_spells_out_every_default_and_reads_itself_back(recipe, registry):
    assert recipe.selector["learner"]["name"] == "network"
    assert recipe.selector["learner"]["epochs"] > 0
    assert Recipe.of(recipe.asdict(), registry) == recipe


def test_a_dotted_path_reaches_nested_components_and_those_in_lists(recipe, registry):
    settings = {
        "selector.learner": "lightgbm",
        "selector.learner.trees": "50",
        "featurizer.vectors.dimensions": "8",
        "consistent": "true",
    }
    changed = recipe.changed(settings, registry)
    assert changed.selector["learner"]["trees"] == 50
    assert changed.features[1]["dimensions"] == 8
    assert changed.consistent is True
    assert changed.learner == recipe.learner


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"strategy": "roundrobin"}, "unknown strategy 'roundrobin'; did you mean 'round-robin'"),
        ({"learner.tres": 1}, "did you mean 'trees'"),
        ({"learner.trees": "many"}, "trees takes int, not 'many'"),
        ({"learner.trees": 1.5}, "trees takes int"),
        ({"strategy.new": "maybe"}, "new takes bool"),
        ({"mentions": "gold"}, "mentions takes predicted or given"),
        ({"features.english.x": 1}, r"\(ud, vectors\)"),
        ({"lerner": "c5"}, "did you mean 'learner'"),
        ({"learner": "none"}, "needs a learner"),
        ({"folds": 1}, "at least 2"),
        ({"strategy.new_bias": "nan"}, "new_bias takes float"),
        ({"strategy.false_link": "1e999"}, "false_link takes float"),
        ({"learner.trees": "9" * 30}, "trees takes int"),
        ({"learner.trees": "9" * 5000}, "trees takes int"),
        ({"learner.trees": "5\nleaves = 3"}, "trees takes int"),
        ({"selector.learner.widths": "[" * 5000}, "widths takes"),
        ({"selector.learner.widths": {}}, "widths takes"),
    ],
)
def test_a_bad_setting_is_named_with_what_would_do(recipe, registry, settings, message):
    with pytest.raises(UsageError, match=message):
        recipe.changed(settings, registry)


@pytest.mark.parametrize("path", ["learner.trees", "selector.learner.epochs", "seed"])
def test_a_trained_model_refuses_what_needs_retraining(recipe, registry, path):
    with pytest.raises(UsageError, match="needs retraining"):
        recipe.changed({path: 3}, registry, trained=True)


def test_a_trained_model_takes_options_that_act_when_resolving(recipe, registry):
    changed = recipe.changed({"strategy.new_bias": "-1"}, registry, trained=True)
    assert changed.strategy["new_bias"] == -1.0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_file_may_be_saved_as_windows_saves_it(tmp_path, recipe, registry, encoding):
    path = tmp_path / "r.toml"
    path.write_bytes("\r\n".join(f"{k} = {v!r}" for k, v in PLAIN.items()).encode(encoding))
    assert read_recipe(path, registry) == recipe


def test_a_broken_recipe_file_is_named_with_its_line(tmp_path, registry):
    (path := tmp_path / "r.toml").write_text('learner = "c5"\nstrategy = \n')
    with pytest.raises(InputError, match=r"r\.toml.*line 2"):
        read_recipe(path, registry)
    path.write_text('learner = "c5"\n')
    with pytest.raises(UsageError, match=r"r\.toml: the recipe names no annotator"):
        read_recipe(path, registry)


def test_a_recipe_that_nests_without_end_is_refused(tmp_path, registry):
    for text in ("a = " + "[" * 5000, "learner" + ".learners" * 500 + " = 1"):
        (path := tmp_path / "r.toml").write_text(text)
        with pytest.raises(InputError, match="nests more than 64 levels"):
            read_recipe(path, registry)


def test_every_example_recipe_is_sound(examples, registry):
    paths = sorted((examples / "recipes").glob("*.toml"))
    strategies = {read_recipe(path, registry).strategy["name"] for path in paths}
    assert strategies == set(registry.names("strategy"))


@pytest.mark.parametrize(
    ("text", "annotation", "value"),
    [
        ("64,32", tuple[int, ...], (64, 32)),
        ("ab, cd", tuple[str, ...], ("ab", "cd")),
        ("ab", tuple[str, ...] | None, ("ab",)),
        ("none", float | None, None),
        ("0.5", float | None, 0.5),
        ("00", str, "00"),
    ],
)
def test_text_from_the_command_line_becomes_the_options_type(text, annotation, value):
    assert checked(text, annotation, "option") == value
