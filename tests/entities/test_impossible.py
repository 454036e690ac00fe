"""Links that no reader would make are not made, even by a scorer that likes every link."""

import numpy as np
import pytest
from hypothesis import given

from spacy_latentcoref.mentions.codes import HE, SHE
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.syntax.sources import DependencyTrees
from tests.features.described import described, texts
from tests.structures.cases import all_arcs, generators, part, random_records, scored


def entities(doc, *phrases):
    """The entities of these mentions, where any link beats none and an earlier one is better."""
    ranges, start = [], 0
    for phrase in phrases:
        start = doc.text.index(phrase, start)
        span = doc.char_span(start, start + len(phrase))
        ranges.append((span.start, span.end))
        start += len(phrase)
    mentions = described(doc, ranges)
    arcs = all_arcs(len(mentions))
    is_pronoun = mentions.table["type"][arcs.anaphor] == PRONOUN
    scores = np.where(arcs.antecedent == DUMMY, 0, np.where(is_pronoun, 9 - arcs.antecedent, -1))
    links = part("EntityMention").decode(mentions.table, [scored(arcs, scores)])
    return [[texts(mentions)[m] for m in own] for own in links.entities() if len(own) > 1]


@pytest.mark.parametrize(
    ("text", "phrases", "expected"),
    [
        ("A pilot said he knew where she was.", "A pilot|he|she", [["A pilot", "he"]]),
        ("A guest may say if he or she is cold.", "A guest|he|she", [["A guest", "he", "she"]]),
        ("The company hired a cook, and she came.", "The company|a cook|she", [["a cook", "she"]]),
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
        ("A tenant said they were cold.", "A tenant|they", [["A tenant", "they"]]),
    ],
)
def test_what_a_reader_rules_out(parser, text, phrases, expected):
    assert entities(parser(text), *phrases.split("|")) == expected


def test_one_wrong_pronoun_does_not_lock_out_the_right_ones(parser):
    doc = parser("My uncle said she left. Later he slept, and he snored.")
    assert entities(doc, "My uncle", "she", "he", "he") == [["My uncle", "he", "he"]]


@given(generators)
def test_no_entity_has_both_he_and_she(random):
    table, arcs = random_records(random, 30), all_arcs(30)
    table["head"] *= 3  # so that no two are "he or she"
    table["form"] = random.choice([0, HE, SHE], 30)
    table["type"], table["person"] = np.where(table["form"], PRONOUN, NAME), 3
    table["gender"] = np.where(table["form"], table["form"] - HE + 1, table["gender"])
    links = part("EntityMention").decode(table, [scored(arcs, random.random(len(arcs)))])
    assert (links.antecedent < np.arange(30)).all()
    assert not any({HE, SHE} <= set(table["form"][own]) for own in links.entities())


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
