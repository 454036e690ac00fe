from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.util import registry

from spacy_latentcoref.entities import hyperedges
from spacy_latentcoref.entities import records as entities
from spacy_latentcoref.features.base import Features, ScorerInput
from spacy_latentcoref.mentions.codes import THEY
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.mentions.table import RECORD
from spacy_latentcoref.model.scorers.instance import Instance, Sizes
from spacy_latentcoref.model.scorers.parameters import set_parameters
from spacy_latentcoref.model.scorers.perceptron import Perceptron
from spacy_latentcoref.structures.arcs import DUMMY, RIGHT, label_arcs
from tests.structures.cases import (
    all_arcs,
    arcs_by_anaphor,
    cut,
    generators,
    part,
    random_records,
    scored,
)

ROWS = hyperedges.CATALOGUE.current().rows


def random_run(random, n, units=0):
    """Whole numbers make sums exact, and ties common."""
    arcs = all_arcs(n)
    scores = random.integers(-9, 9, len(arcs)).astype(np.float32)
    scores[(random.random(len(arcs)) < 0.1) & (arcs.antecedent != DUMMY)] = -np.inf
    context = random.integers(0, 3, (len(arcs), units)).astype(np.float32)
    table = random.integers(-1, 2, (ROWS, max(units, 1))).astype(np.float32)
    bias, output = float(random.integers(-2, 3)), random.integers(-2, 3, units)
    return scored(arcs, scores, bias, table, output, context)


@pytest.mark.parametrize(
    "name", ["MentionPair", "RankingClosest", "RankingLatent", "AntecedentTree"]
)
@given(random=generators)
def test_the_decoder_finds_the_best_of_all_trees(name, random):
    run = random_run(random, 5)
    arcs = run.arcs
    biased = (run.scores + run.dummy_bias * (arcs.antecedent == DUMMY)).tolist()
    best = max(product(*arcs_by_anaphor(arcs)), key=lambda tree: sum(biased[arc] for arc in tree))
    links = part(name).decode(np.zeros(5), [run])
    assert links.antecedent.tolist() == arcs.antecedent[list(best)].tolist()
    for j, own in enumerate(arcs_by_anaphor(arcs)):
        others = [arc for arc in own[1:] if arc != best[j] and run.scores[arc] > -np.inf]
        rivals = sorted(others, key=lambda arc: -run.scores[arc])[:3]
        assert links.alternatives[j].tolist() == [*arcs.antecedent[rivals], *[DUMMY] * 3][:3]
        scores = run.scores[[own[0], best[j], *rivals]]
        assert links.scores[j].tolist() == [*scores, *[-np.inf] * 3][:5]


def plain_entity_decoder(mentions, run, width):
    """Each mention's antecedent, and its rivals. Entities are lists, described anew each time."""
    arcs, weights, built, decisions = run.arcs, run.hyperedges, [], []
    classes = hyperedges.CLASS_OF_FORM[mentions["form"]]

    def total(arc, ids):
        hidden = weights.table[ids].sum(axis=0)
        if len(weights.output):
            return run.scores[arc] + np.maximum(hidden + weights.context[arc], 0) @ weights.output
        return run.scores[arc] + hidden[0]

    def hyperedge(j, arc, members, rank):
        record, earlier = np.zeros(1, entities.ENTITY)[0], np.full(len(mentions), -1)
        for last, member in pairwise([-1, *members]):
            earlier[member] = last
            gap = mentions["sentence"][member] - mentions["sentence"][last] if last >= 0 else 0
            entities.add_member(record, member, mentions[member], gap)
        out, values = hyperedges.CATALOGUE.blank(1)
        hyperedges.describe(mentions, earlier, j, arcs.antecedent[arc], record, rank, out[0])
        return total(arc, weights.features.offsets + 32 * classes[j] + values[0])

    for j, own in enumerate(arcs_by_anaphor(arcs)):
        options = [
            (max((a for a in own if arcs.antecedent[a] in members), key=run.scores.item), members)
            for members in built
        ]
        options = [option for option in options if run.scores[option[0]] > -np.inf]
        options = sorted(options, key=lambda option: (-run.scores[option[0]], option[0]))[:width]
        ranked = sorted(
            [(hyperedge(j, *option, rank), *option) for rank, option in enumerate(options)],
            key=lambda scored: -scored[0],
        )
        ids = weights.features.offsets + 32 * hyperedges.NEW_ENTITY + classes[j]
        antecedents = [arcs.antecedent[arc] for _, arc, _ in ranked]
        if ranked and ranked[0][0] > total(own[0], ids) + run.dummy_bias:
            ranked[0][2].append(j)
        else:
            built.append([j])
            antecedents.insert(0, DUMMY)
        decisions.append([*antecedents, *[DUMMY] * 3][:4])
    return decisions


@given(generators, st.sampled_from([1, 2, 6]), st.sampled_from([0, 3]))
def test_the_entity_decoder_agrees_with_a_plain_reading(random, width, units):
    mentions, run = random_records(random, 12), random_run(random, 12, units)
    links = part("EntityMention", width=width, recurring=0).decode(mentions, [run])
    found = np.column_stack([links.antecedent, links.alternatives]).tolist()
    assert found == plain_entity_decoder(mentions, run, width)


@given(generators)
def test_without_entity_features_the_entity_model_is_ranking(random):
    mentions, run = random_records(random, 12), random_run(random, 12)
    run.hyperedges.table[:] = 0
    entity = part("EntityMention", recurring=0).decode(mentions, [run])
    ranking = part("RankingLatent").decode(mentions, [run])
    assert entity.antecedent.tolist() == ranking.antecedent.tolist()


@pytest.mark.parametrize("name", ["RankingLatent", "EntityMention"])
@given(random=generators, middle=st.integers(1, 11))
def test_the_cut_into_runs_changes_nothing(name, random, middle):
    mentions, whole = random_records(random, 12), random_run(random, 12, 3)
    layer = whole.hyperedges
    runs = [
        scored(
            arcs,
            whole.scores[rows],
            whole.dummy_bias,
            layer.table,
            layer.output,
            layer.context[rows],
        )
        for arcs, rows in (cut(whole.arcs, 0, middle), cut(whole.arcs, middle, 12))
    ]
    at_once, in_runs = (part(name).decode(mentions, given) for given in ([whole], runs))
    for field, array in vars(at_once).items():
        assert np.array_equal(array, getattr(in_runs, field))


@given(generators, st.integers(1, 3))
def test_in_training_every_decision_of_the_entity_model_has_a_right_option(random, width):
    mentions, run = random_records(random, 12), random_run(random, 12)
    labels = label_arcs(run.arcs, random.integers(-1, 4, 12))
    structure = part("EntityMention", width=width)
    _, problem = structure.problems(mentions, run.arcs, labels, lambda: run)
    assert np.logical_or.reduceat(problem.right, problem.offsets[:-1]).all()
    assert problem.right[labels[problem.options] == RIGHT].all()
    assert np.diff(problem.offsets).max() <= width + 2
    assert len(problem.entity_features) == len(problem.options)


def story(first_names, entity):
    """A person, a pronoun, and a second name. No pair shows whether the pronoun is the second."""
    mentions = np.zeros(3, dtype=RECORD)
    mentions["start"] = mentions["head"] = mentions["sentence"] = [0, 10, 20]
    mentions["end"] = mentions["start"] + 1
    mentions["type"], mentions["form"] = [NAME, PRONOUN, NAME], [0, THEY, 0]
    mentions["first_name"][[0, 2]] = mentions["name_words"][[0, 2]] = first_names
    mentions["last_name"][[0, 2]] = 99
    whole = all_arcs(3)
    # The second name is beyond the first one's window.
    arcs = whole.keep((whole.anaphor != 2) | (whole.antecedent != 0))
    of_arcs = Features.of_ids(arcs.anaphor.astype(np.int32)[:, None])
    inputs = ScorerInput(Features.of_ids(np.zeros((3, 0), np.int32)), arcs, of_arcs, {})
    own = np.array(entity)
    return Instance(mentions, inputs, label_arcs(arcs, own))


def test_only_the_entity_model_keeps_a_pronoun_from_chaining_two_people():
    one_person, two_people = story([3, 3], [0, 0, 0]), story([3, 12], [0, 0, 1])

    def trained(name):
        structure = part(name, cost=part("PairCost", weight=1))
        scorer = registry.architectures.get("latentcoref.LinearScorer.v1")()
        learner = Perceptron(scorer.initialize(X=Sizes(1, 0, 3, 0)), seed=0)
        for _ in range(30):
            learner.update(structure, [one_person, one_person, two_people])
        set_parameters(scorer, learner.averaged())
        return [
            structure.decode(item.mentions, [scorer.predict(item.inputs)]).entities()
            for item in (one_person, two_people)
        ]

    assert trained("RankingLatent") == [[[0, 1, 2]], [[0, 1, 2]]]
    assert trained("EntityMention") == [[[0, 1, 2]], [[0, 1], [2]]]
