"""The paper's scorer: one weight per feature, and a score of 0 for the dummy arc."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from spacy_latentcoref.features.base import ScorerInput
from spacy_latentcoref.features.named import Selection
from spacy_latentcoref.model.scorers.entity_layer import Hyperedges, build_entity_layer
from spacy_latentcoref.model.scorers.instance import Sizes
from spacy_latentcoref.model.scorers.parameters import Declared, declare, parameter
from spacy_latentcoref.structures.arcs import DUMMY, ScoredArcs
from spacy_latentcoref.util.jit import jit


def build_linear(learner: Callable) -> Model[ScorerInput, ScoredArcs]:
    # Until they are calibrated, scores are read on the scale of the paper's λ.
    attrs = {"learner": learner, "temperature": 100.0}
    return Model("arc", _forward, init=_init, layers=[build_entity_layer(0)], attrs=attrs)


def _init(model: Model, X: Sizes, Y: Any = None) -> None:
    declare(model, table=Declared((X.arc_rows,)))
    model.layers[0].initialize()


def _forward(model: Model, inputs: ScorerInput, is_train: bool) -> tuple[ScoredArcs, Callable]:
    entity = model.layers[0]
    tables = parameter(model, "table"), parameter(entity, "table")
    return score_arcs(inputs, *tables, entity.attrs["features"]), _no_backprop


def _no_backprop(gradient: Any) -> None:
    raise NotImplementedError("The linear scorer learns by the perceptron, as in the paper.")


def score_arcs(
    inputs: ScorerInput, arc_table: np.ndarray, entity_table: np.ndarray, features: Selection
) -> ScoredArcs:
    scores = np.zeros(len(inputs.arcs), dtype=np.float32)
    _sum_rows(inputs.of_arcs.ids, inputs.arcs.antecedent, arc_table, scores)
    output, context = np.zeros(0, np.float32), np.zeros((len(scores), 0), np.float32)
    return ScoredArcs(inputs.arcs, scores, Hyperedges(features, entity_table, output, context))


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
