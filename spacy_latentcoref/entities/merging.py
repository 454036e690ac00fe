"""Joins whole entities after decoding, unless what is known of them differs."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from spacy_latentcoref.entities.chains import Chains, Partition
from spacy_latentcoref.entities.evidence import Evidence
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, PLURAL
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.text.dialogue.turn import QUOTED

# The columns of an entity's counts. The first two are balances: of men over women, and of the
# narration's "I" over its third person.
SEX, _NARRATOR, NAMES, _PLURALS = range(4)


class Merger:
    """Its arrays and lists are by an entity's first mention."""

    def __init__(
        self, text: Evidence, chains: Chains, apart: Iterable[tuple[int, int]] = ()
    ) -> None:
        table, form, self._chains = text.table, text.table["form"], chains
        self._roots, self._parts = chains.roots(), Partition()
        gender = table["gender"] * (table["gender_strength"] >= codes.LIKELY)
        is_told = (table["turn_kind"] != QUOTED) & (form != codes.YOU)
        is_first = np.arange(len(table)) == self._roots
        columns = (
            (gender == MASCULINE) * 1 - (gender == FEMININE),
            is_told * np.where(form == codes.I, 1, -1),
            ((table["type"] == NAME) & (table["titled_name"] != 0))
            | (table["alias"] > 0),  # not "Mother"
            is_first & (table["number"] >= PLURAL) & (form != codes.YOU),
        )
        self.counts = np.stack([np.bincount(self._roots, own, len(table)) for own in columns], 1)
        self.mentions: dict[int, list[int]] = defaultdict(list)  # those before any merging
        for j, root in enumerate(self._roots):
            self.mentions[root].append(j)
        self._rivals: dict[int, set[int]] = defaultdict(set)
        for i, j in (*text.apart, *apart):
            self._rivals[self._roots[i]].add(j)
            self._rivals[self._roots[j]].add(i)

    def first(self, mention: int) -> int:
        return self._parts.first(self._roots[mention])

    def merge(self, i: int, j: int, named: bool = False) -> None:
        """A plural joins nothing, and two entities with names are two, unless `named` is set."""
        small, large = sorted(map(self.first, (i, j)), key=lambda own: len(self._rivals[own]))
        one, other = self.counts[small], self.counts[large]
        if small == large or ((one * other)[:NAMES] < 0).any():
            return
        if not named and (one[NAMES] * other[NAMES] or one[_PLURALS] + other[_PLURALS]):
            return
        if all(self.first(rival) != large for rival in self._rivals[small]):
            first, second = self._parts.join(small, large)
            earlier = self.mentions[first]
            self._chains.link(second, earlier[bisect_left(earlier, second) - 1])
            self._rivals[large] |= self._rivals[small]
            self._rivals[first], self.counts[first] = self._rivals[large], one + other
