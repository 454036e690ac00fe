import pytest

from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN, VERBAL, basic_properties
from spacy_latentcoref.syntax.projection import project
from spacy_latentcoref.syntax.tokens import Tokens
from tests.syntax.parses import written

COUPLE = "she/PRON/0/ROOT and/CCONJ/0/cc Bo/PROPN/0/conj"


def properties(parse, span=None, language="en"):
    tokens = Tokens.from_doc(written(parse))
    spans = Candidates.from_ranges([span or (0, len(tokens))], tokens, project(tokens))
    found = basic_properties(tokens, spans, values.get_profile(language))
    return {name: column[0] for name, column in vars(found).items()}


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        ("She/PRON/0/ROOT", {"type": PRONOUN, "person": 3, "gender": values.FEMININE}),
        ("his/DET/0/ROOT", {"pronoun_kind": values.POSSESSIVE, "gender": values.MASCULINE}),
        ("ourselves/PRON/0/ROOT", {"pronoun_kind": values.REFLEXIVE, "number": values.PLURAL}),
        ("us/PRON/0/ROOT", {"type": PRONOUN, "person": 1}),
        ("US/PROPN/0/ROOT", {"type": NAME, "person": 0, "citation": 0}),
        ("left/VERB/0/ROOT", {"type": VERBAL}),
        ("a/DET/1/det dog/NOUN/1/ROOT", {"type": NOMINAL, "definiteness": values.INDEFINITE}),
        ("my/PRON/1/poss dog/NOUN/1/ROOT", {"definiteness": values.DEFINITE, "person": 0}),
        (
            "those/DET/1/det dogs/NOUN/1/ROOT/Number=Plur",
            {"definiteness": values.DEMONSTRATIVE, "number": values.PLURAL},
        ),
        (COUPLE, {"type": NOMINAL, "coordinated": 1, "number": values.PLURAL, "gender": 0}),
    ],
)
def test_english(parse, expected):
    found = properties(parse)
    assert {name: found[name] for name in expected} == expected


def test_a_first_conjunct_keeps_its_own_properties():
    assert properties(COUPLE, (0, 1)) == properties("she/PRON/0/ROOT")


def test_the_forms_of_a_pronoun_share_a_citation_form():
    he, his, her = (properties(f"{word}/PRON/0/ROOT")["citation"] for word in ("he", "his", "her"))
    assert he == his != her


def test_a_language_without_a_profile_goes_by_morphology():
    found = properties("ona/PRON/0/ROOT/Gender=Fem|Number=Sing|Person=3|PronType=Prs", None, "cs")
    assert (found["type"], found["gender"], found["person"]) == (PRONOUN, values.FEMININE, 3)


@pytest.mark.parametrize(
    ("word", "entities", "expected"),
    [("Noë", [(0, 1, "PERSON")], NAME), ("You", [(0, 1, "PERSON")], PRONOUN), ("One", [], PRONOUN)],
)
def test_a_person_whom_the_tagger_calls_a_pronoun(word, entities, expected):
    tokens = Tokens.from_doc(written(f"{word}/PRON/0/ROOT", entities))
    spans = Candidates.from_ranges([(0, 1)], tokens, project(tokens))
    assert basic_properties(tokens, spans, values.get_profile("en")).type[0] == expected
