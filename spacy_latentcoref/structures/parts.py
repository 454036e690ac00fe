"""The parts from which Martschat and Strube (2015, section 4) build their model variants.

A latent structure is a set of decisions, each the choice of one arc among several. `labels` says
of each arc whether the annotation makes it RIGHT or WRONG.
"""

from dataclasses import dataclass

import numpy as np

from spacy_latentcoref.structures.arcs import DUMMY, RIGHT, UNKNOWN, WRONG, Arcs


@dataclass
class Decisions:
    """Decision `d` chooses one of the arcs `options[offsets[d]:offsets[d + 1]]`."""

    options: np.ndarray
    offsets: np.ndarray
    right: np.ndarray  # for each option: whether it is consistent with the annotation

    def __len__(self) -> int:
        return len(self.offsets) - 1


# Search spaces in training.


def one_antecedent_each(arcs: Arcs, labels: np.ndarray) -> Decisions:
    """Each mention chooses among the dummy and its candidate antecedents."""
    return Decisions(np.arange(len(arcs)), arcs.offsets, labels == RIGHT)


def resampled_pairs(arcs: Arcs, labels: np.ndarray) -> Decisions:
    """Section 5.3: the pairs back to the closest antecedent, or all pairs if there is none.

    A pair chooses between the label "-", for which the featureless dummy arc stands, and "+".
    """
    is_pair = (arcs.antecedent != DUMMY) & (labels != UNKNOWN)
    closest = arcs.first_flagged(is_pair & (labels == RIGHT))[arcs.owner]
    dummy = arcs.dummies[arcs.owner]
    pairs = np.flatnonzero(is_pair & ((closest == dummy) | (np.arange(len(arcs)) <= closest)))
    positive = labels[pairs] == RIGHT
    return Decisions(
        np.stack([dummy[pairs], pairs], axis=1).ravel(),
        np.arange(len(pairs) + 1) * 2,
        np.stack([~positive, positive], axis=1).ravel(),
    )


# Splits into substructures, as offsets into the decisions.


def each_decision(decisions: Decisions) -> np.ndarray:
    return np.arange(len(decisions) + 1)


def whole_document(decisions: Decisions) -> np.ndarray:
    return np.array([0, len(decisions)])


# Constraints on the gold structure: the options that it may use.


def any_antecedent(decisions: Decisions) -> np.ndarray:
    return decisions.right


def closest_antecedent(decisions: Decisions) -> np.ndarray:
    before = decisions.right.cumsum() - decisions.right
    at_start = np.repeat(before[decisions.offsets[:-1]], np.diff(decisions.offsets))
    return decisions.right & (before == at_start)


# Costs, one for each arc.


@dataclass(frozen=True)
class PairCost:
    """Section 5.3: λ for a wrong link, and 2λ for the dummy where the mention is anaphoric."""

    weight: float
    false_new: float = 2.0

    def __call__(self, arcs: Arcs, labels: np.ndarray) -> np.ndarray:
        factor = np.where(arcs.antecedent == DUMMY, self.false_new, 1.0)
        return (self.weight * factor * (labels == WRONG)).astype(np.float32)


# Clusterings: the arc that each anaphor takes. Ties go to the dummy, then to the closest.


def best_first(arcs: Arcs, scores: np.ndarray) -> np.ndarray:
    return arcs.first_flagged(scores == np.maximum.reduceat(scores, arcs.dummies)[arcs.owner])


def closest_first(arcs: Arcs, scores: np.ndarray) -> np.ndarray:
    return arcs.first_flagged(scores > scores[arcs.dummies][arcs.owner])
