"""Split antecedents: "they" after "Helen met Marcus" stands for both, and is neither."""

from typing import NamedTuple

import numpy as np
from spacy.symbols import PROPN

from spacy_latentcoref.entities.chains import Chains, Members
from spacy_latentcoref.entities.former import before
from spacy_latentcoref.entities.vocabulary import Vocabulary, among
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import INDEFINITE, PLURAL, QUANTIFIED
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY

# What binds two people: a verb such as "marry" or a noun such as "wife", the word "with", any
# other verb, or only that they are near.
JOINT, COMPANY, CLAUSE, NEAR = range(4)
# How often a pair with no third person or plural near is right, by its bond, among model-labelled
# pronouns on open text. Any other pair is more often wrong.
_SHARES = {JOINT: 0.8, COMPANY: 0.75, CLAUSE: 0.5}
# A link to a plural further back with this probability stays.
_SETTLED = 0.5
_REPEATED = 0.9
_GROUP_SENSE, _PERSON_SENSE = 14, 18  # WordNet's noun.group and noun.person
_DEEPEST_VERB = 3


class _Pair(NamedTuple):
    first: int
    second: int
    bond: int


def join_lists(chains: Chains, mentions: Mentions) -> None:
    """A list of names that the text repeats word for word is one group."""
    table = mentions.table
    ends_in_name = mentions.tokens.pos[table["end"] - 1] == PROPN
    is_list = (table["coordinated"] != 0) & (ends_in_name | (table["type"] == NAME))
    is_list &= (table["type"] != PRONOUN) & (table["definiteness"] != INDEFINITE)
    is_list &= ~np.isin(table["entity_class"], (codes.TIME, codes.NATIONALITY))
    latest: dict[int, int] = {}
    for j in np.flatnonzero(is_list).tolist():
        words = int(table["string"][j])
        i = latest.get(words, DUMMY)
        if i != DUMMY and chains.antecedent[j] == DUMMY and table["end"][i] <= table["start"][j]:
            chains.antecedent[j], chains.probability[j] = i, _REPEATED
        latest[words] = j


def link_plurals(chains: Chains, mentions: Mentions, vocabulary: Vocabulary) -> None:
    """Give each "they" that no plural explains its members, or at least not one of them."""
    table = mentions.table
    plurals = np.flatnonzero(table["form"] == codes.THEY).tolist()
    if not plurals:
        return
    finder, entity = _Finder(mentions, vocabulary), chains.roots()
    # The last "they" for each pair, and the entities of those.
    latest: dict[frozenset[int], int] = {}
    groups: set[int] = set()
    for j in plurals:
        i = chains.antecedent[j]
        if i != DUMMY:
            entity[j] = entity[i]
        if entity[j] in groups and table["sentence"][j] - table["sentence"][i] <= 1:
            continue
        near = [k for k in before(table, j, sentences=1) if table["turn"][k] == table["turn"][j]]
        people = [k for k in near if finder.is_person[k]]
        count = len({entity[k] for k in people})
        if count < 2:
            continue
        is_one = (
            i != DUMMY
            and not finder.may_be_plural[i]
            and (finder.is_person[i] or entity[i] in {entity[k] for k in people})
        )
        is_taken = i != DUMMY and finder.may_be_plural[i] and chains.probability[j] >= _SETTLED
        has_rival = any(finder.is_group[k] and entity[k] not in groups for k in near)
        is_open = count == 2 and not has_rival and (entity[j] in groups or not is_taken)
        pair = finder.pair(people, entity) if is_open else None
        if pair and (share := _SHARES.get(pair.bond)):
            key = frozenset((entity[pair.first], entity[pair.second]))
            chains.antecedent[j], chains.probability[j] = latest.get(key, DUMMY), share
            if key not in latest:
                chains.members[j] = Members(
                    (pair.first, pair.second), chains.ruling._replace(probability=share)
                )
            entity[j] = entity[latest[key]] if key in latest else j
            latest[key] = j
            groups.add(entity[j])
        elif is_one:
            chains.antecedent[j], entity[j] = DUMMY, j


class _Finder:
    def __init__(self, mentions: Mentions, vocabulary: Vocabulary) -> None:
        table = self._table = mentions.table
        self._tokens = tokens = mentions.tokens
        is_place = np.isin(table["entity_class"], (codes.POLITY, codes.PLACE))  # such as "Leeds"
        is_many = ((table["number"] == PLURAL) & ~is_place) | (table["coordinated"] != 0)
        is_name = (table["type"] == NAME) & (table["animacy"] == codes.ANIMATE)
        is_name &= np.isin(table["entity_class"], (codes.NO_ENTITY, codes.PERSON))
        is_noun = (table["type"] == NOMINAL) & (table["supersense"] == _PERSON_SENSE)
        is_one = (is_name | is_noun) & ~is_many & (table["definiteness"] != QUANTIFIED)
        is_one &= ~np.isin(table["role"], (roles.COMPOUND, roles.PREDICATE, roles.APPOSITION))
        is_one |= (table["form"] == codes.HE) | (table["form"] == codes.SHE)
        self.is_person = is_one.tolist()
        is_actor = (table["animacy"] != codes.INANIMATE) | (table["function"] == codes.SUBJECT)
        self.is_group = (is_many & is_actor & (table["form"] != codes.WE)).tolist()
        is_collective = table["entity_class"] == codes.ORGANISATION
        is_collective |= table["supersense"] == _GROUP_SENSE
        self.may_be_plural = (is_many | (is_collective & ~is_one)).tolist()
        self._is_joint = among(table["governor_lemma"], vocabulary.joint_verbs)
        self._is_partner = among(table["head_word"], vocabulary.partners)
        prepositions = tokens.lower[tokens.head[table["head"]]]
        self._is_company = among(prepositions, vocabulary.companions)

    def pair(self, people: list[int], entity: list[int]) -> _Pair:
        """The most closely bound two, and of equals the last."""
        pairs = [
            _Pair(first, second, self._bond(first, second))
            for second in reversed(people)
            for first in reversed(people)
            if entity[first] != entity[second]
        ]
        return min(pairs, key=lambda pair: pair.bond)

    def _bond(self, first: int, second: int) -> int:
        one, other = self._table[first], self._table[second]
        if one["function"] == codes.POSSESSOR:
            return JOINT if self._is_partner[second] and one["governor"] == other["head"] else NEAR
        is_object = other["function"] in (codes.OBJECT, codes.INDIRECT_OBJECT)
        if one["function"] != codes.SUBJECT or not (
            is_object or other["function"] == codes.OBLIQUE
        ):
            return NEAR
        verb = other["governor"]
        for _ in range(_DEEPEST_VERB):  # "went to meet", "left and married"
            if verb == one["governor"]:
                if self._is_joint[second]:
                    return JOINT
                return COMPANY if self._is_company[second] else CLAUSE
            verb = self._tokens.head[verb]
        return NEAR
