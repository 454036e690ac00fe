"""A small network that scores arcs, the dummy arc included, and hyperedges.

    mention = relu(features + vectors)
    hidden  = relu(anaphor + antecedent + query * key + features of the arc)
    context = relu(hidden @ W + b)
    score   = context @ output

where anaphor, antecedent, query and key are a mention's roles: projections of it.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from thinc.api import Model

from spacy_latentcoref.features.base import Features, ScorerInput
from spacy_latentcoref.model.scorers import kernels, layers
from spacy_latentcoref.model.scorers.descent import Descent
from spacy_latentcoref.model.scorers.entity_layer import Hyperedges, build_entity_layer
from spacy_latentcoref.model.scorers.instance import Rows, Sizes
from spacy_latentcoref.model.scorers.parameters import Declared, declare, gradient, parameter
from spacy_latentcoref.structures.arcs import ScoredArcs

NAME = "network"
# So many mentions at a time stay in the processor's cache.
_BLOCK = 512


def build_network(
    widths: tuple[int, int, int],
    dropout: float,
    feature_dropout: float,
    learn_rate: float,
    weight_decay: float,
) -> Model[ScorerInput, ScoredArcs]:
    """Its backprop takes the gradient of the scores and those of the contexts, and gives the
    gradients of the mentions' and the arcs' vectors."""
    return Model(
        NAME,
        _forward,
        init=_init,
        layers=[
            layers.mention_layer(dropout, feature_dropout),
            layers.dense("roles", relu=False),
            layers.arc_layer(),
            layers.dense("context", relu=True),
            build_entity_layer(widths[2]),
        ],
        dims=dict(zip(("mention", "arc", "context"), widths, strict=True)),
        attrs={"learner": Descent, "temperature": 1.0, "training": (learn_rate, weight_decay)},
    )


def _init(model: Model, X: Sizes, Y: Any = None) -> None:
    """Tables start at 0, so that a feature unseen in training has no effect."""
    mention, roles, arc, context, entity = model.layers
    m, a, c = (model.get_dim(name) for name in ("mention", "arc", "context"))
    declare(
        mention,
        table=Declared((X.mention_rows, m)),
        dense=Declared((X.mention_dimensions, m), 0.5),
        bias=Declared((m,), mean=0.1),
    )
    n_roles = kernels.N_ROLES
    declare(roles, dense=Declared((m, n_roles * a), 1.0), bias=Declared((n_roles * a,)))
    declare(arc, table=Declared((X.arc_rows, a)), dense=Declared((X.arc_dimensions, a), 0.5))
    declare(context, dense=Declared((a, c), 1.0), bias=Declared((c,)))
    declare(model, output=Declared((c,), 1.0))
    entity.initialize()


def _forward(model: Model, inputs: ScorerInput, is_train: bool) -> tuple[ScoredArcs, Callable]:
    _, _, arc, context, entity = model.layers
    cache = {} if is_train else inputs.cache
    if "roles" not in cache:
        cache["roles"], back_roles = _roles_of(model, inputs.mentions, is_train)
    roles = cache["roles"]
    hidden, back_hidden = arc((roles, inputs.arcs, inputs.of_arcs), is_train)
    contexts, back_context = context(hidden, is_train)
    output = parameter(model, "output")
    scores = np.einsum("au,u->a", contexts, output)

    def backprop(d_scored: tuple[np.ndarray, Sequence[Rows]]) -> tuple[np.ndarray, Rows]:
        d_scores, from_entities = d_scored
        live = np.unique(np.concatenate([d_scores.nonzero()[0], *(d.rows for d in from_entities)]))
        gradient(model, "output")[:] += d_scores[live] @ contexts[live]
        d_contexts = np.outer(d_scores[live], output)
        for rows, values in from_entities:
            kernels.scatter_rows(
                live.searchsorted(rows).astype(np.int32)[:, None], values, d_contexts
            )
        d_roles, d_arc_vectors = back_hidden(back_context(Rows(live, d_contexts)))
        return back_roles(d_roles), d_arc_vectors

    return ScoredArcs(inputs.arcs, scores, Hyperedges.of(entity, contexts)), backprop


def _roles_of(model: Model, mentions: Features, is_train: bool) -> tuple[np.ndarray, Callable]:
    """(mentions, roles, width)"""
    mention, project = model.layers[:2]
    count, width, backprops = len(mentions.ids), model.get_dim("arc"), []
    roles = np.empty((count, kernels.N_ROLES * width), dtype=np.float32)
    for first in range(0, count, _BLOCK):
        rows = slice(first, first + _BLOCK)
        hidden, back_hidden = mention(mentions.take(rows), is_train)
        roles[rows], back_roles = project(hidden, is_train)
        if is_train:
            backprops.append((rows, back_roles, back_hidden))

    def backprop(d_roles: np.ndarray) -> np.ndarray:
        d_vectors = np.empty_like(mentions.vectors)
        for rows, back_roles, back_hidden in backprops:
            d = d_roles.reshape(roles.shape)[rows]
            d_vectors[rows] = back_hidden(back_roles(Rows(np.arange(len(d)), d)).values)
        return d_vectors

    return roles.reshape(count, kernels.N_ROLES, width), backprop
