"""What the rules read of one Doc."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, TypeVar

import numpy as np

from spacy_latentcoref.entities.chains import Pair
from spacy_latentcoref.languages import lexicon
from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.languages.profile import FEMININE, RELATIVE
from spacy_latentcoref.mentions.codes import LIKELY
from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.text.dialogue.turns import Turns, find_turns
from spacy_latentcoref.util.symbols import SymbolTable

Kept = TypeVar("Kept")
# In mentions, so that a sentence without an end costs no more than another.
_WINDOW = 30


class _Lists(dict[str, frozenset[str]]):
    def __missing__(self, name: str) -> frozenset[str]:
        return frozenset()


@cache
def word_lists(lang: str) -> dict[str, frozenset[str]]:
    """Those of `LANG/entities.json`: words, or phrases with spaces between their tokens."""
    lists = data_of(lang, "entities").items()
    return _Lists({k: frozenset(own.split() if isinstance(own, str) else own) for k, own in lists})


def where(flags: np.ndarray | list[bool]) -> list[int]:
    return np.asarray(flags).nonzero()[0].tolist()


def among(keys: np.ndarray, words: frozenset[str]) -> np.ndarray:
    """Whether each symbol is that of one of the words, or of the first word of such a phrase."""
    return _symbols(words)(keys) != 0


@cache
def _symbols(words: frozenset[str]) -> SymbolTable:
    return SymbolTable({word.split()[0]: 1 for word in words})


class Evidence:
    """`table` is a copy, to which the rules before decoding add aliases."""

    def __init__(self, mentions: Mentions, recurring: int) -> None:
        self.mentions = replace(mentions, table=mentions.table.copy())
        self.table, self.tokens, self.lang = (
            self.mentions.table,
            mentions.tokens,
            mentions.doc.lang_,
        )
        self.recurring = recurring  # how often a name must occur to count as a character's
        self.lists = word_lists(self.lang)
        self.apart: list[Pair] = []  # mentions that cannot be one entity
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

    def head_word(self, mention: int) -> str:
        return self[self.table["head"][mention]].lower()

    def is_common(self, token: int) -> bool:
        """Whether the text also has the word in lower case."""
        return self.tokens.lower[token] in self._lower_case

    def given_sex(self, token: int, strength: int = LIKELY) -> int:
        """That of the word as a given name, or 0."""
        words, row = self.mentions.lexicon, self.mentions.token_rows[token]
        sex = int(words.gender[row, lexicon.FIRST_WORD])
        return sex * (
            sex <= FEMININE and words.gender_strength[row, lexicon.FIRST_WORD] >= strength
        )

    def aliases(self) -> list[Pair]:
        """Each mention that has an alias, with its number."""
        own = np.flatnonzero(self.table["alias"])
        return list(zip(own.tolist(), self.table["alias"][own].tolist(), strict=True))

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

    def places(self, mentions: list[int]) -> set[Pair]:
        """Each sentence and turn that has one of them. Two people meet where they share one."""
        return set(self.table[["sentence", "turn"]][mentions].tolist())

    @cached_property
    def _lower_case(self) -> set[int]:
        return set(self.tokens.lower[self.tokens.is_lower != 0].tolist())

    @cached_property
    def is_name(self) -> np.ndarray:
        return (self.table["type"] == NAME) & (self.table["coordinated"] == 0)

    @cached_property
    def turns(self) -> Turns:
        return find_turns(self.mentions.doc, self.tokens)

    @cached_property
    def headed(self) -> dict[int, int]:
        """The mention that each token is the head of, coordinations aside."""
        single = np.flatnonzero(self.table["coordinated"] == 0)
        return dict(zip(self.table["head"][single].tolist(), single.tolist(), strict=True))
