"""Recurring names, decoded under scores that are chosen to tear them apart."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.entities.rules import RULES, VETO
from spacy_latentcoref.languages.profile import COMMON, SINGULAR
from spacy_latentcoref.mentions.codes import ANIMATE
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.structures.arcs import DUMMY
from tests.entities import ruled
from tests.features.described import described, texts
from tests.syntax.parses import written


def mentions_of(phrases, hints=None):
    """Each phrase is the subject of a sentence. `Hale:GPE` is a name with another label."""
    tokens, ranges, labels = [], [], []
    for phrase in phrases:
        text, _, label = phrase.partition(":")
        words, start = text.split(), len(tokens)
        head, pos = start + len(words) - 1, "PRON" if text.islower() else "PROPN"
        tokens += [f"{word}/{pos}/{head}/compound" for word in words[:-1]]
        tokens += [f"{words[-1]}/{pos}/{head + 1}/nsubj", f"left/VERB/{head + 1}/ROOT"]
        ranges.append((start, head + 1))
        if pos == "PROPN":
            labels.append((start, head + 1, label or "PERSON"))
    return described(written(" ".join(tokens), labels), ranges, hints)


def decoded(phrases, score, hints=None, recurring=4):
    mentions = mentions_of(phrases, hints)
    off = [rule.name for rule in RULES if rule.stage != VETO]
    links = ruled.decoded(mentions, score, recurring, off)
    return [[texts(mentions)[m] for m in entity] for entity in links.entities()]


def never_link(arcs):
    return np.where(arcs.antecedent == DUMMY, 9, 0)


def closest(arcs):
    return np.where(arcs.antecedent == DUMMY, -99, arcs.antecedent - arcs.anaphor)


def test_a_name_is_bound_only_once_it_recurs():
    assert decoded(["Edith"] * 4, never_link) == [["Edith"] * 4]
    assert decoded(["Edith"] * 3, never_link) == [["Edith"]] * 3
    assert decoded(["Edith"] * 4, never_link, recurring=0) == [["Edith"]] * 4


@pytest.mark.parametrize("phrase", ["Monday:DATE", "French:NORP", "17:CARDINAL", "Mrs."])
def test_dates_nationalities_numbers_and_bare_titles_are_not_bound(phrase):
    assert len(decoded([phrase] * 20, never_link)) == 20


def test_a_place_is_bound_only_when_it_is_frequent():
    assert len(decoded(["Leeds:GPE"] * 19, never_link)) == 19
    assert len(decoded(["Leeds:GPE"] * 20, never_link)) == 1


def test_titles_tell_names_apart():
    found = decoded(["Mr. Hale", "Mrs. Hale", "Miss Hale"] * 4, never_link)
    assert found == [["Mr. Hale"] * 4, ["Mrs. Hale"] * 4, ["Miss Hale"] * 4]


def test_a_lone_name_goes_with_the_one_full_name_that_bears_it():
    assert len(decoded(["Edith Hale", *["Edith"] * 4], never_link)) == 1
    assert len(decoded(["Edith Hale", "Edith Thorne", *["Edith"] * 4], never_link)) == 3


def test_a_character_takes_no_other_name_or_gender():
    found = decoded([*["Edith"] * 4, "she", "Margaret", "Edith", "he"], closest)
    assert found[0] == [*["Edith"] * 4, "she", "Edith"]


def test_an_early_wrong_pronoun_does_not_fix_the_gender():
    found = decoded([*["Hale", "she"] * 3, *["Hale", "he"] * 4], closest)
    assert found[0][-1] == "he"


def test_aliases_override_the_names():
    hints = Hints(aliases=[["Edith", "Margaret"]])
    assert len(decoded(["Edith", "Margaret"] * 4, closest, hints)) == 1


def test_a_name_that_is_often_mislabelled_is_still_a_person():
    table = mentions_of(["Dr. Kelso", "Kelso", *["Kelso:GPE"] * 4, *["Leeds:GPE"] * 4]).table
    assert table["entity_class"].tolist() == [1] * 6 + [3] * 4


@pytest.mark.parametrize("surname", ["Smith", "Johnson", "Powell"])
def test_a_lone_surname_is_one_person_of_either_gender(surname):
    (mention,) = mentions_of([surname]).table
    assert (mention["number"], mention["gender"], mention["animacy"]) == (SINGULAR, COMMON, ANIMATE)


def test_the_first_of_two_titles_gives_the_gender():
    table = mentions_of(["Mrs. Dr. Hale", "she"]).table
    assert table["gender"][0] == table["gender"][1] != 0


@given(st.randoms(use_true_random=True))
def test_whatever_the_scores_each_character_is_one_entity_of_their_own(random):
    cast = ["Edith", "Margaret", "Henry"]
    phrases = cast * 4 + random.choices([*cast, "he", "she", "it"], k=20)
    random.shuffle(phrases)
    found = decoded(phrases, lambda arcs: [random.gauss(0, 3) for _ in range(len(arcs))])
    named = sorted(sorted(set(entity) & set(cast)) for entity in found if set(entity) & set(cast))
    assert named == [[name] for name in sorted(cast)]
