"""How a text uses its names: which pronoun follows each, who speaks, and who answers to it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from spacy_latentcoref.languages.profile import FEMININE, MASCULINE
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.text.dialogue.turns import QUOTED, Turns, find_turns

_LEAST_PRONOUNS = 4
_CLEAR = 0.7
# In tokens, between a quotation and its answer.
_PAUSE = 30


def turns_of(mentions: Mentions) -> Turns:
    return find_turns(mentions.doc, mentions.tokens)


class Usage:
    def __init__(self, mentions: Mentions) -> None:
        self._mentions, self._table = mentions, mentions.table

    def sex(self, mentions: list[int]) -> int:
        """That of the "he" or "she" that mostly follows these subjects; 0 if it is not clear."""
        if len(mentions) < _LEAST_PRONOUNS:
            return 0
        counts = np.bincount(self._following_sex[mentions], minlength=FEMININE + 1)[1:]
        is_clear = counts.max() >= max(_LEAST_PRONOUNS, _CLEAR * counts.sum())
        return int(counts.argmax()) + 1 if is_clear else 0

    def leaning(self, mentions: list[int]) -> int:
        """That of most of the pronouns, if it leads by two."""
        _, men, women = np.bincount(self._following_sex[mentions], minlength=FEMININE + 1)
        return MASCULINE if men > women + 1 else FEMININE if women > men + 1 else 0

    def speeches(self, mentions: list[int]) -> int:
        """How many of the mentions stand in the narration as a quotation's speaker."""
        return sum(mention in self._speakers for mention in mentions)

    def labels(self, mentions: list[int]) -> int:
        """How many of the mentions are a speaker's label, as in a play."""
        return int(self._turns.is_label[self._table["head"][mentions]].sum())

    def answerers(self, mentions: list[int]) -> Iterator[int]:
        """The mentions that speak just before or after someone is called by one of these."""
        turns = self._turns
        for turn, head in self._table[["turn", "head"]][mentions].tolist():
            if turns.kind[turn] != QUOTED or turns.addressee_token[turn] != head:
                continue
            for step in (1, -1):
                other = turn + step
                while abs(other - turn) < 3 and self._has_same_speaker(other, turn):
                    other += step
                if self._is_near(other, other - step) and not self._has_same_speaker(other, turn):
                    speaker = self._headed.get(int(turns.speaker_token[other]))
                    if speaker is not None and speaker in self._speakers:
                        yield speaker

    def _has_same_speaker(self, other: int, turn: int) -> bool:
        return (
            0 < other < len(self._turns) and self._turns.speaker[other] == self._turns.speaker[turn]
        )

    def _is_near(self, one: int, other: int) -> bool:
        first, second = sorted((one, other))
        turns = self._turns
        return first > 0 and second < len(turns) and turns.start[second] - turns.end[first] < _PAUSE

    @cached_property
    def _following_sex(self) -> np.ndarray:
        """For each subject, that of a "he" or "her" in its sentence with no one between."""
        table = self._table
        is_sexed = (table["form"] == codes.HE) | (table["form"] == codes.SHE)
        is_named = (table["type"] != PRONOUN) & (table["animacy"] == codes.ANIMATE)
        people = np.flatnonzero(is_sexed | is_named | (table["function"] == codes.SUBJECT))
        people = people[table["head"][people].argsort(kind="stable")]
        first, second = people[:-1], people[1:]
        follows = is_sexed[second] & (table["function"][first] == codes.SUBJECT)
        follows &= np.isin(table["function"][second], (codes.POSSESSOR, codes.SUBJECT))
        for column in ("sentence", "turn"):
            follows &= table[column][first] == table[column][second]
        sex = np.zeros(len(table), np.int64)
        sex[first[follows]] = np.where(
            table["form"][second[follows]] == codes.HE, MASCULINE, FEMININE
        )
        return sex

    @cached_property
    def _turns(self) -> Turns:
        return turns_of(self._mentions)

    @cached_property
    def _headed(self) -> dict[int, int]:
        single = np.flatnonzero(self._table["coordinated"] == 0)
        return dict(zip(self._table["head"][single].tolist(), single.tolist(), strict=True))

    @cached_property
    def _speakers(self) -> set[int]:
        tokens = self._turns.speaker_token[self._turns.kind == QUOTED]
        tokens = tokens[(tokens >= 0) & (self._turns.kind[self._turns.of_token[tokens]] != QUOTED)]
        return {self._headed[token] for token in tokens.tolist() if token in self._headed}
