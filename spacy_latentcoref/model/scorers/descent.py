"""Trains the network on any structure's problems, by the softmax-margin loss.

That loss is the perceptron's with both maxima softened: over the cost-augmented options, and
over the options open to the gold structure.
"""

from collections.abc import Sequence

import numpy as np
from thinc.api import Model

from spacy_latentcoref.model.scorers import entity_layer
from spacy_latentcoref.model.scorers.instance import Instance, Labelling, Rows
from spacy_latentcoref.model.scorers.optimizer import Optimizer
from spacy_latentcoref.model.scorers.parameters import layer_named
from spacy_latentcoref.structures.structure import Problem, Structure

# Most arcs are plainly wrong, and leaving out their gradients makes training several times faster.
_NEGLIGIBLE = 3e-4


class Descent:
    def __init__(self, scorer: Model, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.optimizer = Optimizer(scorer, self.random, *scorer.attrs["training"])

    def update(self, structure: Structure, batch: Sequence[Instance]) -> float:
        loss = sum(add_gradients(self.optimizer.model, structure, each) for each in batch)
        self.optimizer.step()
        return loss

    def averaged(self) -> dict[str, np.ndarray]:
        return self.optimizer.averaged()


def add_gradients(scorer: Model, structure: Structure, instance: Instance) -> float:
    """Backpropagate one document's loss through the scorer, and give that loss."""
    scored, backprop = scorer.begin_update(instance.inputs)
    entities, arcs = layer_named(scorer, entity_layer.NAME), instance.inputs.arcs
    loss, d_scores, d_contexts = 0.0, np.zeros(len(arcs), dtype=np.float32), []
    certain = Labelling(instance.labels, np.ones(arcs.n_anaphors, np.float32))
    problems = (
        (problem, shares)
        for labels, shares in instance.labellings or [certain]
        for problem in structure.problems(instance.mentions, arcs, labels, lambda: scored)
    )
    for problem, shares in problems:
        options, features = problem.options, problem.entity_features
        scores = scored.scores[options]
        if features.shape[1]:
            more, back_entities = entities.begin_update(
                (scored.hyperedges.context[options], features)
            )
            scores += more
        part, d_options = softmax_margin(problem, scores, shares[arcs.owner[options]])
        loss += part
        d_options *= instance.weight * (np.abs(d_options) > _NEGLIGIBLE)
        d_scores += np.bincount(options, d_options, len(arcs))
        if features.shape[1]:
            live, values = back_entities(d_options)
            d_contexts.append(Rows(options[live], values))
    backprop((d_scores, d_contexts))
    return loss


def softmax_margin(
    problem: Problem, scores: np.ndarray, weights: np.ndarray | None = None
) -> tuple[float, np.ndarray]:
    """The loss, and its gradient for each option. A decision with no gold option has neither.

    `weights` are for the options, and equal within a decision.
    """
    starts = problem.offsets[:-1]
    if not len(starts):
        return 0.0, np.zeros(0, dtype=np.float32)
    owner = np.repeat(np.arange(len(starts)), np.diff(problem.offsets))
    labelled = np.logical_or.reduceat(problem.permitted, starts)[owner]
    weight = np.ones(len(scores), np.float32) if weights is None else weights

    def softmax(values: np.ndarray) -> tuple[np.ndarray, float]:
        values = np.where(labelled, values, 0)
        top = np.maximum.reduceat(values, starts)
        shares = np.exp(values - top[owner])
        total = np.add.reduceat(shares, starts)
        return weight * shares / total[owner], float((top + np.log(total)) @ weight[starts])

    predicted, log_all = softmax(scores + problem.cost)
    gold, log_gold = softmax(np.where(problem.permitted, scores, -np.inf))
    return log_all - log_gold, (predicted - gold).astype(np.float32)
