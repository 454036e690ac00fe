"""Links "the former" and "the latter", whose antecedent depends on a second mention."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from spacy.symbols import NOUN, PROPN

from spacy_latentcoref.entities.vocabulary import Vocabulary, among, vocabulary_of
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import DEFINITE, RELATIVE
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.syntax.tokens import Tokens

# In mentions, so that a sentence without an end costs no more than another.
_WINDOW = 30
_REACH = 60  # in tokens
# How often each kind of pair is the right one.
_LISTED, _ALIKE = 0.9, 0.6


def needed_heads(tokens: Tokens, lang: str) -> list[int]:
    """The last two conjuncts before each of these words, and the word. A detector may drop them,
    since it cannot see that they are referred to."""
    vocabulary = vocabulary_of(lang)
    words = vocabulary.former | vocabulary.latter if vocabulary else frozenset()
    heads = []
    for word in np.flatnonzero(among(tokens.lower, words)).tolist():
        if tokens.role[word] not in (roles.ADJECTIVE, roles.COMPOUND):  # not "the former mayor"
            low = max(word - _REACH, 0)
            conjuncts = low + np.flatnonzero(tokens.role[low:word] == roles.CONJUNCT)
            conjuncts = conjuncts[np.isin(tokens.pos[conjuncts], (NOUN, PROPN))][-1:]
            heads += [word, *conjuncts.tolist(), *tokens.head[conjuncts].tolist()]
    return heads


def former_and_latter(
    mentions: Mentions, vocabulary: Vocabulary
) -> Iterator[tuple[int, int, float]]:
    table = mentions.table
    is_former = among(table["head_word"], vocabulary.former)
    is_either = is_former | among(table["head_word"], vocabulary.latter)
    if not is_either.any():
        return
    is_either &= (table["head"] - table["start"] == 1) & (table["definiteness"] == DEFINITE)
    for j in np.flatnonzero(is_either & (table["coordinated"] == 0)).tolist():
        near = [
            i
            for i in before(table, j, sentences=2)
            if not (is_either[i] or table["coordinated"][i] or table["type"][i] == PRONOUN)
        ]
        heads = {int(table["head"][i]): i for i in near}
        listed = [
            (heads[mentions.tokens.head[head]], i)
            for head, i in heads.items()
            if mentions.tokens.role[head] == roles.CONJUNCT and mentions.tokens.head[head] in heads
        ]
        alike = list(_alike(table, near))
        if listed or alike:
            pair = (listed or alike)[-1]
            yield j, pair[0 if is_former[j] else 1], _LISTED if listed else _ALIKE


def _alike(table: np.ndarray, near: list[int]) -> Iterator[tuple[int, int]]:
    """Neighbours in one sentence that are both nouns; and then, as surer, both names."""
    for kind in (NOMINAL, NAME):
        same = [
            i for i in near if table["type"][i] == kind and table["entity_class"][i] != codes.TIME
        ]
        outermost = [
            i
            for i, other in zip(same, [None, *same], strict=False)
            if other is None or table["end"][other] <= table["start"][i] or kind == NAME
        ]
        for first, second in pairwise(outermost):
            a, b = table[first], table[second]
            is_latest = a["sentence"] >= table["sentence"][near[-1]] - (kind == NAME)
            if a["sentence"] == b["sentence"] and is_latest and a["string"] != b["string"]:
                yield first, second


def before(table: np.ndarray, j: int, sentences: int) -> list[int]:
    """The mentions that end before this one, in its sentence or that many before."""
    low = max(j - _WINDOW, 0)
    near = table[low:j]
    is_near = (near["sentence"] >= table["sentence"][j] - sentences) & (
        near["head"] < table["start"][j]
    )
    return (low + np.flatnonzero(is_near & (near["pronoun_kind"] != RELATIVE))).tolist()
