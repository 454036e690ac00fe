"""What a scorer and its learner are given, and what a learner offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from spacy_latentcoref.features.base import FeatureSet, ScorerInput
from spacy_latentcoref.structures.structure import Structure


class Sizes(NamedTuple):
    """Of a scorer's input. `scorer.initialize(X=sizes)` declares its parameters."""

    mention_rows: int
    mention_dimensions: int
    arc_rows: int
    arc_dimensions: int

    @classmethod
    def of(cls, features: FeatureSet) -> "Sizes":
        return cls(*(getattr(features, name) for name in cls._fields))


class Rows(NamedTuple):
    """A gradient that is 0 but in some rows. Most arcs are plainly wrong, and have none."""

    rows: np.ndarray
    values: np.ndarray


class Labelling(NamedTuple):
    labels: np.ndarray  # for each arc
    shares: np.ndarray  # for each anaphor: how much these labels count


@dataclass
class Instance:
    """One training document."""

    mentions: np.ndarray  # records
    inputs: ScorerInput
    labels: np.ndarray  # for each arc
    weight: float = 1.0
    # A teacher's, of which `labels` are the likeliest. The perceptron takes only those.
    labellings: Sequence[Labelling] = ()


class Learner(Protocol):
    """Trains its own copy of a scorer's weights."""

    def update(self, structure: Structure, batch: Sequence[Instance]) -> float:
        """Learn from some documents, and give the loss."""

    def averaged(self) -> dict[str, np.ndarray]:
        """The scorer's parameters, averaged over training. Training can go on afterwards."""
