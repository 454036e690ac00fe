"""Which names are one person's or thing's. The rules overrule the scorer, so no weights matter."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.languages.profile import COMMON, SINGULAR
from spacy_latentcoref.mentions.codes import ANIMATE
from spacy_latentcoref.mentions.hints import Hints
from tests.entities import ruled
from tests.entities.ruled import closest, never_link
from tests.features.described import described, texts
from tests.syntax.parses import written

EMILY = "“Come in,” said Emily. Emily shook her head.\n\n" * 5
TIM = "Tim Hale is nine. Tim said that his father was in Leeds. Mr. Hale owns a mill."


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "We hired Laura Finch in June. Laura works hard, and our clients trust Miss Finch.",
            "Laura Finch|. Laura|Miss Finch",
        ),
        ("Robert Finch runs the shop. Everyone likes Bob.", "Finch|Bob"),
        ("We met Mary Ann Holt. We like Mary Ann.", "Holt|like Mary Ann"),
        ("Jim slept. " * 4 + "We met James Holt. We like Jim Holt.", "Jim|Jim Holt|James Holt"),
        ("Helen R. Marsh signed it. Later Helen Marsh left.", "R. Marsh|Helen Marsh"),
        ("James Paul Holt was born in Leeds. Paul Holt sang.", "James Paul Holt|. Paul Holt"),
        (
            "John Holt was born in 1950. His father was a miner. Mr. Holt studied law.",
            "John Holt|Mr. Holt",
        ),
        (f"We met Emily Holt. We met Mistress Emily.\n\n{EMILY}", "Holt|Mistress Emily|said Emily"),
        ("We met Big Tom Holt. " + "Tom Holt slept. Tom woke. " * 4, "Tom Holt|. Tom"),
        ("Tessaly Corp grew. We joined Tessaly Corporation.", "Corp|Corporation"),
        ("JOSE ALVAREZ signed the lease. José Álvarez paid.", "ALVAREZ|Álvarez"),
    ],
)
def test_names_of_one_bearer(story, text, names):
    assert story(text).is_one(*names.split("|"))


@pytest.mark.parametrize(
    ("text", "later", "earlier"),
    [
        ("Mrs. Holt cooked. Miss Holt sang.", "Miss Holt", "Mrs. Holt"),
        ("We met John Holt. Later Mrs. John Holt arrived.", "Mrs. John Holt", "met John Holt"),
        ("We met James Holt and later Peter Holt.", "Peter Holt", "James Holt"),
        (TIM, "Mr. Hale", "Tim Hale"),
        (
            TIM.replace("father", "mother").replace("Mr.", "Mrs.").replace("Tim", "Ann"),
            "Mrs. Hale",
            "Ann Hale",
        ),
        (
            "Martin Paul Reyes was born. His father, Paul Reyes, was ill.",
            ", Paul Reyes",
            "Martin Paul Reyes",
        ),
        (
            "We visited George Holt.\n\n"
            + "“Come in,” said George.\n\n“It is late,” said Mr. Holt.\n\n" * 5,
            "Mr. Holt",
            "George Holt",
        ),
        (
            "She grew up in Portland, Oregon. He lives in Portland, Maine.",
            "lives in Portland",
            "up in Portland",
        ),
        (
            "Omar Haddad runs a bank. A different Omar Haddad coaches.",
            "different Omar Haddad",
            "Omar Haddad",
        ),
    ],
)
def test_namesakes_stay_apart(story, text, later, earlier):
    told = story(text)
    first = told.at(earlier) if told.at(earlier) < told.at(later) else 0
    assert not ruled.together(
        ruled.revised(told.mentions, {told.at(later): first}), told.at(later), first
    )


@pytest.mark.parametrize(
    "text",
    [
        "She grew up in Portland, Oregon. He lives in Portland, OR.",
        "She grew up in Portland, Oregon. He lives in Portland, Salem and Eugene.",
    ],
)
def test_an_abbreviation_or_a_list_makes_no_namesake(story, text):
    assert not story(text).are_two("lives in Portland", "up in Portland")


@pytest.mark.parametrize(
    ("text", "short", "full"),
    [
        ("Robert Finch sold the shop to Bob.", "Bob", "Finch"),
        ("Robert Finch runs it. Robert Lacey owns it. Everyone likes Bob.", "Bob", "Lacey"),
        ("We met James Holt and later Peter Holt. We liked Mr. Holt.", "Mr. Holt", "Peter Holt"),
    ],
)
def test_a_doubtful_short_name_is_left_to_the_scorer(story, text, short, full):
    assert not story(text).is_one(short, full)


def test_a_bare_surname_is_the_mans_where_the_woman_goes_by_her_given_name(story):
    told = story(
        "Mrs. Lund came. Dr. Peter Lund met Karen Lund. Peter Lund bowed to Karen Lund. "
        + "Karen sighed, and she left. " * 6
        + "Then Lund lit the lamp. " * 6
    )
    assert told.is_one("Then Lund", "Peter Lund")
    assert not told.is_one("Then Lund", "Karen Lund")


def test_a_speaker_in_capitals_is_the_character_of_the_story(story):
    prose = "Rosalind shook her head. We liked Rosalind. Rosalind took her coat.\n\n" * 4
    play = "ROSALIND: Is it late?\n\nTOM: Come in.\n\nROSALIND: I won't.\n\nTOM: Why?\n\n" * 6
    assert story(prose + play).is_one("ROSALIND", "Rosalind")


def test_the_users_hints_prevail(story):
    hints = Hints(aliases=[["Laura Finch"], ["Laura"]])
    assert story("We hired Laura Finch. Laura works hard.", hints).are_two(". Laura", "Finch")


def test_a_hint_about_the_father_takes_nothing_from_the_son(story):
    text = "Randolph Miller was nine. " * 4 + "We met Ezra B. Miller. " + "We like Mr. Miller. " * 4
    assert story(text).is_one("Mr. Miller", "Randolph Miller")
    told = story(text, Hints(aliases=[["Ezra B. Miller", "Mr. Miller"]]))
    assert told.is_one("Mr. Miller", "B. Miller")
    assert told.are_two("Mr. Miller", "Randolph Miller")


def test_the_first_hinted_alias_is_the_name(nlp):
    doc = nlp.make_doc("Big North grew. Analysts like Big North.")
    doc.user_data["latentcoref_hints"] = {"aliases": [["Norvik", "Big North"]]}
    assert nlp(doc)._.coref.clusters[0].name == "Norvik"


def subjects(phrases, hints=None):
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
    mentions = subjects(phrases, hints)
    links = ruled.decoded(mentions, score, recurring)
    return [[texts(mentions)[m] for m in entity] for entity in links.entities()]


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


def test_aliases_override_the_names():
    hints = Hints(aliases=[["Edith", "Margaret"]])
    assert len(decoded(["Edith", "Margaret"] * 4, closest, hints)) == 1


def test_a_name_that_is_often_mislabelled_is_still_a_person():
    table = subjects(["Dr. Kelso", "Kelso", *["Kelso:GPE"] * 4, *["Leeds:GPE"] * 4]).table
    assert table["entity_class"].tolist() == [1] * 6 + [3] * 4


@pytest.mark.parametrize("surname", ["Smith", "Johnson", "Powell"])
def test_a_lone_surname_is_one_person_of_either_gender(surname):
    (mention,) = subjects([surname]).table
    assert (mention["number"], mention["gender"], mention["animacy"]) == (SINGULAR, COMMON, ANIMATE)


def test_the_first_of_two_titles_gives_the_gender():
    table = subjects(["Mrs. Dr. Hale", "she"]).table
    assert table["gender"][0] == table["gender"][1] != 0


@given(st.randoms(use_true_random=True))
def test_whatever_the_scores_each_character_is_one_entity_of_their_own(random):
    cast = ["Edith", "Margaret", "Henry"]
    phrases = cast * 4 + random.choices([*cast, "he", "she", "it"], k=20)
    random.shuffle(phrases)
    found = decoded(phrases, lambda arcs: [random.gauss(0, 3) for _ in range(len(arcs))])
    named = sorted(sorted(set(entity) & set(cast)) for entity in found if set(entity) & set(cast))
    assert named == [[name] for name in sorted(cast)]
