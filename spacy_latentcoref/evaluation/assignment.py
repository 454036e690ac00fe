"""The best one-to-one pairing of key and response entities, which CEAF needs."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def best_total(rows: np.ndarray, columns: np.ndarray, weights: np.ndarray) -> float:
    """The weight of the heaviest matching of a sparse bipartite graph with positive edges.

    A book has thousands of entities on each side, too many for one dense assignment. Most of them
    overlap only one entity of the other side, and those are settled first.
    """
    total, stalled = 0.0, 0
    weights = weights.astype(float)
    while len(weights) and stalled < 2:
        # A row is sure of its best leaf, so its other edges are worth only what they add to that.
        leaf = np.bincount(columns)[columns] == 1
        sure = np.zeros(rows.max() + 1)
        np.maximum.at(sure, rows[leaf], weights[leaf])
        total += sure.sum()
        weights = weights - sure[rows]
        kept = weights > 0
        rows, columns, weights = columns[kept], rows[kept], weights[kept]
        stalled = 0 if leaf.any() else stalled + 1
    return float(total + _solve_components(rows, columns, weights))


def _solve_components(rows: np.ndarray, columns: np.ndarray, weights: np.ndarray) -> float:
    if not len(weights):
        return 0.0
    offset = rows.max() + 1
    size = offset + columns.max() + 1
    graph = coo_array((weights, (rows, columns + offset)), shape=(size, size))
    component = connected_components(graph, directed=False)[1][rows]
    order = np.argsort(component, kind="stable")
    total = 0.0
    for edges in np.split(order, np.flatnonzero(np.diff(component[order])) + 1):
        row = np.unique(rows[edges], return_inverse=True)[1]
        column = np.unique(columns[edges], return_inverse=True)[1]
        dense = np.zeros((row.max() + 1, column.max() + 1))
        dense[row, column] = weights[edges]
        total += dense[linear_sum_assignment(dense, maximize=True)].sum()
    return total
