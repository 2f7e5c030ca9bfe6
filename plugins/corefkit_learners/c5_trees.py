"""Fitted `c5` trees, and the attributes that they test: every feature as one or more numbers."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from attrs import asdict, evolve, frozen

from corefkit.arrays import Bools, Floats, Ints
from corefkit.contracts import State
from corefkit.table import Feature, Table
from corefkit_learners import fitted
from corefkit_learners.fitted import Reasons
from corefkit_learners.losses import LARGEST

MISSING = -1e18
"""A missing number counts as lower than any other."""
_FEW = 8
_MOST = 255
_RARE = 10
MAX_DEPTH = 100
_CHUNK = 16_384
_STRIDE = 4
"""Rows go down so many levels between checks for those that have reached a leaf."""


@frozen(eq=False)
class Attribute:
    """A numeric feature, or a number for each category of a categorical one."""

    column: int
    name: str
    categories: tuple[str, ...] = ()
    numbers: Floats | None = None
    """One for each of `categories`, and one more for any other value."""

    @classmethod
    def load(cls, state: State, columns: int) -> Self:
        column = fitted.count(state, "column", 0, columns - 1)
        name, categories = state.get("name"), state.get("categories")
        fitted.require(isinstance(categories, list | tuple), "categories")
        texts = (name, *(categories or ()))
        fitted.require(all(isinstance(text, str) for text in texts), "names")
        if not categories:
            return cls(column, str(name))
        numbers = fitted.floats(state, "numbers", len(categories) + 1).astype(np.float32)
        return cls(column, str(name), tuple(categories), numbers)

    def state(self) -> State:
        state = {"column": self.column, "name": self.name, "categories": [*self.categories]}
        return state if self.numbers is None else {**state, "numbers": self.numbers}

    def read(self, values: Floats) -> Floats:
        """The attribute's number for each value of its feature."""
        if self.numbers is None:
            return np.asarray(np.fmax(values.clip(-LARGEST, LARGEST), np.float32(MISSING)))
        return self.numbers[np.fmin(values, len(self.categories)).astype(np.int64)]

    def condition(self, threshold: float, above: bool) -> str:
        """In words, that the attribute is above a threshold, or is not."""
        if self.numbers is not None:
            inside = (self.numbers > np.float64(threshold)) == above
            # The side that holds every other value is named by the categories that it lacks.
            named = [self.categories[i] for i in np.flatnonzero(inside[:-1] != inside[-1])]
            if len(named) == 1:
                return f"{self.name} {'!=' if inside[-1] else '='} {named[0]}"
            return f"{self.name} {'not in' if inside[-1] else 'in'} {{{', '.join(named)}}}"
        if threshold < MISSING / 10:
            return f"{self.name} is {'known' if above else 'missing'}"
        return f"{self.name} {'>' if above else '<='} {threshold:.6g}"


def attributes_of(table: Table, labels: Ints) -> list[Attribute]:
    """The attributes of a training table."""
    attributes: list[Attribute] = []
    members = [labels == label for label in range(int(labels.max()) + 1)]
    column = 0
    for block in table.blocks:
        size = len(block.values)
        cases = [np.bincount(block.index[rows] % size, minlength=size) for rows in members]
        for own, feature in enumerate(block.features):
            if feature.categories is None:
                attributes.append(Attribute(column, feature.name))
            elif feature.categories:
                attributes += _categorical(column, feature, block.values[:, own], cases)
            column += 1
    return attributes


def matrix_of(table: Table, attributes: list[Attribute]) -> Floats:
    """[attributes, rows]"""
    places = [(block, own) for block in table.blocks for own in range(len(block.features))]
    matrix = np.empty((len(attributes), len(table)), dtype=np.float32)
    for numbers, attribute in zip(matrix, attributes, strict=True):
        block, own = places[attribute.column]
        if len(block.values) < len(table):
            attribute.read(block.values[:, own]).take(block.index, out=numbers, mode="wrap")
        else:
            numbers[:] = attribute.read(block.values[:, own][block.index])
    return matrix


def _categorical(
    column: int, feature: Feature, codes: Floats, cases: Sequence[Ints]
) -> list[Attribute]:
    """A flag for each of a few categories. Many are instead ranked by their share of each class.

    A threshold on such a ranking divides the categories into two sets, as C5.0's subsets do.
    """
    categories = (feature.categories or ())[:_MOST]
    slots = np.fmin(codes, len(categories)).astype(np.int64)
    counts = np.array([np.bincount(slots, each, len(categories) + 1) for each in cases])
    if len(categories) <= _FEW:
        flags = np.eye(len(categories) + 1, dtype=np.float32)
        # With two values in all, the second flag would only mirror the first.
        present = np.flatnonzero(counts.sum(axis=0))
        present = present[:1] if len(present) == 2 else present
        return [Attribute(column, feature.name, categories, flags[slot]) for slot in present]
    # A rare category's rank would give away the labels of its few cases.
    rare = np.append(counts.sum(axis=0)[:-1] < min(_RARE, counts.sum() / 100), True)
    counts[:, rare] = counts[:, rare].sum(axis=1, keepdims=True)
    prior = np.array([[each.sum()] for each in cases]) / sum(each.sum() for each in cases)
    shares = (counts + prior) / (counts.sum(axis=0) + 1)
    rankings = [np.unique(share, return_inverse=True)[1] for share in shares[len(shares) == 2 :]]
    return [Attribute(column, feature.name, categories, r.astype(np.float32)) for r in rankings]


@frozen(eq=False)
class Tree:
    """One tree's nodes, level by level."""

    attribute: Ints
    threshold: Floats
    below: Ints
    """The branch for values up to the threshold; the next node is the other. A leaf has itself."""
    cases: Floats
    """[nodes, classes]"""

    @classmethod
    def load(cls, state: State, attributes: int, classes: int) -> Self:
        attribute = fitted.ints(state, "attribute", None, 0, attributes)
        size = len(attribute)
        tree = cls(
            attribute,
            fitted.floats(state, "threshold", size),
            fitted.ints(state, "below", size),
            fitted.floats(state, "cases", size, classes),
        )
        tests = np.flatnonzero(~tree.is_leaf)
        fitted.require(size == 2 * len(tests) + 1 and (tree.cases >= 0).all(), "tree")
        fitted.require(np.array_equal(tree.below[tests], np.arange(1, size, 2)), "tree")
        fitted.require((tree.below[tests] > tests).all(), "tree")
        fitted.require((tree.threshold[tree.is_leaf] == np.finfo(np.float64).max).all(), "tree")
        reached = 1
        for _ in range(MAX_DEPTH):
            reached = 1 + 2 * int(np.searchsorted(tests, reached))
        fitted.require(reached == size, "depth")
        return tree

    @property
    def is_leaf(self) -> Bools:
        return np.equal(self.below, np.arange(len(self.below)))

    def confidences(self) -> Floats:
        """[nodes, classes]: Laplace's estimate, (cases of the class + 1) / (cases + classes)."""
        cases = self.cases.astype(np.float64) + 1
        return np.asarray(cases / cases.sum(axis=1, keepdims=True))

    def leaves(self, matrix: Floats) -> Ints:
        """The leaf that each column of [attributes, rows] reaches."""
        flat, starts, is_leaf = matrix.ravel(), self.attribute * matrix.shape[1], self.is_leaf
        rows = np.arange(matrix.shape[1])
        nodes, leaves = np.zeros_like(rows), np.zeros_like(rows)
        while len(rows):
            for _ in range(_STRIDE):
                above = flat.take(starts.take(nodes) + rows) > self.threshold.take(nodes)
                nodes = self.below.take(nodes) + above
            leaves[rows] = nodes
            going = np.flatnonzero(~is_leaf.take(nodes))
            rows, nodes = rows.take(going), nodes.take(going)
        return leaves


@frozen(eq=False)
class Trees:
    """A fitted `c5` classifier: one tree, or the weighted vote of several trials."""

    columns: int
    attributes: list[Attribute]
    trees: list[Tree]
    votes: Floats

    @classmethod
    def load(cls, state: State) -> Self:
        columns, classes = fitted.count(state, "columns", 1), fitted.count(state, "classes", 2)
        attributes = [Attribute.load(part, columns) for part in fitted.parts(state, "attributes")]
        trees = [Tree.load(part, len(attributes), classes) for part in fitted.parts(state, "trees")]
        votes = fitted.floats(state, "votes", len(trees))
        fitted.require(((votes > 0) & (votes < 1e6)).all(), "votes")
        return cls(columns, attributes, trees, votes)

    def state(self) -> State:
        """The state, with only the attributes that a tree tests."""
        used = np.unique(np.concatenate([tree.attribute for tree in self.trees]))
        trees = [evolve(t, attribute=np.searchsorted(used, t.attribute)) for t in self.trees]
        return {
            "columns": self.columns,
            "classes": self.trees[0].cases.shape[1],
            "attributes": [self.attributes[i].state() for i in used],
            "trees": [asdict(tree, recurse=False) for tree in trees],
            "votes": self.votes,
        }

    def predict(self, table: Table) -> Floats:
        shares = self.votes / self.votes.sum()
        confidences = [s * tree.confidences() for s, tree in zip(shares, self.trees, strict=True)]
        result = np.zeros((len(table), confidences[0].shape[1]))
        for start in range(0, len(table), _CHUNK):
            rows = slice(start, start + _CHUNK)
            matrix = self._matrix(table.take(rows))
            for tree, confidence in zip(self.trees, confidences, strict=True):
                result[rows] += confidence.take(tree.leaves(matrix), axis=0)
        return result

    def explain(self, table: Table) -> Reasons:
        """The path from the root to the leaf, in each trial."""
        return [
            [(line, None) for trial in range(len(self.trees)) for line in self._path(trial, case)]
            for case in self._matrix(table).T.tolist()
        ]

    def describe(self) -> str:
        """The trees as C5.0 prints them. A leaf gives its class, cases and errors."""
        lines = []
        for trial, tree in enumerate(self.trees):
            if len(self.trees) > 1:
                lines.append(f"Trial {trial + 1}, with the vote {self.votes[trial]:.3f}:")
            lines += self._printed(tree, 0, 0) if tree.below[0] else [_verdict(tree, 0)]
        return "\n".join(lines)

    def _matrix(self, table: Table) -> Floats:
        fitted.require_fit(len(table.features) == self.columns)
        return matrix_of(table, self.attributes)

    def _path(self, trial: int, case: list[float]) -> Iterator[str]:
        tree, node = self.trees[trial], 0
        prefix = f"trial {trial + 1}: " if len(self.trees) > 1 else ""
        while tree.below[node] != node:
            above = bool(case[tree.attribute[node]] > tree.threshold[node])
            yield prefix + self._condition(tree, node, above)
            node = tree.below[node] + above
        yield prefix + _verdict(tree, node)

    def _printed(self, tree: Tree, node: int, depth: int) -> Iterator[str]:
        for above in (False, True):
            branch = tree.below[node] + above
            line = f"{':   ' * depth}{self._condition(tree, node, above)}:"
            if tree.below[branch] == branch:
                yield f"{line} {_verdict(tree, branch)}"
            else:
                yield line
                yield from self._printed(tree, branch, depth + 1)

    def _condition(self, tree: Tree, node: int, above: bool) -> str:
        attribute: Attribute = self.attributes[tree.attribute[node]]
        return attribute.condition(float(tree.threshold[node]), above)


def _verdict(tree: Tree, leaf: int) -> str:
    cases = tree.cases[leaf].tolist()
    total, errors = (f"{n:.1f}".removesuffix(".0") for n in (sum(cases), sum(cases) - max(cases)))
    return f"class {np.argmax(cases)} ({total}{'' if errors == '0' else '/' + errors})"
