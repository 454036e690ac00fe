"""What the rules read of one Doc."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from spacy_latentcoref.entities.vocabulary import word_lists
from spacy_latentcoref.languages.profile import RELATIVE
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.text.dialogue.turns import Turns, find_turns

Kept = TypeVar("Kept")
# In mentions, so that a sentence without an end costs no more than another.
_WINDOW = 30


class Evidence:
    """`table` is a copy, to which the rules before decoding add aliases and genders."""

    def __init__(self, mentions: Mentions, recurring: int) -> None:
        self.mentions = replace(mentions, table=mentions.table.copy())
        self.table, self.tokens, self.lang = (
            self.mentions.table,
            mentions.tokens,
            mentions.doc.lang_,
        )
        self.recurring = recurring  # how often a name must occur to count as a character's
        self.lists = word_lists(self.lang)
        self.apart: list[tuple[int, int]] = []  # pairs of mentions that cannot be one entity
        self._orth, self._strings = self.tokens.orth.tolist(), dict[int, str]()
        self._kept: dict[Callable, Any] = {}

    def __getitem__(self, token: int) -> str:
        """The token's text; empty beyond the document's edges."""
        if not 0 <= token < len(self._orth):
            return ""
        key = self._orth[token]
        if key not in self._strings:
            self._strings[key] = self.tokens.text(key)
        return self._strings[key]

    def lower(self, start: int, end: int) -> tuple[str, ...]:
        return tuple(self[i].lower() for i in range(start, end) if not self[i].isspace())

    def previous(self, token: int) -> int:
        """The token before, past the end of a wrapped line."""
        word = self[token - 1]
        return token - 2 if word.isspace() and word.count("\n") < 2 else token - 1

    def once(self, compute: Callable[["Evidence"], Kept]) -> Kept:
        """Keep what several rules need."""
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        return self._kept[compute]

    def before(self, j: int, sentences: int) -> list[int]:
        """The mentions that end before this one, in its sentence or that many before."""
        table, low = self.table, max(j - _WINDOW, 0)
        is_near = table["sentence"][low:j] >= table["sentence"][j] - sentences
        is_near &= table["head"][low:j] < table["start"][j]
        return (low + np.flatnonzero(is_near & (table["pronoun_kind"][low:j] != RELATIVE))).tolist()

    @cached_property
    def turns(self) -> Turns:
        return find_turns(self.mentions.doc, self.tokens)

    @cached_property
    def headed(self) -> dict[int, int]:
        """The mention that each token is the head of, coordinations aside."""
        single = np.flatnonzero(self.table["coordinated"] == 0)
        return dict(zip(self.table["head"][single].tolist(), single.tolist(), strict=True))
