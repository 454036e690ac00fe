"""What a learner is given, and what it offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, cast

import numpy as np
from thinc.api import Model

from spacy_latentcoref.features.base import ScorerInput
from spacy_latentcoref.structures.structure import Structure


def parameter(scorer: Model, name: str) -> np.ndarray:
    """A scorer's parameters are NumPy arrays on any device, since compiled loops read them."""
    return cast(np.ndarray, scorer.get_param(name))


@dataclass
class Instance:
    """One training document."""

    mentions: np.ndarray  # records
    inputs: ScorerInput
    labels: np.ndarray  # for each arc
    weight: float = 1.0


class Learner(Protocol):
    """Trains its own copy of a scorer's weights."""

    def update(self, structure: Structure, batch: Sequence[Instance]) -> float:
        """Learn from some documents, and give the loss."""

    def averaged(self) -> dict[str, np.ndarray]:
        """The scorer's parameters, averaged over training. Training can go on afterwards."""
