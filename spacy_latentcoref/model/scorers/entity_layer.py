"""The layer that scores a hyperedge: `output @ relu(context + its features' rows of table)`.

Without a context, as under the linear scorer, the score is the plain sum of the rows' one column.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from thinc.api import Model

from spacy_latentcoref.entities import search
from spacy_latentcoref.entities.hyperedges import CATALOGUE
from spacy_latentcoref.features.named import Selection
from spacy_latentcoref.model.scorers import kernels
from spacy_latentcoref.model.scorers.instance import Rows
from spacy_latentcoref.model.scorers.parameters import Declared, declare, gradient, parameter
from spacy_latentcoref.util.jit import across, jit, jit_vectorised, lanes

NAME = "entity"


@dataclass
class Hyperedges:
    """The layer's weights with the contexts of one run of arcs."""

    features: Selection
    table: np.ndarray
    output: np.ndarray
    context: np.ndarray  # (arcs, width)

    @classmethod
    def of(cls, layer: Model, context: np.ndarray) -> "Hyperedges":
        weights = parameter(layer, "table"), parameter(layer, "output")
        return cls(layer.attrs["features"], *weights, context)

    def walk(self, *steps: Any) -> None:
        _walk(self.context, self.table, self.output, *steps)


def build_entity_layer(width: int) -> Model[tuple[np.ndarray, np.ndarray], np.ndarray]:
    """From each option's context and feature rows to its score."""
    attrs = {"features": CATALOGUE.current()}
    return Model(NAME, _forward, init=_init, dims={"nI": width}, attrs=attrs)


def _init(layer: Model, X: Any = None, Y: Any = None) -> None:
    width, rows = layer.get_dim("nI"), layer.attrs["features"].rows
    declare(layer, table=Declared((rows, max(width, 1))), output=Declared((width,), 1.0))


def _forward(
    layer: Model, inputs: tuple[np.ndarray, np.ndarray], is_train: bool
) -> tuple[np.ndarray, Callable]:
    (context, ids), output = inputs, parameter(layer, "output")
    table = parameter(layer, "table")
    hidden = np.empty((len(ids), table.shape[1]), np.float32)
    scores = np.empty(len(ids), np.float32)
    _score_all(ids, context, table, output, hidden, scores)

    def backprop(d_scores: np.ndarray) -> Rows:
        live = np.flatnonzero(d_scores)
        gradient(layer, "output")[:] += d_scores[live] @ np.maximum(hidden[live], 0)
        d_hidden = np.outer(d_scores[live], output) * (hidden[live] > 0)
        kernels.scatter_rows(ids[live], d_hidden, gradient(layer, "table"))
        return Rows(live, d_hidden)

    return scores, backprop


@jit_vectorised
def _score(
    ids: np.ndarray, context: np.ndarray, table: np.ndarray, output: np.ndarray, hidden: np.ndarray
) -> float:
    for unit in lanes(len(hidden)):
        hidden[unit] = context[unit] if len(output) else 0
    for row in ids:
        for unit in lanes(len(hidden)):
            hidden[unit] += table[row, unit]
    if len(output) == 0:
        return hidden[0]
    total = np.float32(0)
    for unit in lanes(len(hidden)):
        total += across(max(hidden[unit], np.float32(0)) * output[unit])
    return total  # type: ignore[return-value]  # float32, which the caller's sums rely on


@jit
def _score_all(
    ids: np.ndarray,
    context: np.ndarray,
    table: np.ndarray,
    output: np.ndarray,
    hidden: np.ndarray,
    scores: np.ndarray,
) -> None:
    for n in range(len(ids)):
        scores[n] = _score(ids[n], context[n], table, output, hidden[n])


@jit
def _walk(
    context: np.ndarray,
    table: np.ndarray,
    output: np.ndarray,
    built: search.Built,
    run: search.Run,
    options: search.Options,
    wanted: search.Wanted,
    chosen: search.Chosen,
) -> None:
    totals = np.empty(options.arcs.shape[1], np.float32)
    hidden = np.empty(table.shape[1], np.float32)
    for k in range(len(options.counts)):
        search.propose(built, run, options, k)
        search.describe(built, run, options, wanted, k)
        for place in range(options.competing[k]):
            arc, ids = options.arcs[k, place], options.features[k, place]
            totals[place] = run.scores[arc] + _score(ids, context[arc], table, output, hidden)
        search.decide(built, run, options, totals, chosen, k)
