"""The subset-tree kernel of Collins and Duffy (2001).

A fragment is a connected set of whole productions. The kernel counts the pairs of equal fragments
in two trees, each weighted by `decay` to the power of its number of productions:

    K(a, b) = sum of D(m, n) over the nodes m of a and n of b
    D(m, n) = decay * product of (1 + D(i-th child of m, i-th child of n)),
              or 0 if the productions at m and n differ
"""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from spacy_latentcoref.util.jit import expect, jit, jittable

# Comparing costs with the product of both sides, and so can be slow even for a short text.
_PAIRS_LIKE_A_TOKEN = 5000


@dataclass
class Trees:
    """Many small trees, each a run of nodes in breadth-first order."""

    offsets: np.ndarray  # (trees + 1,)
    label: np.ndarray  # (nodes,) symbols
    arity: np.ndarray  # (nodes,) the number of children

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, rows: np.ndarray) -> "Trees":
        sizes = np.diff(self.offsets)[rows]
        nodes = runs(self.offsets[rows], sizes)
        return Trees(offsets_of(sizes), self.label[nodes], self.arity[nodes])

    @classmethod
    def concatenate(cls, parts: list["Trees"]) -> "Trees":
        return cls(
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.label for part in parts]),
            np.concatenate([part.arity for part in parts]),
        )


class Productions:
    """What the kernel needs to know of some trees. Like spaCy's strings, productions and
    subtrees are known by 64-bit hashes."""

    def __init__(self, trees: Trees, decay: float, *, in_bulk: bool = False) -> None:
        """`in_bulk` is for a model's many support trees, which must not wait for a compiler."""
        self.decay = decay
        self.offsets, self.arity = trees.offsets, trees.arity
        nodes = np.empty((3, len(trees.label)), dtype=np.int64)
        totals = np.empty((2, len(trees)))
        describe = _describe_in_bulk if in_bulk else _describe
        describe(trees.offsets, trees.label, trees.arity, decay, nodes, totals)
        # Per node. A leaf's production is 0; all others are negative.
        self.production, self.first_child, self.subtree = nodes[0], nodes[1], nodes[2]
        # Per tree. `scale` is the factor that normalises the kernel: K(a, a) ** -0.5.
        self.n_fragments, self.scale = totals[0], totals[1]

    def __len__(self) -> int:
        return len(self.scale)

    def take(self, rows: np.ndarray) -> "Productions":
        part, sizes = copy(self), np.diff(self.offsets)[rows]
        nodes = runs(self.offsets[rows], sizes)
        part.offsets, part.arity = offsets_of(sizes), self.arity[nodes]
        part.production, part.subtree = self.production[nodes], self.subtree[nodes]
        part.first_child = self.first_child[nodes] - nodes + np.arange(len(nodes))
        part.n_fragments, part.scale = self.n_fragments[rows], self.scale[rows]
        return part


class MergedTrees:
    """Trees with their equal subtrees stored once, sorted by production (a minimal DAG).

    A node of another tree meets only the distinct subtrees that have its production, and the work
    is polynomial however many fragments the trees have.
    """

    def __init__(self, trees: Productions, weights: np.ndarray | None = None) -> None:
        """With `weights`, `compare` gives one column: the weighted sum over the trees."""
        inner = np.flatnonzero(trees.production)
        owner = trees.offsets.searchsorted(inner, side="right") - 1
        order = np.lexsort((trees.subtree[inner], trees.production[inner]))
        inner, owner = inner[order], owner[order]
        is_new = np.diff(trees.subtree[inner], prepend=0) != 0
        distinct, merged = inner[is_new], is_new.cumsum() - 1
        place = np.full(len(trees.production), -1)
        place[inner] = merged

        self._productions, starts = np.unique(trees.production[distinct], return_index=True)
        self._groups = np.append(starts, len(distinct))
        self._child_offsets = offsets_of(trees.arity[distinct])
        self._children = place[runs(trees.first_child[distinct], trees.arity[distinct])]
        if weights is None:
            self._n_columns = len(trees)
            self._uses = np.append(np.flatnonzero(is_new), len(inner))
            self._columns, self._weights = owner, trees.scale[owner]
        else:
            self._n_columns = 1
            self._uses = np.arange(len(distinct) + 1)
            self._columns = np.zeros(len(distinct), dtype=np.int64)
            self._weights = np.bincount(merged, (weights * trees.scale)[owner]).astype(float)

    def compare(self, trees: Productions) -> np.ndarray:
        """The normalised kernel, with one row for each of `trees`."""
        expect(len(trees) * len(self._children) // _PAIRS_LIKE_A_TOKEN)
        out = np.zeros((len(trees), self._n_columns))
        _compare(
            trees.offsets,
            trees.production,
            trees.first_child,
            trees.arity,
            trees.scale,
            trees.decay,
            self._productions,
            self._groups,
            self._child_offsets,
            self._children,
            self._uses,
            self._columns,
            self._weights,
            out,
        )
        return out


def offsets_of(sizes: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], sizes]).astype(np.int64).cumsum()


def runs(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The ranges [start, start + size), one after another."""
    offsets = offsets_of(sizes)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], sizes)


def levels(offsets: np.ndarray, first_child: np.ndarray, arity: np.ndarray) -> list[np.ndarray]:
    """All trees' nodes by depth. Each level is the children of the one before, in order."""
    found = [offsets[:-1]]
    while len(below := runs(first_child[found[-1]], arity[found[-1]])):
        found.append(below)
    return found


@jittable
def mix(state: Any, value: Any) -> Any:
    """Extend a 64-bit hash by one value, or an array of them."""
    state = (state ^ (state >> 29) ^ value) * 0x2545F4914F6CDD1D ^ 0x632BE59BD9B4E019
    return (state ^ ((state >> 32) & 0xFFFFFFFF)) * 0x1CE4E5B9BF58476D


@jit
def _largest(offsets: np.ndarray) -> int:
    largest = 0
    for tree in range(len(offsets) - 1):
        largest = max(largest, offsets[tree + 1] - offsets[tree])
    return largest


@jit
def _describe(
    offsets: np.ndarray,
    label: np.ndarray,
    arity: np.ndarray,
    decay: float,
    nodes: np.ndarray,
    totals: np.ndarray,
) -> None:
    size = _largest(offsets)
    delta = np.empty(size * size)
    rooted = np.empty(size)
    for tree in range(len(offsets) - 1):
        low, high = offsets[tree], offsets[tree + 1]
        first, n_fragments, square = high, 0.0, 0.0
        for node in range(high - 1, low - 1, -1):
            first -= arity[node]
            production = subtree = mix(arity[node], label[node])
            count = 1.0 if arity[node] else 0.0
            for child in range(first, first + arity[node]):
                production = mix(production, label[child])
                subtree = mix(subtree, nodes[2, child])
                count *= 1.0 + rooted[child - low]
            production = production | (-1 << 63) if arity[node] else 0
            nodes[0, node], nodes[1, node], nodes[2, node] = production, first, subtree
            rooted[node - low] = count
            n_fragments += count
            if production == 0:
                continue
            for other in range(node, high):
                if nodes[0, other] != production:
                    continue
                value = decay
                for i in range(arity[node]):
                    a, b = first + i, nodes[1, other] + i
                    if nodes[0, a] != 0 and nodes[0, a] == nodes[0, b]:
                        value *= 1.0 + delta[(a - low) * size + b - low]
                delta[(node - low) * size + other - low] = value
                square += value if other == node else 2.0 * value
        totals[0, tree] = n_fragments
        totals[1, tree] = 1.0 / np.sqrt(square) if square > 0.0 else 0.0


def _describe_in_bulk(
    offsets: np.ndarray,
    label: np.ndarray,
    arity: np.ndarray,
    decay: float,
    nodes: np.ndarray,
    totals: np.ndarray,
) -> None:
    """`_describe` in NumPy, a level of all trees at a time."""
    production, first_child, subtree = nodes
    tree = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    first_child[:] = arity.cumsum() - arity + tree + 1
    production[:] = subtree[:] = mix(arity, label)
    rooted = (arity > 0).astype(float)
    for level in reversed(levels(offsets, first_child, arity)):
        position = 0
        while len(level := level[arity[level] > position]):
            child, position = first_child[level] + position, position + 1
            production[level] = mix(production[level], label[child])
            subtree[level] = mix(subtree[level], subtree[child])
            rooted[level] *= 1 + rooted[child]
    production[:] = np.where(arity, production | (-1 << 63), 0)

    def delta(m: np.ndarray, n: np.ndarray) -> np.ndarray:
        values, pair = np.full(len(m), float(decay)), np.repeat(np.arange(len(m)), arity[m])
        a, b = runs(first_child[m], arity[m]), runs(first_child[n], arity[m])
        alike = np.flatnonzero((production[a] != 0) & (production[a] == production[b]))
        if len(alike):
            np.multiply.at(values, pair[alike], 1 + delta(a[alike], b[alike]))
        return values

    # Each node is paired with all those of its tree that have its production.
    inner = np.flatnonzero(arity)
    keys = mix(production[inner], tree[inner])
    order = keys.argsort()
    _, starts, sizes = np.unique(keys[order], return_index=True, return_counts=True)
    starts, sizes, inner = starts.repeat(sizes), sizes.repeat(sizes), inner[order]
    first, second = inner.repeat(sizes), inner[runs(starts, sizes)]
    square = np.bincount(tree[first], delta(first, second), len(offsets) - 1)
    totals[0] = np.bincount(tree, rooted, len(offsets) - 1)
    totals[1] = 1 / np.sqrt(np.where(square, square, np.inf))


@jit
def _compare(
    offsets: np.ndarray,
    production: np.ndarray,
    first_child: np.ndarray,
    arity: np.ndarray,
    scale: np.ndarray,
    decay: float,
    productions: np.ndarray,
    groups: np.ndarray,
    child_offsets: np.ndarray,
    children: np.ndarray,
    uses: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    size, widest = _largest(offsets), _largest(groups)
    # Each node has a row of `delta` for the merged subtrees from `begin` to `end`.
    delta = np.empty(size * widest)
    begin, end = np.empty(size, np.int64), np.empty(size, np.int64)
    for tree in range(len(offsets) - 1):
        low = offsets[tree]
        for node in range(offsets[tree + 1] - low - 1, -1, -1):
            begin[node] = end[node] = 0
            key = production[low + node]
            group, above = 0, len(productions) if key else 0
            while group < above:
                middle = (group + above) >> 1
                if productions[middle] < key:
                    group = middle + 1
                else:
                    above = middle
            if group == len(productions) or productions[group] != key:
                continue
            begin[node], end[node] = groups[group], groups[group + 1]
            row = node * widest - begin[node]
            for other in range(begin[node], end[node]):
                delta[row + other] = decay
            for i in range(arity[low + node]):
                child = first_child[low + node] + i - low
                since, until = begin[child], end[child]
                if since < until:
                    for other in range(begin[node], end[node]):
                        match = children[child_offsets[other] + i]
                        if since <= match < until:
                            delta[row + other] *= 1.0 + delta[child * widest + match - since]
            for other in range(begin[node], end[node]):
                value = delta[row + other] * scale[tree]
                for use in range(uses[other], uses[other + 1]):
                    out[tree, columns[use]] += value * weights[use]
