"""The kernel's exact explicit feature map: one coordinate for each tree fragment.

A fragment is a bare production, or a smaller fragment with another fragment hung under a child to
the right of all those that it has expanded. Each fragment of a tree therefore costs one look-up,
and a fragment that the index lacks ends the search for all that contain it. A tree of any size can
be looked up; only trees with few fragments should be indexed.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from spacy_latentcoref.detector.kernel import Productions, levels, offsets_of, runs
from spacy_latentcoref.util.jit import jit, jittable

_OUTPUT_FULL = -1
_BATCH = 1 << 16  # fragments indexed at a time
# A key packs two slots and a child's position into 63 bits.
_SLOT_BITS = 27
MAX_ARITY = 1 << (63 - 2 * _SLOT_BITS)


class Fragments(NamedTuple):
    """The rows of a sparse matrix; a fragment that occurs twice in a tree is listed twice."""

    offsets: np.ndarray  # (trees + 1,)
    slots: np.ndarray  # the fragment's place in the index
    values: np.ndarray  # decay ** (productions / 2)


class FragmentIndex:
    """An open-addressed hash table of all the fragments of some trees."""

    def __init__(self, keys: np.ndarray) -> None:
        self._keys = keys

    def __len__(self) -> int:
        return len(self._keys)

    @classmethod
    def build(cls, trees: Productions) -> tuple["FragmentIndex", Fragments]:
        """In NumPy, since a model's first result must not wait for a compiler."""
        offsets = offsets_of(trees.n_fragments)
        total = int(offsets[-1])
        index = cls(np.zeros(1 << max(total * 9 // 8, 8).bit_length(), dtype=np.int64))
        slots, values = np.empty(total, dtype=np.int32), np.empty(total)
        cuts = np.unique(offsets.searchsorted([*range(0, total, _BATCH), total]))
        for first, last in pairwise(cuts):
            own = slice(offsets[first], offsets[last])
            slots[own], values[own] = index._add(trees, trees.offsets[first : last + 1])
        return index, Fragments(offsets, slots, values)

    def find(self, trees: Productions) -> Fragments:
        """The fragments of `trees` that are in the index."""
        offsets, room = np.empty(len(trees) + 1, dtype=np.int64), 64 * len(trees) + 1024
        nodes = trees.offsets, trees.production, trees.first_child, trees.arity
        while True:
            slots, values = np.empty(room, dtype=np.int32), np.empty(room)
            used = _walk(*nodes, trees.decay**0.5, self._keys, offsets, slots, values)
            if used != _OUTPUT_FULL:
                return Fragments(offsets, slots[:used], values[:used])
            room *= 4

    def _add(self, trees: Productions, offsets: np.ndarray) -> tuple[np.ndarray, ...]:
        """The slots and values of some trees' fragments, node by node, from the deepest level."""
        found: list[tuple[np.ndarray, ...]] = []
        for level in reversed(levels(offsets, trees.first_child, trees.arity)):
            node = level[trees.arity[level] > 0]
            slot = self._insert(trees.production[node])
            value, position = np.full(len(node), trees.decay**0.5), 0
            finished: list[tuple[np.ndarray, ...]] = [(node[:0], slot[:0], value[:0])]
            if found:
                owner, slot_below, value_below = found[-1]
                bounds = offsets_of(np.bincount(owner - offsets[0], None, offsets[-1] - offsets[0]))
            while len(node):
                child = trees.first_child[node] + position - offsets[0]
                sizes = bounds[child + 1] - bounds[child]
                above, below = np.repeat(np.arange(len(node)), sizes), runs(bounds[child], sizes)
                grown = self._insert(_key(position, slot[above], slot_below[below]))
                node, slot = np.append(node, node[above]), np.append(slot, grown)
                value, position = np.append(value, value[above] * value_below[below]), position + 1
                more = trees.arity[node] > position
                finished.append((node[~more], slot[~more], value[~more]))
                node, slot, value = node[more], slot[more], value[more]
            found.append(_by_node(finished))
        return _by_node(found)[1:]

    def _insert(self, keys: np.ndarray) -> np.ndarray:
        table, waiting = self._keys, np.arange(len(keys))
        slots = _hash(keys) & (len(table) - 1)
        while len(waiting):
            free = waiting[table[slots[waiting]] == 0]
            # Of several keys that want one slot, one gets it and the others move on.
            table[slots[free]] = keys[free]
            waiting = waiting[table[slots[waiting]] != keys[waiting]]
            slots[waiting] = (slots[waiting] + 1) & (len(table) - 1)
        return slots


def _by_node(parts: list[tuple[np.ndarray, ...]]) -> tuple[np.ndarray, ...]:
    node, slot, value = map(np.concatenate, zip(*parts, strict=True))
    order = node.argsort(kind="stable")
    return node[order], slot[order], value[order]


@jittable
def _key(position: Any, above: Any, below: Any) -> Any:
    """Of the fragment in slot `above`, with that in slot `below` hung under one of its children."""
    return ((position << _SLOT_BITS | above) << _SLOT_BITS | below) + 1


@jittable
def _hash(key: Any) -> Any:
    return ((key ^ (key >> 31)) * 0x2545F4914F6CDD1D) >> 34


@jit
def _walk(
    offsets: np.ndarray,
    production: np.ndarray,
    first_child: np.ndarray,
    arity: np.ndarray,
    unit: float,
    keys: np.ndarray,
    out_offsets: np.ndarray,
    slots: np.ndarray,
    values: np.ndarray,
) -> int:
    """List each tree's fragments that are among the `keys`."""
    mask = len(keys) - 1
    # Nodes are visited last to first, so a node's fragments are [ends[node + 1], ends[node]).
    ends = np.empty(len(production) + 1, np.int64)
    used = out_offsets[0] = 0
    for tree in range(len(offsets) - 1):
        ends[offsets[tree + 1]] = used
        for node in range(offsets[tree + 1] - 1, offsets[tree] - 1, -1):
            begin = used
            # Position -1 stands for the bare production.
            for position in range(-1, arity[node] if arity[node] else -1):
                child = first_child[node] + position
                low, high = (0, 1) if position < 0 else (ends[child + 1], ends[child])
                grown = begin + 1 if position < 0 else used
                for below in range(low, high):
                    for above in range(begin, grown):
                        key, value = production[node], unit
                        if position >= 0:
                            key = _key(position, slots[above], slots[below])
                            value = values[above] * values[below]
                        slot = _hash(key) & mask
                        while keys[slot] != key and keys[slot] != 0:
                            slot = (slot + 1) & mask
                        if keys[slot] == 0:
                            continue
                        if used == len(slots):
                            return _OUTPUT_FULL
                        slots[used], values[used] = slot, value
                        used += 1
                if used == begin:
                    break
            ends[node] = used
        out_offsets[tree + 1] = used
    return used
