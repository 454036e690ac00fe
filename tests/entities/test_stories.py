"""Speakers, descriptions and plurals. The links are set here, so these hold for any weights."""

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_latentcoref.structures.arcs import DUMMY
from tests.entities.ruled import decoded, together


@pytest.mark.parametrize(
    ("text", "links", "members"),
    [
        ("Laura married Peter. They moved.", {"They": "Peter"}, ["Laura", "Peter"]),
        ("Laura sailed with Peter. They won.", {}, ["Laura", "Peter"]),
        ("Laura met Peter and Emily saw James. They left.", {"They": "James"}, []),
        ("Laura met Peter. The guests came. They left.", {"They": "guests"}, []),
        (
            "Stephanie White married Lars Wilson. Then they moved to Leeds. Sandra Diaz married "
            "Jason Morales. They moved to York.",
            {"They": "they"},
            ["Diaz", "Morales"],
        ),
        (
            "Laura married Peter. Then they moved to Leeds. They bought a house.",
            {"They": "they"},
            ["Laura", "Peter"],
        ),
    ],
)
def test_whom_they_stands_for(story, text, links, members):
    assert story(text).members("They", links) == members


def test_they_is_not_one_of_several(story):
    assert story("Laura met Peter and Emily saw James. They left.").are_two("They", "James")


def test_members_are_clusters_and_survive_storing(nlp):
    doc = nlp("Laura married Peter in Leeds. They moved to Spain.")
    (doc,) = DocBin(docs=[doc]).get_docs(spacy.blank("en").vocab)
    they = doc._.coref.cluster_of(doc[6])
    assert [member.name for member in they.members] == ["Laura", "Peter"]
    assert doc._.coref.resolve(threshold=0).text.endswith("Laura and Peter moved to Spain.")


def test_the_former_and_the_latter(story):
    told = story("We sell tea and coffee. The former is cheap, and the latter is fresh.")
    assert told.is_one("former", "tea", links={"latter": "former"})
    assert told.is_one("latter", "coffee", links={"latter": "former"})


@pytest.mark.parametrize(
    ("text", "is_empty"),
    [
        ("We sold the van. Got it, thanks.", True),
        ("We sold the van, so we can take it easy.", True),
        ("We wanted the van. We got it today.", False),
    ],
)
def test_the_it_of_an_idiom(story, text, is_empty):
    assert story(text).are_two(" it", "van") == is_empty


@pytest.mark.parametrize(
    ("first", "is_peter"), [("I", True), ("James", False), ("the widow", False)]
)
def test_whoever_is_called_has_just_spoken(story, first, is_peter):
    told = story(f"“It is late,” {first} said.\n\n“Go home, Mr. Holt,” said Laura.")
    assert told.is_one("Holt", first.split()[-1]) == is_peter


def test_the_narrator_answers_to_a_name_and_is_not_spoken_of(story):
    talk = "I took my hat.\n\n“Come here, Peter,” said Mr. Holt.\n\n“No,” I said.\n\n" * 8
    told = story(talk + "The widow slept.")
    assert told.is_one("Peter", "I")
    assert told.are_two("widow", "I")


def test_a_post_fits_only_its_holder(story):
    told = story(
        "Miss Holt sang. Dr. Lund slept. " * 4
        + "The doctor ate. " * 7
        + "Miss Holt rose. Then the doctor left."
    )
    assert told.is_one("the doctor", "Dr. Lund", links={"the doctor": "Miss Holt"})
    assert told.are_two("the doctor", "Miss Holt")


def test_a_post_that_no_one_is_given_stays_with_its_usual_holder(story):
    told = story("Miss Holt sang. " * 4 + "The doctor ate. " * 7 + "Then the doctor left.")
    assert not told.are_two("the doctor", "Miss Holt")


@pytest.mark.parametrize(("sentences", "is_kept"), [(3, True), (30, False)])
def test_a_description_does_not_last_for_pages(story, sentences, is_kept):
    told = story(
        "Mr. Holt slept. " * 4 + "We met a widow. " + "Rain fell. " * sentences + "The widow left."
    )
    assert told.is_one("The widow", "a widow", links={"The widow": "a widow"}) == is_kept


@pytest.mark.parametrize(
    ("name", "last", "is_one"),
    [("Mr.", "He left.", True), ("Mrs.", "He left.", False), ("Mr.", "He paid Mr. Holt.", False)],
)
def test_a_nameless_man_is_the_scorers_constant_runner_up(story, name, last, is_one):
    told = story(f"{name} Holt came. A young man waited. Then he sat down. {last}")
    holt, man, he, again = range(4)

    def score(arcs):
        scores = np.where(arcs.antecedent == DUMMY, 0.0, -9.0)
        is_pronoun = np.isin(arcs.anaphor, (he, again))
        scores[is_pronoun & (arcs.antecedent == man)] = 5
        scores[is_pronoun & (arcs.antecedent == holt)] = 4.5
        return scores

    assert together(decoded(told.mentions, score), holt, man) == is_one


def test_whoever_is_called_mother_has_just_spoken(story):
    told = story("“It is late,” said Mrs. Holt.\n\n“Go home, Mother,” said Peter.")
    assert told.is_one("Mother", "Holt")
