"""A description of every component on offer, with its options."""

import json
from typing import Any

import attrs

from corefkit._plugins.components import default_of, options_of
from corefkit._plugins.registry import Registry
from corefkit.hookspecs import HOOKS


def catalogue(registry: Registry) -> list[dict[str, Any]]:
    """One JSON object for each component, in the order of the stages."""
    kinds = list(HOOKS)
    return [
        {
            "kind": entry.kind,
            "name": entry.name,
            "plugin": entry.plugin,
            "summary": entry.summary,
            "options": {name: _described(one) for name, one in options_of(entry.component).items()},
        }
        for entry in sorted(registry.entries, key=lambda e: (kinds.index(e.kind), e.name))
    ]


def _described(option: "attrs.Attribute[Any]") -> dict[str, Any]:
    described = {"summary": option.metadata.get("summary", "")}
    if (default := default_of(option)) is not attrs.NOTHING:
        described["default"] = json.loads(json.dumps(default, default=str))
    if "kind" in option.metadata:
        described["kind"] = option.metadata["kind"]
    return {**described, "retrain": option.metadata.get("retrain", True)}
