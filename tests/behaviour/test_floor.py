"""Floors a little under the English models' development scores, to notice if one breaks."""

import pytest
import spacy

from scripts.project.corpora import ONTOGUM
from scripts.project.settings import Settings
from spacy_latentcoref.corpora.docs import clusters_of, to_doc
from spacy_latentcoref.corpora.formats import Report
from spacy_latentcoref.evaluation.behaviour import read_cases, score_cases
from spacy_latentcoref.evaluation.metrics import Scores
from spacy_latentcoref.evaluation.tables import failure_lines
from tests.behaviour.suite import CASES


@pytest.fixture(scope="module")
def behaviour(nlp):
    cases = read_cases(CASES)
    return score_cases(cases, nlp.pipe(case.text for case in cases))


@pytest.mark.parametrize(
    ("check", "floor"), [("same", 0.94), ("different", 0.95), ("resolved", 0.94)]
)
def test_the_behaviour_cases_pass(behaviour, check, floor):
    tally = behaviour[check]
    assert tally["passed"] / tally["total"] >= floor, failure_lines(behaviour)


@pytest.mark.parametrize(("pretrained", "floor"), [("en", 0.63), ("en_fast", 0.575)])
def test_conll_f1_on_a_third_of_ontogum_dev(parser, corpus, pretrained, floor):
    resolver = spacy.blank("en").add_pipe("latent_coref", config={"pretrained": pretrained})
    files = ONTOGUM.files(Settings(assets=corpus("gum").parent), "dev")[::3]
    scores = Scores()
    for document in ONTOGUM.read(files, "dev", Report()):
        doc = to_doc(document, parser.vocab, annotations=False)
        for key in [key for key in doc.spans if key.startswith("coref_")]:
            del doc.spans[key]
        gold = [cluster for cluster in document.clusters if len(cluster) > 1]
        scores.add(gold, clusters_of(resolver(parser(doc))))
    assert scores.as_dict()["conll"] >= floor
