"""A fitted estimator as plain data, and back.

JSON values and arrays of numbers stand for themselves, and anything else is `[tag, ...]`.
Restoring imports nothing and calls no function that the data names: it fills in the attributes of
estimator classes that are already loaded, and of the few other classes that are listed here.
Trees are checked, since scikit-learn's compiled code walks them without any checks of its own.

skops would not open the models of 0.1.0, checks no tree, and writes other bytes for the same seed.
"""

import sys
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.lib.recfunctions import repack_fields
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.tree._tree import NODE_DTYPE, Tree
from sklearn.utils import Bunch

from corefkit.arrays import Array, Bools, Ints
from corefkit.errors import ModelError, PluginError

_PARTS = (
    "sklearn._loss.link.",
    "sklearn._loss.loss.",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
)
"""The classes of plain data that estimators hold, besides other estimators."""
_OPENS_FILES = ("sklearn.datasets.", "sklearn.feature_extraction.")
_FOR_TRAINING = frozenset({"_loss_function_", "_optimizer", "closs", "score_func"})
"""Attributes that prediction does not read, and that are not plain data."""
_FOR_THIS_MACHINE = frozenset({"memory", "n_jobs"})


def stored(value: Any, path: str = "") -> Any:
    """The value as plain data. `path` says where it was found, for messages."""
    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if isinstance(value, np.random.RandomState | np.random.Generator):
        return None
    if isinstance(value, np.generic):
        return ["scalar", np.array([value])]
    if isinstance(value, np.dtype):
        return ["dtype", value.str]
    if kind is np.ndarray and not value.dtype.hasobject:
        return value
    if kind is np.ndarray:
        return ["objects", list(value.shape), [stored(item, path) for item in value.flat]]
    if kind in (list, tuple):
        return [kind.__name__, [stored(item, path) for item in value]]
    if kind in (dict, Bunch):
        return [kind.__name__, [[stored(k), stored(v, f"{path}[{k}]")] for k, v in value.items()]]
    if sparse.issparse(value):
        rows = value.tocsr()
        return ["sparse", list(rows.shape), rows.data, rows.indices, rows.indptr]
    if kind is Tree:
        state = value.__getstate__()
        nodes = repack_fields(state["nodes"])  # its padding is whatever was in memory
        shape = [value.n_features, value.max_depth, value.n_classes.copy()]
        return ["tree", *shape, nodes, state["values"]]
    if not isinstance(value, BaseEstimator) and not _name(kind).startswith(_PARTS):
        hint = "; try algorithm='brute'" if path.endswith("._tree") else ""
        raise PluginError(f"{path} is a {kind.__name__}, which only pickle could store{hint}")
    path, left_out = path or kind.__name__, _FOR_TRAINING | _FOR_THIS_MACHINE
    attributes = {
        key: None if key in left_out else stored(item, f"{path}.{key}")
        for key, item in vars(value).items()
    }
    return ["object", _name(kind), attributes]


def restored(data: Any, like: Any) -> Any:
    """The estimator that `stored` described, which must be of the class of `like`."""
    own = {type(one) for one in like.get_params().values() if isinstance(one, BaseEstimator)}
    try:
        estimator = _restored(data, {type(like), *own})
        if type(estimator) is not type(like):
            raise ValueError(f"it is no {type(like).__name__}")
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise ModelError(f"the stored estimator cannot be restored: {error}") from error
    return estimator


def _restored(data: Any, own: Collection[type]) -> Any:
    match data:
        case None | bool() | int() | float() | str() | np.ndarray():
            return data
        case ["scalar", array]:
            return array[0]
        case ["dtype", str(code)]:
            return np.dtype(code)
        case ["objects", shape, items]:
            return np.fromiter((_restored(item, own) for item in items), object).reshape(shape)
        case ["list" | "tuple" as tag, items]:
            values = [_restored(item, own) for item in items]
            return values if tag == "list" else tuple(values)
        case ["dict" | "Bunch" as tag, items]:
            mapping = {_restored(key, own): _restored(item, own) for key, item in items}
            return mapping if tag == "dict" else Bunch(**mapping)
        case ["sparse", shape, *arrays]:
            matrix = sparse.csr_matrix(tuple(arrays), tuple(shape))
            matrix.check_format(full_check=True)
            return matrix
        case ["tree", *parts]:
            return _restored_tree(*parts)
        case ["object", str(name), dict(attributes)]:
            value: Any = object.__new__(_class(name, own))
            for key, item in attributes.items():
                vars(value)[key] = None if key in _FOR_THIS_MACHINE else _restored(item, own)
            _check_trees(value)
            return value
    raise ValueError("it holds a value of no known kind")


def _class(name: str, own: Collection[type]) -> type:
    """A class of scikit-learn, or one that the learner's own estimator is made of."""
    for kind in own:
        if _name(kind) == name:
            return kind
    module, _, bare = name.rpartition(".")
    found = vars(sys.modules[module]).get(bare) if module in sys.modules else None
    if isinstance(found, type) and _name(found) == name and not name.startswith(_OPENS_FILES):
        is_estimator = name.startswith("sklearn.") and issubclass(found, BaseEstimator)
        if is_estimator or name.startswith(_PARTS):
            return found
    raise ValueError(f"{name} is not a class that it may hold")


def _name(kind: type) -> str:
    """A class from outside scikit-learn goes by its bare name: a plugin file's module may vary."""
    ours = kind.__module__.startswith("sklearn.")
    return f"{kind.__module__}.{kind.__name__}" if ours else kind.__name__


def _restored_tree(width: int, depth: int, classes: Ints, nodes: Array, values: Array) -> Any:
    """A decision tree over `width` columns."""
    _require(nodes.dtype.names == NODE_DTYPE.names)
    nodes = nodes.astype(NODE_DTYPE)
    left, right = nodes["left_child"], nodes["right_child"]
    _check_nodes(left != -1, left, right, nodes["feature"], width)
    _require(values.shape == (len(nodes), 1, *classes.tolist()) and values.size)
    tree = Tree(width, classes.astype(np.intp), 1)
    tree.__setstate__(
        {"max_depth": depth, "node_count": len(nodes), "nodes": nodes, "values": values}
    )
    return tree


def _check_trees(estimator: Any) -> None:
    """An estimator checks the width of a matrix, so its trees must be of that width."""
    attributes = vars(estimator)
    if "tree_" in attributes:
        _require(estimator.tree_.n_features == estimator.n_features_in_)
    if "n_trees_per_iteration_" in attributes and "estimators_" in attributes:
        _require(estimator.estimators_.shape[1] == estimator.n_trees_per_iteration_)
        _require(len({member.tree_.n_features for member in estimator.estimators_.flat}) == 1)
    for trees in attributes.get("_predictors", ()):  # histogram boosting has a layout of its own
        for tree in trees:
            nodes, width = tree.nodes, estimator.n_features_in_
            inner = nodes["is_leaf"] == 0
            _check_nodes(inner, nodes["left"], nodes["right"], nodes["feature_idx"], width)
            _require(not nodes["is_categorical"].any())


def _check_nodes(inner: Bools, left: Ints, right: Ints, feature: Ints, width: int) -> None:
    """Children come after their parent, so every walk stays in the tree and ends."""
    _require(inner.ndim == 1 and len(inner))
    own = np.flatnonzero(inner)
    for child in (left[own], right[own]):
        _require(((child > own) & (child < len(inner))).all())
    _require(((feature[own] >= 0) & (feature[own] < width)).all())


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError("one of its trees is damaged")
