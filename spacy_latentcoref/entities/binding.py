"""Mentions that grammar keeps apart, and the check that no path of links has joined any."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from spacy.symbols import ADP

from spacy_latentcoref.entities.chains import Chains, Pair, Partition
from spacy_latentcoref.entities.evidence import Evidence, where
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, PERSONAL
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.codes import HE, SHE
from spacy_latentcoref.mentions.properties import PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.util.symbols import is_among

# How many verbs may hand a subject on, as in "she rose and tried to help him".
_MOST_VERBS = 3


def object_is_not_subject(text: Evidence) -> Iterator[Pair]:
    """As in "Tom saw him", "He saw Tom" and "Nora brought it to her". A name stands for its last
    use too, which the decoder may not have joined yet."""
    table, turn = text.table, text.table["turn"]
    is_pronoun = (table["type"] == PRONOUN) & (table["person"] == codes.THIRD)
    is_pronoun &= (table["pronoun_kind"] == PERSONAL) & (table["is_ambiguous"] == 0)
    for j in where(is_pronoun | text.is_name) if is_pronoun.any() else ():
        i = _subject_over(text, j)
        if i != DUMMY and (is_pronoun[i] or is_pronoun[j]) and turn[i] == turn[j]:
            yield from product(*({k, text.once(_last_uses).get(k, k)} for k in (i, j)))


def _subject_over(text: Evidence, j: int) -> int:
    """The subject of the verb that has this mention as its object, or as that of a preposition
    which calls for a reflexive. "She looked around her" needs none."""
    table, tokens, lists = text.table, text.tokens, text.lists
    subjects, transitive = text.once(_clauses)
    head, verb, function = table[["head", "governor", "function"]][j].tolist()
    parent = tokens.head[head]
    is_object = function in (codes.OBJECT, codes.INDIRECT_OBJECT)
    if function == codes.OBLIQUE and tokens.pos[parent] == ADP:
        word = text[parent].lower()
        has_object = verb in transitive or tokens.role[verb] == roles.RELATIVE_CLAUSE
        is_object = word in lists["argument_prepositions"]
        is_object |= word in lists["intransitive_prepositions"] and not has_object
    for _ in range(_MOST_VERBS if is_object else 0):
        if verb in subjects:
            return subjects[verb]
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


def _last_uses(text: Evidence) -> dict[int, int]:
    """A given name also finds the full name. A surname alone may be a relative's."""
    latest, found, named = dict[int, int](), {}, where(text.is_name)
    rows = text.table[["alias", "title", "titled_name", "first_name", "last_name"]][named].tolist()
    for j, (alias, title, name, first, last) in zip(named, rows, strict=True):
        if key := alias or (name if first or title else last):
            found[j], latest[key], latest[first] = latest.get(key, j), j, j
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
    chains.remove(set(where(leaves)))


def keep_apart(text: Evidence, chains: Chains) -> None:
    """Cut the weakest link on each path between two mentions that cannot be one entity."""
    roots, aliases, named = chains.roots(), dict(text.aliases()), dict[int, int]()
    faulty = {roots[i] for i, j in text.apart if roots[i] == roots[j]}
    faulty |= {roots[j] for j, own in aliases.items() if named.setdefault(roots[j], own) != own}
    links = [(j, i) for j, i in enumerate(chains.antecedent) if i != DUMMY and roots[j] in faulty]
    is_alias = {j for j, i in links if aliases.get(j, 0) == aliases.get(i)}  # these hold best
    links.sort(key=lambda own: (own[0] not in is_alias, -chains.probability[own[0]]))
    parts = Partition(aliases.items(), text.apart)
    for j, i in links:
        if not parts.join(i, j):
            chains.cut(j)
