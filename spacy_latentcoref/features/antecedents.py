"""Candidate antecedents: a window, and earlier mentions found through an index."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spacy_latentcoref.features.mentions import WE, YOU, I
from spacy_latentcoref.jit import jit
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY, Arcs

# Arcs are made and scored in runs of about this many, so that memory does not grow with the text.
_RUN = 1 << 15


class AllPairs:
    """The paper's search: every earlier mention, in quadratic time."""

    def __call__(self, mentions: np.ndarray, whole: bool = False) -> Iterator[Arcs]:
        n = len(mentions)
        step = max(n if whole else _RUN // max(n, 1), 1)
        for first in range(0, n, step):
            anaphors = np.arange(first, min(first + step, n))
            offsets = np.concatenate([[0], (anaphors + 1).cumsum()])
            rank = np.arange(offsets[-1]) - np.repeat(offsets[:-1], anaphors + 1)
            antecedent = np.where(rank, np.repeat(anaphors, anaphors + 1) - rank, DUMMY)
            yield Arcs(first, offsets, antecedent)


@dataclass(frozen=True)
class Bounded:
    pronoun_window: int
    window: int
    indexed: int  # earlier mentions taken for each key that they share with the anaphor

    def __call__(self, mentions: np.ndarray, whole: bool = False) -> Iterator[Arcs]:
        keys = _index_keys(mentions)
        previous = _previous_with_key(keys)
        most = 1 + max(self.pronoun_window, self.window) + (self.indexed + 1) * keys.shape[1] + 1
        step = max(len(mentions) if whole else _RUN // most, 1)
        head_owner = np.full(mentions["end"].max(initial=0) + 1, DUMMY)
        head_owner[mentions["head"]] = np.arange(len(mentions))
        named_by = head_owner[np.minimum(mentions["named_by"], len(head_owner) - 1)]
        # I, we and you find their antecedents by speaker, not by nearness.
        far = (mentions["type"] == PRONOUN) & (mentions["form"] > YOU)
        windows = np.where(far, self.pronoun_window, self.window)
        for first in range(0, len(mentions), step):
            last = min(first + step, len(mentions))
            offsets = np.empty(last - first + 1, dtype=np.int64)
            antecedent = np.empty((last - first) * most, dtype=np.int64)
            _collect(first, windows, previous, named_by, self.indexed, offsets, antecedent)
            yield Arcs(first, offsets, antecedent[: offsets[-1]])


def _index_keys(mentions: np.ndarray) -> np.ndarray:
    """(mentions, keys), 0 for none. Keys of different columns match, as "Kim" and "Kim Novak"."""
    pronoun, name = mentions["type"] == PRONOUN, mentions["type"] == NAME
    form, referent = mentions["form"], mentions["referent"]
    personal = (form >= I) & (form <= YOU)
    keys = [
        np.where(pronoun, form, mentions["head_word"]),
        np.where(personal, mentions["speaker"] + form, mentions["string"] + 1)
        * (~pronoun | personal),
        np.where(
            name, mentions["first_name"], (mentions["synset"] + 100) * (mentions["synset"] > 0)
        )
        * ~pronoun,
        np.where(mentions["letters"], mentions["letters"], mentions["initials"]) * ~pronoun,
        np.where(mentions["alias"], -mentions["alias"], (referent + (1 << 40)) * (referent != 0))
        * (form != WE),
    ]
    return np.stack(keys, axis=1)


def _previous_with_key(keys: np.ndarray) -> np.ndarray:
    """For each cell, the flat index of the last earlier cell with its key, or -1."""
    flat = keys.ravel()
    cells = np.flatnonzero(flat)
    cells = cells[np.argsort(flat[cells], kind="stable")]
    previous = np.full(len(flat), -1)
    same = flat[cells[1:]] == flat[cells[:-1]]
    previous[cells[1:][same]] = cells[:-1][same]
    return previous.reshape(keys.shape)


@jit
def _collect(
    first: int,
    windows: np.ndarray,
    previous: np.ndarray,
    named_by: np.ndarray,
    indexed: int,
    offsets: np.ndarray,
    antecedent: np.ndarray,
) -> None:
    width = previous.shape[1]
    count = offsets[0] = 0
    for j in range(first, first + len(offsets) - 1):
        antecedent[count] = DUMMY
        count += 1
        edge = max(j - windows[j], 0)
        for i in range(j - 1, edge - 1, -1):
            antecedent[count] = i
            count += 1
        beyond = count
        for key in range(width + 1):
            cell = previous[j, key] if key < width else named_by[j] * width
            for _ in range(indexed if key < width else 1):
                if cell < 0:
                    break
                i = cell // width
                cell = previous[i, cell % width]
                place = beyond
                while place < count and antecedent[place] > i:
                    place += 1
                if i < edge and (place == count or antecedent[place] != i):
                    for moved in range(count, place, -1):
                        antecedent[moved] = antecedent[moved - 1]
                    antecedent[place] = i
                    count += 1
        offsets[j - first + 1] = count
