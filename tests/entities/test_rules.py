"""The list of rules, and what holds for them all."""

import re
from functools import partial
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.rules import RULES, Rules
from spacy_latentcoref.structures.arcs import DUMMY
from tests.features.described import described

PRECISION = {rule.name: rule.precision for rule in RULES}
TEXT = "We hired Laura Finch in June. Everyone likes Laura."


def test_the_manual_lists_each_rule_with_its_precision():
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \|(?: ([\d,]+ of [\d,]+))? +\|(?: ([\d.]+))? +\|", page, re.M)
    assert {name: float(share) if share else None for name, _, share in rows} == PRECISION


def test_a_rules_link_has_its_precision_and_a_threshold_stops_it(nlp, parser):
    mention = nlp(TEXT)._.coref.clusters[0][1]
    assert mention.probability == mention.confidence == PRECISION["short_name"] < 1
    strict = spacy.blank("en").add_pipe("latent_coref", config={"threshold": 1.0})
    assert not strict(parser(TEXT))._.coref.clusters


def test_a_hints_link_is_sure(nlp):
    doc = nlp.make_doc(TEXT)
    doc.user_data["latentcoref_hints"] = {"aliases": [["Laura Finch", "Laura"]]}
    mention = nlp(doc)._.coref.clusters[0][1]
    assert mention.probability == mention.confidence == 1


def test_doubt_does_not_grow_with_the_uses_of_a_name(story):
    told = story("We hired Laura Finch. " + "Laura slept. " * 30)
    links, steps, j = told.revised(), 0, told.at("Laura")
    while links.antecedent[j] != DUMMY:
        steps, j = steps + 1, links.antecedent[j]
    assert (steps, j) == (1, told.at("Finch"))


def test_only_the_rules_for_any_language_work_without_a_parse(parser):
    def aliases(pipeline, text, ranges, recurring=4):
        return Rules(described(pipeline(text), ranges), recurring).mentions.table["alias"].tolist()

    tagger = partial(parser, disable=["parser"])
    repeated = "Laura Finch came. " * 5, [(start, start + 2) for start in range(0, 20, 4)]
    assert aliases(tagger, *repeated) == [1] * 5
    assert aliases(tagger, *repeated, recurring=0) == [0] * 5
    stated = "Laura Finch, also known as Robin, came. Robin left.", [(0, 2), (10, 11)]
    assert aliases(parser, *stated) == [1, 1]
    assert aliases(tagger, *stated) == [0, 0]


def test_the_rest_of_an_entity_stays_together_when_some_leave():
    chains = Chains([DUMMY, 0, 1, 0, 3], [0, 0.5, 0.5, 0.5, 0.5])
    chains.remove({0, 3})
    assert chains.antecedent == [DUMMY, DUMMY, 1, DUMMY, 1]
    assert chains.probability[4] == pytest.approx(0.25)


PIECES = (
    'Mr. Mrs. Miss Holt Laura Bob he she they I you met with married the former latter ( ) " '
    ", . hereinafter aka Seller Dear Thanks From: To: Jr. van in said his father am - it"
).split()


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*PIECES, "\n", "\n\n"]), min_size=1, max_size=40))
def test_any_jumble_of_cues_gives_clusters_that_link_backwards(nlp, words):
    coref = nlp(" ".join(words))._.coref
    for cluster in coref:
        assert cluster not in cluster.members
        for place, mention in enumerate(cluster):
            assert mention.antecedent in (cluster.mentions[:place] or [None])
    assert coref.resolve().to_json()["end"] == len(coref.doc.text)
