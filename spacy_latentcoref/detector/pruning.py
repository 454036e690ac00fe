"""Each candidate's example tree: its node relabelled C-NP, and the rest pruned.

All prunings of Uryupina and Moschitti (2013, section 3.1) climb some way from the candidate and
keep what lies within some depth of each node on that path, so a pruning is a list of depths. Words
are nodes, below their tags. A span that is no phrase gets a new C-NP node over what it covers.
"""

from dataclasses import dataclass

import numpy as np

from spacy_latentcoref.detector.kernel import Trees
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.jit import jit
from spacy_latentcoref.util.symbols import symbol

CANDIDATE = symbol("C-NP")
# Bounds on every example, so that time stays linear in the text however wide or deep its trees.
MAX_CHILDREN, MAX_LEVELS, MAX_NODES = 32, 32, 512
_MOST_NODES = MAX_NODES + (MAX_LEVELS + 2) * (MAX_CHILDREN + 1)
# What a queued node is, unless it is on the path: then it has its level, 0 for the candidate.
_WORD, _OUTSIDE, _INSIDE = -3, -2, -1


@dataclass(frozen=True)
class Pruning:
    """`depths[i]` is the depth kept below the node that is `i` edges above the candidate."""

    depths: tuple[int, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.depths) <= MAX_LEVELS + 1 or min(self.depths) < 0:
            raise LatentCorefError(
                f"A pruning climbs 0 to {MAX_LEVELS} levels and keeps no negative depth, but its "
                f"depths are {self.depths}. Check u, d or n."
            )
        if self.depths == (0,):
            raise LatentCorefError("This pruning leaves only the C-NP node. Raise u, d or n.")

    @classmethod
    def none(cls) -> "Pruning":
        return cls.up_down(MAX_LEVELS, MAX_NODES)

    @classmethod
    def up_down(cls, u: int, d: int) -> "Pruning":
        return cls((d,) * (u + 1))

    @classmethod
    def radial(cls, n: int) -> "Pruning":
        return cls(tuple(range(n, -1, -1)))

    def __call__(self, tokens: Tokens, forest: Forest, candidates: Candidates) -> Trees:
        offsets = np.empty(len(candidates) + 1, dtype=np.int64)
        depths = np.array(self.depths, dtype=np.int64)
        links = _link(forest.parent, forest.first_child, forest.next_sibling)
        room = 24 * len(candidates) + _MOST_NODES
        while True:
            nodes = np.empty((2, room), dtype=np.int64)
            used = _prune(
                tokens.lower,
                forest.label,
                forest.start,
                forest.end,
                forest.parent,
                links,
                candidates.start,
                candidates.end,
                candidates.node,
                depths,
                offsets,
                nodes,
            )
            if used >= 0:
                return Trees(offsets, nodes[0, :used], nodes[1, :used])
            room *= 4


_CHILDREN, _FIRST, _PLACE = range(3)


@jit
def _link(parent: np.ndarray, first_child: np.ndarray, next_sibling: np.ndarray) -> np.ndarray:
    """Rows: all nodes grouped by parent, where each node's group begins, and each node's place."""
    links = np.empty((3, len(parent) + 1), np.int64)
    used = 0
    for node in range(len(parent)):
        links[_FIRST, node] = used
        child = first_child[node]
        while child >= 0:
            links[_CHILDREN, used], links[_PLACE, child] = child, used
            child, used = next_sibling[child], used + 1
    links[_FIRST, len(parent)] = used
    for node in range(len(parent)):
        if parent[node] < 0:
            links[_CHILDREN, used], links[_PLACE, node] = node, used
            used += 1
    return links


@jit
def _first_past(links: np.ndarray, node: int, bounds: np.ndarray, limit: int) -> int:
    """The place of the first child of `node` whose entry in `bounds` exceeds `limit`."""
    low, high = links[_FIRST, node], links[_FIRST, node + 1]
    while low < high:
        middle = (low + high) >> 1
        if bounds[links[_CHILDREN, middle]] > limit:
            high = middle
        else:
            low = middle + 1
    return low


@jit
def _prune(
    words: np.ndarray,
    label: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    parent: np.ndarray,
    links: np.ndarray,
    span_start: np.ndarray,
    span_end: np.ndarray,
    span_node: np.ndarray,
    depths: np.ndarray,
    offsets: np.ndarray,
    out: np.ndarray,
) -> int:
    """Write labels and arities to `out`. Give the number of nodes, or -1 if it is too short."""
    queue = np.empty((_MOST_NODES, 3), np.int64)  # node, sort, depth left
    # By level: the node, and the run of its children that the level below stands for.
    path = np.empty((len(depths), 3), np.int64)
    used = offsets[0] = 0
    for row in range(len(span_start)):
        if used + _MOST_NODES > out.shape[1]:
            return -1
        node, first, last = span_node[row], span_start[row], span_end[row]
        above, low = parent[node], links[_PLACE, node]
        high = low + 1
        if node < len(words):
            path[0, 1], path[0, 2] = low, high
        else:
            path[0, 1] = _first_past(links, node, end, first)
            path[0, 2] = _first_past(links, node, start, last - 1)
            if start[node] != first or end[node] != last:
                above, low, high = node, path[0, 1], path[0, 2]
        top, path[0, 0] = 0, node
        while above >= 0 and top + 1 < len(depths):
            top += 1
            path[top, 0], path[top, 1], path[top, 2] = above, low, high
            low = links[_PLACE, above]
            above, high = parent[above], low + 1

        queue[0, 0], queue[0, 1], queue[0, 2] = path[top, 0], top, depths[top]
        done, size = 0, 1
        while done < size:
            node, sort, depth = queue[done, 0], queue[done, 1], queue[done, 2]
            name = words[node] if sort == _WORD else CANDIDATE if sort == 0 else label[node]
            before = size
            # The children are the runs [a, b) and [c, d), with the path's next node between.
            a = b = c = d = 0
            if sort > 0:
                if depth > 0:
                    b, c = path[sort, 1], path[sort, 2]
                    a = max(links[_FIRST, node], b - MAX_CHILDREN // 2)
                    d = min(links[_FIRST, node + 1], c + MAX_CHILDREN // 2)
            elif depth > 0 and (sort == 0 or size < MAX_NODES):
                if sort == 0:
                    a, d = path[0, 1], path[0, 2]
                elif node < len(words):
                    queue[size, 0], queue[size, 1], queue[size, 2] = node, _WORD, 0
                    size += 1
                elif sort == _INSIDE and (start[node] < first or end[node] > last):
                    a = _first_past(links, node, end, first)
                    d = _first_past(links, node, start, last - 1)
                else:
                    a, d = links[_FIRST, node], links[_FIRST, node + 1]
                b = min(d, a + MAX_CHILDREN // 2)
                c = max(b, d - MAX_CHILDREN // 2)
            below = _OUTSIDE if sort > 0 or sort == _OUTSIDE else _INSIDE
            for place in range(a, b):
                queue[size, 0] = links[_CHILDREN, place]
                queue[size, 1], queue[size, 2] = below, depth - 1
                size += 1
            if sort > 0:
                queue[size, 0] = path[sort - 1, 0]
                queue[size, 1], queue[size, 2] = sort - 1, depths[sort - 1]
                size += 1
            for place in range(c, d):
                queue[size, 0] = links[_CHILDREN, place]
                queue[size, 1], queue[size, 2] = below, depth - 1
                size += 1
            out[0, used + done], out[1, used + done] = name, size - before
            done += 1
        used += size
        offsets[row + 1] = used
    return used
