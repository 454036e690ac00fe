from itertools import combinations

import pytest
import srsly

from spacy_latentcoref.evaluation.ranges import corefer
from spacy_latentcoref.output.view import CorefView
from tests.behaviour.suite import CASES, expand, make_case, with_clusters

OWN = list(srsly.read_jsonl(CASES))


def clusters_of_pairs(pairs):
    clusters = []
    for pair in pairs:
        members = set(map(tuple, pair))
        joined = members.union(*(cluster for cluster in clusters if cluster & members))
        clusters = [cluster for cluster in clusters if not cluster & members] + [joined]
    return sorted(map(sorted, clusters))


def test_the_jsonl_is_the_expansion_of_its_source():
    assert expand() == OWN, "run: python -m tests.behaviour.suite expand"
    assert len(OWN) >= 150
    assert not any(one["text"] == other["text"] for one, other in combinations(OWN, 2))


def test_the_notation_gives_ranges_and_pairs():
    case = make_case("example", "[It]0 rained on [[her]1 hat]2 and [her]1")
    assert case["text"] == "It rained on her hat and her"
    assert case["clusters"] == [[[13, 16], [25, 28]], [[13, 20]]]
    assert case["same"] == [[[13, 16], [25, 28]]]
    assert len(case["different"]) == 5


@pytest.mark.parametrize("case", OWN, ids=[case["kind"] for case in OWN])
def test_right_clusters_give_the_exact_text(parser, case):
    doc = with_clusters(parser(case["text"]), case["clusters"])
    assert CorefView(doc).resolve().text == case["resolved"]
    assert all(corefer(doc, *pair) for pair in case["same"])
    assert not any(corefer(doc, *pair) for pair in case["different"])


def test_right_clusters_give_the_exact_text_of_the_shared_cases(parser, shared):
    cases = [c for c in srsly.read_jsonl(shared / "cases" / "behaviour.jsonl") if "resolved" in c]
    docs = [with_clusters(parser(c["text"]), clusters_of_pairs(c["same"])) for c in cases]
    assert [CorefView(doc).resolve().text for doc in docs] == [c["resolved"] for c in cases]
