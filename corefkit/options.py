"""How a component declares its options, which hold JSON values. A plain attrs field is one too."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import NOTHING, field

__all__ = ["Spec", "nested", "option", "versions"]

Spec = str | Mapping[str, Any]
"""A component as a recipe gives it: its name, or a table of `name` and its options."""


def option(
    default: Any,
    summary: str,
    *,
    retrain: bool = True,
    low: float | None = None,
    high: float | None = None,
    formerly: Any = NOTHING,
) -> Any:
    """An option with a summary and inclusive bounds.

    With `retrain=False` it acts only when resolving, so `--set` may change it on a trained model.
    A model from before the option existed gets `formerly`, or without that the default.
    """

    def check(_: object, attribute: Any, value: Any) -> None:
        if value is not None and low is not None and not value >= low:
            raise ValueError(f"{attribute.name} must be at least {low}, not {value}")
        if value is not None and high is not None and not value <= high:
            raise ValueError(f"{attribute.name} must be at most {high}, not {value}")

    metadata = {"summary": summary, "retrain": retrain}
    if formerly is not NOTHING:
        metadata["formerly"] = formerly
    return field(default=default, validator=check, kw_only=True, metadata=metadata)


def versions(*offered: int) -> Any:
    """The option `version` of a component whose values have changed: `versions(1, 2)`.

    A component without it is version 1. Training takes the highest unless the recipe names one, and
    a model keeps the one that it was trained with.
    """
    summary = f"The version of its values: {' or '.join(map(str, offered))}."
    metadata = {"summary": summary, "versions": offered, "formerly": 1}
    return field(default=max(offered), kw_only=True, metadata=metadata)


def nested(kind: str, default: Spec | Sequence[Spec] | None, summary: str) -> Any:
    """An option that is another component, or a list of them, which the registry builds."""
    return field(kw_only=True, metadata={"summary": summary, "kind": kind, "default": default})
