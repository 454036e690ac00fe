from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.structures import parts
from spacy_latentcoref.structures.arcs import (
    DUMMY,
    RIGHT,
    UNKNOWN,
    WRONG,
    Arcs,
    Links,
    ScoredArcs,
    label_arcs,
)
from tests.structures.cases import all_arcs, arcs_by_anaphor, generators, part

# Mentions 0, 2 and 4 corefer; 1 is a singleton, and 3 is in no entity.
ENTITY = np.array([0, 1, 0, -1, 0])
ARCS = all_arcs(5)
LABELS = label_arcs(ARCS, ENTITY)


def pairs(index):
    return list(zip(ARCS.anaphor[index].tolist(), ARCS.antecedent[index].tolist(), strict=True))


def test_the_right_arcs():
    assert pairs(LABELS == RIGHT) == [(0, DUMMY), (1, DUMMY), (2, 0), (3, DUMMY), (4, 2), (4, 0)]


def test_mentions_outside_all_entities_do_not_corefer():
    assert label_arcs(all_arcs(2), np.array([-1, -1])).tolist() == [RIGHT, RIGHT, WRONG]


def test_the_dummy_is_right_where_the_search_misses_every_antecedent():
    window = Arcs(0, np.array([0, 1, 3, 5]), np.array([DUMMY, DUMMY, 0, DUMMY, 1]))
    assert label_arcs(window, np.array([0, 1, 0]))[3:].tolist() == [RIGHT, WRONG]


def test_the_cost_is_lambda_for_a_wrong_link_and_twice_that_for_a_wrong_dummy():
    cost = part("PairCost")(ARCS, LABELS)
    assert pairs(cost == 200) == [(2, DUMMY), (4, DUMMY)]
    assert pairs(cost == 100) == [(1, 0), (2, 1), (3, 2), (3, 1), (3, 0), (4, 3), (4, 1)]
    assert not cost[LABELS == RIGHT].any()


def test_the_constraints():
    decisions = parts.one_antecedent_each(ARCS, LABELS)
    assert pairs(parts.any_antecedent(decisions))[-2:] == [(4, 2), (4, 0)]
    assert pairs(parts.closest_antecedent(decisions))[-2:] == [(3, DUMMY), (4, 2)]


def test_resampling_stops_at_the_closest_antecedent():
    decisions = parts.resampled_pairs(ARCS, LABELS)
    linking, positive = decisions.options[1::2], decisions.right[1::2]
    assert pairs(linking[positive]) == [(2, 0), (4, 2)]
    assert pairs(linking[~positive]) == [(1, 0), (2, 1), (3, 2), (3, 1), (3, 0), (4, 3)]
    assert pairs(decisions.options[::2]) == [(j, DUMMY) for j, _ in pairs(linking)]
    assert (decisions.right[::2] == ~positive).all()


def test_unlabelled_pairs_are_not_taken_for_negative_ones():
    labels = np.where(ARCS.anaphor == 3, UNKNOWN, LABELS)
    assert 3 not in ARCS.anaphor[parts.resampled_pairs(ARCS, labels).options]


def test_no_right_option_has_a_cost():
    problem = part("Structure", search_space=parts.resampled_pairs).problem(ARCS, LABELS)
    assert not problem.cost[problem.right].any()
    assert problem.cost[~problem.right].all()


@given(generators)
def test_the_clusterings(random):
    arcs = all_arcs(7)
    scores = random.integers(-2, 3, len(arcs)).astype(np.float32)
    own = arcs_by_anaphor(arcs)
    assert parts.best_first(arcs, scores).tolist() == [max(o, key=scores.item) for o in own]
    closest = [next((arc for arc in o if scores[arc] > scores[o[0]]), o[0]) for o in own]
    assert parts.closest_first(arcs, scores).tolist() == closest


def test_entities_are_the_transitive_closure():
    links = Links.empty(6)
    links.antecedent[:] = [DUMMY, DUMMY, 1, 0, 2, DUMMY]
    assert links.entities() == [[0, 3], [1, 2, 4], [5]]


def decisions(options, offsets, n_flags):
    return lambda *_: parts.Decisions(np.array(options), np.array(offsets), np.ones(n_flags, bool))


@pytest.mark.parametrize(
    ("name", "broken", "named"),
    [
        ("search_space", decisions([0, 99], [0, 2], 2), "search space"),
        ("search_space", decisions([0, -1], [0, 2], 2), "search space"),
        ("search_space", decisions([0, 1], [0, 3], 2), "search space"),
        ("search_space", decisions([0, 1], [0, 0, 2], 2), "search space"),
        ("search_space", decisions([0, 1], [0, 2], 1), "search space"),
        ("substructures", lambda d: [0, 99], "substructures"),
        ("substructures", lambda d: [0, 4, 2, 5], "substructures"),
        ("constraint", lambda d: d.right[1:], "constraint"),
        ("cost", lambda arcs, labels: 1.0, "cost"),
    ],
)
def test_a_faulty_part_is_named(name, broken, named):
    with pytest.raises(LatentCorefError, match=f"{named} must give"):
        replace(part("Structure"), **{name: broken}).problem(ARCS, LABELS)


def test_a_clustering_must_choose_the_anaphors_own_arcs():
    structure = part("Structure", clustering=lambda arcs, scores: np.zeros(5, int))
    run = ScoredArcs(ARCS, np.zeros(len(ARCS), np.float32), np.zeros((len(ARCS), 0)))
    with pytest.raises(LatentCorefError, match="clustering must give"):
        structure.decode(np.zeros(5), [run])


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("PairCost", {"weight": -1}),
        ("PairCost", {"false_new": float("nan")}),
        ("EntityMention", {"width": 0}),
    ],
)
def test_senseless_settings_are_refused(name, settings):
    with pytest.raises(LatentCorefError, match=name):
        part(name, **settings)
