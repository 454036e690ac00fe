import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.experiments.end_to_end import against, marked
from scripts.experiments.resolvers import Variant
from scripts.experiments.simulation import distorted
from scripts.experiments.structures import NAMES, score_table, with_significance
from spacy_latentcoref.evaluation.metrics import Scores


def scored(response):
    scores = Scores()
    for _ in range(8):
        scores.add(["abcd"], response)
    return scores


GOOD, BAD = scored(["abcd"]), scored(["ab"])


@given(st.floats(0.5, 1), st.floats(0.3, 1), st.integers(0, 9))
def test_a_simulated_detector_has_the_asked_recall_and_precision(recall, precision, seed):
    gold = np.arange(4000) % 4 == 0
    kept = distorted(gold, recall, precision, seed)
    assert kept[gold].mean() == pytest.approx(recall, abs=0.002)
    assert gold[kept].mean() == pytest.approx(precision, abs=0.002)


def test_a_precision_below_that_of_all_candidates_cannot_be_simulated():
    assert distorted(np.arange(100) % 4 == 0, 1.0, 0.2, 0) is None


@pytest.mark.parametrize(
    ("systems", "marks"),
    [
        ((BAD, GOOD, GOOD, BAD), ["", "*", "◊", ""]),
        ((GOOD, BAD, GOOD, BAD), ["", "", "†◊", ""]),
        ((GOOD, GOOD, BAD, GOOD), ["", "", "", ""]),
    ],
)
def test_only_improvements_are_marked(systems, marks):
    table = score_table("dev", with_significance(dict(zip(NAMES, systems, strict=True))))
    assert [row[3].strip("0123456789. ") for row in table.rows] == marks


def test_the_dagger_is_for_a_better_detector():
    assert marked(against(BAD, GOOD)) == "100.00†"
    assert "†" not in marked(against(GOOD, BAD)) + marked(against(GOOD, GOOD))


def test_the_four_variants_differ_in_structure_alone():
    variants = [Variant.named(name) for name in NAMES]
    rests = [({**variant.blocks, "structure": None}, variant.epochs) for variant in variants]
    assert rests == rests[:1] * 4
    assert [variant.with_lambda(7).parts().structure.cost.weight for variant in variants] == [
        0,
        7,
        7,
        7,
    ]
