"""What only a long text shows. The links are set here, so these hold for any weights."""

import pytest

from spacy_latentcoref.languages.profile import NEUTER
from spacy_latentcoref.structures.arcs import DUMMY
from tests.entities.ruled import known, mentions_of, revised, together


@pytest.fixture
def story(nlp, parser):
    return lambda text: Story(mentions_of(nlp, parser, text))


class Story:
    """A mention is found by the words that end with its head, at their last use."""

    def __init__(self, mentions):
        self.mentions = mentions
        self.table = known(mentions).table

    def at(self, words):
        doc = self.mentions.doc
        heads = enumerate(self.table["head"].tolist())
        return max(j for j, head in heads if doc[: head + 1].text.endswith(words))

    def is_one(self, *names):
        (alias, *others) = {self.table["alias"][self.at(name)] for name in names}
        return bool(alias) and not others

    def is_kept(self, later, earlier):
        """Whether the two are one entity after the revision, if the model has linked them."""
        return together(self.revised({later: earlier}), self.at(later), self.at(earlier))

    def revised(self, links):
        return revised(self.mentions, {self.at(j): self.at(i) for j, i in links.items()}, 0.9)


EMILY = "“Come in,” said Emily. Emily shook her head.\n\n" * 5


@pytest.mark.parametrize("called", ["Mistress Emily", "Cornish Emily"])
def test_a_word_before_a_given_name_makes_it_no_surname(story, called):
    told = story(f"We met Emily Holt. We met {called}.\n\n{EMILY}")
    assert told.is_one("Emily Holt", called, "said Emily")


def test_a_saint_in_a_surname_is_no_given_name(story):
    told = story("We met Nora St. John. Mrs. St. John cooked. Miss St. John sang.")
    assert not told.is_one("Mrs. St. John", "Miss St. John")
    assert not told.is_one("Mrs. St. John", "Nora St. John")


def test_a_speaker_in_capitals_is_the_character_of_the_story(story):
    prose = "Rosalind shook her head. We liked Rosalind. Rosalind took her coat.\n\n" * 4
    play = "ROSALIND: Is it late?\n\nTOM: Come in.\n\nROSALIND: I won't.\n\nTOM: Why?\n\n" * 6
    told = story(prose + play)
    heads = [told.mentions.doc[head].lower_ for head in told.table["head"].tolist()]
    (alias,) = {a for a, head in zip(told.table["alias"], heads, strict=True) if head == "rosalind"}
    assert alias and told.is_one("ROSALIND", "Rosalind")


def test_a_girl_is_not_the_captain_of_her_name(story):
    told = story(f"We met Emily Holt. We met Miss Emily. Captain Holt died.\n\n{EMILY}")
    assert told.is_one("Emily Holt", "said Emily")
    assert not told.is_one("Emily Holt", "Captain Holt")


def test_a_doctor_and_his_cousin_both_speak(story):
    talk = "“Come in,” said Mr. Holt.\n\n“It is late,” said Dr. Holt.\n\n" * 5
    told = story("We met Mr. James Holt.\n\n" + talk)
    assert told.is_one("James Holt", "Mr. Holt")
    assert not told.is_one("Mr. Holt", "Dr. Holt")


def test_a_nickname_finds_the_full_name_that_has_it(story):
    told = story("Jim slept. " * 4 + "We met James Holt. We like Jim Holt.")
    assert told.is_one("Jim", "Jim Holt", "James Holt")


def test_given_names_without_their_surname(story):
    assert story("We met Mary Ann Holt. We like Mary Ann.").is_one("Holt", "like Mary Ann")


def test_age_tells_two_wives_apart(story):
    wives = "We met old Mrs. Peter Holt. We met Mrs. James Holt. " * 4
    told = story(wives + "We like old Mrs. Holt. " * 4)
    assert told.is_one("Peter Holt", "old Mrs. Holt")
    assert not told.is_one("James Holt", "old Mrs. Holt")


def test_a_wife_is_not_her_husband(story):
    told = story("We met Mr. Peter Holt. " + "Peter slept. " * 4 + "We like Mrs. Peter.")
    assert told.is_one("Mrs. Peter")
    assert not told.is_one("Mrs. Peter", "Holt")


def test_a_house_is_no_he_or_she(story):
    told = story("We stayed at Ashby Manor. We went to Ashby. " * 4)
    assert {told.table["hinted_gender"][told.at(name)] for name in ("Manor", "Ashby")} == {NEUTER}


def test_a_surname_may_be_the_word_for_a_house(story):
    told = story("We looked at Laura Hall. Laura Hall smiled. " * 4)
    assert told.table["hinted_gender"][told.at("Hall")] != NEUTER


def test_a_firm_is_not_its_founder(story):
    told = story("Peter Holt slept. Holt woke. " * 4 + "We left the Holt, Lund Shipping Company.")
    own = told.table[told.table["start"] >= len(told.mentions.doc) - 7]
    assert len(own)
    assert not own["alias"].any()


@pytest.mark.parametrize(("word", "lower"), [("Tha", "tha"), ("Yous", "yous")])
def test_a_dialect_word_is_no_one(story, word, lower):
    told = story(f"“{word} knows best, and {lower} can go.”\n\n" * 5 + "“He is late.”")
    assert not told.is_one(word)
    assert not told.is_kept("He", word)


def test_a_post_fits_only_its_holder(story):
    told = story(
        "Miss Holt sang. Dr. Lund slept. " * 4
        + "The doctor ate. " * 7
        + "Miss Holt rose. Then the doctor left."
    )
    links, doctor = told.revised({"the doctor": "Miss Holt"}), told.at("the doctor")
    assert together(links, doctor, told.at("Dr. Lund"))
    assert not together(links, doctor, told.at("Miss Holt"))


def test_a_post_that_no_one_is_given_stays_with_its_usual_holder(story):
    told = story("Miss Holt sang. " * 4 + "The doctor ate. " * 7 + "Then the doctor left.")
    assert told.is_kept("the doctor", "Miss Holt")


def test_the_narrator_answers_to_a_name_and_is_not_spoken_of(story):
    talk = "I took my hat.\n\n“Come here, Peter,” said Mr. Holt.\n\n“No,” I said.\n\n" * 8
    told = story(talk + "The widow slept.")
    assert told.is_one("Peter", "I")
    assert not told.is_kept("widow", "I")


def test_an_answer_goes_on_about_the_one_in_the_question(story):
    told = story("Mr. Holt slept. " * 4 + "\n\n“Did Mr. Holt come?”\n\n“No, he stayed.”")
    assert told.revised({}).antecedent[told.at(" he")] == told.at("Holt")


@pytest.mark.parametrize(("sentences", "expected"), [(3, True), (120, False)])
def test_a_you_for_no_one_does_not_last_for_chapters(story, sentences, expected):
    told = story("You never know. " + "The rain fell hard. " * sentences + "Then you see.")
    assert told.is_kept("you", "You") == expected


def test_a_speakers_degree_is_no_entity(story):
    told = story("Ann Lee, MD: I am here.\nTom Hale: So am I.\n" * 2)
    first = next(j for j, head in enumerate(told.table["head"]) if head == 3)
    assert revised(told.mentions, {told.at("MD"): first}).antecedent[told.at("MD")] == DUMMY


def test_a_bare_surname_is_the_mans_where_the_woman_goes_by_her_given_name(story):
    told = story(
        "Mrs. Lund came. Dr. Peter Lund met Karen Lund. Peter Lund bowed to Karen Lund. "
        + "Karen sighed, and she left. " * 6
        + "Then Lund lit the lamp. " * 6
    )
    assert told.is_one("Then Lund", "Peter Lund")
    assert not told.is_one("Then Lund", "Karen Lund")


@pytest.mark.parametrize(("owner", "is_kept"), [("Tom Hale", True), ("Bob Lund", False)])
def test_a_wife_chapters_later_is_the_same_mans(story, owner, is_kept):
    opening = "Mrs. Cole met Tom Hale and Bob Lund. " * 4 + "Now Tom Hale kissed his wife. "
    told = story(opening + "Rain fell. " * 30 + f"Later {owner} called his wife.")
    links = {"kissed his": "Now Tom Hale", "called his": f"Later {owner}"}
    links |= {"kissed his wife": "Lund. Mrs. Cole"}
    found = told.revised(links | {"called his wife": "kissed his wife"})
    assert together(found, told.at("called his wife"), told.at("kissed his wife")) == is_kept
