import numpy as np
import pytest

from spacy_latentcoref.mentions.table import RECORD
from spacy_latentcoref.model.scorers.confidence import Calibration
from spacy_latentcoref.structures.arcs import Links


def test_unfitted_probabilities_are_the_softmax_of_the_scores():
    links = Links.empty(3)
    links.antecedent[1:] = 0
    links.scores[:, 0] = 0
    links.scores[2, :3] = 10 * np.log([1, 6, 3])
    link, rivals = Calibration(temperature=10)(np.zeros(3, RECORD), links)
    assert link[2] == pytest.approx(0.6)
    assert rivals[2] == pytest.approx([0.3, 0, 0])


def test_fitting_mends_overconfidence_but_not_from_a_few_links():
    random = np.random.default_rng(0)
    links, mentions = Links.empty(4000), np.zeros(4000, RECORD)
    links.scores[:, 0], links.scores[:, 1] = 0, random.uniform(0, 8, 4000)
    truth = 1 / (1 + np.exp(-links.scores[:, 1] / 4))
    right = random.random(4000) < truth
    calibration = Calibration()
    inputs = calibration.inputs(mentions, links)
    calibration.fit(inputs[:20], right[:20])
    assert calibration == Calibration()
    calibration.fit(inputs, right)
    assert np.abs(calibration(mentions, links)[0] - truth).max() < 0.05
