from dataclasses import dataclass, replace

import numpy as np
import pytest
from spacy.util import registry

from spacy_latentcoref.features.base import Features
from spacy_latentcoref.model.scorers import descent
from spacy_latentcoref.model.scorers.instance import Sizes
from spacy_latentcoref.model.scorers.parameters import (
    declared,
    layer_named,
    parameters_of,
    set_parameters,
)
from spacy_latentcoref.structures.arcs import UNKNOWN
from tests.scorers.instances import FewFeatures, random_instance
from tests.structures.cases import cut, part

ENTITY = np.array([0, 1, 0, -1, 1, 0, 2, 2])


def new_network(**settings):
    make = registry.architectures.get("latentcoref.NetworkScorer.v1")
    scorer = make(mention_width=9, arc_width=6, context_width=5, **settings)
    return scorer.initialize(X=Sizes.of(FewFeatures))


def randomised(scorer):
    random = np.random.default_rng(1)
    shapes = {path: own.shape for path, _, _, own in declared(scorer)}
    set_parameters(scorer, {path: random.normal(0.05, 0.3, own) for path, own in shapes.items()})
    return scorer


def loss_and_gradients(scorer, structure, instance):
    layer_named(scorer, "mention").attrs["random"] = np.random.default_rng(0)  # the same dropout
    for _, layer, name, own in declared(scorer):
        layer.set_grad(name, np.zeros(own.shape, np.float32))
    loss = descent.add_gradients(scorer, structure, instance)
    return loss, {path: layer.get_grad(name) for path, layer, name, _ in declared(scorer)}


@dataclass
class Recorded:
    """A structure that keeps its first problems, as the search is not differentiable."""

    structure: object
    kept: list | None = None

    def problems(self, mentions, arcs, labels, score):
        if self.kept is None:
            self.scored = score()
            self.kept = list(self.structure.problems(mentions, arcs, labels, score))
        return self.kept


def structure_named(name):
    return part(name) if name == "MentionPair" else part(name, cost=part("PairCost", weight=0.5))


@pytest.fixture
def instance():
    return random_instance(np.random.default_rng(0), ENTITY)


@pytest.mark.parametrize("name", ["MentionPair", "RankingClosest", "EntityMention"])
@pytest.mark.parametrize("dropout", [0.0, 0.25])
def test_gradients_agree_with_finite_differences(name, dropout, instance, monkeypatch):
    monkeypatch.setattr(descent, "_NEGLIGIBLE", 0.0)
    scorer = randomised(new_network(dropout=dropout, feature_dropout=dropout))
    structure = Recorded(structure_named(name))
    _, gradients = loss_and_gradients(scorer, structure, instance)
    step = 4e-4
    for key, weights in parameters_of(scorer).items():
        gradient = gradients[key].ravel()
        assert gradient.any() == (name == "EntityMention" or not key.startswith("entity")), key
        largest = np.argsort(-np.abs(gradient))[:5]
        others = np.random.default_rng(0).integers(0, weights.size, 5)
        errors = []
        for index in [*largest, *others]:
            value, losses = weights.flat[index], []
            for change in (step, -step):
                weights.flat[index] = value + change
                losses.append(loss_and_gradients(scorer, structure, instance)[0])
            weights.flat[index] = value
            measured = (losses[0] - losses[1]) / (2 * step)
            errors.append(abs(measured - gradient[index]) / max(abs(measured), 1))
        # A step may cross the kink of a rectifier.
        assert sorted(errors)[-2] < 0.02, key


def test_training_and_prediction_compute_the_same(instance):
    scorer = randomised(new_network(dropout=0.0, feature_dropout=0.0))
    training = Recorded(structure_named("EntityMention"))
    loss, _ = loss_and_gradients(scorer, training, instance)
    predicted = scorer.predict(instance.inputs)
    assert np.ptp(predicted.scores) > 0.1
    assert predicted.scores == pytest.approx(training.scored.scores, abs=1e-4)
    weights = predicted.hyperedges
    assert weights.context == pytest.approx(training.scored.hyperedges.context, abs=1e-4)

    # The decoder's total for each new entity is what the loss was computed from.
    links = training.structure.decode(instance.mentions, [predicted])
    of_arcs, of_entities = training.kept
    hidden = weights.context[of_entities.options]
    hidden += weights.table[of_entities.entity_features].sum(axis=1)
    totals = predicted.scores[of_entities.options] + np.maximum(hidden, 0) @ weights.output
    assert links.scores[:, 0] == pytest.approx(totals[of_entities.offsets[:-1]], abs=1e-4)
    parts = [(of_arcs, predicted.scores), (of_entities, totals)]
    assert loss == pytest.approx(sum(descent.softmax_margin(*each)[0] for each in parts), rel=1e-4)


def test_an_arcs_score_is_the_same_to_the_bit_in_any_run(instance):
    scorer, inputs = randomised(new_network()), instance.inputs
    whole = scorer.predict(inputs).scores
    for first in range(len(ENTITY)):
        arcs, rows = cut(inputs.arcs, first, first + 1)
        of_arcs = Features(inputs.of_arcs.ids[rows], inputs.of_arcs.vectors[rows])
        run = replace(inputs, arcs=arcs, of_arcs=of_arcs, cache={})
        assert scorer.predict(run).scores.tolist() == whole[rows].tolist()


def test_the_loss_is_the_softmax_margin(instance):
    arcs = instance.inputs.arcs
    problem = structure_named("RankingLatent").problem(arcs, instance.labels)
    scores = np.random.default_rng(0).normal(size=len(arcs))
    expected = sum(
        np.log(np.exp(scores + problem.cost)[arcs.anaphor == j].sum())
        - np.log(np.exp(scores)[(arcs.anaphor == j) & problem.right].sum())
        for j in range(len(ENTITY))
    )
    assert descent.softmax_margin(problem, scores)[0] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["MentionPair", "RankingLatent", "EntityMention"])
def test_nothing_is_learnt_from_unlabelled_arcs(name, instance):
    instance.labels[:] = UNKNOWN
    loss, gradients = loss_and_gradients(randomised(new_network()), structure_named(name), instance)
    assert loss == 0
    assert not any(gradient.any() for gradient in gradients.values())


def test_the_network_learns_a_document_and_its_seed_decides_the_weights(instance):
    structure = structure_named("EntityMention")

    def trained(seed):
        scorer = new_network(dropout=0.05, learn_rate=0.03, weight_decay=0.0)
        learner = descent.Descent(scorer, seed)
        for _ in range(100):
            learner.update(structure, [instance])
        set_parameters(scorer, learner.averaged())
        return scorer

    first, again, other = (trained(seed) for seed in (1, 1, 2))
    links = structure.decode(instance.mentions, [first.predict(instance.inputs)])
    assert links.entities() == [[0, 2, 5], [1, 4], [3], [6, 7]]
    stored = [[own.tobytes() for own in parameters_of(s).values()] for s in (first, again, other)]
    assert stored[0] == stored[1] != stored[2]


def test_a_learner_goes_on_from_its_state_as_if_it_had_not_stopped(instance):
    structure, scorer = structure_named("EntityMention"), new_network()
    first, second = descent.Descent(scorer, 0), descent.Descent(scorer, 1)
    for _ in range(3):
        first.update(structure, [instance])
    second.optimizer.restore({k: own.copy() for k, own in first.optimizer.state().items()})
    second.random.bit_generator.state = first.random.bit_generator.state
    for learner in (first, second):
        learner.update(structure, [instance])
    for name, value in first.optimizer.average.items():
        assert np.array_equal(value, second.optimizer.average[name]), name
