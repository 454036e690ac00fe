"""What a text shows of who is who, turned into the hints that decoding obeys."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from spacy_latentcoref.entities.cast import Cast, Person
from spacy_latentcoref.entities.evidence import Evidence
from spacy_latentcoref.entities.letters import find_letters, letter_groups
from spacy_latentcoref.entities.narrator import named_narrator
from spacy_latentcoref.entities.spelling import Page
from spacy_latentcoref.entities.stated import Statements
from spacy_latentcoref.entities.vocabulary import Vocabulary, among, vocabulary_of
from spacy_latentcoref.languages.profile import DEFINITE, FEMININE, MASCULINE, NEUTER, get_profile
from spacy_latentcoref.mentions.codes import ORGANISATION, POSSESSOR
from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.mentions.table import Mentions


def _cast(text: Evidence) -> tuple[Cast, list[Person]]:
    cast = Cast(text.mentions, Page(text.mentions), vocabulary_of(text.lang), text.recurring)
    return cast, cast.gather()


def same_person(text: Evidence) -> Iterable[list[int]]:
    return [person.mentions for person in text.once(_cast)[1]]


def stated_alias(text: Evidence) -> Iterable[list[int]]:
    vocabulary, profile = vocabulary_of(text.lang), get_profile(text.lang)
    return Statements(text.mentions, Page(text.mentions), vocabulary, profile).groups()


def letter(text: Evidence) -> Iterable[list[int]]:
    letters = find_letters(Page(text.mentions), vocabulary_of(text.lang))
    return letter_groups(text.mentions, list(letters))


def narrator(text: Evidence) -> Iterable[list[int]]:
    people, page = text.once(_cast)[1], Page(text.mentions)
    return filter(None, [named_narrator(text.mentions, page, people, text.recurring)])


def person_gender(text: Evidence) -> Iterable[tuple[list[int], int]]:
    cast, people = text.once(_cast)
    return [(person.mentions, cast.shown_sex(person)) for person in people]


def place_gender(text: Evidence) -> Iterable[tuple[list[int], int]]:
    return [(place, NEUTER) for place in text.once(_cast)[0].places()]


def firm_gender(text: Evidence) -> Iterable[tuple[list[int], int]]:
    firms = [[firm] for firm in text.once(_cast)[0].firms()]
    return [(own, NEUTER) for own in _firms(text.mentions, vocabulary_of(text.lang)) + firms]


def noun_gender(text: Evidence) -> Iterable[tuple[list[int], int]]:
    return _sexed_nouns(text.mentions, vocabulary_of(text.lang), text.recurring)


def _firms(mentions: Mentions, vocabulary: Vocabulary) -> list[list[int]]:
    """As in "Norvik's chairman". These are no "he" or "she"."""
    table = mentions.table
    owns = (table["type"] == NAME) & (table["function"] == POSSESSOR)
    owns &= (table["entity_class"] == ORGANISATION) & (table["coordinated"] == 0)
    owners = np.flatnonzero(owns)
    has_office = among(mentions.tokens.lower[table["governor"][owners]], vocabulary.offices)
    return [[owner] for owner in owners[has_office].tolist()]


def _sexed_nouns(
    mentions: Mentions, vocabulary: Vocabulary, recurring: int
) -> list[tuple[list[int], int]]:
    """Recurring names such as "Mother" and "the Old Man", which say their bearer's sex."""
    table = mentions.table
    sex = mentions.lexicon.natural_gender[table["head_row"]]
    wanted = (table["type"] == NAME) & (table["coordinated"] == 0)
    wanted &= among(table["head_word"], vocabulary.anyone) & np.isin(sex, (MASCULINE, FEMININE))
    wanted &= (table["first_name"] == 0) | (table["definiteness"] == DEFINITE)
    uses = defaultdict(list)
    for j in np.flatnonzero(wanted).tolist():
        uses[int(table["head_word"][j])].append(j)
    return [(own, int(sex[own[0]])) for own in uses.values() if len(own) >= recurring]
