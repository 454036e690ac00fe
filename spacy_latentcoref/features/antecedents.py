"""Candidate antecedents: a window, and earlier mentions found through an index."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spacy_latentcoref.mentions.codes import WE, YOU, I
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.util.jit import Record, jit
from spacy_latentcoref.util.repeats import repeats

# Arcs are made and scored in runs of about this many, so that memory does not grow with the text.
_RUN = 1 << 15
_N_KEYS = 5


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
        windows, previous, named_by = _index(mentions, self.pronoun_window, self.window)
        most = 1 + max(self.pronoun_window, self.window) + (self.indexed + 1) * _N_KEYS + 1
        step = max(len(mentions) if whole else _RUN // most, 1)
        for first in range(0, len(mentions), step):
            last = min(first + step, len(mentions))
            offsets = np.empty(last - first + 1, dtype=np.int64)
            antecedent = np.empty((last - first) * most, dtype=np.int64)
            _collect(first, windows, previous, named_by, self.indexed, offsets, antecedent)
            yield Arcs(first, offsets, antecedent[: offsets[-1]])


@jit
def _keys(m: Record) -> tuple[int, int, int, int, int]:
    """0 for none. Keys of different places match, as "Kim" and "Kim Novak" do."""
    person = 0 if m.form == WE else -m.alias or (m.referent and m.referent + (1 << 40))
    if m.type == PRONOUN:
        return m.form, m.speaker + m.form if I <= m.form <= YOU else 0, 0, 0, person
    kin = m.first_name if m.type == NAME else m.synset + 100 if m.synset > 0 else 0
    return m.head_word, m.string + 1, kin, m.letters or m.initials, person


@jit
def _index(
    mentions: np.ndarray, pronoun_window: int, window: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each mention: its window; for each key, the flat index of the last earlier cell with
    that key; and the mention that names its speaker or addressee. Both are -1 for none."""
    n, reach = len(mentions), 0
    windows, keys = np.empty(n, np.int64), np.empty(n * _N_KEYS, np.int64)
    for j in range(n):
        m = mentions[j]
        # I, we and you find their antecedents by speaker, not by nearness.
        windows[j] = pronoun_window if m.type == PRONOUN and m.form > YOU else window
        reach = max(reach, m.head + 1)
        for k, key in enumerate(_keys(m)):
            keys[j * _N_KEYS + k] = key
    same_key, previous = repeats(keys), np.empty((n, _N_KEYS), np.int64)
    for cell in range(len(keys)):
        previous[cell // _N_KEYS, cell % _N_KEYS] = same_key[cell].previous if keys[cell] else -1
    owner, named_by = np.empty(reach, np.int64), np.empty(n, np.int64)
    for word in range(reach):
        owner[word] = DUMMY
    for j in range(n):
        owner[mentions[j].head] = j
    for j in range(n):
        word = mentions[j].named_by
        named_by[j] = owner[word] if 0 <= word < reach else DUMMY
    return windows, previous, named_by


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
