"""Links that no reader would make, however well they score.

"He" and "she" are two people, and neither is a company. A plain object pronoun is not its clause's
subject, and a subject pronoun is not the person that its object names. "They" is not one man or
woman, unless nothing else is there for it to mean.
"""

import numpy as np

from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, PERSONAL, PLURAL, SINGULAR
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.codes import HE, SHE, THEY
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY, Links
from spacy_latentcoref.util.jit import Record, jit

# How far back "they" looks for something else to mean.
_SENTENCES, _MENTIONS = 2, 40
# The most tokens from a subject to its object.
_CLAUSE = 60
_OBJECTS = 5  # the same in mentions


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
    entity.it += a.form == codes.IT
    entity.organisations += a.entity_class == codes.ORGANISATION
    entity.they += a.form == THEY
    if a.type != PRONOUN:
        entity.companies += a.is_company
        entity.people += a.animacy == codes.ANIMATE and not a.is_company
        is_sexed = MASCULINE <= a.gender <= FEMININE and a.number == SINGULAR
        entity.sexed += is_sexed and a.gender_strength >= codes.LIKELY and not a.is_company


@jit
def is_impossible(
    table: np.ndarray, entity_of: np.ndarray, earlier: np.ndarray, j: int, entity: Record
) -> bool:
    a = table[j]
    if a.type != PRONOUN:
        return bool(a.is_company) and entity.he + entity.she > entity.companies + entity.neuter
    if a.person != codes.THIRD:
        return False
    if HE <= a.form <= SHE and not entity.hinted_gender:
        is_it = entity.it and entity.organisations and not entity.he + entity.she
        if is_it or entity.companies > entity.people:
            return True
        if _is_other_sex(a, entity) and not is_either(table, j):
            return True
    if a.is_ambiguous:
        return False
    if a.form == THEY and _is_one_person(entity) and _has_rival(table, entity_of, j, entity):
        return True
    return _is_bound(table, earlier, a, entity.last) or _acts_on_own_name(table, j, entity)


@jit
def _acts_on_own_name(table: np.ndarray, j: int, entity: Record) -> bool:
    """As "he" would in "he saw Tom", if it were Tom."""
    a = table[j]
    if a.function != codes.SUBJECT or not entity.last_name:
        return False
    for k in range(j + 1, min(j + _OBJECTS, len(table))):
        b = table[k]
        is_object = codes.OBJECT <= b.function <= codes.INDIRECT_OBJECT and b.governor == a.governor
        if is_object and b.type == NAME and b.turn == a.turn and _bears(entity, b):
            return True
    return False


@jit
def _bears(entity: Record, name: Record) -> bool:
    """A surname alone may be a relative's."""
    if name.alias or entity.alias or name.coordinated:
        return name.alias == entity.alias != 0
    if name.first_name:
        return name.first_name == entity.first_name and name.last_name == entity.last_name
    return name.last_name == (entity.first_name or entity.last_name) and not name.title


@jit
def _is_other_sex(a: Record, entity: Record) -> bool:
    """One wrong pronoun must not lock out the right ones, so names, nouns and votes overrule it."""
    if a.form == HE:
        own, other, members = entity.he, entity.she, entity.masculine
        lead = entity.masculine_votes - entity.feminine_votes
    else:
        own, other, members = entity.she, entity.he, entity.feminine
        lead = entity.feminine_votes - entity.masculine_votes
    return other > own and members == own and lead <= 1 and not entity.is_either


@jit
def _is_one_person(entity: Record) -> bool:
    is_sexed = entity.he + entity.she + entity.sexed > entity.they and not entity.is_either
    return is_sexed and entity.singular > entity.plural and not entity.companies


@jit
def _has_rival(table: np.ndarray, entity_of: np.ndarray, j: int, entity: Record) -> bool:
    """The person is "he" or "she" already, or another person or a plural is near."""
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


@jit
def _is_bound(table: np.ndarray, earlier: np.ndarray, a: Record, member: int) -> bool:
    """As "him" would be in "Tom saw him"."""
    if a.pronoun_kind != PERSONAL or not codes.OBJECT <= a.function <= codes.INDIRECT_OBJECT:
        return False
    while (
        member >= 0
        and table[member].sentence == a.sentence
        and a.head - table[member].head < _CLAUSE
    ):
        b = table[member]
        if b.function == codes.SUBJECT and b.governor == a.governor:
            return True
        member = earlier[member]
    return False


def part_sexes(
    table: np.ndarray, entity_of: np.ndarray, entities: np.ndarray, links: Links
) -> None:
    """Where "he" and "she" still came together, the fewer leave, unless hints make them one."""
    mixed = (entities["he"] > 0) & (entities["she"] > 0) & (entities["is_either"] == 0)
    if not mixed.any():
        return
    hinted = (table["type"] == NAME) & (table["alias"] > 0)
    men, women = (entity_of[hinted & (table["gender"] == own)] for own in (MASCULINE, FEMININE))
    mixed[np.intersect1d(men, women)] = False
    leaving = np.where(entities["masculine"] >= entities["feminine"], SHE, HE)
    leaves = mixed[entity_of] & (table["form"] == leaving[entity_of])
    antecedent, heir = links.antecedent, dict[int, int]()
    first_staying: dict[int, int] = {}
    for j in np.flatnonzero(mixed[entity_of]).tolist():
        if antecedent[j] != DUMMY and leaves[antecedent[j]]:
            # It takes the place of the pronoun that it was linked to.
            antecedent[j] = heir[antecedent[j]]
        if leaves[j]:
            heir[j], antecedent[j] = antecedent[j], DUMMY
        elif antecedent[j] == DUMMY and (first := first_staying.setdefault(entity_of[j], j)) != j:
            antecedent[j] = first
