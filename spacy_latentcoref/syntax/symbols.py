"""Strings as integers, the way `Doc.to_array` gives them, but signed."""

from collections.abc import Iterable, Mapping

import numpy as np
from spacy.strings import get_string_id


def symbol(text: str) -> int:
    key = get_string_id(text)
    return key - (1 << 64) if key >= 1 << 63 else key


def symbols(texts: Iterable[str]) -> np.ndarray:
    return np.array([get_string_id(text) for text in texts], dtype=np.uint64).view(np.int64)


def unsigned(key: int) -> int:
    """The key under which a `StringStore` holds a symbol."""
    return int(key) & ((1 << 64) - 1)


class SymbolTable:
    """Maps a whole array of symbols to integers at once; 0 for those it does not hold."""

    def __init__(self, values: Mapping[str, int]) -> None:
        keys = symbols(values)
        order = np.argsort(keys)
        # The sentinel keeps every search inside the arrays.
        self.keys = np.append(keys[order], np.iinfo(np.int64).max)
        self.values = np.append(np.array(list(values.values()), dtype=np.int64)[order], 0)

    def __call__(self, keys: np.ndarray) -> np.ndarray:
        rows = self.keys.searchsorted(keys)
        return self.values[rows] * (self.keys[rows] == keys)
