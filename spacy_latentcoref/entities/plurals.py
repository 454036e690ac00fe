"""Split antecedents: "they" after "Helen met Marcus" stands for both, and is neither."""

from itertools import permutations

import numpy as np

from spacy_latentcoref.entities.chains import Chains, Members
from spacy_latentcoref.entities.descriptions import is_description
from spacy_latentcoref.entities.evidence import Evidence, where
from spacy_latentcoref.languages import lexicon, roles
from spacy_latentcoref.languages.profile import FEMININE, PLURAL, QUANTIFIED
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.structures.arcs import DUMMY

# A link to a plural further back with this probability stays.
_SETTLED = 0.5


def couple(text: Evidence, chains: Chains) -> None:
    """Give its members to each "they" that follows just two people who do something together, if no
    plural explains it. After any two people, "they" is at least not one of them."""
    table = text.table
    plurals = where(table["form"] == codes.THEY)
    if not plurals:
        return
    is_person, is_group, may_be_plural = text.once(_kinds)
    entity = chains.roots()
    # The last "they" for each pair, and the entities of those.
    latest: dict[frozenset[int], int] = {}
    pairs = set(chains.members)
    for j in plurals:
        i = chains.antecedent[j]
        entity[j] = j if i == DUMMY else entity[i]
        near = [k for k in text.before(j, sentences=1) if table["turn"][k] == table["turn"][j]]
        # Two who are named after the last "they" are a new pair.
        near = [k for k in near if k > i or entity[j] not in pairs]
        people = [k for k in near if is_person[k]]
        key = frozenset(entity[k] for k in people)
        has_rival = any(is_group[k] and entity[k] not in pairs for k in near)
        is_taken = i != DUMMY and may_be_plural[i] and chains.probability[j] >= _SETTLED
        if len(key) < 2 or j in chains.members or key == _members(chains, entity, entity[j]):
            continue
        is_open = len(key) == 2 and not has_rival and (entity[j] in pairs or not is_taken)
        apart = ((a, b) for a, b in permutations(people[::-1], 2) if entity[a] != entity[b])
        if is_open and (pair := next((own for own in apart if _are_together(text, *own)), None)):
            chains.link(j, latest.get(key, DUMMY))
            if key not in latest:
                chains.members[j] = Members(pair, chains.ruling)
            entity[j] = entity[latest[key]] if key in latest else j
            latest[key] = j
            pairs.add(entity[j])
        elif entity[j] in pairs or (i != DUMMY and entity[i] in key and not may_be_plural[i]):
            chains.cut(j)
            entity[j] = j


def _members(chains: Chains, entity: list[int], plural: int) -> frozenset[int]:
    members = chains.members.get(plural)
    return frozenset(entity[k] for k in (members.mentions if members else ()))


def _kinds(text: Evidence) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whether each mention is one person; is a group that may act; and can be called "they"."""
    table, classes = text.table, text.table["entity_class"]
    is_name = (table["type"] == NAME) & (table["animacy"] == codes.ANIMATE)
    is_sexed = (table["gender"] <= FEMININE) & (table["gender_strength"] >= codes.LIKELY)
    # "Leeds" and "Jason Morales" only look plural.
    is_lone = np.isin(classes, (codes.POLITY, codes.PLACE)) | (
        is_name & (table["definiteness"] == 0)
    )
    is_many = ((table["number"] == PLURAL) & ~is_lone) | (table["coordinated"] != 0)
    is_one = (is_name & ((classes <= codes.PERSON) | is_sexed)) | text.once(is_description)
    is_one &= ~is_many & (table["definiteness"] != QUANTIFIED)
    is_one &= ~np.isin(table["role"], (roles.COMPOUND, roles.PREDICATE, roles.APPOSITION))
    is_one |= (table["form"] == codes.HE) | (table["form"] == codes.SHE)
    is_actor = (table["animacy"] != codes.INANIMATE) | (table["function"] == codes.SUBJECT)
    is_body = text.mentions.lexicon.semantic_class[table["head_row"]] == lexicon.GROUP
    is_body |= classes == codes.ORGANISATION
    return is_one, is_many & is_actor & (table["form"] != codes.WE), is_many | (is_body & ~is_one)


def _are_together(text: Evidence, first: int, second: int) -> bool:
    """By a verb such as "marry", a noun such as "wife", or the word "with"."""
    one, other, heads = text.table[first], text.table[second], text.tokens.head
    if one["function"] == codes.POSSESSOR:
        return one["governor"] == other["head"] and text.head_word(second) in text.lists["partners"]
    is_object = codes.OBJECT <= other["function"] <= codes.OBLIQUE
    verb = other["governor"]  # or one below the subject's: "went to meet", "left and married"
    is_clause = one["governor"] in (verb, heads[verb], heads[heads[verb]])
    words = text.tokens.text(other["governor_lemma"]), text[heads[other["head"]]]
    is_joined = not text.lists["joining"].isdisjoint(words)
    return one["function"] == codes.SUBJECT and is_object and is_clause and is_joined
