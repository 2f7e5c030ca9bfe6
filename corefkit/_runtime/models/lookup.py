"""Which model a path, a name or a strategy stands for."""

import os
from pathlib import Path
from typing import Any, TypeVar

from corefkit._runtime.models.archive import LIMIT_SETTING
from corefkit._runtime.models.model_file import MAX_UNPACKED, Model
from corefkit._runtime.plugins.catalogue import survey
from corefkit._runtime.plugins.components import build, checked
from corefkit._runtime.plugins.registry import Registry
from corefkit.errors import ModelError, UsageError, unknown

ModelOrName = Model | str | os.PathLike[str]
_Given = TypeVar("_Given")


def find_model(
    model: ModelOrName | None, strategy: str | None, registry: Registry, max_unpacked: Any = None
) -> Model:
    """The model asked for; else the strategy's ready model; else the default one.

    `max_unpacked` is the value of the setting that limits a model's size, if it was given.
    """
    limit = MAX_UNPACKED if max_unpacked is None else checked(max_unpacked, int, LIMIT_SETTING)
    if strategy is not None:
        registry.find("strategy", strategy)
    if model is None:
        return Model.open(_ready(strategy or _default(registry), registry), limit)
    model = member_of(model, strategy, registry)
    found = model if isinstance(model, Model) else Model.open(_path(model, registry), limit)
    if strategy is not None and (own := found.recipe["strategy"]["name"]) != strategy:
        named = "" if isinstance(model, Model) else f" {os.fspath(model)}"
        raise UsageError(f"the model{named} has the strategy {own}, not {strategy}")
    return found


def member_of(model: _Given, strategy: str | None, registry: Registry) -> _Given | str:
    """The model of a family that has this strategy, as `large-round-robin`; else the model."""
    is_name = isinstance(model, str) and not os.path.isfile(model)  # noqa: PTH113, it may be too long
    member = f"{model}-{strategy}"
    return member if is_name and member in registry.names("model") else model


def _path(model: str | os.PathLike[str], registry: Registry) -> Path:
    if not isinstance(model, str | os.PathLike):
        raise UsageError(f"a model is a name, a path or a Resolver, not {type(model).__name__}")
    path = Path(model)
    if not isinstance(model, str) or os.path.isfile(model):  # noqa: PTH113, a name may be too long
        return path
    if model in registry.names("model"):
        return _ready(model, registry)
    if path.suffix or path.name != model:
        return path
    raise unknown("model", model, registry.names("model"))


def _ready(name: str, registry: Registry) -> Path:
    if name not in registry.names("model"):
        raise UsageError(
            f"the strategy {name} has no ready model; make one with 'corefkit train', "
            "and name it with --model"
        )
    return Path(build(registry, "model", name).path)


def _default(registry: Registry) -> str:
    if not (priorities := survey(registry, "model", lambda model: float(model.priority))):
        raise ModelError("no installed plugin has a ready model; name a model file or a recipe")
    return max(priorities, key=priorities.__getitem__)
