"""The paper's scorer: one weight per feature, and a score of 0 for the dummy arc."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from spacy_latentcoref.entities import records as entities
from spacy_latentcoref.features.base import FeatureSet, ScorerInput
from spacy_latentcoref.scorers.instance import parameter
from spacy_latentcoref.structures.arcs import DUMMY, ScoredArcs
from spacy_latentcoref.structures.structure import EntityWeights
from spacy_latentcoref.util.jit import jit


def build_linear() -> Model[ScorerInput, ScoredArcs]:
    from spacy_latentcoref.scorers.perceptron import Perceptron

    return Model(
        "latentcoref.linear",
        _forward,
        params={"arc_table": None, "entity_table": None},
        attrs={
            "shapes": _shapes,
            "learner": Perceptron,
            "entity_weights": _entity_weights,
            # Until they are calibrated, scores are read on the scale of the paper's λ.
            "temperature": 100.0,
        },
    )


def _shapes(model: Model, features: FeatureSet) -> dict[str, tuple[int, ...]]:
    return {"arc_table": (features.arc_rows,), "entity_table": (entities.ROWS, 1)}


def _entity_weights(model: Model) -> EntityWeights:
    return EntityWeights(parameter(model, "entity_table"), np.zeros(0, dtype=np.float32))


def _forward(model: Model, inputs: ScorerInput, is_train: bool) -> tuple[ScoredArcs, Callable]:
    return score_arcs(inputs, parameter(model, "arc_table")), lambda gradient: None


def score_arcs(inputs: ScorerInput, weights: np.ndarray) -> ScoredArcs:
    scores = np.zeros(len(inputs.arcs), dtype=np.float32)
    _sum_rows(inputs.of_arcs.ids, inputs.arcs.antecedent, weights, scores)
    return ScoredArcs(inputs.arcs, scores, np.zeros((len(scores), 0), dtype=np.float32))


@jit
def _sum_rows(
    ids: np.ndarray, antecedent: np.ndarray, weights: np.ndarray, scores: np.ndarray
) -> None:
    for arc in range(len(ids)):
        if antecedent[arc] != DUMMY:
            total = 0.0
            for k in range(ids.shape[1]):
                total += weights[ids[arc, k]]
            scores[arc] = total
