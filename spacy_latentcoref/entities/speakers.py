"""Joins the entities that a conversation shows to be one speaker.

A story calls one person "Hale", "the painter" and "he", and its narrator only "I". No pair of
these mentions looks alike, but they take the same side of one conversation.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.usage import turns_of
from spacy_latentcoref.languages.profile import DEFINITE, FEMININE, MASCULINE, PLURAL
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.text.dialogue.turns import QUOTED, Turns

# Good enough to list a speaker's quotations together, but not to write a name by.
_JOINED = 0.5
# In tokens: the most from a quotation to its speaker's mention and to its answer, and between two
# uses of a description.
_TAG, _PAUSE, _SCENE = 5, 30, 600


@dataclass(eq=False)
class _Entity:
    mentions: list[int] = field(default_factory=list)
    sexes: set[int] = field(default_factory=set)
    is_named: bool = False
    is_narrator: bool = False
    is_narrated: bool = False  # the narration speaks of it in the third person
    is_plural: bool = False
    answers: set["_Entity"] = field(default_factory=set)
    joined: "_Entity | None" = None

    def current(self) -> "_Entity":
        entity = self
        while entity.joined:
            entity = entity.joined
        return entity

    def may_be(self, other: "_Entity") -> bool:
        return not (
            other is self
            or other in self.answers
            or len(self.sexes | other.sexes) > 1
            or (self.is_named and other.is_named)
            or (self.is_narrator and other.is_narrated)
            or (self.is_narrated and other.is_narrator)
            or self.is_plural
            or other.is_plural
        )

    def take(self, other: "_Entity") -> None:
        other.joined = self
        self.sexes |= other.sexes
        self.is_named |= other.is_named
        self.is_narrator |= other.is_narrator
        self.is_narrated |= other.is_narrated
        for partner in map(_Entity.current, other.answers):
            self.answers.add(partner)
            partner.answers.add(self)


def join_speakers(chains: Chains, mentions: Mentions) -> None:
    table = mentions.table
    if len(np.unique(table["turn"][table["turn_kind"] == QUOTED])) < 2:
        return
    talk, roots = _Talk(table, turns_of(mentions)), chains.roots()
    entities = _entities(table, roots, talk.parties)
    for first, second in talk.answers():
        entities[roots[first]].answers.add(entities[roots[second]])
        entities[roots[second]].answers.add(entities[roots[first]])
    votes = Counter((roots[i], roots[j]) for i, j in talk.same_speakers())
    for (i, j), _ in votes.most_common():
        one, other = entities[i].current(), entities[j].current()
        if one.may_be(other):
            one, other = sorted((one, other), key=lambda entity: entity.mentions[0])
            _link(chains, one, other)
            one.take(other)


def _link(chains: Chains, earlier: _Entity, later: _Entity) -> None:
    root = later.mentions[0]
    nearest = earlier.mentions[bisect_left(earlier.mentions, root) - 1]
    chains.antecedent[root], chains.probability[root] = nearest, _JOINED


def _entities(table: np.ndarray, roots: list[int], parties: set[int]) -> dict[int, _Entity]:
    """Those of the parties, by their first mentions."""
    entities = {roots[mention]: _Entity() for mention in parties}
    columns = ["type", "form", "gender", "gender_strength", "number", "turn_kind", "alias"]
    for mention, row in enumerate(table[columns].tolist()):
        if entity := entities.get(roots[mention]):
            kind, form, gender, strength, number, turn_kind, alias = row
            entity.mentions.append(mention)
            if gender in (MASCULINE, FEMININE) and strength == codes.CERTAIN:
                entity.sexes.add(gender)
            entity.is_named |= kind == NAME or alias > 0
            entity.is_plural |= number >= PLURAL and len(entity.mentions) == 1 and form != codes.YOU
            if turn_kind != QUOTED:
                entity.is_narrator |= form == codes.I
                entity.is_narrated |= form not in (codes.I, codes.YOU)
    return entities


class _Talk:
    """Pairs of mentions from the outermost quotations and their speech tags."""

    def __init__(self, table: np.ndarray, turns: Turns) -> None:
        self._table, self._turns = table, turns
        single = np.flatnonzero(table["coordinated"] == 0)
        self._at = dict(zip(table["head"][single].tolist(), single.tolist(), strict=True))
        quoted = np.flatnonzero((turns.kind == QUOTED) & (turns.kind[turns.outer] != QUOTED))
        # Runs of one speaker's quotations.
        self._runs: list[list[int]] = []
        for turn in quoted.tolist():
            last = self._runs[-1][-1] if self._runs else 0
            if last and turns.speaker[last] == turns.speaker[turn] and self._is_near(last, turn):
                self._runs[-1].append(turn)
            else:
                self._runs.append([turn])
        self._speakers = [self._mention(turns.speaker_token[run]) for run in self._runs]
        self._called = [self._vocative(run) for run in self._runs]
        self.parties = {*self._speakers, *self._called} - {DUMMY}

    def answers(self) -> Iterator[tuple[int, int]]:
        """Two speakers, of whom one answers the other at once."""
        for n in range(1, len(self._runs)):
            first, second = self._speakers[n - 1 : n + 1]
            if DUMMY in (first, second) or not self._follows(n):
                continue
            if self._is_tagged(n - 1) and self._is_tagged(n):
                yield first, second

    def same_speakers(self) -> Iterator[tuple[int, int]]:
        pairs = (*self._by_key(), *self._answering_to(), *self._described_alike())
        return (pair for pair in pairs if DUMMY not in pair)

    def _by_key(self) -> Iterator[tuple[int, int]]:
        """Those to whom the rules of dialogue gave one key."""
        latest: dict[int, int] = {}
        for run, speaker in zip(self._runs, self._speakers, strict=True):
            key = int(self._turns.speaker[run[0]])
            if key and speaker != DUMMY:
                yield latest.get(key, DUMMY), speaker
                latest[key] = speaker

    def _answering_to(self) -> Iterator[tuple[int, int]]:
        """Whoever is called by a name has just spoken, or speaks next."""
        for n, called in enumerate(self._called):
            if n and self._follows(n):
                yield self._speakers[n - 1], called
            if n + 1 < len(self._runs) and self._follows(n + 1):
                yield self._speakers[n + 1], called

    def _described_alike(self) -> Iterator[tuple[int, int]]:
        """In "said the man", it is the last man who spoke in the scene."""
        table, latest = self._table, dict[int, int]()
        for speaker in self._speakers:
            if speaker == DUMMY or table["type"][speaker] != NOMINAL:
                continue
            own = table[speaker]
            other = latest.get(own["head_word"], DUMMY)
            if other != DUMMY and own["definiteness"] == DEFINITE:
                is_alike = own["modifiers"] & ~table["modifiers"][other] == 0
                if is_alike and own["head"] - table["head"][other] < _SCENE:
                    yield other, speaker
            latest[own["head_word"]] = speaker

    def _mention(self, tokens: np.ndarray) -> int:
        return next((self._at[token] for token in tokens.tolist() if token in self._at), DUMMY)

    def _vocative(self, run: list[int]) -> int:
        tokens = self._turns.addressee_token[run]
        mention = self._mention(tokens[(tokens >= 0) & np.isin(self._turns.of_token[tokens], run)])
        own = self._table[mention]
        # Taggers also take "Good-night" for a name.
        is_name = own["type"] == NAME and (own["entity_class"] == codes.PERSON or own["alias"] > 0)
        return mention if is_name else DUMMY

    def _is_tagged(self, n: int) -> bool:
        """Whether the speaker is named right beside the run, and not guessed from afar."""
        run, head = self._runs[n], self._table["head"][self._speakers[n]]
        return bool(self._turns.start[run[0]] - _TAG <= head < self._turns.end[run[-1]] + _TAG)

    def _follows(self, n: int) -> bool:
        return self._is_near(self._runs[n - 1][-1], self._runs[n][0])

    def _is_near(self, first: int, second: int) -> bool:
        return bool(self._turns.start[second] - self._turns.end[first] < _PAUSE)
