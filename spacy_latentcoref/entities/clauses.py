"""What the rest of its clause says of a pronoun. A scorer goes left to right, and may miss it."""

import numpy as np

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.former import before
from spacy_latentcoref.entities.spelling import Page
from spacy_latentcoref.entities.vocabulary import Vocabulary, among
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import PLURAL
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY

# For the one candidate that is left, and for the nearest of several.
_ONLY, _NEAREST = 0.8, 0.5
_ARTIFACT_SENSE, _GROUP_SENSE = 6, 14  # WordNet's noun.artifact and noun.group
# In mentions: a clause's length, and how far on a link to an idiom is looked for.
_CLAUSE, _REACH = 8, 40


def free_idioms(chains: Chains, mentions: Mentions, vocabulary: Vocabulary) -> None:
    """The "it" of "take it easy" stands for nothing."""
    table, page = mentions.table, Page(mentions)
    for j in np.flatnonzero(table["form"] == codes.IT).tolist():
        head = int(table["head"][j])
        for words in vocabulary.idioms.get(page[head - 1].lower(), ()):
            if not all(map(_fits, words, (page[head - 2 + n] for n in range(len(words))))):
                continue
            # Whatever was linked through it keeps its entity.
            for later in range(j + 1, min(j + _REACH, len(table))):
                if chains.antecedent[later] == j:
                    chains.antecedent[later] = chains.antecedent[j]
                    chains.probability[later] *= chains.probability[j]
            chains.antecedent[j] = DUMMY


def _fits(wanted: str, word: str) -> bool:
    """A star stands for any token, and a bar for the edge of a clause."""
    return wanted in ("*", word.lower()) or (wanted == "|" and not word[:1].isalnum())


def give_deeds_a_doer(chains: Chains, mentions: Mentions, vocabulary: Vocabulary) -> None:
    """In "Norvik bought a ship. It hired a crew", the ship hires no one."""
    table = mentions.table
    acts = (table["function"] == codes.SUBJECT) & among(table["governor_lemma"], vocabulary.deeds)
    for j in np.flatnonzero(acts & (table["form"] == codes.IT)).tolist():
        i, is_passive = chains.antecedent[j], table["role"][j] == roles.PASSIVE_SUBJECT
        if i == DUMMY or is_passive or table["function"][i] != codes.OBJECT:
            continue
        if table["type"][i] != NOMINAL or table["supersense"][i] != _ARTIFACT_SENSE:
            continue
        for k in before(table, j, sentences=1):
            own = table[k]
            is_body = own["entity_class"] == codes.ORGANISATION or own["supersense"] == _GROUP_SENSE
            is_subject = (
                own["function"] == codes.SUBJECT and own["governor"] == table["governor"][i]
            )
            if is_subject and is_body and own["number"] < PLURAL and not own["coordinated"]:
                chains.antecedent[j], chains.probability[j] = k, _ONLY


def make_they_one(chains: Chains, table: np.ndarray, vocabulary: Vocabulary) -> None:
    """The "they" of "they did it themself" is one person."""
    for reflexive in np.flatnonzero(among(table["head_word"], vocabulary.singular_they)).tolist():
        near = before(table, reflexive, sentences=0)[-_CLAUSE:]
        subjects = [k for k in near if table["function"][k] == codes.SUBJECT]
        if not subjects or table["form"][j := subjects[-1]] != codes.THEY:
            continue
        chains.antecedent[reflexive], chains.probability[reflexive] = j, _ONLY
        if (i := chains.antecedent[j]) != DUMMY and table["number"][i] < PLURAL:
            continue
        if i != DUMMY and table["type"][i] == PRONOUN:
            continue
        people = [k for k in before(table, j, sentences=1) if _is_one_person(table[k])]
        chains.antecedent[j] = people[-1] if people else DUMMY
        chains.probability[j] = _ONLY if len(people) == 1 else _NEAREST


def _is_one_person(mention: np.void) -> bool:
    is_single = mention["number"] < PLURAL and not mention["coordinated"]
    is_animate = mention["animacy"] == codes.ANIMATE
    return bool(is_single and is_animate and mention["type"] in (NAME, NOMINAL))
