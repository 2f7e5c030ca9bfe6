"""Checks on stored states, which come from files and so may hold anything."""

from typing import Any

import numpy as np

from corefkit.arrays import Array, Floats, Ints
from corefkit.contracts import State
from corefkit.errors import ModelError


def require(condition: Any, what: str) -> None:
    """Refuse a state whose `what` fails a check."""
    if not condition:
        raise ModelError(f"the learner's stored state is damaged: bad {what}")


def require_fit(condition: Any) -> None:
    """Refuse a table whose columns are not those of the state."""
    if not condition:
        raise ModelError("the learner was trained on other columns than it is now given")


def count(state: State, key: str, low: int = 0, high: int = 2**24) -> int:
    """A whole number within inclusive bounds."""
    value = _item(state, key)
    require(type(value) is int and low <= value <= high, key)
    return int(value)


def parts(state: State, key: str) -> list[State]:
    """A list of at least one inner state."""
    value = _item(state, key)
    require(isinstance(value, list | tuple) and value, key)
    return list(value)


def floats(state: State, key: str, *shape: int | None) -> Floats:
    """An array of finite numbers. `None` in the shape stands for any length."""
    array = _array(state, key, shape)
    require(array.dtype.kind == "f" and array.itemsize <= 8 and np.isfinite(array).all(), key)
    return array


def ints(state: State, key: str, length: int | None, low: int = 0, high: int = 2**32) -> Ints:
    """A flat array of whole numbers from `low` up to, but not including, `high`."""
    array = _array(state, key, (length,))
    require(array.dtype.kind in "iu" and ((array >= low) & (array < high)).all(), key)
    return array.astype(np.int64)


def _array(state: State, key: str, shape: tuple[int | None, ...]) -> Array:
    array: Array = _item(state, key)
    require(isinstance(array, np.ndarray) and array.ndim == len(shape), key)
    require(all(want in (None, got) for want, got in zip(shape, array.shape, strict=True)), key)
    return array


def _item(state: State, key: str) -> Any:
    require(hasattr(state, "keys") and key in state, key)
    return state[key]
