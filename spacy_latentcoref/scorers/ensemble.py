"""Several networks, trained apart from different seeds, whose scores are averaged."""

from collections.abc import Callable, Sequence

import numpy as np
from thinc.api import Model

from spacy_latentcoref.features.base import FeatureSet, ScorerInput
from spacy_latentcoref.scorers.instance import Instance, Learner, parameter
from spacy_latentcoref.structures.arcs import ScoredArcs
from spacy_latentcoref.structures.structure import EntityWeights, Structure

Shapes = dict[str, tuple[int, ...]]


def build_ensemble(network: Model, size: int) -> Model[ScorerInput, ScoredArcs]:
    """Each parameter is the members' own, stacked."""
    return Model(
        "latentcoref.ensemble",
        _forward,
        layers=[network.copy() for _ in range(size)],
        attrs={
            "shapes": _shapes,
            "learner": _Learners,
            "entity_weights": _entity_weights,
            "temperature": network.attrs["temperature"],
        },
        params=dict.fromkeys(network.param_names),
    )


def _shapes(model: Model, features: FeatureSet) -> Shapes:
    first = model.layers[0]
    shapes = first.attrs["shapes"](first, features)
    return {name: (len(model.layers), *shape) for name, shape in shapes.items()}


def _members(model: Model) -> Sequence[Model]:
    for name in filter(model.has_param, model.param_names):
        for member, own in zip(model.layers, parameter(model, name), strict=True):
            member.set_param(name, own)
    return model.layers


def _entity_weights(model: Model) -> EntityWeights:
    """Side by side, the members' hidden layers are one wide layer."""
    each = [member.attrs["entity_weights"](member) for member in _members(model)]
    output = np.concatenate([own.output for own in each]) / np.float32(len(each))
    return EntityWeights(np.hstack([own.table for own in each]), output)


def _forward(model: Model, inputs: ScorerInput, is_train: bool) -> tuple[ScoredArcs, Callable]:
    if "members" not in inputs.cache:
        inputs.cache["members"] = [(member, {}) for member in _members(model)]
    each = [
        member.predict(ScorerInput(inputs.mentions, inputs.arcs, inputs.of_arcs, cache))
        for member, cache in inputs.cache["members"]
    ]
    scores = np.mean([own.scores for own in each], axis=0)
    context = np.hstack([own.context for own in each])
    return ScoredArcs(inputs.arcs, scores, context), lambda gradient: None


class _Learners:
    def __init__(self, model: Model, shapes: Shapes, seed: int) -> None:
        own = {name: shape[1:] for name, shape in shapes.items()}
        self.learners: list[Learner] = [
            member.attrs["learner"](member, own, seed * len(model.layers) + number)
            for number, member in enumerate(_members(model))
        ]

    def update(self, structure: Structure, batch: Sequence[Instance]) -> float:
        return float(np.mean([learner.update(structure, batch) for learner in self.learners]))

    def averaged(self) -> dict[str, np.ndarray]:
        each = [learner.averaged() for learner in self.learners]
        return {name: np.stack([own[name] for own in each]) for name in each[0]}
