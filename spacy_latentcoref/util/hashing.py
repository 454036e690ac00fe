"""Feature values to rows of a weight table. Stored weights depend on every constant here."""

from typing import Any

import numpy as np

from spacy_latentcoref.util.jit import jit, jittable

_SPREAD = -7046029254386353131  # 2**64 over the golden ratio, as a signed integer


@jit
def mix(first: int, second: int) -> int:
    """One well-spread 64-bit key for an ordered pair of integers."""
    key = (first * 1099511628211 + second + 1) * _SPREAD
    return key ^ ((key >> 29) & 0x7FFFFFFFF)


@jit
def bucket(count: int) -> int:
    """0, 1, 2, 3, 4, 5-6, 7-9, 10-14 and so on, as 0 to 15."""
    if count < 5:
        return max(count, 0)
    step, limit = 5, 7
    while count >= limit and step < 15:
        step, limit = step + 1, limit * 3 // 2
    return step


@jittable
def pair(first: Any, second: Any) -> Any:
    """The conjunction of two values, or of two arrays of them."""
    return first * 1000003 + second


@jit
def hash_columns(values: np.ndarray, bits: int) -> np.ndarray:
    """Rows for a matrix of int64 values, each column being one feature."""
    ids = np.empty(values.shape, np.int32)
    for row in range(len(values)):
        for column in range(values.shape[1]):
            key = (values[row, column] * 1099511628211 + (column + 1) * 998244353) * _SPREAD
            key = (key ^ ((key >> 29) & 0x7FFFFFFFF)) * _SPREAD
            ids[row, column] = (key >> 32) & ((1 << bits) - 1)
    return ids
