"""The assignment problem on a sparse graph, which CEAF and inexact matching both pose."""

import numpy as np

from corefkit.arrays import Ints, runs

_ROUNDS = 8
_INFINITY = 2**60


def best_assignment(rows: Ints, columns: Ints, weights: Ints) -> Ints:
    """The edges, no two in one row or column, whose positive weights have the largest sum."""
    edges = np.arange(len(rows))
    chosen = [edges[:0]]
    for _ in range(_ROUNDS):
        row, column, weight = rows[edges], columns[edges], weights[edges]
        # Most edges are settled here, so that SciPy seldom has to be imported.
        # An edge that outweighs the two that it could displace is in a best assignment.
        sure = weight >= _rival(row, weight) + _rival(column, weight)
        chosen.append(edges[sure])
        edges = edges[~np.isin(row, row[sure]) & ~np.isin(column, column[sure])]
        if not (len(edges) and sure.any()):
            break
    if len(edges):
        chosen.append(edges[_solve(rows[edges], columns[edges], weights[edges])])
    return np.sort(np.concatenate(chosen))


def _rival(lines: Ints, weights: Ints) -> Ints:
    """For the one heaviest edge of each row or column, the weight of the next; else infinity."""
    order = np.lexsort((-weights, lines))
    offsets = runs(lines[order])
    first = offsets[:-1]
    rival = np.full(len(lines), _INFINITY)
    rival[order[first]] = np.where(np.diff(offsets) > 1, np.append(weights[order], 0)[first + 1], 0)
    return rival


def _solve(rows: Ints, columns: Ints, weights: Ints) -> Ints:
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = (np.unique(line, return_inverse=True)[1] for line in (rows, columns))
    height, width = rows.max() + 1, columns.max() + 1
    # The solver assigns every row, so each gets a spare column that stands for "unassigned".
    spare = np.arange(height)
    costs = weights.max() + 1.0 - np.concatenate([weights, np.zeros(height)])
    places = np.concatenate([rows, spare]), np.concatenate([columns, width + spare])
    _, assigned = min_weight_full_bipartite_matching(csr_matrix((costs, places)))
    return np.flatnonzero(assigned[rows] == columns)
