"""What a text shows of who is who, turned into the hints that decoding obeys."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from spacy_latentcoref.entities.cast import Cast
from spacy_latentcoref.entities.letters import find_letters, letter_groups
from spacy_latentcoref.entities.narrator import named_narrator
from spacy_latentcoref.entities.spelling import Page
from spacy_latentcoref.entities.stated import Statements
from spacy_latentcoref.entities.vocabulary import Vocabulary, among, vocabulary_of
from spacy_latentcoref.languages.profile import DEFINITE, FEMININE, MASCULINE, NEUTER, get_profile
from spacy_latentcoref.mentions.codes import ANIMATE, INANIMATE, ORGANISATION, POSSESSOR
from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.mentions.table import Mentions


def with_identities(mentions: Mentions, recurring: int) -> Mentions:
    """A copy whose table has more aliases and hinted genders. The user's own hints prevail."""
    table = mentions.once("identities", partial(_identified, recurring=recurring))
    return mentions if table is mentions.table else replace(mentions, table=table)


def _identified(mentions: Mentions, recurring: int) -> np.ndarray:
    lang = mentions.doc.lang_
    vocabulary, profile = vocabulary_of(lang), get_profile(lang)
    if vocabulary is None or not recurring:
        return mentions.table
    page = Page(mentions)
    cast = Cast(mentions, page, vocabulary, recurring)
    people = cast.gather()
    groups = [person.mentions for person in people]
    groups += Statements(mentions, page, vocabulary, profile).groups()
    groups += letter_groups(mentions, list(find_letters(page, vocabulary)))
    groups += filter(None, [named_narrator(mentions, page, people, recurring)])
    genders = [(person.mentions, cast.shown_sex(person)) for person in people]
    genders += [(place, NEUTER) for place in cast.places()]
    genders += [(firm, NEUTER) for firm in _firms(mentions, vocabulary)]
    genders += [([firm], NEUTER) for firm in cast.firms()]
    genders += _sexed_nouns(mentions, vocabulary, recurring)
    if not groups and not genders:
        return mentions.table
    table = mentions.table.copy()
    _add_aliases(table["alias"], groups)
    for own, gender in () if profile.grammatical_gender else genders:
        if gender and not table["hinted_gender"][own].any():
            table["hinted_gender"][own] = table["gender"][own] = gender
            table["animacy"][own] = INANIMATE if gender == NEUTER else ANIMATE
    return table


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


def _add_aliases(alias: np.ndarray, groups: Iterable[list[int]]) -> None:
    """Groups that share a mention become one, unless the user has said that they differ."""
    hinted = int(alias.max())
    merged_into = list(range(hinted + 1))

    def current(number: int) -> int:
        while merged_into[number] != number:
            merged_into[number] = merged_into[merged_into[number]]
            number = merged_into[number]
        return number

    for group in groups:
        known = sorted({current(number) for number in alias[group].tolist()} - {0})
        if len(known) > 1 and known[1] <= hinted:
            continue
        merged_into.append(len(merged_into))
        for number in known:
            merged_into[number] = known[0]
        alias[group] = known[0] if known else merged_into[-1]
    alias[:] = np.array([current(number) for number in range(len(merged_into))])[alias]
