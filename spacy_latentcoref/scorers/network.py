"""A small network that scores arcs, the dummy arc included.

    mention = relu(features + vectors)
    hidden  = relu(anaphor + antecedent + query * key + features of the arc)
    context = relu(hidden @ W + b)
    score   = context @ output

where anaphor, antecedent, query and key are projections of the two mentions.
"""

from collections.abc import Callable, Mapping

import numpy as np
from thinc.api import Model

from spacy_latentcoref.entities import records as entities
from spacy_latentcoref.features.base import Features, FeatureSet, ScorerInput
from spacy_latentcoref.scorers import kernels
from spacy_latentcoref.scorers.instance import parameter
from spacy_latentcoref.structures.arcs import ScoredArcs
from spacy_latentcoref.structures.structure import EntityWeights

Parameters = Mapping[str, np.ndarray]
# So many mentions at a time stay in the processor's cache.
_BLOCK = 512


def build_network(
    mention_width: int, arc_width: int, context_width: int, **training: float
) -> Model[ScorerInput, ScoredArcs]:
    model: Model = Model(
        "latentcoref.network",
        _forward,
        dims={"mention": mention_width, "arc": arc_width, "context": context_width},
        attrs={
            "shapes": _shapes,
            "learner": _learner,
            "entity_weights": _entity_weights,
            "temperature": 1.0,
            "training": training,
        },
        params=dict.fromkeys(
            [
                *("mention_table", "mention_dense", "mention_bias", "roles", "roles_bias"),
                *("arc_table", "arc_dense", "context", "context_bias", "output"),
                *("entity_table", "entity_output"),
            ]
        ),
    )
    return model


def _learner(scorer: Model, shapes: dict[str, tuple[int, ...]], seed: int) -> object:
    from spacy_latentcoref.scorers.descent import Descent

    return Descent(scorer, shapes, seed, **scorer.attrs["training"])


def _shapes(model: Model, features: FeatureSet) -> dict[str, tuple[int, ...]]:
    mention, arc, context = (model.get_dim(name) for name in ("mention", "arc", "context"))
    return {
        "mention_table": (features.mention_rows, mention),
        "mention_dense": (features.mention_dimensions, mention),
        "mention_bias": (mention,),
        "roles": (mention, kernels.N_ROLES * arc),
        "roles_bias": (kernels.N_ROLES * arc,),
        "arc_table": (features.arc_rows, arc),
        "arc_dense": (features.arc_dimensions, arc),
        "context": (arc, context),
        "context_bias": (context,),
        "output": (context,),
        "entity_table": (entities.ROWS, context),
        "entity_output": (context,),
    }


def _entity_weights(model: Model) -> EntityWeights:
    return EntityWeights(parameter(model, "entity_table"), parameter(model, "entity_output"))


def _affine(inputs: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    out = np.empty((len(inputs), len(bias)), dtype=np.float32)
    out[:] = bias
    kernels.add_product(inputs, weights, out)
    return out


def _roles(mentions: Features, weights: Parameters) -> np.ndarray:
    roles = np.empty((len(mentions.ids), len(weights["roles_bias"])), dtype=np.float32)
    for first in range(0, len(roles), _BLOCK):
        rows = slice(first, first + _BLOCK)
        hidden = _affine(mentions.vectors[rows], weights["mention_dense"], weights["mention_bias"])
        kernels.add_rows(mentions.ids[rows], weights["mention_table"], hidden)
        np.maximum(hidden, 0, out=hidden)
        roles[rows] = weights["roles_bias"]
        kernels.add_product(hidden, weights["roles"], roles[rows])
    return roles.reshape(len(roles), kernels.N_ROLES, -1)


def _forward(model: Model, inputs: ScorerInput, is_train: bool) -> tuple[ScoredArcs, Callable]:
    """Prediction. `Descent` has the training pass, where speed matters more than exact repeats."""
    if "roles" not in inputs.cache:
        inputs.cache["weights"] = {name: model.get_param(name) for name in model.param_names}
        inputs.cache["roles"] = _roles(inputs.mentions, inputs.cache["weights"])
    weights, roles, arcs = inputs.cache["weights"], inputs.cache["roles"], inputs.arcs
    hidden = np.zeros((len(arcs), roles.shape[2]), dtype=np.float32)
    if inputs.of_arcs.vectors.shape[1]:
        kernels.add_product(inputs.of_arcs.vectors, weights["arc_dense"], hidden)
    ids = inputs.of_arcs.ids
    kernels.combine(roles, arcs.anaphor, arcs.antecedent, ids, weights["arc_table"], hidden)
    context = _affine(hidden, weights["context"], weights["context_bias"])
    np.maximum(context, 0, out=context)
    scores = np.einsum("au,u->a", context, weights["output"])
    return ScoredArcs(arcs, scores, context), lambda gradient: None
