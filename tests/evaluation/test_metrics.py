import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.metrics import METRICS, Scores, best_total, f1


def partition(labels):
    return [[m for m, its in labels.items() if its == label] for label in set(labels.values())]


partitions = st.dictionaries(st.integers(0, 14), st.integers(0, 5)).map(partition)


def score(key, response, **settings):
    scores = Scores(**settings)
    scores.add(key, response)
    return scores.as_dict()


def test_the_worked_example_of_pradhan_et_al_2014():
    result = score(["abc", "defg"], ["ab", "cd", "fghi"])
    expected = {
        "mentions": (6 / 7, 6 / 8),
        "muc": (2 / 5, 2 / 5),
        "bcub": (5 / 12, 1 / 2),
        "ceafm": (4 / 7, 4 / 8),
        "ceafe": (0.65, 1.3 / 3),
        "blanc": ((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        "lea": (5 / 21, 1 / 3),
    }
    for metric, pair in expected.items():
        assert (result[metric]["recall"], result[metric]["precision"]) == pytest.approx(pair)
    assert result["blanc"]["f1"] == pytest.approx((4 / 17 + 1 / 2) / 2)
    assert result["conll"] == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)


def test_singletons_count_only_when_kept():
    assert score(["ab", "c"], ["ab", "d"])["conll"] == 1
    assert score(["ab", "c"], ["ab", "d"], keep_singletons=True)["ceafe"]["f1"] == 0.5


def test_a_dropped_singleton_does_not_take_a_mention_from_its_entity():
    assert score(["ab"], ["a", "ab"])["conll"] == 1


def test_nothing_scores_zero():
    assert Scores().as_dict()["conll"] == 0
    assert score([], [])["blanc"] == {"recall": 0, "precision": 0, "f1": 0}


def test_an_unknown_metric_is_named():
    with pytest.raises(LatentCorefError, match="no metric 'ceaf'"):
        f1(Scores().counts.sum(axis=0), "ceaf")


@given(partitions, partitions)
def test_swapping_the_sides_swaps_recall_and_precision(key, response):
    forward = score(key, response, keep_singletons=True)
    backward = score(response, key, keep_singletons=True)
    for metric in METRICS.keys() - {"blanc"}:
        assert forward[metric]["recall"] == pytest.approx(backward[metric]["precision"])
        assert 0 <= forward[metric]["f1"] <= 1 + 1e-12


@given(partitions, partitions)
def test_blanc_counts_equal_those_of_listing_every_pair(key, response):
    def kinds(clusters):
        links = {frozenset(pair) for cluster in clusters for pair in combinations(cluster, 2)}
        mentions = [mention for cluster in clusters for mention in cluster]
        return links, set(map(frozenset, combinations(mentions, 2))) - links

    scores = Scores(keep_singletons=True)
    scores.add(key, response)
    assert scores.counts[0, -2:].tolist() == [
        [len(k & r), len(k), len(k & r), len(r)]
        for k, r in zip(kinds(key), kinds(response), strict=True)
    ]


@given(st.dictionaries(st.tuples(st.integers(0, 9), st.integers(0, 9)), st.floats(0.01, 9)))
def test_the_sparse_assignment_equals_the_dense_one(edges):
    rows, columns = np.array(list(edges), dtype=int).reshape(-1, 2).T
    dense = np.zeros((10, 10))
    dense[rows, columns] = list(edges.values())
    expected = dense[linear_sum_assignment(dense, maximize=True)].sum()
    assert best_total(rows, columns, dense[rows, columns]) == pytest.approx(expected)


def test_a_book_whose_entities_all_hang_together():
    # A dense table of these would take 7 GB.
    size = 30_000
    key = [[(i, 0), (i, 1), (i, 2)] for i in range(size)]
    response = [[(i, 0), (i, 1)] for i in range(size)] + [[(i, 2) for i in range(size)]]
    assert score(key, response)["ceafe"]["recall"] == pytest.approx(0.8)


def test_the_metrics_import_neither_spacy_nor_numba():
    code = (
        "import sys, spacy_latentcoref.evaluation.metrics;"
        "assert not {'spacy', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
