"""Each item of section 5.2 is tested by changing it alone, and counting the features that move."""

from dataclasses import replace

import numpy as np
import pytest

from spacy_latentcoref.features.paper import PaperFeatures, _semantic_classes
from spacy_latentcoref.languages.lexicon import LOCATION, NUMERIC, OBJECT, PERSON
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from tests.features.test_soon import mentions_of

# Alone, and conjoined with the type of the anaphor, of the antecedent and of both.
RELATION = 4
# Of the one mention, and of both.
PROPERTY = 2 * RELATION
FEATURES = PaperFeatures(bits=24)
ARCS = Arcs(1, np.array([0, 2]), np.array([DUMMY, 0]))


@pytest.fixture
def mentions(parser):
    doc = parser("Then the old car stopped. Later the red bus came.")
    found = mentions_of(doc, [(1, 4), (7, 10)])
    editable = {n: getattr(found.tokens, n).copy() for n in ("lower", "entity_type", "sentence")}
    return replace(found, tokens=replace(found.tokens, **editable))


def ids(mentions):
    return FEATURES.for_arcs(replace(mentions, _kept={}), ARCS).ids[1]


def moved(mentions, array, index, value):
    before = ids(mentions)
    array[index] = value
    return (ids(mentions) != before).sum()


def test_the_count_of_features(mentions):
    # Twelve properties and the margin, each three times, and seven relations.
    assert len(set(ids(mentions))) == RELATION * (13 * 3 + 7)


@pytest.mark.parametrize("mention", [0, 1])
@pytest.mark.parametrize(
    ("column", "value"),
    [("gender", 2), ("number", 2), ("entity_class", 1), ("function", 3), ("head_word", 5)],
)
def test_properties_of_the_record(mentions, mention, column, value):
    assert moved(mentions, mentions.table[column], mention, value) == PROPERTY


@pytest.mark.parametrize(
    ("word", "count"), [(0, PROPERTY), (1, PROPERTY), (2, 0), (3, PROPERTY), (4, PROPERTY), (5, 0)]
)
def test_the_preceding_first_last_and_next_word(mentions, word, count):
    assert moved(mentions, mentions.tokens.lower, word, 5) == count


def test_entity_class_and_margin(mentions):
    assert moved(mentions, mentions.tokens.entity_type, 3, 5) == PROPERTY
    assert moved(mentions, mentions.margins, 1, 1.0) == PROPERTY


def test_length(mentions):
    mentions.tokens.lower[2] = mentions.tokens.lower[1]
    assert moved(mentions, mentions.table["start"], 0, 2) == PROPERTY


@pytest.mark.parametrize("column", ["string", "modifiers"])
def test_string_match_and_modifier_agreement(mentions, column):
    assert moved(mentions, mentions.table[column], 1, mentions.table[column][0]) == RELATION


def test_head_match_alias_and_speaker(mentions):
    table = mentions.table
    assert moved(mentions, table["head_word"], 1, table["head_word"][0]) == PROPERTY + RELATION
    assert moved(mentions, table["speaker"], 1, 99) == RELATION
    assert moved(mentions, table["alias"], slice(None), 1) == RELATION


def test_distance_in_sentences(mentions):
    mentions.tokens.sentence[6:] = 3
    mentions.table["sentence"][1] = 3
    before = ids(mentions)
    mentions.tokens.sentence[6:] = mentions.table["sentence"][1] = 4
    assert (ids(mentions) != before).sum() == RELATION


def test_embedding(parser):
    doc = parser("I saw the top of the hill and the sea.")
    apart, inside = (ids(mentions_of(doc, [(2, end), (5, 7)])) for end in (4, 7))
    # The fifth relation from the end.
    assert (apart != inside)[-5 * RELATION : -4 * RELATION].all()


def test_every_feature_is_conjoined_with_the_mention_types(mentions):
    before = ids(mentions)
    mentions.table["form"][1] += 1
    changed = (ids(mentions) != before).reshape(-1, RELATION)[3:]
    assert (changed == [False, True, False, True]).all()


def test_semantic_classes(parser):
    doc = parser("She gave the teacher a car in France, and it cost 300.")
    mentions = mentions_of(doc, [(0, 1), (2, 4), (4, 6), (7, 8), (10, 11), (12, 13)])
    assert _semantic_classes(mentions).tolist() == [PERSON, PERSON, OBJECT, LOCATION, 0, NUMERIC]
