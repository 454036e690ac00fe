"""Links that no reader would make are not made, even by a scorer that likes every link."""

import numpy as np
import pytest
from hypothesis import given

from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.syntax.sources import DependencyTrees
from tests.entities.ruled import decoded, mentions_of, revised, together
from tests.features.described import described, texts
from tests.structures.cases import generators


def entities(doc, *phrases):
    """The entities of these mentions, where any link beats none and an earlier one is better."""
    ranges, start = [], 0
    for phrase in phrases:
        start = doc.text.index(phrase, start)
        span = doc.char_span(start, start + len(phrase))
        ranges.append((span.start, span.end))
        start += len(phrase)
    mentions = described(doc, ranges)
    is_pronoun = mentions.table["type"] == PRONOUN

    def score(arcs):
        linking = np.where(is_pronoun[arcs.anaphor], 9 - arcs.antecedent, -1)
        return np.where(arcs.antecedent == DUMMY, 0, linking)

    links = decoded(mentions, score, off=["same_name", "short_name"])
    return [[texts(mentions)[m] for m in own] for own in links.entities() if len(own) > 1]


@pytest.mark.parametrize(
    ("text", "phrases", "expected"),
    [
        ("A pilot said he knew where she was.", "A pilot|he|she", [["A pilot", "he"]]),
        ("A guest may say if he or she is cold.", "A guest|he|she", [["A guest", "he", "she"]]),
        ("The company hired a cook, and she came.", "The company|she", []),
        ("The company said it was sorry.", "The company|it", [["The company", "it"]]),
        ("The judge thanked him.", "The judge|him", []),
        ("The judge thanked himself.", "The judge|himself", [["The judge", "himself"]]),
        ("The judge thanked his clerk.", "The judge|his", [["The judge", "his"]]),
        ("The judge took a clerk with him.", "The judge|him", [["The judge", "him"]]),
        ("The judge said a clerk saw him.", "The judge|him", [["The judge", "him"]]),
        (
            "My aunt fed the hens before they slept.",
            "My aunt|the hens|they",
            [["the hens", "they"]],
        ),
        ("My aunt said she ran when they came.", "My aunt|she|they", [["My aunt", "she"]]),
        ("Ida Lund met Eva. She paid Ida.", "Ida Lund|Eva|She|Ida", [["Eva", "She"]]),
        ("Ida Lund came. She paid Lund.", "Ida Lund|She|Lund", [["Ida Lund", "She"]]),
        ("The maid brought tea to her.", "The maid|her", []),
        ("The judge spoke with him.", "The judge|him", []),
        ("The judge wanted to thank him.", "The judge|him", []),
        ("The judge rose and thanked him.", "The judge|him", []),
        ("The judge looked around him.", "The judge|him", [["The judge", "him"]]),
        ("The judge told a clerk to help him.", "The judge|him", [["The judge", "him"]]),
        ("Nora came. Nora brought it to her.", "Nora|Nora|her", []),
        ("A tenant said they were cold.", "A tenant|they", [["A tenant", "they"]]),
    ],
)
def test_what_a_reader_rules_out(parser, text, phrases, expected):
    assert entities(parser(text), *phrases.split("|")) == expected


def test_one_wrong_pronoun_does_not_lock_out_the_right_ones(parser):
    doc = parser("My uncle said she left. Later he slept, and he snored.")
    assert entities(doc, "My uncle", "she", "he", "he") == [["My uncle", "he", "he"]]


STORY = (
    "Nora met an aunt at the station. The aunt was tired, and she asked for tea. Nora brought it "
    "to her. The company paid a porter, and he thanked Tom. Later she smiled, and Tom saw him."
)


@pytest.fixture(scope="module")
def tale(nlp, parser):
    return mentions_of(nlp, parser, STORY)


@given(generators)
def test_no_path_of_links_joins_what_cannot_be_one(tale, random):
    """Whatever the decoder made of it, as a later rule might have."""
    words, n = [tale.doc[head].text for head in tale.table["head"].tolist()], len(tale)
    links = revised(tale, {j: random.integers(j) for j in range(1, n)}, random.random(n))
    assert (links.antecedent < np.arange(n)).all()
    for own in links.entities():
        found = {words[j] for j in own}
        assert not (found & {"he", "him"} and found & {"she", "her"})
        assert not any(pair <= found for pair in ({"Nora", "her"}, {"Tom", "him"}))
    assert not together(links, words.index("he"), words.index("Tom"))


def test_the_weakest_link_of_such_a_path_is_cut(nlp, parser):
    mentions = mentions_of(nlp, parser, "The maid came. She sat down. The cook thanked her.")
    links = revised(mentions, {1: 0, 2: 0, 3: 1}, [0, 0.9, 0.3, 0.8])
    assert links.entities() == [[0, 1, 3], [2]]


def test_he_leaves_a_company_that_a_later_link_brought(nlp, parser):
    mentions = mentions_of(nlp, parser, "It grew. He left. The company failed.")
    assert revised(mentions, {1: 0, 2: 1}).entities() == [[0, 2], [1]]


@pytest.mark.parametrize("threshold", [None, 0])
def test_resolved_text_gives_no_object_its_subjects_name(nlp, threshold):
    doc = nlp(
        "Nora met her aunt, Mrs. Pell, at the station. Mrs. Pell was tired, and she asked for tea. "
        "Nora brought it to her."
    )
    assert doc._.coref.resolve(threshold=threshold).text.endswith("to Mrs. Pell.")


@pytest.mark.parametrize(
    ("text", "is_name"),
    [
        ("Will said he was late.", True),
        ("Yesterday Will fixed the gate.", True),
        ("Then we asked Will to drive.", True),
        ("May has lost her keys.", True),
        ("Will and May left early.", True),
        ("Will you come?", False),
        ("May I sit here?", False),
        ("Will send the report tomorrow.", False),
        ('She asked, "Will it rain?"', False),
    ],
)
def test_a_name_that_looks_like_a_modal(parser, text, is_name):
    doc = parser(text)
    tokens, _ = DependencyTrees()(doc)
    word = next(token.i for token in doc if token.text in ("Will", "May"))
    assert (doc.vocab.strings[int(tokens.pos[word])] == "PROPN") == is_name
