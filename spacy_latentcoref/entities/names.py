"""Recurring names, which hold the entities of a long text together and apart.

A scorer that is right 99 times in 100 still splits a novel's heroine into several entities, and
merges her with others. So a name that recurs keeps its entity, and that entity keeps its name.
"""

from collections import defaultdict

import numpy as np

from spacy_latentcoref.features import relations
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import FEMININE, INDEFINITE, MASCULINE, PLURAL
from spacy_latentcoref.mentions.codes import (
    ANIMATE,
    CERTAIN,
    HE,
    LIKELY,
    ORGANISATION,
    PLACE,
    POLITY,
    SHE,
)
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.util.jit import Record, jit

# The entity classes of organisations and places. Dates, numbers and nationalities repeat without
# naming one thing, and even these are safe to bind only when they are much more frequent.
_THINGS, _THING_FACTOR = (ORGANISATION, POLITY, PLACE), 5
# The columns of `recurring_names`.
NAMESAKE, RECURS, PERSON = range(3)


def recurring_names(mentions: np.ndarray, least: int) -> np.ndarray:
    """For each mention: the last one with its name if that recurs, else -1; whether it recurs,
    which takes `least` occurrences; and whether most of them look like a person."""
    facts = np.zeros((len(mentions), 3), np.int64)
    facts[:, NAMESAKE] = -1
    named = (mentions["type"] == NAME).nonzero()[0]
    if not 0 < least <= len(named):
        return facts
    own = mentions[named]
    plain = (own["coordinated"] == 0) & (own["definiteness"] != INDEFINITE)
    plain &= (own["titled_name"] != 0) & (own["role"] != roles.COMPOUND)
    named, own = named[plain], own[plain]
    _, sample, name, counts = np.unique(own["titled_name"], True, True, True)
    persons = np.bincount(name, (own["animacy"] == ANIMATE) & (own["number"] < PLURAL))
    is_person = 2 * persons > counts
    facts[named, PERSON] = is_person[name]
    if (is_person & (counts >= least)).any():
        name = _full_names(own[sample], counts * is_person, least)[name]
        counts = np.bincount(name, minlength=len(is_person))
    is_thing = np.bincount(name, np.isin(own["entity_class"], _THINGS), len(is_person))
    recurs = np.where(is_person, counts, is_thing // _THING_FACTOR) >= least
    facts[named, RECURS] = recurs[name]
    order = np.argsort(name, kind="stable")
    earlier, later = order[:-1], order[1:]
    bound = (name[earlier] == name[later]) & recurs[name[later]]
    facts[named[later[bound]], NAMESAKE] = named[earlier[bound]]
    return facts


def _full_names(samples: np.ndarray, counts: np.ndarray, least: int) -> np.ndarray:
    """For each name, itself; or, for a recurring lone word, the full name that mostly bears it."""
    result = np.arange(len(samples))
    people = np.flatnonzero((counts > 0) & (samples["title"] == 0)).tolist()
    first, last = samples["first_name"].tolist(), samples["last_name"].tolist()
    bearers = defaultdict(list)
    for name in people:
        for word in {first[name], last[name]} if first[name] else ():
            bearers[word].append(name)
    for name in people:
        if not first[name] and counts[name] >= least and (full := bearers.get(last[name])):
            best = full[counts[full].argmax()]
            genders = {samples["gender"][name], samples["gender"][best]}
            if 4 * counts[best] >= 3 * counts[full].sum() and genders != {MASCULINE, FEMININE}:
                result[name] = best
    return result


@jit
def add_vote(entity: Record, mention: Record) -> None:
    entity.masculine_votes += mention.gender == MASCULINE
    entity.feminine_votes += mention.gender == FEMININE


@jit
def add_name(entity: Record, mention: Record, facts: np.ndarray) -> None:
    if mention.type != PRONOUN and mention.gender_strength >= LIKELY:
        add_vote(entity, mention)
    if facts[PERSON]:
        entity.is_character |= facts[RECURS]
        if entity.person_words & ~mention.name_words == 0:
            entity.person_words = mention.name_words


@jit
def is_someone_else(mention: Record, facts: np.ndarray, entity: Record) -> bool:
    """Whether a recurring person's name or gender rules out joining this entity."""
    if mention.alias or not (entity.is_character or (facts[RECURS] and facts[PERSON])):
        return False
    relation = relations.set_relation(mention.name_words, entity.person_words)
    if facts[PERSON] and relation >= relations.OVERLAPPING:
        return True
    if mention.gender_strength == CERTAIN and (facts[PERSON] or HE <= mention.form <= SHE):
        if mention.gender == MASCULINE:
            return entity.feminine_votes > 2 * entity.masculine_votes + 2
        if mention.gender == FEMININE:
            return entity.masculine_votes > 2 * entity.feminine_votes + 2
    return False
