"""Trains the network on any structure's problems, by the softmax-margin loss.

That loss is the perceptron's with both maxima softened: over the cost-augmented options, and
over the options open to the gold structure.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Adam, Model

from spacy_latentcoref.scorers import kernels
from spacy_latentcoref.scorers.instance import Instance, parameter
from spacy_latentcoref.structures.arcs import DUMMY, ScoredArcs
from spacy_latentcoref.structures.structure import EntityWeights, Problem, Structure

# Most arcs are plainly wrong, and leaving out their gradients makes training several times faster.
_NEGLIGIBLE = 3e-4


class Descent:
    def __init__(
        self,
        scorer: Model,
        shapes: dict[str, tuple[int, ...]],
        seed: int,
        *,
        dropout: float,
        feature_dropout: float,
        learn_rate: float,
        weight_decay: float,
    ) -> None:
        self.random = np.random.default_rng(seed)
        self.dropout, self.feature_dropout = dropout, feature_dropout
        self.weights = {
            name: parameter(scorer, name).copy()
            if scorer.has_param(name)
            else self._new(name, shape)
            for name, shape in shapes.items()
        }
        self.optimizer: Any = Adam(learn_rate, L2=weight_decay, grad_clip=0.0, eps=1e-4)
        self.average = {name: value.copy() for name, value in self.weights.items()}
        self.steps = 0

    def _new(self, name: str, shape: tuple[int, ...]) -> np.ndarray:
        # Tables start at 0, so that a feature unseen in training has no effect.
        if name.endswith("table") or name.endswith("bias"):
            return np.full(shape, 0.1 if name == "mention_bias" else 0, dtype=np.float32)
        scale = (0.5 if name.endswith("dense") else 1) / np.sqrt(max(shape[0], 1))
        return self.random.normal(0, scale, shape).astype(np.float32)

    def update(self, structure: Structure, batch: Sequence[Instance]) -> float:
        gradients = {name: np.zeros_like(value) for name, value in self.weights.items()}
        loss = sum(self.add_gradients(structure, instance, gradients) for instance in batch)
        self.steps += 1
        # The average leans to recent steps: about the last fifth of training.
        share = np.float32(min(1.0, 5 / self.steps))
        for name, value in self.weights.items():
            if value.size:
                self.weights[name], _ = self.optimizer((0, name), value, gradients[name])
                self.average[name] += share * (self.weights[name] - self.average[name])
        return loss

    def averaged(self) -> dict[str, np.ndarray]:
        # Half precision scores as well, and halves the stored weights.
        return {name: value.astype(np.float16) for name, value in self.average.items()}

    def _mask(self, shape: tuple[int, ...], rate: float) -> np.ndarray:
        return (self.random.random(shape, dtype=np.float32) >= rate) * np.float32(1 / (1 - rate))

    def add_gradients(
        self, structure: Structure, instance: Instance, gradients: dict[str, np.ndarray]
    ) -> float:
        w, inputs = self.weights, instance.inputs
        arcs, of_arcs = inputs.arcs, inputs.of_arcs
        kept = self._mask(inputs.mentions.ids.shape, self.feature_dropout) > 0
        ids = np.where(kept, inputs.mentions.ids, np.int32(-1))
        vectors = inputs.mentions.vectors * self._mask(inputs.mentions.vectors.shape, self.dropout)
        mention = vectors @ w["mention_dense"] + w["mention_bias"]
        kernels.add_rows(ids, w["mention_table"] / np.float32(1 - self.feature_dropout), mention)
        gate = (mention > 0) * self._mask(mention.shape, self.dropout)
        mention *= gate
        roles = (mention @ w["roles"] + w["roles_bias"]).reshape(len(mention), kernels.N_ROLES, -1)
        hidden = of_arcs.vectors @ w["arc_dense"]
        kernels.combine(roles, arcs.anaphor, arcs.antecedent, of_arcs.ids, w["arc_table"], hidden)
        context = hidden @ w["context"]
        context += w["context_bias"]
        np.maximum(context, 0, out=context)
        scored = ScoredArcs(arcs, context @ w["output"], context)
        entity_weights = EntityWeights(w["entity_table"], w["entity_output"])

        loss, d_scores = 0.0, np.zeros(len(arcs), dtype=np.float32)
        from_entities = []
        for problem in structure.problems(
            instance.mentions, arcs, instance.labels, lambda: (scored, entity_weights)
        ):
            scores = scored.scores[problem.options]
            if problem.entity_features.shape[1]:
                entity = context[problem.options]
                kernels.add_rows(problem.entity_features, w["entity_table"], entity)
                np.maximum(entity, 0, out=entity)
                scores += entity @ w["entity_output"]
            part, d_options = softmax_margin(problem, scores)
            loss += part
            d_options *= instance.weight * (np.abs(d_options) > _NEGLIGIBLE)
            d_scores += np.bincount(problem.options, d_options, len(arcs))
            if problem.entity_features.shape[1]:
                live = np.flatnonzero(d_options)
                gradients["entity_output"] += d_options[live] @ entity[live]
                d_entity = np.outer(d_options[live], w["entity_output"]) * (entity[live] > 0)
                table = gradients["entity_table"]
                kernels.scatter_rows(problem.entity_features[live], d_entity, table)
                from_entities.append((problem.options[live], d_entity))

        live = np.flatnonzero(d_scores)
        for options, _ in from_entities:
            live = np.union1d(live, options)
        d_scores, context, hidden = d_scores[live], context[live], hidden[live]
        gradients["output"] += d_scores @ context
        d_context = np.outer(d_scores, w["output"])
        for options, d_entity in from_entities:
            kernels.scatter_rows(live.searchsorted(options)[:, None], d_entity, d_context)
        d_context *= context > 0
        gradients["context"] += hidden.T @ d_context
        gradients["context_bias"] += d_context.sum(axis=0)
        d_hidden = (d_context @ w["context"].T) * (hidden > 0)
        linking = arcs.antecedent[live] != DUMMY
        kernels.scatter_rows(of_arcs.ids[live[linking]], d_hidden[linking], gradients["arc_table"])
        gradients["arc_dense"] += of_arcs.vectors[live[linking]].T @ d_hidden[linking]
        d_roles = np.zeros_like(roles)
        kernels.combine_backward(
            roles, arcs.anaphor[live], arcs.antecedent[live], d_hidden, d_roles
        )
        d_roles = d_roles.reshape(len(roles), -1)
        gradients["roles"] += mention.T @ d_roles
        gradients["roles_bias"] += d_roles.sum(axis=0)
        d_mention = (d_roles @ w["roles"].T) * gate
        gradients["mention_dense"] += vectors.T @ d_mention
        gradients["mention_bias"] += d_mention.sum(axis=0)
        d_mention /= np.float32(1 - self.feature_dropout)
        kernels.scatter_rows(ids, d_mention, gradients["mention_table"])
        return loss


def softmax_margin(problem: Problem, scores: np.ndarray) -> tuple[float, np.ndarray]:
    """The loss, and its gradient for each option. A decision with no gold option has neither."""
    starts = problem.offsets[:-1]
    if not len(starts):
        return 0.0, np.zeros(0, dtype=np.float32)
    owner = np.repeat(np.arange(len(starts)), np.diff(problem.offsets))
    labelled = np.logical_or.reduceat(problem.permitted, starts)[owner]

    def softmax(values: np.ndarray) -> tuple[np.ndarray, float]:
        values = np.where(labelled, values, 0)
        top = np.maximum.reduceat(values, starts)
        shares = np.exp(values - top[owner])
        total = np.add.reduceat(shares, starts)
        return shares / total[owner], float((top + np.log(total)).sum())

    predicted, log_all = softmax(scores + problem.cost)
    gold, log_gold = softmax(np.where(problem.permitted, scores, -np.inf))
    return log_all - log_gold, (predicted - gold).astype(np.float32)
