"""Set phrases: "the former" and "the latter", and the empty "it" of idioms."""

from itertools import pairwise

import numpy as np
from spacy.symbols import NOUN, PROPN

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.evidence import Evidence, among, where, word_lists
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import DEFINITE
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL
from spacy_latentcoref.syntax.tokens import Tokens

_REACH = 60  # in tokens


def needed_heads(tokens: Tokens, lang: str) -> list[int]:
    """The last two conjuncts before "former" or "latter", and that word. A detector may drop them,
    since it cannot see that they are referred to."""
    heads, lists = [], word_lists(lang)
    for word in where(among(tokens.lower, lists["former"] | lists["latter"])):
        if tokens.role[word] not in (roles.ADJECTIVE, roles.COMPOUND):  # not "the former mayor"
            low = max(word - _REACH, 0)
            conjuncts = low + np.flatnonzero(tokens.role[low:word] == roles.CONJUNCT)
            conjuncts = conjuncts[np.isin(tokens.pos[conjuncts], (NOUN, PROPN))][-1:]
            heads += [word, *conjuncts.tolist(), *tokens.head[conjuncts].tolist()]
    return heads


def former_and_latter(text: Evidence, chains: Chains) -> None:
    """They are the last two of a list; or else the last two names, or nouns, of one sentence."""
    table, tokens = text.table, text.tokens
    is_latter = among(table["head_word"], text.lists["latter"])
    is_either = is_latter | among(table["head_word"], text.lists["former"])
    is_either &= (table["head"] - table["start"] == 1) & (table["definiteness"] == DEFINITE)
    for j in where(is_either & (table["coordinated"] == 0)):
        near = [i for i in text.before(j, 2) if not (is_either[i] or table["coordinated"][i])]
        pairs = []
        for kind in (NOMINAL, NAME):
            own = [
                i
                for i in near
                if table["type"][i] == kind and table["entity_class"][i] != codes.TIME
            ]
            pairs += [
                p for p in pairwise(own) if table["sentence"][p[0]] == table["sentence"][p[1]]
            ]
        for i in near:
            head = table["head"][i]
            first = text.headed.get(tokens.head[head])
            if tokens.role[head] == roles.CONJUNCT and first in near:
                pairs.append((first, i))
        if pairs:
            chains.link(j, pairs[-1][int(is_latter[j])])


def idiom(text: Evidence, chains: Chains) -> None:
    """The "it" of "take it easy" stands for nothing. In the list it is each idiom's third token. A
    star stands for any token, and a bar for the edge of a clause."""
    pronouns, empty = np.flatnonzero(text.table["form"] == codes.IT), set()
    for j, head in zip(pronouns.tolist(), text.table["head"][pronouns].tolist(), strict=True):
        words = [
            word.lower() if word[:1].isalnum() else "|"
            for word in map(text.__getitem__, range(head - 2, head + 3))
        ]
        phrases = (
            " ".join((first, *words[1:end])) for first in (words[0], "*") for end in (3, 4, 5)
        )
        if not text.lists["empty_it"].isdisjoint(phrases):
            empty.add(j)
    chains.remove(empty)
