import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.parts_of_speech import NAMES
from spacy.tokens import Doc, Span

from spacy_latentcoref.corpora import formats
from spacy_latentcoref.corpora.docs import to_doc
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.syntax.heads import add_heads, noun_heads
from spacy_latentcoref.syntax.sources import DependencyTrees
from spacy_latentcoref.syntax.tags import features_of, pos_of
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.syntax.treebank import CorpusTrees, build_forest
from spacy_latentcoref.util.symbols import symbol
from tests.mentions.bracketed import EARTHQUAKE, VOCAB, analysed, treebank_doc

TAGGED = st.sampled_from(["(NN a)", "(CC and)", "(VB b)", "(, ,)", "(IN c)", "(PRP$ d)", "(Q e)"])
BRACKETED = st.recursive(
    TAGGED,
    lambda below: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        st.sampled_from(["NP", "VP", "PP", "S"]),
        st.lists(below, min_size=1, max_size=4),
    ),
).map(lambda text: f"(TOP {text})")


def heads(doc, forest):
    nodes = range(len(doc), len(forest))
    return {doc[forest.start[i] : forest.end[i]].text: doc[forest.head[i]].text for i in nodes}


def arcs(text):
    doc, tokens, _ = analysed(text)
    return " ".join(
        f"{tokens.text(d)}:{doc[h]}" for d, h in zip(tokens.dep, tokens.head, strict=True)
    )


def test_heads_without_a_parse():
    doc, _, forest = analysed(EARTHQUAKE)
    assert heads(doc, forest) == {
        "This type of earthquake has no precursors .": "has",
        "This type of earthquake": "type",
        "This type": "type",
        "of earthquake": "earthquake",
        "earthquake": "earthquake",
        "has no precursors": "has",
        "no precursors": "precursors",
    }
    assert not doc.has_annotation("DEP")


@pytest.mark.parametrize(("last", "expected"), [(True, "door"), (False, "car")])
def test_the_first_or_last_noun(last, expected):
    doc = treebank_doc("(NP (DT the) (NN car) (NN door) (JJ proper))")
    tokens, forest = CorpusTrees()(doc)
    tokens = tokens.with_columns(dep=tokens.dep * 0)
    add_heads(forest, tokens, last=last)
    assert doc[forest.head[-1]].text == expected
    found = noun_heads(tokens, np.array([0, 0, 3]), np.array([4, 1, 4]), last=last)
    assert [doc[i].text for i in found] == [expected, "the", "proper"]


def test_heads_follow_a_parse_which_is_kept():
    words = ["the", "attorney", "general"]
    doc = Doc(VOCAB, words=words, tags=["DT", "NN", "NN"], heads=[1] * 3, deps=["det", "ROOT", "x"])
    doc.spans["constituents"] = [Span(doc, 0, 3, "NP")]
    tokens, forest = CorpusTrees()(doc)
    assert heads(doc, forest) == {"the attorney general": "attorney"}
    assert tokens.text(tokens.dep[2]) == "x"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            EARTHQUAKE,
            "det:type nsubj:has case:earthquake nmod:type "
            "ROOT:has det:precursors obj:has punct:has",
        ),
        ("(NP (NP (NNP Mia) (POS 's)) (NN key))", "poss:key case:Mia ROOT:key"),
        (
            "(NP (NP (PRP$ her) (NN cat)) (CC and) (NP (NNP Al)))",
            "poss:cat ROOT:cat cc:cat conj:cat",
        ),
        ("(NP (NP (NNP Al)) (, ,) (NP (DT a) (NN vet)))", "ROOT:Al punct:Al det:vet appos:Al"),
        (
            "(NP (JJ red) (CC and) (JJ blue) (NNS cars))",
            "amod:cars cc:cars amod:cars ROOT:cars",
        ),
    ],
)
def test_dependencies_from_trees(text, expected):
    assert arcs(text) == expected


@given(st.lists(BRACKETED, min_size=1, max_size=3))
def test_any_trees_give_a_sound_forest_and_parse(sentences):
    doc, tokens, forest = analysed(" ".join(sentences))
    for node in range(len(doc), len(forest)):
        children = forest.children(node)
        assert [forest.start[node], *forest.end[children]] == [
            *forest.start[children],
            forest.end[node],
        ]
        assert forest.head[node] in forest.head[children]
        assert (forest.parent[children] == node).all()
    top = np.arange(len(doc))
    for _ in doc:
        top = tokens.head[top]
    assert np.unique(top, return_inverse=True)[1].tolist() == tokens.sentence.tolist()
    assert tokens.sentence[-1] == len(sentences) - 1


def test_whitespace_belongs_to_no_phrase():
    doc = Doc(VOCAB, words=["\n", "a", " ", "b", "\n"], tags=["_SP", "DT", "_SP", "NN", "_SP"])
    doc.spans["constituents"] = [Span(doc, 0, 5, "NP"), Span(doc, 4, 5, "NP")]
    _, forest = CorpusTrees()(doc)
    assert (len(forest), forest.start[5], forest.end[5], forest.children(5)) == (6, 1, 4, [1, 3])


@pytest.mark.parametrize(
    ("tag", "pos", "features"),
    [
        ("NNS", "NOUN", "Number=Plur"),
        ("NR", "PROPN", ""),
        ("PN", "PRON", ""),
        (".", "PUNCT", ""),
        ("DET+NOUN+NSUFF_FEM_DU_NOM", "NOUN", "Definite=Def|Gender=Fem|Number=Dual"),
        ("NOUN_PROP+CASE_DEF_GEN", "PROPN", ""),
        ("POSS_PRON_3FS", "PRON", "Gender=Fem|Number=Sing|Person=3"),
        ("IV3MS+IV+IVSUFF_MOOD:I", "VERB", ""),
        ("N[soort,ev]", "NOUN", ""),
        ("PROPN", "PROPN", ""),
        ("", "X", ""),
    ],
)
def test_tags(tag, pos, features):
    assert (NAMES[pos_of(tag)], features_of(tag)) == (pos, features)


def test_a_bracketed_file_and_a_malformed_one(tmp_path):
    path = tmp_path / "quake.ptb"
    path.write_text(EARTHQUAKE)
    doc = to_doc(next(formats.read(path)), VOCAB, annotations=True)
    _, forest = CorpusTrees()(doc)
    assert forest.label.tolist() == analysed(EARTHQUAKE)[2].label.tolist()
    path.write_text(f"{EARTHQUAKE}\n{EARTHQUAKE[:-1]}")
    with pytest.raises(InputError, match=r"quake\.ptb, line 2"):
        list(formats.read(path))


def test_missing_and_crossing_trees():
    doc = Doc(VOCAB, words=["a", "b", "c"])
    with pytest.raises(LatentCorefError, match="no dependency parse"):
        DependencyTrees()(doc)
    with pytest.raises(LatentCorefError, match="has no trees"):
        CorpusTrees()(doc)
    doc.spans["constituents"] = [Span(doc, 0, 2, "NP"), Span(doc, 1, 3, "NP")]
    with pytest.raises(LatentCorefError, match="0:2 and 1:3 cross"):
        CorpusTrees()(doc)


def test_a_source_leaves_the_tokens_that_it_was_given_alone():
    doc = treebank_doc("(S (NP (PRP She)) (VP (VBD left)))")
    given = Tokens.from_doc(doc)
    tokens, _ = build_forest(doc, given, [(0, 2, symbol("S"))])
    assert (given.head.tolist(), tokens.head.tolist()) == ([0, 1], [1, 1])
    parsed = Doc(doc.vocab, words=["Go"], pos=["VERB"], heads=[0], deps=["ROOT"])
    for either in (given, tokens, DependencyTrees()(parsed)[0]):
        with pytest.raises(ValueError, match="read-only"):
            either.head[0] = 0
