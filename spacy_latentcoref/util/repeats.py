"""Which entries of an array share a key, in linear time."""

import numpy as np

from spacy_latentcoref.util.hashing import mix
from spacy_latentcoref.util.jit import jit

REPEAT = np.dtype(
    [
        ("earlier", np.int64),  # how many entries with this key come before
        ("later", np.int64),
        ("first", np.int64),  # the index of the first with this key
        ("previous", np.int64),  # of the last one before; -1 for none
    ]
)


@jit
def repeats(keys: np.ndarray) -> np.ndarray:
    """One REPEAT for each key."""
    size = 8
    while size < 2 * len(keys):
        size *= 2
    latest, found = np.empty(size, np.int64), np.empty(len(keys), REPEAT)
    for slot in range(size):
        latest[slot] = -1
    for i in range(len(keys)):
        slot = (mix(keys[i], 0) >> 32) & (size - 1)
        while latest[slot] >= 0 and keys[latest[slot]] != keys[i]:
            slot = (slot + 1) & (size - 1)
        own, previous = found[i], latest[slot]
        own.earlier, own.later, own.first, own.previous = 0, 0, i, previous
        if previous >= 0:
            own.earlier, own.first = found[previous].earlier + 1, found[previous].first
        latest[slot] = i
    for i in range(len(keys) - 1, -1, -1):
        if found[i].previous >= 0:
            found[found[i].previous].later = found[i].later + 1
    return found
