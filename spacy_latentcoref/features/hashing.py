"""Feature values to rows of a weight table. The choice of spans needs `pair` and `hash_columns`
too, so they are defined in a lower layer."""

import numpy as np

from spacy_latentcoref.util.hashing import hash_columns, pair

__all__ = ["buckets", "hash_columns", "pair"]
_LIMITS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 22, 33, 49, 73, 109, 163, 244], dtype=np.int64)


def buckets(counts: np.ndarray) -> np.ndarray:
    """0, 1, 2, 3, 4, 5-6, 7-9, 10-14 and so on, as 0 to 15."""
    return _LIMITS.searchsorted(counts, side="right")
