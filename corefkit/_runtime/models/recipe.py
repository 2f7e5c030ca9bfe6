"""Recipes: the component for each stage, with its options."""

import re
import typing
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import attrs
from attrs import evolve, frozen

from corefkit._io.plain_data import parse_toml
from corefkit._runtime.plugins.components import (
    FullSpec,
    build,
    change,
    checked,
    complete,
    is_plain,
    named_in,
    options_of,
)
from corefkit._runtime.plugins.registry import Entry, Registry
from corefkit.errors import CorefkitError, InputError, PluginError, UsageError, unknown
from corefkit.source import Source

STAGES = {
    "annotator": "annotator",
    "encoder": "encoder",
    "parser": "parser",
    "detector": "detector",
    "describer": "describer",
    "selector": "selector",
    "features": "featurizer",
    "learner": "learner",
    "strategy": "strategy",
}
"""The kind of component that each of these keys of a recipe holds."""

DEFAULT_RECIPE = "features"

_OPTIONAL = frozenset({"encoder", "parser"})
_READING_WORDS = frozenset({"parser", "detector", "describer", "selector", "featurizer"})
_RESOLVING_ONLY = frozenset(
    {"mentions", "syntax", "consistent", "guidelines", "singleton_threshold"}
)


@frozen(kw_only=True)
class Recipe:
    """How a model is made."""

    annotator: FullSpec
    encoder: FullSpec | None = None
    parser: FullSpec | None = None
    detector: FullSpec
    describer: FullSpec
    selector: FullSpec
    features: list[FullSpec]
    learner: FullSpec
    strategy: FullSpec
    mentions: Literal["predicted", "given"] = "predicted"
    syntax: Literal["predicted", "given"] = "predicted"
    guidelines: str | None = None
    """The scheme that the output follows. Training fills in that of its first document."""
    links_only: tuple[str, ...] = ()
    """Other guidelines, whose documents teach links between the model's own kind of mention."""
    language: str | None = None
    """The language of the texts, as a code such as `en`."""
    consistent: bool = False
    """Whether a chain is kept to one named person and one gender."""
    singleton_threshold: float = 0.0
    """The least probability, by the detector, of a mention that is kept though nothing links it."""
    excerpts: int = 0
    """Training also takes each long document in excerpts of about so many tokens."""
    folds: int = 3
    """The folds from which later stages get the predictions of a learning stage."""
    held_out: float = 0.0
    """In place of folds, the share of the documents that the earlier stages first learn without.

    The strategy's learner learns from those alone. It suits stages that are slow to fit.
    """
    seed: int = 0

    @classmethod
    def of(cls, values: Mapping[str, Any], registry: Registry) -> "Recipe":
        """The recipe that a TOML table or a manifest describes. It names every stage it needs."""
        if missing := [key for key in STAGES if key not in {*values, *_OPTIONAL}]:
            raise UsageError(f"the recipe names no {', '.join(missing)}")
        stages: dict[str, Any] = {
            key: [] if key == "features" else complete(registry, kind, values[key])
            for key, kind in STAGES.items()
            if key not in _OPTIONAL
        }
        rest = {key: value for key, value in values.items() if not stages.get(key)}
        return cls(**stages).changed(rest, registry)

    def changed(
        self, settings: Mapping[str, Any], registry: Registry, trained: bool = False
    ) -> "Recipe":
        """The recipe with each dotted path, such as `selector.learner.trees`, set to its value.

        A stage is replaced before its options are set, whatever the order of the settings. With
        `trained`, a change that would need retraining is refused.
        """
        recipe, types = self, typing.get_type_hints(Recipe)
        for dotted, value in sorted(settings.items(), key=lambda setting: setting[0].count(".")):
            key, *path = dotted.split(".")
            key = "features" if key == "featurizer" else key
            if key not in types or (path and key not in STAGES):
                raise unknown("recipe key", dotted if key in types else key, types)
            if key in STAGES:
                value = change(registry, STAGES[key], getattr(recipe, key), path, value, trained)
                if not value and key not in _OPTIONAL:
                    raise UsageError(f"a recipe needs a {STAGES[key]}")
            elif trained and key not in _RESOLVING_ONLY:
                raise UsageError(f"changing {key} needs retraining")
            else:
                value = checked(value, types[key], key)
            recipe = evolve(recipe, **{key: value})
        if recipe.folds < 2 or not 0 <= recipe.seed < 2**31:
            raise UsageError("folds must be at least 2, and seed between 0 and 2147483647")
        if recipe.excerpts < 0:
            raise UsageError("excerpts must be a number of tokens, or 0 for none")
        if not 0 <= recipe.singleton_threshold <= 1:
            raise UsageError("singleton_threshold must lie between 0 and 1")
        if not 0 <= recipe.held_out <= 0.5:
            raise UsageError("held_out must lie between 0 and 0.5")
        return recipe._in_its_language(formerly=self.language)

    def _in_its_language(self, formerly: str | None) -> "Recipe":
        """An annotator's option `language` follows the recipe's, unless it was set to another."""
        if self.language is not None and not re.fullmatch("[a-z]{2,3}", self.language):
            raise UsageError(f"a language is a code such as nl or zh, not {self.language!r}")
        if self.annotator.get("language", "") not in (None, formerly):
            return self
        return evolve(self, annotator={**self.annotator, "language": self.language})

    def check(self, registry: Registry) -> None:
        """Build every component, so that a bad option is found before the work."""
        for kind, spec in self.specs():
            build(registry, kind, spec)
            for key in (key for key, value in spec.items() if not is_plain(value)):
                culprit = f"the {kind} {spec['name']} of {registry.find(kind, spec['name']).owner}"
                raise PluginError(
                    f"a model can store only JSON values, and the option {key} of {culprit} "
                    f"is {spec[key]!r:.80}"
                )
        self.check_layers(registry)

    def check_layers(self, registry: Registry) -> None:
        """Refuse a component that needs a layer which no stage makes."""
        made, annotator = self.layers(registry), self.annotator["name"]
        remedies = {
            "vectors": "the recipe has no encoder",
            "trees": f"the annotator {annotator} makes none and the recipe has no parser",
        }
        for entry in self.components(registry):
            needs = getattr(entry.component, "needs", ("trees",))
            for layer in sorted(set(needs) - made) if entry.kind in _READING_WORDS else ():
                cause = remedies.get(layer, "there is no such layer")
                raise UsageError(f"the {entry.kind} {entry.name} needs {layer}, but {cause}")

    def layers(self, registry: Registry) -> set[str]:
        """The layers that its stages make, beyond tokens and sentences."""
        annotator = registry.find("annotator", self.annotator["name"]).component
        made = set(getattr(annotator, "gives", ("trees",)))
        made |= {"vectors"} if self.encoder else set()
        return made | ({"trees"} if self.parser or self.syntax == "given" else set())

    def needs(self, layer: str, registry: Registry) -> bool:
        """Whether any of its components needs this layer."""
        readers = (entry for entry in self.components(registry) if entry.kind in _READING_WORDS)
        return any(layer in getattr(entry.component, "needs", ("trees",)) for entry in readers)

    def components(self, registry: Registry) -> list[Entry]:
        """Every component that it names, nested ones too, once each and sorted."""
        named = {pair for kind, spec in self.specs() for pair in named_in(registry, kind, spec)}
        return [registry.find(kind, name) for kind, name in sorted(named)]

    def shaping(self, stage: str, registry: Registry) -> list[Any]:
        """All in the recipe that decides what one of its stages learns, as plain data."""
        _, *earlier = (getattr(self, key) for key in list(STAGES)[: list(STAGES).index(stage)])
        annotator = {key: one for key, one in self.annotator.items() if key != "check_language"}
        spec = getattr(self, stage)
        options = options_of(registry.find(STAGES[stage], spec["name"]).component)
        idle = {name for name, one in options.items() if not one.metadata.get("retrain", True)}
        own = {key: value for key, value in spec.items() if key not in idle}
        texts = 0 if stage == "parser" else (self.excerpts, self.links_only)
        general = (self.mentions, self.syntax, self.guidelines, texts, self.held_out)
        return [annotator, *earlier, own, *general, self.seed]

    def asdict(self) -> dict[str, Any]:
        """The recipe as plain data, which `Recipe.of` reads."""
        return attrs.asdict(self)

    def specs(self) -> Iterator[tuple[str, FullSpec]]:
        """The kind and the spec of each stage, and of each featurizer."""
        for key, kind in STAGES.items():
            specs = getattr(self, key)
            listed = specs if isinstance(specs, list) else [specs]
            yield from ((kind, spec) for spec in listed if spec)


def shipped_recipes() -> dict[str, Path]:
    """The recipes that `--recipe` takes by name, though no model of that name exists."""
    return {path.stem: path for path in Path(__file__).with_name("recipes").glob("*.toml")}


def shipped_recipe(name: str, strategy: str, registry: Registry) -> Recipe:
    """A shipped recipe, with the options that suit this strategy if there are any."""
    recipe = read_recipe(shipped_recipes()[name], registry)
    suited = read_toml(Path(__file__).with_name("strategies.toml"), "table").get(strategy, {})
    if name != DEFAULT_RECIPE:
        suited.pop("learner", None)
    return recipe.changed(suited, registry)


def read_recipe(path: Path, registry: Registry) -> Recipe:
    """The recipe in a TOML file."""
    try:
        return Recipe.of(read_toml(path, "recipe"), registry)
    except CorefkitError as error:
        raise type(error)(error.message, error.path or path, error.line) from error


def read_toml(path: Path, what: str) -> dict[str, Any]:
    """The tables of a TOML file, which is to be a `what`."""
    text = Source(path).text()
    try:
        return parse_toml(text)
    except ValueError as error:
        raise InputError(f"not a TOML {what}: {error}", path) from error
