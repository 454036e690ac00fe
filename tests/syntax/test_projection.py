from itertools import pairwise

import pytest
from hypothesis import given, settings
from spacy.tokens import Doc

from spacy_latentcoref.syntax.projection import project
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.symbols import symbol
from tests.syntax.parses import VOCAB, parses, written


def phrases(doc, label):
    forest = project(Tokens.from_doc(doc))
    nodes = range(len(doc), len(forest))
    return {
        doc[forest.start[n] : forest.end[n]].text for n in nodes if forest.label[n] == symbol(label)
    }


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        (
            "the/DET/1/det roof/NOUN/1/ROOT of/ADP/1/prep a/DET/4/det barn/NOUN/2/pobj",
            {"the roof", "the roof of a barn", "a barn"},
        ),
        (
            "the/DET/1/det roof/NOUN/1/ROOT of/ADP/4/case a/DET/4/det barn/NOUN/1/nmod",
            {"the roof", "the roof of a barn", "a barn"},
        ),
        (
            "Ana/PROPN/0/ROOT ,/PUNCT/0/punct Bo/PROPN/0/conj and/CCONJ/2/cc Cy/PROPN/2/conj",
            {"Ana", "Bo", "Cy", "Ana , Bo and Cy"},
        ),
        (
            "Ana/PROPN/2/poss 's/PART/0/case dog/NOUN/3/nsubj ran/VERB/3/ROOT ./PUNCT/3/punct",
            {"Ana", "Ana 's", "Ana 's dog"},
        ),
        (
            "Ana/PROPN/0/ROOT (/PUNCT/0/punct 41/NUM/0/appos )/PUNCT/0/punct ,/PUNCT/0/punct",
            {"Ana", "41", "Ana ( 41 )"},
        ),
        (
            "she/PRON/3/nsubj is/AUX/3/cop a/DET/3/det vet/NOUN/3/ROOT",
            {"she", "a vet"},
        ),
    ],
)
def test_noun_phrases(parse, expected):
    assert phrases(written(parse), "NP") == expected


def test_a_dependent_across_a_crossing_arc_goes_to_an_ancestor():
    doc = written("a/DET/1/det man/NOUN/2/nsubj came/VERB/2/ROOT with/ADP/1/prep hats/NOUN/3/pobj")
    assert phrases(doc, "NP") == {"a man", "hats"}
    assert phrases(doc, "VP") == {"came with hats"}


def check_forest(doc):
    forest, n = project(Tokens.from_doc(doc)), len(doc)
    assert forest.start[:n].tolist() == forest.head[:n].tolist() == list(range(n))
    # The compiled loop has room for six nodes a token.
    assert n <= len(forest) <= 6 * n
    adopted = []
    for node in range(n, len(forest)):
        children = forest.children(node)
        assert (forest.parent[children] == node).all()
        assert max(children) < node
        assert forest.start[node] == forest.start[children[0]]
        assert forest.end[node] == forest.end[children[-1]]
        assert forest.head[node] in forest.head[children]
        for left, right in pairwise(children):
            assert forest.end[left] <= forest.start[right]
            assert all(token.is_space for token in doc[forest.end[left] : forest.start[right]])
        adopted += children
    assert sorted(adopted) == (forest.parent >= 0).nonzero()[0].tolist()
    assert not any(token.is_space and forest.parent[token.i] >= 0 for token in doc)
    return forest


@settings(max_examples=400)
@given(parses())
def test_any_parse_gives_well_formed_trees(doc):
    check_forest(doc)


def test_a_cycle_of_heads_does_no_harm():
    check_forest(written("a/NOUN/1/dep b/NOUN/2/dep c/NOUN/0/dep d/NOUN/3/ROOT"))


def test_each_parsed_sentence_is_one_tree(parser):
    doc = parser('"Go," said the (old) man.\n\nHe left, and we stayed in Oslo.')
    forest = check_forest(doc)
    roots = (forest.label == symbol("ROOT")).nonzero()[0]
    texts = [doc[forest.start[root] : forest.end[root]].text for root in roots]
    assert sorted(texts) == sorted(sentence.text.strip() for sentence in doc.sents)


def test_depth_needs_no_recursion():
    n = 1500
    heads, deps = [0, *range(n - 1)], ["ROOT", *["nmod"] * (n - 1)]
    doc = Doc(VOCAB, words=["top"] * n, pos=["NOUN"] * n, heads=heads, deps=deps)
    assert len(phrases(doc, "NP")) == n
