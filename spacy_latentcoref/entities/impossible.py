"""Entities that a pronoun cannot join, however well the link scores."""

import numpy as np

from spacy_latentcoref.features import relations
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, PLURAL, SINGULAR
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.codes import HE, SHE, THEY
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.util.jit import Record, jit

# How far back "they" looks for something else to mean.
_SENTENCES, _MENTIONS = 2, 40


@jit
def is_either(table: np.ndarray, j: int) -> bool:
    """Whether it is the second of "he or she", which says nothing of gender."""
    a, b = table[j], table[max(j - 1, 0)]
    is_both = (a.form == HE and b.form == SHE) or (a.form == SHE and b.form == HE)
    return is_both and a.head - b.head == 2 and a.function == b.function


@jit
def add_member(entity: Record, table: np.ndarray, j: int) -> None:
    a = table[j]
    if is_either(table, j):
        entity.is_either = 1
    entity.he += a.form == HE
    entity.she += a.form == SHE
    entity.they += a.form == THEY
    if a.type != PRONOUN:
        entity.companies += a.is_company
        entity.people += a.animacy == codes.ANIMATE and not a.is_company
        is_sexed = MASCULINE <= a.gender <= FEMININE and a.number == SINGULAR
        entity.sexed += is_sexed and a.gender_strength >= codes.LIKELY and not a.is_company


@jit
def is_other_name(a: Record, entity: Record) -> bool:
    """A person whom the rules hold together takes no other person's name."""
    are_people = a.type == NAME and a.entity_class == codes.PERSON and entity.people > 0
    differ = relations.set_relation(a.name_words, entity.name_words) >= relations.OVERLAPPING
    return are_people and differ and a.alias != entity.alias


@jit
def is_other_sex(table: np.ndarray, j: int, entity: Record) -> bool:
    """One wrong pronoun must not lock out the right ones, so names and nouns overrule it."""
    a = table[j]
    if not HE <= a.form <= SHE or entity.hinted_gender or is_either(table, j):
        return False
    own, other = (entity.he, entity.she) if a.form == HE else (entity.she, entity.he)
    members = entity.masculine if a.form == HE else entity.feminine
    return other > own and members == own and not entity.is_either


@jit
def is_one_person(table: np.ndarray, entity_of: np.ndarray, j: int, entity: Record) -> bool:
    """One man or woman is not "they", unless nothing else is near for it to mean."""
    is_sexed = entity.he + entity.she + entity.sexed > entity.they and not entity.is_either
    is_one = is_sexed and entity.singular > entity.plural and not entity.companies
    if table[j].form != THEY or table[j].is_ambiguous or not is_one:
        return False
    if entity.he + entity.she:
        return True
    for i in range(j - 1, max(j - _MENTIONS, 0) - 1, -1):
        b = table[i]
        if table[j].sentence - b.sentence > _SENTENCES:
            break
        is_rival = b.number >= PLURAL or b.animacy == codes.ANIMATE
        is_rival = is_rival and b.end < table[j].end and b.function != codes.PREDICATE
        if is_rival and b.type != PRONOUN and entity_of[i] != entity.first:
            return True
    return False
