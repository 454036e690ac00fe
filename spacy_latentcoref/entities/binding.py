"""Mentions that grammar keeps apart, and the check that no path of links has joined any."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, combinations

import numpy as np
from spacy.symbols import ADP

from spacy_latentcoref.entities.chains import Chains, Partition
from spacy_latentcoref.entities.evidence import Evidence
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, PERSONAL
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.codes import HE, SHE
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.util.symbols import is_among

Pairs = Iterator[tuple[int, int]]
_OBJECTS = (codes.OBJECT, codes.INDIRECT_OBJECT)
# How many verbs may hand a subject on, as in "she rose and tried to help him".
_MOST_VERBS = 3


def object_is_not_subject(text: Evidence) -> Pairs:
    """As in "Tom saw him" and "Nora brought it to her"."""
    table = text.table
    for j in np.flatnonzero(_is_plain_pronoun(table)).tolist():
        if (subject := _subject_over(text, j)) != DUMMY:
            yield from ((i, j) for i in _with_namesake(text, subject))


def subject_is_not_object(text: Evidence) -> Pairs:
    """As in "He saw Tom"."""
    table = text.table
    is_pronoun = _is_plain_pronoun(table)
    for j in np.flatnonzero((table["type"] == NAME) & (table["coordinated"] == 0)).tolist():
        if (subject := _subject_over(text, j)) != DUMMY and is_pronoun[subject]:
            yield from ((subject, i) for i in _with_namesake(text, j))


def _is_plain_pronoun(table: np.ndarray) -> np.ndarray:
    is_third = (table["type"] == PRONOUN) & (table["person"] == codes.THIRD)
    return is_third & (table["pronoun_kind"] == PERSONAL) & (table["is_ambiguous"] == 0)


def _subject_over(text: Evidence, j: int) -> int:
    """The subject of the verb that has this mention as its object, or as that of a preposition
    which calls for a reflexive. "She looked around her" needs none."""
    table, tokens, lists = text.table, text.tokens, text.lists
    subjects, transitive = text.once(_clauses)
    verb, function, parent = (
        table["governor"][j],
        table["function"][j],
        tokens.head[table["head"][j]],
    )
    if function == codes.OBLIQUE and tokens.pos[parent] == ADP:
        word = text[parent].lower()
        has_object = verb in transitive or tokens.role[verb] == roles.RELATIVE_CLAUSE
        if word not in lists["argument_prepositions"] and (
            has_object or word not in lists["intransitive_prepositions"]
        ):
            return DUMMY
    elif function not in _OBJECTS:
        return DUMMY
    for _ in range(_MOST_VERBS):
        if verb in subjects:
            subject = subjects[verb]
            return (
                subject
                if subject != DUMMY and table["turn"][subject] == table["turn"][j]
                else DUMMY
            )
        role, upper = tokens.role[verb], tokens.head[verb]
        is_joined = role == roles.CONJUNCT and tokens.tag[verb] == tokens.tag[upper]
        if not (is_joined or (role == roles.OPEN_CLAUSE and upper not in transitive)):
            break
        verb = upper
    return DUMMY


def _clauses(text: Evidence) -> tuple[dict[int, int], set[int]]:
    """Each verb's subject (DUMMY if it is no mention), and the verbs that have objects."""
    tokens, table = text.tokens, text.table
    has_subject = tokens.head[is_among(tokens.role, (roles.SUBJECT, roles.PASSIVE_SUBJECT))]
    subjects = dict.fromkeys(has_subject.tolist(), DUMMY)
    found = np.flatnonzero(table["function"] == codes.SUBJECT)[::-1]  # the widest comes last
    subjects.update(zip(table["governor"][found].tolist(), found.tolist(), strict=True))
    is_object = is_among(tokens.role, (roles.OBJECT, roles.INDIRECT_OBJECT))
    return subjects, set(tokens.head[is_object].tolist())


def _with_namesake(text: Evidence, j: int) -> list[int]:
    """The mention, and the last before it with its name, which the decoder may not have joined."""
    return [j, *text.once(_namesakes).get(j, ())]


def _namesakes(text: Evidence) -> dict[int, list[int]]:
    """A given name also finds the full name. A surname alone may be a relative's."""
    table, latest, found = text.table, dict[int, int](), {}
    named = np.flatnonzero((table["type"] == NAME) & (table["coordinated"] == 0))
    rows = table[["alias", "title", "titled_name", "first_name", "last_name"]][named].tolist()
    for j, (alias, title, name, first, last) in zip(named.tolist(), rows, strict=True):
        key = alias or (name if first or title else last)
        if key and key in latest:
            found[j] = [latest[key]]
        latest[key] = latest[first] = j
    return found


def part_sexes(text: Evidence, chains: Chains) -> None:
    """Where "he" and "she" have come together, the fewer leave, unless a hint or "he or she" makes
    them one. From a company, both leave."""
    table, entity = text.table, np.array(chains.roots())
    form, is_content = table["form"], table["type"] != PRONOUN
    is_sexed = (form == HE) | (form == SHE)
    if not is_sexed.any():
        return

    def count(flags: np.ndarray) -> np.ndarray:
        return np.bincount(entity, flags, len(table))[entity]

    is_either = np.zeros(len(table), bool)
    is_either[1:] = (form[1:] + form[:-1] == HE + SHE) & (np.diff(table["head"]) == 2)
    is_either[1:] &= np.diff(table["function"]) == 0
    is_sure, is_hinted = table["gender_strength"] >= codes.LIKELY, table["alias"] > 0
    men, women = (table["gender"] == sex for sex in (MASCULINE, FEMININE))
    is_mixed = (count(form == HE) * count(form == SHE) > 0) & (count(is_either & is_sexed) == 0)
    is_mixed &= count(men & is_hinted & is_content) * count(women & is_hinted & is_content) == 0
    leaves = is_mixed & (form == np.where(count(men & is_sure) >= count(women & is_sure), SHE, HE))
    is_person = is_content & (table["animacy"] == codes.ANIMATE) & (table["is_company"] == 0)
    is_company = count(table["is_company"]) > count(is_person)
    leaves |= is_sexed & is_company & (count(table["hinted_gender"] * (men | women)) == 0)
    chains.remove(set(np.flatnonzero(leaves).tolist()))


def keep_apart(text: Evidence, chains: Chains) -> None:
    """Cut the weakest link on each path between two mentions that cannot be one entity."""
    roots = chains.roots()
    rivals = defaultdict(list)
    alias, named = text.table["alias"].tolist(), defaultdict[int, dict[int, int]](dict)
    for j in np.flatnonzero(alias).tolist():
        named[roots[j]].setdefault(alias[j], j)
    for i, j in chain(text.apart, *(combinations(own.values(), 2) for own in named.values())):
        if roots[i] == roots[j]:
            rivals[i].append(j)
            rivals[j].append(i)
    faulty, parts = {roots[j] for j in rivals}, Partition()
    links = [(j, i) for j, i in enumerate(chains.antecedent) if i != DUMMY and roots[j] in faulty]
    # Those between the names of one entity hold best.
    links.sort(
        key=lambda own: (not alias[own[0]] == alias[own[1]] > 0, -chains.probability[own[0]])
    )
    for j, i in links:
        small, large = sorted((parts.first(j), parts.first(i)), key=lambda own: len(rivals[own]))
        if any(parts.first(rival) == large for rival in rivals[small]):
            chains.cut(j)
        else:
            rivals[large] += rivals[small]
            rivals[parts.join(i, j)[0]] = rivals[large]
