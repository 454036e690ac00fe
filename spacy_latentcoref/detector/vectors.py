"""A candidate as a short vector: Table 2 of Uryupina and Moschitti (2013), and an extension."""

import numpy as np

from spacy_latentcoref.detector.kernel import mix
from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages import roles
from spacy_latentcoref.mentions import candidates as kinds
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN, Properties
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.jit import Record, jit
from spacy_latentcoref.util.repeats import repeats

_PAPER = (
    *("feminine", "masculine", "definite", "singular", "plural", "dual"),
    *("name", "nominal", "pronoun", "same surface"),
)
_EXTENSION = (
    *("same head word", "head word seen before", "first or second person", "indefinite"),
    *("quantified", "phrase", "entity", "inside a span with its head", "subject", "length"),
    *("pronoun follows", "short text"),
)
FEATURES = {"paper": _PAPER, "extended": _PAPER + _EXTENSION}
_COMPARED_WORDS = 32  # of a surface form, besides its length and its last word
_PRONOUN_REACH = 25
_SHORT_TEXT = 150


def vectors_of(
    tokens: Tokens,
    candidates: Candidates,
    properties: Properties,
    features: str,
    window: int | None = None,
) -> np.ndarray:
    """One row per candidate. With `window`, each run of so many tokens counts as a whole text."""
    out = np.zeros((len(candidates), len(FEATURES[features])))
    _fill(
        tokens.lower,
        tokens.role,
        candidates.start,
        candidates.end,
        candidates.head,
        candidates.kind,
        properties.type,
        properties.person,
        properties.number,
        properties.gender,
        properties.definiteness,
        min(window or len(tokens), len(tokens)),
        out,
    )
    return out


@jit
def _share_of_others(found: Record) -> float:
    others = found.earlier + found.later
    return others / (others + 1.0)


@jit
def _fill(
    lower: np.ndarray,
    role: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    head: np.ndarray,
    kind: np.ndarray,
    mention_type: np.ndarray,
    person: np.ndarray,
    number: np.ndarray,
    gender: np.ndarray,
    definiteness: np.ndarray,
    window: int,
    out: np.ndarray,
) -> None:
    keys = np.empty(len(start), np.int64)
    for i in range(len(start)):
        key = mix(mix(start[i] // window, lower[end[i] - 1]), end[i] - start[i])
        for word in range(start[i], min(end[i] - 1, start[i] + _COMPARED_WORDS)):
            key = mix(key, lower[word])
        keys[i] = key
    surfaces = repeats(keys)
    for i in range(len(start)):
        out[i, 0] = gender[i] == values.FEMININE
        out[i, 1] = gender[i] == values.MASCULINE
        out[i, 2] = definiteness[i] == values.DEFINITE or definiteness[i] == values.DEMONSTRATIVE
        out[i, 3] = number[i] == values.SINGULAR
        out[i, 4] = number[i] == values.PLURAL
        out[i, 5] = number[i] == values.DUAL
        out[i, 6] = mention_type[i] == NAME
        out[i, 7] = mention_type[i] == NOMINAL
        out[i, 8] = mention_type[i] == PRONOUN
        out[i, 9] = _share_of_others(surfaces[i])
    if out.shape[1] == len(_PAPER):
        return

    keys, widest = np.empty(len(lower), np.int64), np.empty(len(lower), np.int64)
    for word in range(len(lower)):
        keys[word], widest[word] = mix(word // window, lower[word]), 0
    words = repeats(keys)
    for i in range(len(start)):
        widest[head[i]] = max(widest[head[i]], end[i] - start[i])
    next_singular = next_plural = len(lower) + _PRONOUN_REACH
    for i in range(len(start) - 1, -1, -1):
        word, length = head[i], end[i] - start[i]
        follower = next_plural if number[i] == values.PLURAL else next_singular
        out[i, 10] = _share_of_others(words[word])
        out[i, 11] = words[word].earlier > 0
        out[i, 12] = person[i] == 1 or person[i] == 2
        out[i, 13] = definiteness[i] == values.INDEFINITE
        out[i, 14] = definiteness[i] == values.QUANTIFIED
        out[i, 15] = kind[i] & kinds.PHRASE != 0
        out[i, 16] = kind[i] & kinds.ENTITY != 0
        out[i, 17] = length < widest[word]
        out[i, 18] = role[word] == roles.SUBJECT or role[word] == roles.PASSIVE_SUBJECT
        out[i, 19] = (length - 1) / (length + 4.0)
        out[i, 20] = follower - end[i] < _PRONOUN_REACH
        out[i, 21] = 1.0 / (1.0 + (window / _SHORT_TEXT) ** 2) if window < 4 * _SHORT_TEXT else 0.0
        if mention_type[i] == PRONOUN and person[i] == 3:
            if number[i] == values.PLURAL:
                next_plural = start[i]
            else:
                next_singular = start[i]
