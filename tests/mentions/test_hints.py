import numpy as np
import pytest

from spacy_latentcoref.entities.constraints import apply_constraints
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.mentions.hints import GENDERS, Hints
from spacy_latentcoref.structures.arcs import DUMMY, ScoredArcs
from tests.features.described import described, texts
from tests.structures.cases import all_arcs
from tests.syntax.parses import written


def hinted(doc, column, **hints):
    mentions = described(doc, hints=Hints(**hints))
    pairs = zip(texts(mentions), mentions.table[column].tolist(), strict=True)
    return {text: value for text, value in pairs if value}


def words(text):
    """Each `word/POS` as a sentence of its own."""
    return written(" ".join(f"{word}/{i}/ROOT" for i, word in enumerate(text.split())))


def test_lists_that_share_a_name_are_one_set():
    aliases = [["A1", "B1"], ["C1", "D1"], ["E1"], ["B1", "C1"]]
    found = hinted(words("A1/PROPN D1/PROPN E1/PROPN F1/PROPN"), "alias", aliases=aliases)
    assert found.keys() == {"A1", "D1", "E1"}
    assert found["A1"] == found["D1"] != found["E1"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("US", "US/PROPN us/PRON", {"US"}),
        ("IT", "IT/NOUN It/PRON it/PRON", {"IT"}),
        ("Apple", "Apple/PROPN apple/NOUN APPLE/NOUN", {"Apple", "APPLE"}),
        ("Kim", "kim/NOUN", {"kim"}),
        ("Kim", "I/PRON kim/PROPN", {"kim"}),
        ("kim", "Kim/PROPN", {"Kim"}),
        ("Zoe\u0308", "Zoë/PROPN", {"Zoë"}),
        ("O'Neill", "O’Neill/PROPN", {"O’Neill"}),
    ],
)
def test_spelling(name, text, expected):
    assert hinted(words(text), "alias", aliases=[[name]]).keys() == expected


def test_a_name_may_be_long_and_tokenised_in_any_way():
    doc = written(" ".join(f"W{i}/PROPN/15/compound" for i in range(15)) + " Inc/PROPN/15/ROOT")
    assert doc.text.strip() in hinted(doc, "alias", aliases=[[doc.text.replace(" ", "", 3)]])


@pytest.mark.parametrize(
    ("entities", "expected"), [([(0, 2, "PERSON")], True), ([], True), ([(0, 2, "ORG")], False)]
)
def test_a_given_name_gives_its_gender_to_a_person_only(entities, expected):
    doc = written("Kim/PROPN/1/compound Novak/PROPN/1/ROOT", entities)
    found = hinted(doc, "hinted_gender", genders={"Kim": "feminine"})
    assert (found.get("Kim Novak") == GENDERS["feminine"]) == expected


def test_a_hint_is_not_for_a_phrase_that_only_contains_the_name():
    doc = written("Kim/PROPN/2/poss 's/PART/0/case dog/NOUN/2/ROOT and/CCONJ/2/cc Bo/PROPN/2/conj")
    assert hinted(doc, "alias", aliases=[["Kim"]]).keys() == {"Kim", "Kim 's"}


def open_antecedents(text, **hints):
    """For each mention, the antecedents that keep their scores."""
    table = described(words(text), hints=Hints(**hints)).table
    arcs = all_arcs(len(table))
    scored = ScoredArcs(arcs, np.zeros(len(arcs), np.float32), np.zeros((len(arcs), 0)))
    apply_constraints(table, scored)
    assert np.isfinite(scored.scores[arcs.dummies]).all()
    is_open = scored.scores == 0
    return [arcs.antecedent[is_open & (arcs.anaphor == j)].tolist() for j in range(len(table))]


def test_an_alias_demands_the_closest_of_its_set_and_rules_out_other_sets():
    text = "IBM/PROPN Acme/PROPN it/PRON Blue/PROPN IBM/PROPN"
    found = open_antecedents(text, aliases=[["IBM", "Blue"], ["Acme"]])
    assert found == [[DUMMY], [DUMMY], [DUMMY, 1, 0], [0], [3]]


def test_a_gender_rules_out_other_pronouns_in_both_directions():
    found = open_antecedents("he/PRON Kim/PROPN it/PRON she/PRON", genders={"Kim": "feminine"})
    assert found == [[DUMMY], [DUMMY], [DUMMY, 0], [DUMMY, 2, 1, 0]]


@pytest.mark.parametrize(
    "hints",
    [
        {"aliases": ["IBM", "Big Blue"]},
        {"aliases": "IBM"},
        {"aliases": [["IBM", 3]]},
        {"aliases": [["IBM", " "]]},
        {"genders": ["Kim"]},
        {"genders": {"Kim": "female"}},
        {"genders": {"Kim": ["feminine"]}},
    ],
)
def test_a_malformed_hint_gets_an_example(hints):
    with pytest.raises(LatentCorefError, match=f"The {next(iter(hints))} hint .* such as"):
        Hints(**hints)
