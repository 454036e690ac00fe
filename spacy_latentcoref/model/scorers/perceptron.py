"""The latent structured perceptron with cost-augmented inference (Martschat and Strube 2015,
Algorithm 1), shuffled and averaged. It serves every structure."""

from collections.abc import Sequence

import numpy as np
from thinc.api import Model

from spacy_latentcoref.model.scorers.instance import Instance
from spacy_latentcoref.model.scorers.linear import score_arcs
from spacy_latentcoref.model.scorers.parameters import fill_parameters, parameters_of
from spacy_latentcoref.structures.arcs import DUMMY, ScoredArcs
from spacy_latentcoref.structures.structure import Problem, Structure
from spacy_latentcoref.util.jit import jit


class Perceptron:
    def __init__(self, scorer: Model, seed: int) -> None:
        self.random, own = np.random.default_rng(seed), scorer.copy()
        fill_parameters(own, self.random)
        start = parameters_of(own)
        self.entity_features = own.layers[0].attrs["features"]
        self.n_arc_rows = len(start["arc.table"])
        # Arc features, then entity features.
        self.weights = np.concatenate([start["arc.table"], start["entity.table"].ravel()])
        # Each update times the steps before it; this gives the average without summing.
        self.timed = np.zeros(len(self.weights))
        self.steps = 0

    def update(self, structure: Structure, batch: Sequence[Instance]) -> float:
        mistakes = 0
        for instance in batch:

            def score(instance: Instance = instance) -> ScoredArcs:
                table = self.weights[self.n_arc_rows :, None].copy()
                return score_arcs(instance.inputs, self.weights, table, self.entity_features)

            inputs = instance.inputs
            for problem in structure.problems(
                instance.mentions, inputs.arcs, instance.labels, score
            ):
                order = self.random.permutation(len(problem.substructures) - 1)
                mistakes += self.learn(
                    problem, inputs.of_arcs.ids, inputs.arcs.antecedent, order, instance.weight
                )
        return float(mistakes)

    def learn(
        self,
        problem: Problem,
        ids: np.ndarray,
        antecedent: np.ndarray,
        order: np.ndarray,
        rate: float = 1.0,
    ) -> int:
        """Visit the substructures in this order, and give the number of updates."""
        updates = _learn(
            order,
            problem.substructures,
            problem.offsets,
            problem.options,
            problem.right,
            problem.permitted,
            problem.cost,
            problem.entity_features + np.int32(self.n_arc_rows),
            ids,
            antecedent,
            self.weights,
            self.timed,
            self.steps,
            float(rate),
        )
        self.steps += len(order)
        return updates

    def averaged(self) -> dict[str, np.ndarray]:
        average = (self.weights - self.timed / max(self.steps, 1)).astype(np.float32)
        of_arcs, of_entities, none = np.split(average, [self.n_arc_rows, len(average)])
        return {"arc.table": of_arcs, "entity.table": of_entities[:, None], "entity.output": none}


@jit
def _learn(
    order: np.ndarray,
    substructures: np.ndarray,
    offsets: np.ndarray,
    options: np.ndarray,
    right: np.ndarray,
    permitted: np.ndarray,
    cost: np.ndarray,
    entity_ids: np.ndarray,
    ids: np.ndarray,
    antecedent: np.ndarray,
    weights: np.ndarray,
    timed: np.ndarray,
    steps: int,
    rate: float,
) -> int:
    gold = np.empty(len(offsets), np.int64)
    predicted = np.empty(len(offsets), np.int64)
    updates = 0
    for step in range(len(order)):
        low, high = substructures[order[step]], substructures[order[step] + 1]
        consistent = True
        for decision in range(low, high):
            gold[decision] = predicted[decision] = -1
            best_gold = best = -np.inf
            for option in range(offsets[decision], offsets[decision + 1]):
                arc, score = options[option], 0.0
                if antecedent[arc] != DUMMY:
                    for k in range(ids.shape[1]):
                        score += weights[ids[arc, k]]
                for k in range(entity_ids.shape[1]):
                    score += weights[entity_ids[option, k]]
                if permitted[option] and score > best_gold:
                    gold[decision], best_gold = option, score
                if score + cost[option] > best:
                    predicted[decision], best = option, score + cost[option]
            if gold[decision] >= 0 and not right[predicted[decision]]:
                consistent = False
        if consistent:
            continue
        updates += 1
        for decision in range(low, high):
            if gold[decision] < 0 or gold[decision] == predicted[decision]:
                continue
            for option, sign in ((gold[decision], rate), (predicted[decision], -rate)):
                arc = options[option]
                width = ids.shape[1] if antecedent[arc] != DUMMY else 0
                for k in range(width + entity_ids.shape[1]):
                    row = ids[arc, k] if k < width else entity_ids[option, k - width]
                    weights[row] += sign
                    timed[row] += sign * (steps + step)
    return updates
