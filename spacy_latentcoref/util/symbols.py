"""Strings as integers, the way `Doc.to_array` gives them, but signed."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

import numpy as np
from spacy.strings import StringStore, get_string_id

Value = TypeVar("Value")
_MOST_REMEMBERED = 4096


def symbol(text: str) -> int:
    key = get_string_id(text)
    return key - (1 << 64) if key >= 1 << 63 else key


def symbols(texts: Iterable[str]) -> np.ndarray:
    return np.array([get_string_id(text) for text in texts], dtype=np.uint64).view(np.int64)


def unsigned(key: int) -> int:
    """The key under which a `StringStore` holds a symbol."""
    return int(key) & ((1 << 64) - 1)


def is_among(keys: np.ndarray, few: Iterable[int]) -> np.ndarray:
    """As `np.isin`, which takes several times as long to start as a short text takes to search."""
    found = np.zeros(keys.shape, bool)
    for key in few:
        found |= keys == key
    return found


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


class Remembered(Generic[Value]):
    """A function of a label or shape, called with symbols. Few of those exist, so it seldom has to
    read their strings."""

    def __init__(self, function: Callable[[str], Value]) -> None:
        self._function = function
        self._known: dict[int, Value] = {}

    def __call__(self, keys: np.ndarray, strings: StringStore) -> list[Value]:
        wanted = keys.tolist()
        # Replaced and never emptied, since another thread may be reading it.
        known = self._known = self._known if len(self._known) < _MOST_REMEMBERED else {}
        for key in set(wanted).difference(known):
            known[key] = self._function(strings[unsigned(key)])
        return [known[key] for key in wanted]
