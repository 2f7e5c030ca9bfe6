"""A model in words: how it was made, and what its learner learned."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from corefkit._pipeline.features.tabulating import classes_seen
from corefkit._pipeline.pipeline import Pipeline
from corefkit._runtime.models.model_file import Model
from corefkit._runtime.plugins.registry import Registry
from corefkit.errors import UsageError


def report(model: Model) -> Iterator[str]:
    """Lines on the recipe, the data and the scores. They need none of the model's plugins."""
    manifest = model.manifest
    yield "Recipe"
    for key, value in model.recipe.items():
        yield from _settings(key, value)
    yield "Training"
    for corpus in manifest["corpora"]:
        yield _line("corpus", corpus["name"])
        yield from (
            _line(f"  {key}", corpus[key]) for key in ("credit", "licence") if key in corpus
        )
    yield _line("documents", manifest["documents"])
    if start := manifest.get("init"):
        yield _line("went on from", f"{start['name']}, with {start['documents']:,} of them")
    yield _line("instances", _listed(manifest["instances"], "{value:,} of {key}"))
    yield _line("columns", len(manifest["features"]))
    if manifest["reduction"]:
        yield _line("ranker", "made from the learner's classifier")
    if manifest.get("annotator"):
        yield _line("annotated by", manifest["annotator"])
    if manifest.get("encoder"):
        yield _line("encoded by", manifest["encoder"])
    yield _line("versions", _listed(manifest["versions"], "{key} {value}"))
    if dev := dev_scores(manifest):
        yield "Dev scores"
        yield _line("F1", dev)
        yield _line("signature", manifest["dev"].get("signature"))


def dev_scores(manifest: Mapping[str, Any]) -> str:
    """Each metric's F1 on the dev data, or nothing if there was none."""
    scores = manifest["dev"] or {}
    f1 = {key: one.get("f1") for key, one in scores.items() if isinstance(one, Mapping)}
    return _listed({k: v for k, v in f1.items() if isinstance(v, float)}, "{key} {value:.2f}")


def learned_by(model: Model, registry: Registry) -> str:
    """The fitted learner's account of itself, if it has a `describe`."""
    fitted = Pipeline.load(model, registry).linker.fitted
    if not hasattr(fitted.model, "describe"):
        name = model.recipe["learner"]["name"]
        raise UsageError(f"the learner {name} cannot describe what it learned")
    names = classes_seen(fitted.state)
    legend = ", ".join(f"class {number} is {name!r}" for number, name in enumerate(names))
    return "\n".join(filter(None, [legend, fitted.model.describe()]))


def _settings(path: str, value: Any) -> Iterator[str]:
    """A part of a recipe, by the paths that `--set` takes."""
    if _is_component(value):
        yield _line(path, value["name"])
        yield from _options(path, value)
    elif value and isinstance(value, list) and all(map(_is_component, value)):
        yield _line(path, ",".join(one["name"] for one in value))
        for one in value:
            yield from _options(f"{path}.{one['name']}", one)
    else:
        yield _line(
            path, value if isinstance(value, str) else json.dumps(value).replace("null", "none")
        )


def _is_component(value: Any) -> bool:
    return isinstance(value, Mapping) and isinstance(value.get("name"), str)


def _options(path: str, spec: Mapping[str, Any]) -> Iterator[str]:
    for key, value in spec.items():
        if key != "name":
            yield from _settings(f"{path}.{key}", value)


def _listed(values: Mapping[str, Any], pattern: str) -> str:
    return ", ".join(pattern.format(key=key, value=value) for key, value in values.items())


def _line(name: str, value: object) -> str:
    return f"  {name:36} {value}"
