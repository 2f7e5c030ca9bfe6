"""What fitted models share: checks on stored states, which may hold anything, and their reasons."""

from typing import Any

import numpy as np

from corefkit.arrays import Array, Floats, Ints
from corefkit.contracts import State
from corefkit.errors import ModelError
from corefkit.table import Feature, Table

Reasons = list[list[tuple[str, float | None]]]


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


def weighed(table: Table, contributions: Floats) -> Reasons:
    """Each row's features with their values, by falling size of their non-zero contributions.

    Where there are several outputs, the contributions are those to the likeliest class.
    """
    features = table.features
    reasons: Reasons = []
    for values, weights in zip(table.dense(), contributions, strict=True):
        order = np.argsort(-np.abs(weights), kind="stable")[: np.count_nonzero(weights)]
        reasons.append([(_stated(features[i], values[i]), float(weights[i])) for i in order])
    return reasons


def _stated(feature: Feature, value: float) -> str:
    if np.isnan(value):
        return f"{feature.name} is missing"
    if feature.categories is None:
        return f"{feature.name} = {value:.4g}"
    return f"{feature.name} = {feature.categories[int(value)]}"
