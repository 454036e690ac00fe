"""The kernel's exact explicit feature map: one coordinate for each tree fragment.

A fragment is a bare production, or a smaller fragment with another fragment hung under a child to
the right of all those that it has expanded. Each fragment of a tree therefore costs one look-up,
and a fragment that the index lacks ends the search for all that contain it. A tree of any size can
be looked up; only trees with few fragments should be indexed.
"""

from typing import NamedTuple

import numpy as np

from spacy_latentcoref.detector.kernel import Productions
from spacy_latentcoref.util.jit import jit

_TABLE_FULL, _OUTPUT_FULL = -1, -2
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
        total = int(trees.n_fragments.sum())
        n_slots = 1 << max(total * 3 // 4, 8).bit_length()
        while True:
            index = cls(np.zeros(n_slots, dtype=np.int64))
            status, fragments = index._walk(trees, n_slots * 3 // 4, total)
            if status != _TABLE_FULL:
                return index, fragments
            n_slots *= 2

    def find(self, trees: Productions) -> Fragments:
        """The fragments of `trees` that are in the index."""
        room = 64 * len(trees) + 1024
        while True:
            status, fragments = self._walk(trees, 0, room)
            if status != _OUTPUT_FULL:
                return fragments
            room *= 4

    def _walk(self, trees: Productions, vacancies: int, room: int) -> tuple[int, Fragments]:
        offsets = np.empty(len(trees) + 1, dtype=np.int64)
        slots, values = np.empty(room, dtype=np.int32), np.empty(room)
        used = _walk(
            trees.offsets,
            trees.production,
            trees.first_child,
            trees.arity,
            trees.decay**0.5,
            self._keys,
            vacancies,
            offsets,
            slots,
            values,
        )
        return used, Fragments(offsets, slots[:used], values[:used])


@jit
def _slot_of(keys: np.ndarray, key: int) -> int:
    """Where `key` is, or the empty slot where it belongs."""
    mask = len(keys) - 1
    slot = (((key ^ (key >> 31)) * 0x2545F4914F6CDD1D) >> 34) & mask
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & mask
    return slot


@jit
def _walk(
    offsets: np.ndarray,
    production: np.ndarray,
    first_child: np.ndarray,
    arity: np.ndarray,
    unit: float,
    keys: np.ndarray,
    vacancies: int,
    out_offsets: np.ndarray,
    slots: np.ndarray,
    values: np.ndarray,
) -> int:
    """List each tree's fragments. New ones are added to `keys` if there are `vacancies`."""
    adding = vacancies > 0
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
                            key = (position << _SLOT_BITS | slots[above]) << _SLOT_BITS
                            key, value = (key | slots[below]) + 1, values[above] * values[below]
                        slot = _slot_of(keys, key)
                        if keys[slot] == 0:
                            if not adding:
                                continue
                            if vacancies == 0:
                                return _TABLE_FULL
                            keys[slot] = key
                            vacancies -= 1
                        if used == len(slots):
                            return _OUTPUT_FULL
                        slots[used], values[used] = slot, value
                        used += 1
                if used == begin:
                    break
            ends[node] = used
        out_offsets[tree + 1] = used
    return used
