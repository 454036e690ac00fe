import numpy as np
from hypothesis import given

from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.candidates import find_candidates
from spacy_latentcoref.mentions.spans import Rivals, SpanChooser, head_keys
from spacy_latentcoref.syntax.projection import project
from spacy_latentcoref.syntax.tokens import Tokens
from tests.syntax.parses import parses, written

ROOF = written("the/DET/1/det roof/NOUN/1/ROOT of/ADP/1/prep barns/NOUN/2/pobj")


def analysed(doc):
    tokens = Tokens.from_doc(doc)
    spans = find_candidates(tokens, project(tokens), get_profile("en"))
    return tokens, spans, np.ones(len(spans), np.float32)


def chosen(chooser, doc):
    tokens, spans, margins = analysed(doc)
    return [doc[a:b].text for a, b in spans.take(chooser(tokens, spans, margins)).ranges()]


def example(doc, gold):
    tokens, spans, margins = analysed(doc)
    return Rivals.of(tokens, spans, margins), np.array([span in gold for span in spans.ranges()])


def test_untrained_it_takes_the_longest_span():
    assert chosen(SpanChooser(), ROOF) == ["the roof of barns", "barns"]


def test_a_coordination_and_its_first_conjunct_both_stay():
    doc = written("Ana/PROPN/0/ROOT and/CCONJ/0/cc Bo/PROPN/0/conj")
    assert chosen(SpanChooser(), doc) == ["Ana and Bo", "Ana", "Bo"]


def test_it_learns_a_corpuss_convention_and_adapts_to_another():
    short = SpanChooser.fit([example(ROOF, [(0, 2)])] * 20)
    assert chosen(short, ROOF) == ["the roof", "barns"]
    for count, expected in [(1, "the roof"), (50, "the roof of barns")]:
        adapted = SpanChooser.fit([example(ROOF, [(0, 4)])] * count, start=short)
        assert chosen(adapted, ROOF)[0] == expected
    assert SpanChooser.fit([example(ROOF, [])], start=short) is short


@given(parses())
def test_each_head_keeps_exactly_one_span(doc):
    tokens, spans, margins = analysed(doc)
    weights = np.random.default_rng(0).normal(size=SpanChooser().weights.shape)
    keys = head_keys(tokens, spans)
    assert sorted(keys[SpanChooser(weights)(tokens, spans, margins)]) == sorted(set(keys))
