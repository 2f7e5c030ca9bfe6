"""Checks on stored trees, which scikit-learn's compiled code walks without any of its own."""

from typing import Any

import numpy as np
from sklearn.tree._tree import NODE_DTYPE, Tree

from corefkit.arrays import Array, Bools, Ints


def restored_tree(width: int, depth: int, classes: Ints, nodes: Array, values: Array) -> Any:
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


def check_trees(estimator: Any) -> None:
    """An estimator checks the width of a matrix, so its trees must be of that width."""
    attributes = vars(estimator)
    if "tree_" in attributes:
        _require(estimator.tree_.n_features == estimator.n_features_in_)
    if "n_trees_per_iteration_" in attributes and "estimators_" in attributes:
        _require(estimator.estimators_.shape[1] == estimator.n_trees_per_iteration_)
        _require(len({member.tree_.n_features for member in estimator.estimators_.flat}) == 1)


def check_boosted_trees(estimator: Any) -> None:
    """The trees of histogram boosting, which have a layout of their own."""
    for trees in vars(estimator).get("_predictors", ()):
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
