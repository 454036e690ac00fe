"""Joins whole entities after decoding, unless what is known of them differs."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from spacy_latentcoref.entities.chains import Chains, Partition
from spacy_latentcoref.entities.evidence import Evidence, among
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, PLURAL
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.text.dialogue.turn import QUOTED

# The columns of an entity's counts. The first two are balances: of men over women, and of the
# narration's "I" over its third person.
_SEX, _NARRATOR, _NAMES, _PLURALS = range(4)


class Merger:
    """Its arrays and lists are by an entity's first mention."""

    def __init__(
        self, text: Evidence, chains: Chains, apart: Iterable[tuple[int, int]] = ()
    ) -> None:
        table, form, self._chains = text.table, text.table["form"], chains
        roots = self._roots = chains.roots()
        gender = table["gender"] * (table["gender_strength"] >= codes.LIKELY)
        is_told = (table["turn_kind"] != QUOTED) & (form != codes.YOU)
        is_first = np.arange(len(table)) == self._roots
        is_named = (table["type"] == NAME) & (table["titled_name"] != 0)
        is_named &= ~among(table["head_word"], text.lists["relatives"])
        columns = (
            (gender == MASCULINE) * 1 - (gender == FEMININE),
            is_told * np.where(form == codes.I, 1, -1),
            is_named | (table["alias"] > 0),
            is_first & (table["number"] >= PLURAL) & (form != codes.YOU),
        )
        self._counts = np.stack([np.bincount(self._roots, own, len(table)) for own in columns], 1)
        self.mentions = defaultdict[int, list[int]](list)  # those before any merging
        for j, root in enumerate(self._roots):
            self.mentions[root].append(j)
        pairs = ((roots[i], roots[j]) for i, j in (*text.apart, *apart))
        self._parts = Partition(((roots[j], own) for j, own in text.aliases()), pairs)

    def first(self, mention: int) -> int:
        return self._parts.first(self._roots[mention])

    def may_name(self, nameless: int, named: int) -> bool:
        """Whether only the second has a name, and both are men or both women."""
        one, other = self._counts[nameless], self._counts[named]
        return one[_NAMES] == 0 < other[_NAMES] and one[_SEX] * other[_SEX] > 0

    def merge(self, i: int, j: int, named: bool = False) -> None:
        """A plural joins nothing, and two entities with names are two, unless `named` is set."""
        one, other = self._counts[[self.first(i), self.first(j)]]
        differ = ((one * other)[:_NAMES] < 0).any()
        differ |= not named and (one[_NAMES] * other[_NAMES] + one[_PLURALS] + other[_PLURALS]) > 0
        if not differ and (joined := self._parts.join(self.first(i), self.first(j))):
            first, second = joined
            earlier = self.mentions[first]
            self._chains.link(second, earlier[bisect_left(earlier, second) - 1])
            self._counts[first] = one + other
