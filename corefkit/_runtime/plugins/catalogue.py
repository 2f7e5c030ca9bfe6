"""Going over all the components: to describe them, or to ask each one a question."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import attrs

from corefkit._runtime.plugins.components import build, default_of, options_of
from corefkit._runtime.plugins.registry import Registry, cause_of
from corefkit.errors import PluginError, UsageError, unknown, warn
from corefkit.hookspecs import HOOKS

_T = TypeVar("_T")


def catalogue(registry: Registry, kind: str | None = None) -> list[dict[str, Any]]:
    """One JSON object for each component, or each of one kind, in the order of the stages.

    A name that two plugins claim is warned of.
    """
    kinds = list(HOOKS)
    if kind is not None and kind not in kinds:
        raise unknown("kind", kind, kinds)
    entries = [entry for entry in registry.entries if kind in (None, entry.kind)]
    entries.sort(key=lambda entry: (kinds.index(entry.kind), entry.name))
    for claim in dict.fromkeys((entry.kind, entry.name) for entry in entries):
        try:
            registry.find(*claim)
        except PluginError as clash:
            warn(str(clash))
    return [
        {
            "kind": entry.kind,
            "name": entry.name,
            "plugin": entry.plugin,
            "summary": entry.summary,
            "options": {name: _described(one) for name, one in options_of(entry.component).items()},
        }
        for entry in entries
    ]


def _described(option: "attrs.Attribute[Any]") -> dict[str, Any]:
    described = {"summary": option.metadata.get("summary", "")}
    if (default := default_of(option)) is not attrs.NOTHING:
        described["default"] = json.loads(json.dumps(default, default=str))
    if "kind" in option.metadata:
        described["kind"] = option.metadata["kind"]
    return {**described, "retrain": option.metadata.get("retrain", True)}


def survey(registry: Registry, kind: str, ask: Callable[[Any], _T]) -> dict[str, _T]:
    """What each component answers with its default options. A faulty one is only warned of."""
    answers = {}
    for name in registry.names(kind):
        try:
            entry = registry.find(kind, name)
        except PluginError as clash:
            warn(str(clash))
            continue
        try:
            answers[name] = ask(build(registry, kind, name))
        except UsageError:  # it needs an option, so it is used only when it is named
            continue
        except Exception as error:
            warn(f"the {kind} {name} of {entry.owner} is left out: {cause_of(error)}")
    return answers
