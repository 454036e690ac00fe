import re

from hypothesis import given, settings

from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.corpora.formats import read
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.corpora.report import Report
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.candidates import (
    ENTITY,
    MODIFIER,
    PHRASE,
    PRONOUN,
    Candidates,
    find_candidates,
)
from spacy_latentcoref.syntax.projection import project
from spacy_latentcoref.syntax.tokens import Tokens
from tests.syntax.parses import parses, written

OFFICE = (
    "She/PRON/1/nsubj ran/VERB/1/ROOT the/DET/4/det Oslo/PROPN/4/compound office/NOUN/1/dobj "
    "for/ADP/1/prep two/NUM/7/nummod years/NOUN/5/pobj"
)


def found(doc, labels=None):
    tokens = Tokens.from_doc(doc)
    return find_candidates(tokens, project(tokens), get_profile("en"), labels)


def kinds(doc, labels=None):
    spans = found(doc, labels)
    return {doc[a:b].text: kind for (a, b), kind in zip(spans.ranges(), spans.kind, strict=True)}


def test_each_span_comes_once_with_all_its_sources():
    doc = written(OFFICE, [(3, 4, "GPE"), (6, 7, "CARDINAL")])
    assert kinds(doc) == {
        "She": PHRASE | PRONOUN,
        "the Oslo office": PHRASE,
        "Oslo": ENTITY | MODIFIER,
        "two years": PHRASE,
    }
    assert kinds(doc, ["pronoun", "PP"]) == {"She": PRONOUN, "for two years": PHRASE}


def test_a_name_that_is_spelt_like_a_question_word_is_a_candidate():
    doc = written(
        "Who/PRON/1/nsubj runs/VERB/1/ROOT the/DET/3/det WHO/PROPN/1/dobj", [(3, 4, "ORG")]
    )
    assert list(kinds(doc)) == ["the WHO", "WHO"]


def test_given_ranges_get_their_heads():
    tokens = Tokens.from_doc(written(OFFICE))
    spans = Candidates.from_ranges(
        [(2, 4), (0, 8), (2, 5), (2, 5), (5, 8)], tokens, project(tokens)
    )
    assert spans.ranges() == [(0, 8), (2, 5), (2, 4), (5, 8)]
    assert spans.head.tolist() == [1, 4, 3, 5]


@settings(max_examples=200)
@given(parses())
def test_candidates_of_any_parse_are_sorted_and_hold_their_heads(doc):
    spans = found(doc)
    assert spans.ranges() == sorted(set(spans.ranges()), key=lambda span: (span[0], -span[1]))
    for (start, end), head in zip(spans.ranges(), spans.head.tolist(), strict=True):
        assert 0 <= start <= head < end <= len(doc)
        assert not doc[head].is_space


def test_the_candidates_hold_91_percent_of_ontogums_test_mentions(corpus, parser):
    gum = corpus("gum")
    section = re.search(r"## test\s(.*?)(##|\Z)", (gum / "splits.md").read_text("utf-8"), re.S)
    names = re.findall(r"\bGUM_(?!reddit)\w+", section[1])
    assert len(names) == 30
    covered = total = 0
    for name in names:
        file = gum / "coref/ontogum/conllu" / f"{name}.conllu"
        for doc in parse_documents(read(file, skip_defects=True, report=Report()), parser):
            gold = {span for cluster in clusters_of(doc) if len(cluster) > 1 for span in cluster}
            covered += len(gold.intersection(found(doc).ranges()))
            total += len(gold)
    assert covered / total >= 0.91
