"""Candidate antecedents: a window, earlier mentions found through an index, and main entities."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spacy_latentcoref.languages.profile import DEFINITE, DEMONSTRATIVE
from spacy_latentcoref.mentions.codes import IT, THEY, WE, YOU, I
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.util.jit import Record, jit
from spacy_latentcoref.util.repeats import repeats

# Arcs are made and scored in runs of about this many, so that memory does not grow with the text.
_RUN = 1 << 15
_N_KEYS = 5
# In the ranking of main entities, a name counts as so many nouns.
_NAME_WORTH = 3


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
    main: int = 0  # how many of the text's main entities a description reaches from anywhere

    def __call__(self, mentions: np.ndarray, whole: bool = False) -> Iterator[Arcs]:
        windows, previous, named_by = _index(mentions, self.pronoun_window, self.window)
        further = named_by.reshape(-1, 1)
        if self.main:
            further = _with_main_entities(mentions, named_by, self.main)
        most = max(self.pronoun_window, self.window) + self.indexed * _N_KEYS + self.main + 2
        step = max(len(mentions) if whole else _RUN // most, 1)
        for first in range(0, len(mentions), step):
            last = min(first + step, len(mentions))
            offsets = np.empty(last - first + 1, dtype=np.int64)
            antecedent = np.empty((last - first) * most, dtype=np.int64)
            _collect(first, windows, previous, further, self.indexed, offsets, antecedent)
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
def _with_main_entities(mentions: np.ndarray, named_by: np.ndarray, count: int) -> np.ndarray:
    """(mentions, count + 1), with `named_by` last. A description, an "it" or a "they" gets the
    latest mention of each of the heads that are most frequent so far; of equals, the earliest."""
    heads = np.empty(len(mentions), np.int64)
    for j in range(len(mentions)):
        heads[j] = mentions[j].head_word
    same_head, further = repeats(heads), np.empty((len(mentions), count + 1), np.int64)
    latest, worth = np.empty(count, np.int64), np.empty(count, np.int64)
    for place in range(count):
        latest[place], worth[place] = DUMMY, 0
    for j in range(len(mentions)):
        m, own = mentions[j], 0
        is_vague = m.type == NOMINAL and m.definiteness in (DEFINITE, DEMONSTRATIVE)
        for place in range(count):
            further[j, place] = latest[place] if is_vague or m.form in (IT, THEY) else DUMMY
            own = place if worth[place] <= worth[own] else own
        further[j, count] = named_by[j]
        for place in range(count):
            own = place if latest[place] >= 0 and heads[latest[place]] == heads[j] else own
        uses = (same_head[j].earlier + 1) * (_NAME_WORTH if m.type == NAME else 1)
        if m.type != PRONOUN and uses > worth[own]:
            latest[own], worth[own] = j, uses
    return further


@jit
def _collect(
    first: int,
    windows: np.ndarray,
    previous: np.ndarray,
    further: np.ndarray,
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
        for key in range(width + further.shape[1]):
            cell = previous[j, key] if key < width else further[j, key - width] * width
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
