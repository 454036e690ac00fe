"""What a profile and the tags together say of single words."""

from functools import lru_cache

import numpy as np
from spacy.symbols import DET, NOUN, PRON, PROPN

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import Profile, word_features
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.symbols import Remembered, symbol

_COMMA = symbol(",")
# An affix counts only with this much of a stem beside it.
_SHORTEST_STEM = 2
_LISTS = "pronoun_row possessive_row determiner title word_gender never_mention homograph".split()
WORD = np.dtype(
    [
        *((name, np.int32) for name in _LISTS),  # what each of the profile's tables says
        ("pronoun", np.int32),  # its row of `pronoun_features` in this context; 0 for none
        ("tagged", np.int32, 6),  # `word_features`: by morphology, and else by a noun's affixes
    ]
)
_features_of = Remembered(lambda morphology: bytes(word_features(morphology)))


def word_records(tokens: Tokens, profile: Profile) -> np.ndarray:
    """One WORD for each token."""
    return tokens.once(_records, profile)


def _records(tokens: Tokens, profile: Profile) -> np.ndarray:
    keys, listed = _listed_words(profile)
    rows = keys.searchsorted(tokens.lower)
    rows[keys[rows] != tokens.lower] = -1
    words = listed.take(rows)
    words["pronoun"] = _pronoun_rows(tokens, words, profile)
    words["tagged"] = _features(tokens, profile)
    return words


@lru_cache(maxsize=32)
def _listed_words(profile: Profile) -> tuple[np.ndarray, np.ndarray]:
    """The profile's tables as one, for a single search. The last row is the sentinel's, all 0."""
    keys = np.sort(np.concatenate([getattr(profile, name).keys for name in _LISTS]))
    listed = np.zeros(len(keys), WORD)
    for name in _LISTS:
        listed[name] = getattr(profile, name)(keys)
    return keys, listed


def _pronoun_rows(tokens: Tokens, words: np.ndarray, profile: Profile) -> np.ndarray:
    own = words["possessive_row"] * (tokens.role == roles.POSSESSOR)
    rows = np.where(own, own, words["pronoun_row"])
    if profile.has_polite_forms:
        # A capital letter says nothing where a sentence or a quotation opens.
        opens = np.diff(tokens.sentence, prepend=-1) != 0
        opens[1:] |= ((tokens.is_punct | tokens.is_space) * (tokens.orth != _COMMA))[:-1] > 0
        polite = profile.polite_row(tokens.orth) * ~opens
        rows = np.where(polite, polite, rows)
    if "homographs" in profile.data:
        rows[(words["homograph"] > 0) & (tokens.pos != PRON) & (tokens.pos != DET)] = 0
    return rows


def _features(tokens: Tokens, profile: Profile) -> np.ndarray:
    rows = bytearray().join(_features_of(tokens.morph, tokens.strings))
    table = np.frombuffer(rows, np.uint8).reshape(-1, 6)
    if profile.prefixes or profile.suffixes:
        nouns = np.flatnonzero((tokens.pos == NOUN) | (tokens.pos == PROPN))
        forms, which = np.unique(tokens.lower[nouns], return_inverse=True)
        guesses = [_by_affixes(tokens.text(form), profile) for form in forms.tolist()]
        guessed = np.array(guesses, dtype=np.uint8).reshape(-1, 6)[which]
        table[nouns] = np.where(table[nouns], table[nouns], guessed)
    return table


def _by_affixes(word: str, profile: Profile) -> list[int]:
    """Of several affixes that set one feature, the longest counts."""
    row = [0] * 6
    for size in range(1, len(word) - _SHORTEST_STEM + 1):
        for found in (profile.prefixes.get(word[:size]), profile.suffixes.get(word[-size:])):
            if found:
                row = [new or old for new, old in zip(found, row, strict=True)]
    return row
