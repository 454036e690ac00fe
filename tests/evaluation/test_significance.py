from itertools import product

import numpy as np
import pytest
from scipy.stats import ttest_rel

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.metrics import Scores
from spacy_latentcoref.evaluation.significance import paired_t_test, randomization_test

KEY = ["abcd", "efg", "hi"]


def scores(responses, key=KEY):
    result = Scores()
    for response in responses:
        result.add(key, response)
    return result


def noisy(documents, seed):
    random = np.random.default_rng(seed)
    letters = np.array(list("abcdefghi"))
    labels = random.integers(3, size=(documents, len(letters)))
    return [[letters[row == label].tolist() for label in range(3)] for row in labels]


@pytest.mark.parametrize("metric", ["conll", "blanc"])
def test_few_documents_give_the_p_of_rescoring_every_swap(metric):
    def gap(first, second):
        a, b = (scores(side).as_dict()[metric] for side in (first, second))
        return abs(a - b) if metric == "conll" else abs(a["f1"] - b["f1"])

    first, second = noisy(5, 0), noisy(5, 2)
    swaps = product(*(((a, b), (b, a)) for a, b in zip(first, second, strict=True)))
    as_large = [gap(*zip(*swap, strict=True)) >= gap(first, second) - 1e-12 for swap in swaps]
    assert 0.1 < np.mean(as_large) < 1
    assert randomization_test(scores(first), scores(second), metric).p == np.mean(as_large)


def test_sampled_swaps_come_near_the_exact_p_and_repeat():
    first, second = scores(noisy(14, 0)), scores(noisy(14, 1))
    sampled = randomization_test(first, second)
    assert sampled.p == pytest.approx(randomization_test(first, second, trials=2**14).p, abs=0.02)
    assert sampled == randomization_test(first, second)
    assert sampled != randomization_test(first, second, seed=1)


@pytest.mark.parametrize("test", [randomization_test, paired_t_test])
def test_a_clear_gain_is_significant_and_no_gain_is_not(test):
    poor, perfect = scores(noisy(30, 0)), scores([KEY] * 30)
    assert test(poor, perfect).significant
    assert test(poor, perfect).difference > 0.3
    assert test(poor, perfect).p == test(perfect, poor).p > 0
    assert test(poor, poor).p == 1


def test_the_t_test_is_scipys_on_each_documents_score():
    first, second = noisy(12, 0), noisy(12, 1)
    each = [[scores([one]).as_dict()["conll"] for one in side] for side in (first, second)]
    assert paired_t_test(scores(first), scores(second)).p == pytest.approx(ttest_rel(*each).pvalue)


def test_what_cannot_be_tested_is_refused():
    one = scores([KEY])
    with pytest.raises(LatentCorefError, match="same key"):
        randomization_test(one, scores([KEY], key=["ab"]))
    with pytest.raises(LatentCorefError, match="2 or more documents"):
        paired_t_test(one, one)
    with pytest.raises(LatentCorefError, match="at least one trial"):
        randomization_test(one, one, trials=0)
