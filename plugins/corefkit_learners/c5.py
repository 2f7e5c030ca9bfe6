"""The `c5` learner: an entropy tree with C4.5's pruning, and C5.0's costs and boosting."""

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints
from corefkit.contracts import State
from corefkit.errors import ModelError
from corefkit.options import option
from corefkit.progress import step
from corefkit.table import Table
from corefkit_learners.c5_trees import MAX_DEPTH, Attribute, Tree, Trees, attributes_of, matrix_of

_CHUNK = 65_536
_MARGIN = 0.1
"""As in C4.5, the simpler tree wins unless it is worse by more than this many errors."""


@frozen
class C5:
    """A decision tree with error-based pruning, in the manner of C5.0."""

    confidence: float = option(
        0.25, "The confidence factor; a lower one prunes more.", low=1e-6, high=0.999
    )
    min_cases: int = option(2, "The fewest cases in a leaf.", low=1)
    costs: tuple[float, ...] = option(
        (), "The cost of misclassifying a case of each class, in order; 1 where none is given."
    )
    trials: int = option(1, "The most trees that boosting grows.", low=1)

    def __attrs_post_init__(self) -> None:
        if not all(1e-6 <= cost <= 1e6 for cost in self.costs):
            raise ValueError(f"costs must lie between 1e-6 and 1e6, not {list(self.costs)}")

    def fit(self, table: Table, labels: Ints, seed: int) -> State:
        classes = int(labels.max()) + 1
        if len(self.costs) > classes:
            raise ModelError(f"c5 has {len(self.costs)} costs, but the data has {classes} classes")
        costs = np.array([*self.costs, *[1.0] * (classes - len(self.costs))], dtype=np.float64)
        attributes = attributes_of(table, labels) or [Attribute(0, table.features[0].name)]
        rows, repeats = _distinct(table, attributes, labels)
        matrix, labels = matrix_of(table.take(rows), attributes), labels[rows]
        weights = repeats * costs[labels]
        trees: list[Tree] = []
        votes: list[float] = []
        with step("Growing decision trees", self.trials) as advance:
            for _ in range(self.trials):
                weights *= len(table) / weights.sum()  # pruning reads weights as numbers of cases
                grown = self._grow(matrix, labels, weights, seed)
                pruner = Pruner(matrix, labels, weights, self.confidence)
                tree = pruner.prune(grown, np.arange(len(rows))).flattened()
                wrong = tree.cases.argmax(axis=1)[tree.leaves(matrix)] != labels
                # AdaBoost for several classes (SAMME). Half a case keeps the odds finite.
                errors = weights[wrong].sum()
                odds = (classes - 1) * (len(table) - errors + 0.5) / (errors + 0.5)
                if trees and odds <= 1.001:
                    break
                trees.append(tree)
                votes.append(np.log(max(odds, 1.001)))
                if not wrong.any():
                    break
                weights[wrong] *= odds
                advance(1)
        return Trees(len(table.features), attributes, trees, np.array(votes)).state()

    def load(self, state: State) -> Trees:
        return Trees.load(state)

    def _grow(self, matrix: Floats, labels: Ints, weights: Floats, seed: int) -> "Node":
        from sklearn.tree import DecisionTreeClassifier

        least = (self.min_cases - 1e-6) / weights.sum()
        if least > 0.5:
            return Node()
        grower = DecisionTreeClassifier(
            criterion="entropy",
            max_depth=MAX_DEPTH,
            min_weight_fraction_leaf=least,
            random_state=seed % 2**32,
        )
        grown = grower.fit(matrix.T, labels, sample_weight=weights).tree_
        below, above = grown.children_left.tolist(), grown.children_right.tolist()
        attribute, threshold = grown.feature.tolist(), grown.threshold.tolist()
        nodes = [Node()] * len(below)
        for i in reversed(range(len(nodes))):  # branches come after their test
            if below[i] >= 0:
                nodes[i] = Node(attribute[i], threshold[i], (nodes[below[i]], nodes[above[i]]))
        return nodes[0]


def _distinct(table: Table, attributes: list[Attribute], labels: Ints) -> tuple[Ints, Ints]:
    """One row for each distinct case, and how often it occurs. Flags make most cases repeats."""
    hashes = labels.astype(np.uint64)
    for start in range(0, len(table), _CHUNK):
        own = hashes[start : start + _CHUNK]
        for numbers in matrix_of(table.take(slice(start, start + _CHUNK)), attributes):
            own *= np.uint64(0x9E3779B97F4A7C15)
            own ^= own >> np.uint64(32)
            own += numbers.view(np.uint32)
    _, rows, repeats = np.unique(hashes, return_index=True, return_counts=True)
    return rows, repeats


@frozen(eq=False)
class Node:
    """A test with its two branches, or a leaf with none. Pruning fills in the last two fields."""

    attribute: int = 0
    threshold: float = 0.0
    branches: tuple["Node", ...] = ()
    """For the cases up to the threshold, and for those above it."""
    cases: tuple[float, ...] = ()
    """The weight of each class's training cases here."""
    errors: float = 0.0
    """How many errors the tree from here down is expected to make on as many new cases."""

    def flattened(self) -> Tree:
        nodes, below = [self], []
        for number, node in enumerate(nodes):
            below.append(len(nodes) if node.branches else number)
            nodes += node.branches
        never = np.finfo(np.float64).max  # so that a leaf keeps every row
        return Tree(
            np.array([node.attribute for node in nodes]),
            np.array([node.threshold if node.branches else never for node in nodes]),
            np.array(below),
            np.array([node.cases for node in nodes], dtype=np.float32),
        )


class Pruner:
    """C4.5's error-based pruning (Quinlan 1993, chapter 4), with subtree raising.

    The weighted training cases are given as [attributes, cases].
    """

    def __init__(self, matrix: Floats, labels: Ints, weights: Floats, confidence: float) -> None:
        from scipy.special import betaincinv

        self._matrix, self._labels, self._weights = matrix, labels, weights
        self._classes = int(labels.max()) + 1
        self._quantile, self._level = betaincinv, 1 - confidence

    def prune(self, node: Node, rows: Ints) -> Node:
        """The best of the tree with pruned branches, its larger branch alone, and a leaf."""
        cases = self._cases(rows)
        leaf = Node(cases=tuple(cases.tolist()), errors=self._leaf_errors(cases))
        if not node.branches:
            return leaf
        parts = self._divide(node, rows)
        below, above = map(self.prune, node.branches, parts)
        kept = below.errors + above.errors
        larger, others = (
            (below, parts[1]) if sum(below.cases) >= sum(above.cases) else (above, parts[0])
        )
        raised = self._errors_with(larger, others) if larger.branches else leaf.errors
        if leaf.errors <= min(kept, raised) + _MARGIN:
            return leaf
        if raised <= kept + _MARGIN:
            return self.prune(larger, rows)
        return Node(node.attribute, node.threshold, (below, above), leaf.cases, kept)

    def _errors_with(self, node: Node, rows: Ints) -> float:
        """A pruned tree's expected errors if these cases joined its own."""
        if not len(rows):
            return node.errors
        if not node.branches:
            return self._leaf_errors(self._cases(rows) + node.cases)
        return sum(map(self._errors_with, node.branches, self._divide(node, rows)))

    def _leaf_errors(self, cases: Floats) -> float:
        """The number of cases, times the upper confidence limit of their binomial error rate."""
        counts = cases.tolist()
        total, right = sum(counts), max(counts)
        return float(total * self._quantile(total - right + 1, right, self._level)) if right else 0

    def _cases(self, rows: Ints) -> Floats:
        cases = np.bincount(self._labels[rows], self._weights[rows], self._classes)
        return cases.astype(np.float64, copy=False)

    def _divide(self, node: Node, rows: Ints) -> tuple[Ints, Ints]:
        above = self._matrix[node.attribute][rows] > np.float64(node.threshold)
        return rows[~above], rows[above]
