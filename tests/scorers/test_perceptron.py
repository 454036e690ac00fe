"""The compiled learner against Algorithm 1 of Martschat and Strube (2015), read literally."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.util import registry

from spacy_latentcoref.model.scorers.instance import Sizes
from spacy_latentcoref.model.scorers.linear import score_arcs
from spacy_latentcoref.model.scorers.perceptron import Perceptron
from spacy_latentcoref.structures.arcs import DUMMY, UNKNOWN
from tests.scorers.instances import FewFeatures, random_instance
from tests.structures.cases import generators, part

VARIANTS = ["MentionPair", "RankingClosest", "RankingLatent", "AntecedentTree"]


def build_linear():
    scorer = registry.architectures.get("latentcoref.LinearScorer.v1")()
    return scorer.initialize(X=Sizes.of(FewFeatures()))


def new_learner(seed=0, scorer=None):
    return Perceptron(scorer or build_linear(), seed)


class Paper:
    """One document. A structure is a tuple of edges (anaphor, antecedent, label)."""

    def __init__(self, instance, entity, variant, weight):
        arcs, self.entity = instance.inputs.arcs, entity
        self.variant, self.weight = variant, weight
        pairs = zip(arcs.anaphor, arcs.antecedent, strict=True)
        self.ids = dict(zip(pairs, instance.inputs.of_arcs.ids.tolist(), strict=True))

    def antecedents(self, j):
        return [i for i in reversed(range(j)) if self.entity[i] == self.entity[j] >= 0]

    def substructures(self):
        """For each, the list of all structures in its search space."""
        mentions = range(len(self.entity))
        if self.variant == "MentionPair":
            return [
                [((j, i, "-"),), ((j, i, "+"),)]
                for j in mentions
                for i in reversed(range(max(self.antecedents(j), default=0), j))
            ]
        edges = [[(j, i, "+") for i in (DUMMY, *reversed(range(j)))] for j in mentions]
        if self.variant == "AntecedentTree":
            return [list(product(*edges))]
        return [[(edge,) for edge in own] for own in edges]

    def is_right(self, j, i, label):
        return (i in (self.antecedents(j) or [DUMMY])) == (label == "+")

    def encodes_gold(self, structure):
        return all(self.is_right(*edge) for edge in structure)

    def constrained(self, space):
        consistent = list(filter(self.encodes_gold, space))
        if self.variant == "RankingClosest":
            return [max(consistent, key=lambda structure: structure[0][1])]
        return consistent

    def cost(self, structure):
        wrong = [i for j, i, label in structure if not self.is_right(j, i, label)]
        return sum(2 * self.weight if i == DUMMY else self.weight for i in wrong)

    def phi(self, structure):
        rows = [self.ids[j, i] for j, i, label in structure if label == "+" and i != DUMMY]
        return np.bincount(np.array(rows, int).ravel(), minlength=FewFeatures.arc_rows)

    def step(self, theta, space):
        gold = max(self.constrained(space), key=lambda h: theta @ self.phi(h))
        predicted = max(space, key=lambda h: theta @ self.phi(h) + self.cost(h))
        if self.encodes_gold(predicted):
            return theta
        return theta + self.phi(gold) - self.phi(predicted)


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=15)
@given(random=generators, weight=st.sampled_from([0, 3, 100]), seed=st.integers(0, 9))
def test_the_learner_is_algorithm_1_shuffled_and_averaged(variant, random, weight, seed):
    gold = [random.integers(-1, 2, n) for n in (5, 1, 4, 5)]
    instances = [random_instance(random, entity) for entity in gold]
    if variant == "MentionPair":
        structure, weight = part(variant), 0
    else:
        structure = part(variant, cost=part("PairCost", weight=weight))
    learner, shuffler = new_learner(seed), np.random.default_rng(seed)
    theta, history = np.zeros(FewFeatures.arc_rows), []
    for _ in range(3):
        learner.update(structure, instances)
        for instance, entity in zip(instances, gold, strict=True):
            paper = Paper(instance, entity, variant, weight)
            spaces = paper.substructures()
            for index in shuffler.permutation(len(spaces)):
                theta = paper.step(theta, spaces[index])
                history.append(theta)
        assert learner.weights[: len(theta)].tolist() == theta.tolist()
        assert learner.averaged()["arc.table"] == pytest.approx(np.mean(history, axis=0), abs=1e-5)


@pytest.fixture
def instance():
    random = np.random.default_rng(0)
    return random_instance(random, random.integers(-1, 3, 12))


def learnt(variant, instance, seed=0):
    learner = new_learner(seed)
    learner.update(part(variant), [instance])
    return np.concatenate([array.ravel() for array in learner.averaged().values()])


@pytest.mark.parametrize("variant", ["MentionPair", "RankingLatent", "EntityMention"])
def test_the_seed_decides_the_weights(variant, instance):
    first, again, other = (learnt(variant, instance, seed).tobytes() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("variant", [*VARIANTS, "EntityMention"])
def test_nothing_is_learnt_from_unlabelled_arcs(variant, instance):
    assert learnt(variant, instance).any()
    instance.labels[:] = UNKNOWN
    assert not learnt(variant, instance).any()


def test_a_documents_weight_scales_its_updates(instance):
    half = learnt("AntecedentTree", replace(instance, weight=0.5))
    assert half.tolist() == (learnt("AntecedentTree", instance) / 2).tolist()


def test_learning_goes_on_from_a_scorers_weights_and_leaves_them_alone(instance):
    scorer, start = build_linear(), np.arange(FewFeatures.arc_rows, dtype=np.float32)
    scorer.set_param("table", start.copy())
    learner = new_learner(scorer=scorer)
    assert learner.averaged()["arc.table"].tolist() == start.tolist()
    assert learner.update(part("RankingLatent"), [instance]) > 0
    assert scorer.get_param("table").tolist() == start.tolist()


def test_an_arc_scores_the_sum_of_its_weights_and_the_dummy_nothing(instance):
    weights, inputs = np.arange(FewFeatures.arc_rows, dtype=np.float32), instance.inputs
    expected = weights[inputs.of_arcs.ids].sum(axis=1) * (inputs.arcs.antecedent != DUMMY)
    assert score_arcs(inputs, weights, None, None).scores.tolist() == expected.tolist()
