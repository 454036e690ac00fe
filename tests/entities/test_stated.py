"""What a text says outright of who is who: definitions, appositions, letters and introductions."""

import pytest

from spacy_latentcoref.languages import roles
from tests.entities.ruled import groups


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'Orla Mills Ltd (the "Seller") owns a barn. The Seller sells it. No other seller may.',
            [["Ltd", "Seller"]],
        ),
        (
            'Ida Lund of Leeds (hereinafter "the Author") wrote it. We pay the Author.',
            [["Lund", "Author"]],
        ),
        ('We hired Ida Lund in Leeds ("IL"). We pay IL.', [["Lund", "IL"]]),
        ('We sell to Norvik, which is in Japan ("Buyer"). We trust Buyer.', "Japan"),
        (
            "Norvik, formerly called Baltrans, sells ships. Baltrans began in 1990.",
            [["Norvik", "Baltrans"]],
        ),
        ("Ida Lund is known as a good cook. We need a good cook.", []),
        ('Margaret "Dodo" Finch flew planes. We admire Dodo.', [["Finch", "Dodo"]]),
        (
            "Dear Ida,\n\nI have your book. Tom said, “I want it.”\n\nBest wishes,\nOskar",
            [["Ida", "your"], ["I", "Oskar"]],
        ),
        (
            "From: Ida Lund <ida@example.org>\nTo: Oskar Berg\n\nI need your report.",
            [["Lund", "I"], ["Berg", "your"]],
        ),
        *(
            (
                "From: Ida Lund\n\nI have sent the report. It has all of the figures for March, "
                f"April and May, with notes.\n\n{mark}Could my office have the report?",
                [["Lund", "I"]],
            )
            for mark in ("> ", "-----\n")
        ),
        ("Hi all,\n\nI need your reports.\n\nThanks,\nOskar", [["I", "Oskar"]]),
        (
            "Hi Ida,\n\nI am late.\n\nCheers,\nOskar\n\nHi Oskar,\n\nI can wait.\n\nCheers,\nIda",
            [["I", "Oskar"], ["I", "Ida"]],
        ),
        ("“My name is Oskar,” we read. We like Oskar.", [["My", "Oskar", "Oskar"]]),
        ("“I am Oskar's aunt,” we read. “I am French.”", []),
    ],
)
def test_what_is_joined(story, text, expected):
    told = story(text)
    found = groups(told.revised(), told.mentions)
    if isinstance(expected, str):
        assert not any(expected in own for own in found)
    else:
        assert found == expected


def test_a_numbered_speaker_bears_the_name_that_they_give(story):
    told = story("SPEAKER_0: Hello, I'm Ingrid.\nSPEAKER_1: Hello, Ingrid.\nSPEAKER_1: We can go.")
    assert told.is_one("SPEAKER_0", "Hello, I", "Hello, Ingrid")


@pytest.mark.parametrize(
    "opening", ["Tom went to see his aunt, Mrs. Pell.", "Tom went to see Mrs. Pell, his aunt."]
)
def test_an_apposition_makes_a_description_and_a_name_one(nlp, opening):
    doc = nlp(f"{opening} His aunt had a headache. The day was hot. Mrs. Pell did not go out.")
    aunt, name = ([token for token in doc if token.text == word][-1] for word in ("aunt", "Pell"))
    assert doc._.coref.cluster_of(aunt) is not None
    assert doc._.coref.cluster_of(aunt).id == doc._.coref.cluster_of(name).id


def test_someone_who_is_called_is_no_apposition(story):
    assert not story("“I saw the doctor, Tom.”").is_one("doctor", "Tom")


def test_a_relative_is_not_the_one_whose_relative_he_is(story):
    assert story("His father, Paul Reyes, was a dentist.").are_two("Reyes", "His")


def test_a_speakers_label_is_no_apposition(story):
    told = story(
        "User: Ida Lund\nAssistant: Lund is a cook.\nUser: Oskar Berg\nAssistant: Berg is a vet."
    )
    table, links = told.mentions.table, told.revised()
    assert (table["is_label"] * (table["role"] == roles.APPOSITION)).any()  # as it is parsed
    assert not any(ruling.rule == "apposition" for ruling in links.rulings.values())
