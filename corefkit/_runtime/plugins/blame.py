"""Naming the component that failed or broke its contract, as the user knows it.

Code that runs a component has only an object, which may be something that the component's `load`
returned. Its name and its plugin are filled in further up, by `blaming`.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from corefkit._runtime.plugins.registry import Registry, cause_of
from corefkit.contracts import State
from corefkit.errors import CorefkitError, PluginError

_PLAIN = (str, int, float, type(None), np.generic, np.ndarray)


class _ComponentError(PluginError):
    unnamed: tuple[str, type, str, str] | None = None
    """The component's kind and class, and the words before and after its name."""

    def about(self, kind: str, component: object, before: str, after: str) -> PluginError:
        self.unnamed = kind, type(component), before, after
        self.word(f"{before}the {kind} {type(component).__name__}{after}")
        return self

    def word(self, message: str) -> None:
        self.message, self.args = message, (message,)


class CrashError(_ComponentError):
    """An ordinary exception in a component. Other documents may well get past it."""


def breach(kind: str, component: object, fault: str) -> PluginError:
    """The error for a component that `fault` goes on to describe, as in "predicted NaN"."""
    return _ComponentError("").about(kind, component, "", f" {fault}")


@contextmanager
def running(kind: str, component: object) -> Iterator[None]:
    """An ordinary exception in the block is this component's. The innermost block decides."""
    try:
        yield
    except (CorefkitError, MemoryError):
        raise
    except Exception as error:
        cause = f"unexpected {cause_of(error)}, in "
        raise CrashError("").about(kind, component, cause, "") from error


@contextmanager
def blaming(registry: Registry, recipe: Mapping[str, Any]) -> Iterator[None]:
    """A component's fault within the block is reported under its name, with its plugin."""
    try:
        yield
    except _ComponentError as error:
        if error.unnamed:
            kind, culprit, before, after = error.unnamed
            of_kind = [entry for entry in registry.entries if entry.kind == kind]
            staged = [e for e in of_kind if e.name == (recipe.get(kind) or {}).get("name")]
            exact = [entry for entry in staged + of_kind if entry.component is culprit]
            for entry in (exact or staged)[:1]:
                error.word(f"{before}the {kind} {entry.name} of {entry.owner}{after}")
                error.unnamed = None
        raise


def learned(kind: str, component: object, fit: Callable[..., State], *arguments: Any) -> State:
    """What a component's `fit` returns, if a model file can hold it."""
    with running(kind, component):
        state = fit(*arguments)
    if not isinstance(state, Mapping):
        raise breach(kind, component, f"must learn a mapping, not a {type(state).__name__}")
    waiting: list[Any] = [state]
    while waiting:
        value = waiting.pop()
        if isinstance(value, Mapping | list | tuple):
            waiting += value.values() if isinstance(value, Mapping) else value
        elif not isinstance(value, _PLAIN) or (
            isinstance(value, np.ndarray) and value.dtype.hasobject
        ):
            limit = "only JSON values and arrays of numbers can be stored"
            raise breach(kind, component, f"learned a {type(value).__name__}; {limit}")
    return state
