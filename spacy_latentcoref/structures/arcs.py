"""The arrays that search spaces, scorers and structures pass to one another."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

DUMMY = -1
# Far below any real score, yet finite, so that a mention always has an arc left.
LAST_RESORT = -1e9
N_ALTERNATIVES = 3
# What the annotation says of an arc. Corpora that label only some mentions leave arcs UNKNOWN.
WRONG, RIGHT, UNKNOWN = range(3)


@dataclass
class Arcs:
    """The arcs of a run of consecutive anaphors, each one's dummy first and then closest first."""

    first: int  # the first anaphor
    offsets: np.ndarray  # anaphor `first + k` has the arcs from `offsets[k]` to `offsets[k + 1]`
    antecedent: np.ndarray

    def __len__(self) -> int:
        return len(self.antecedent)

    @property
    def n_anaphors(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def owner(self) -> np.ndarray:
        """Each arc's anaphor, counted from the start of the run."""
        return np.arange(self.n_anaphors).repeat(self.offsets[1:] - self.offsets[:-1])

    @cached_property
    def anaphor(self) -> np.ndarray:
        return self.owner + self.first

    @property
    def rows(self) -> slice:
        """Those of the anaphors, in the table of mentions."""
        return slice(self.first, self.first + self.n_anaphors)

    @cached_property
    def involved(self) -> np.ndarray:
        """The mentions at either end of an arc, in order."""
        earlier = self.antecedent[(self.antecedent != DUMMY) & (self.antecedent < self.first)]
        return np.append(np.unique(earlier), self.first + np.arange(self.n_anaphors))

    @property
    def dummies(self) -> np.ndarray:
        return self.offsets[:-1]

    def any_of_anaphor(self, flags: np.ndarray) -> np.ndarray:
        """For each arc, whether any arc of its anaphor is flagged."""
        return np.logical_or.reduceat(flags, self.dummies)[self.owner]

    def first_flagged(self, flags: np.ndarray) -> np.ndarray:
        """Each anaphor's first flagged arc, or its dummy arc if it has none."""
        found = np.minimum.reduceat(np.where(flags, np.arange(len(self)), len(self)), self.dummies)
        return np.where(found < len(self), found, self.dummies)

    def keep(self, flags: np.ndarray) -> "Arcs":
        """The flagged arcs, which must include the dummy arcs."""
        offsets = np.concatenate([[0], flags.cumsum()])[self.offsets]
        return Arcs(self.first, offsets, self.antecedent[flags])


def last_uses(runs: Iterable[Arcs], n_mentions: int) -> np.ndarray:
    """For each mention, the last anaphor that has an arc to it; 0 if none has."""
    last = np.zeros(n_mentions + 1, np.int64)
    for arcs in runs:
        np.maximum.at(last, arcs.antecedent, arcs.anaphor)
    return last[:DUMMY]


class HyperedgeScorer(Protocol):
    """Scores joining whole entities through a run's arcs, for the structures that need that."""

    @property
    def features(self) -> Any:
        """The selection of `entities.hyperedges` that it has weights for."""

    def walk(self, *steps: Any) -> None:
        """Take the run through the steps of `entities.search`, scoring each mention's options."""


@dataclass
class ScoredArcs:
    arcs: Arcs
    scores: np.ndarray  # float32; -inf rules an arc out
    hyperedges: HyperedgeScorer | None = None
    dummy_bias: float = 0.0  # added to the dummy's score in decoding; below 0 favours recall


@dataclass
class Links:
    """The decoded structure: one antecedent per mention, and how its rivals scored."""

    antecedent: np.ndarray  # (mentions,), DUMMY for none
    alternatives: np.ndarray  # (mentions, N_ALTERNATIVES), the best rivals; DUMMY pads
    scores: np.ndarray  # (mentions, 2 + N_ALTERNATIVES): the dummy, the link, then the rivals

    @classmethod
    def empty(cls, n_mentions: int) -> "Links":
        return cls(
            np.full(n_mentions, DUMMY),
            np.full((n_mentions, N_ALTERNATIVES), DUMMY),
            np.full((n_mentions, 2 + N_ALTERNATIVES), -np.inf, dtype=np.float32),
        )

    def entities(self) -> list[list[int]]:
        """The transitive closure of the links, in order of first mention."""
        entities: list[list[int]] = []
        entity_of: list[list[int]] = []
        for mention, antecedent in enumerate(self.antecedent.tolist()):
            if antecedent == DUMMY:
                entities.append([])
            entity_of.append(entities[-1] if antecedent == DUMMY else entity_of[antecedent])
            entity_of[-1].append(mention)
        return entities


def label_arcs(arcs: Arcs, entity: np.ndarray) -> np.ndarray:
    """Labels from each mention's gold entity, -1 for none.

    The dummy is right for a mention with no coreferent antecedent among its arcs.
    """
    own = entity[arcs.anaphor]
    right = (own >= 0) & (own == entity[arcs.antecedent]) & (arcs.antecedent != DUMMY)
    right[arcs.dummies] = ~np.logical_or.reduceat(right, arcs.dummies)
    return right.astype(np.int8)
