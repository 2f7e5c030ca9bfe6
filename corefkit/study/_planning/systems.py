"""From the entries of a study file to the systems that they stand for."""

import itertools
import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from corefkit._runtime.models.lookup import find_model
from corefkit._runtime.models.needs import recipe_of
from corefkit._runtime.models.recipe import STAGES, Recipe, read_recipe, shipped_recipes
from corefkit._runtime.plugins.registry import Registry
from corefkit.errors import UsageError, unknown
from corefkit.study._planning.ablation import check_patterns
from corefkit.study._planning.file import Size, StudyFile, SystemEntry, dotted, structured, within

MOST_COMBINATIONS = 10_000

Settings = Mapping[str, Any]


@frozen(eq=False, kw_only=True)
class System:
    """A recipe with the ways in which it is varied, or the output of an outside system."""

    name: str
    sizes: tuple[Size, ...]
    recipe: Recipe | None = None
    settings: Settings = field(factory=dict)
    """Those that made `recipe`."""
    output: str | Mapping[str, str] | None = None
    """For an outside system: its response, or one for each corpus."""
    reader: Settings = field(factory=dict)
    """The options with which that is read."""
    tune: Mapping[str, Sequence[Any]] = field(factory=dict)
    sweep: Mapping[str, Sequence[Any]] = field(factory=dict)
    stage_sizes: Mapping[str, Size] = field(factory=dict)
    hidden: tuple[str, ...] = ()
    """Patterns of the columns that its learner does not see."""
    whole: str | None = None
    """The system that this one is an ablation of."""
    cell: tuple[str, ...] = ()
    """Its label on each axis of its grid."""
    entry: int = 0
    """Which of the file's entries it comes from."""

    def varied(self, choice: Settings, registry: Registry) -> Recipe:
        """Its recipe with tuned or swept values. A component among them takes its settings anew."""
        assert self.recipe is not None
        return self.recipe.changed(_layered(_below(self.settings, choice), choice), registry)


def systems_of(file: StudyFile, folder: Path, extra: Settings, registry: Registry) -> list[System]:
    """Every system, with each of its recipes checked. `extra` settings apply to them all."""
    if "seed" in extra and file.seeds:
        raise UsageError("--set seed has no effect, since the study lists its seeds")
    systems: list[System] = []
    for number, table in enumerate(file.systems, 1):
        with within(f"system {table.get('name', number)!r}"):
            entry = structured(SystemEntry, table)
            if entry.output is not None:
                systems.append(_outside(entry, table, file))
                continue
            if entry.reader:
                raise UsageError("reader is for a system with an output; a corpus has its own")
            for system in _cells(entry, file, folder, extra, registry):
                for each in (system, *_ablations(system, entry, registry)):
                    _check(each, file, registry)
                    systems.append(evolve(each, entry=number))
    for name, count in Counter(system.name for system in systems).items():
        if count > 1:
            raise UsageError(f"two systems are named {name!r}")
    return systems


def combinations(axes: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Every choice of one value for each path. With no path, there is one empty choice."""
    if math.prod(map(len, axes.values())) > MOST_COMBINATIONS:
        raise UsageError(f"{', '.join(axes)} make more than {MOST_COMBINATIONS:,} combinations")
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def label(path: str, value: Any) -> str:
    """A setting in few words: `c5`, `lightgbm(trees=50)` or `threshold=0.7`."""
    text = value_label(value)
    return text if path in STAGES else f"{path.rpartition('.')[2]}={text}"


def value_label(value: Any) -> str:
    """An option's value, as a table shows it."""
    if isinstance(value, list):
        return "+".join(map(value_label, value))
    if isinstance(value, dict):
        options = " ".join(f"{k}={value_label(v)}" for k, v in value.items() if k != "name")
        return f"{value.get('name', '')}({options})" if options else str(value.get("name"))
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _outside(entry: SystemEntry, table: Settings, file: StudyFile) -> System:
    for key in sorted(table.keys() - {"name", "output", "reader"}):
        raise UsageError(f"a system with an output is not trained here, so it takes no {key}")
    if not entry.name:
        raise UsageError("a system with an output needs a name")
    if not entry.output:
        raise UsageError("output must not be empty")
    sizes = _sizes(file.sizes)
    return System(name=entry.name, sizes=sizes, output=entry.output, reader=entry.reader)


def _cells(
    entry: SystemEntry, file: StudyFile, folder: Path, extra: Settings, registry: Registry
) -> Iterator[System]:
    given = entry.recipe or file.recipe
    if not given:
        raise UsageError("name a recipe, or the output of an outside system")
    start = _recipe(given, folder, registry)
    stage_sizes = {**file.stage_sizes, **entry.stage_sizes}
    for stage in stage_sizes.keys() - {"detector", "strategy"}:
        raise unknown("stage of stage_sizes:", stage, ("detector", "strategy"))
    grid = _axes("grid", entry.grid)
    if not entry.name and not grid:
        raise UsageError("a system without a grid needs a name")
    tune, sweep = _axes("tune", entry.tune), _axes("sweep", entry.sweep)
    for choice in combinations(grid):
        _refuse_overriding(choice, "the grid", extra, "--set")
        for key, axes in (("tune", tune), ("sweep", sweep)):
            for varied in _each_value(axes):
                _refuse_overriding(choice, "the grid", varied, key)
        _refuse_overriding({"features": None} if entry.ablate else {}, "ablate", tune, "tune")
        cell = tuple(label(*setting) for setting in choice.items())
        # The layers are the study's, the system's, its grid's and the command line's.
        settings = _layered(dotted(file.settings), dotted(entry.settings), choice, extra)
        yield System(
            name=", ".join(filter(None, (entry.name, *cell))),
            sizes=_sizes(file.sizes if entry.sizes is None else entry.sizes),
            recipe=start.changed(settings, registry),
            settings=settings,
            tune=tune,
            sweep=sweep,
            stage_sizes={stage: Size.of(size) for stage, size in stage_sizes.items()},
            cell=cell,
        )


def _recipe(given: str | Settings, folder: Path, registry: Registry) -> Recipe:
    if not isinstance(given, str):
        return Recipe.of(given, registry)
    if given.endswith(".toml") or given in shipped_recipes():
        return read_recipe(shipped_recipes().get(given, folder / given), registry)
    model = find_model(
        given if given in registry.names("model") else folder / given, None, registry
    )
    return evolve(recipe_of(model, registry), guidelines=None)  # they were its own data's


def _sizes(values: Sequence[int | str]) -> tuple[Size, ...]:
    if not values:
        raise UsageError("sizes must not be empty")
    return tuple(sorted(set(map(Size.of, values))))


def _axes(key: str, table: Settings) -> dict[str, list[Any]]:
    axes = dotted(table)
    for path, values in axes.items():
        if not isinstance(values, list) or not values:
            raise UsageError(f"{key} takes a list of values for {path}, not {values!r:.80}")
        if len({value_label(value) for value in values}) < len(values):
            raise UsageError(f"{key} repeats a value of {path}")
        if path == "seed":
            raise UsageError(f"{key} cannot vary the seed; list the study's seeds")
    return axes


def _each_value(axes: Mapping[str, Sequence[Any]]) -> list[Settings]:
    return [{path: value} for path, values in axes.items() for value in values]


def _ablations(system: System, entry: SystemEntry, registry: Registry) -> Iterator[System]:
    assert system.recipe is not None
    features = system.recipe.features

    def without(what: str, **changes: Any) -> System:
        name = f"{system.name} without {what}"
        return evolve(system, name=name, whole=system.name, sweep={}, cell=(), **changes)

    for name in entry.ablate:
        if name not in (names := [spec["name"] for spec in features]):
            raise unknown("featurizer of this recipe:", name, names)
        kept = [spec for spec in features if spec["name"] != name]
        yield without(name, recipe=system.recipe.changed({"features": kept}, registry))
    for patterns in entry.ablate_columns:
        hidden = tuple(pattern.strip() for pattern in patterns.split(","))
        check_patterns(hidden, system.recipe, registry)
        yield without(patterns, hidden=hidden)


def _check(system: System, file: StudyFile, registry: Registry) -> None:
    """Build every component of every recipe that the system may come to use."""
    for settings in (*combinations(system.tune), *_each_value(system.sweep)):
        recipe = system.varied(settings, registry)
        if file.task == "pronouns" and recipe.mentions != "given":
            raise UsageError('the pronoun task works on given mentions; set mentions = "given"')
        # Its parser and detector have learned from every training document that is not held out.
        if recipe.held_out and system.tune and file.tune_on != "dev":
            raise UsageError('a recipe with held_out cannot be tuned in folds; set tune_on = "dev"')
        if recipe.held_out and system.stage_sizes:
            raise UsageError("with held_out, every stage takes the run's size; drop stage_sizes")
        recipe.check(registry)


def _layered(*layers: Settings) -> dict[str, Any]:
    """The settings together. A later layer wins, also with an option inside a component's table."""
    merged: dict[str, Any] = {}
    for layer in layers:
        decided = _paths_of(layer)
        merged = {path: v for path, v in merged.items() if _usual(path) not in decided} | {**layer}
    return merged


def _below(settings: Settings, components: Settings) -> dict[str, Any]:
    """Those settings that are options of the components which the others replace."""
    prefixes = tuple(f"{_usual(path)}." for path in components)
    return {path: value for path, value in settings.items() if _usual(path).startswith(prefixes)}


def _refuse_overriding(named: Settings, what: str, others: Settings, who: str) -> None:
    """What a system's name says of it must hold in each of its runs."""
    for path in sorted(_paths_of(named) & _paths_of(others)):
        raise UsageError(f"both {what} and {who} set {path}, so a run would belie its name")


def _paths_of(settings: Settings) -> set[str]:
    """The dotted path of everything that the settings spell out."""
    return {inner for path, value in settings.items() for inner in _paths(_usual(path), value)}


def _paths(path: str, value: Any) -> Iterator[str]:
    yield path
    if isinstance(value, Mapping):
        for key in value.keys() - {"name"}:
            yield from _paths(f"{path}.{key}", value[key])
    for item in value if isinstance(value, list) else ():
        if isinstance(item, Mapping):
            yield from _paths(f"{path}.{item.get('name')}", item)


def _usual(path: str) -> str:
    key, dot, rest = path.partition(".")
    return f"features{dot}{rest}" if key == "featurizer" else path
