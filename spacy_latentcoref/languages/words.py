"""What a profile and the tags together say of single words."""

import numpy as np
from spacy.symbols import DET, NOUN, PRON, PROPN

from spacy_latentcoref.languages.profile import Profile, word_features
from spacy_latentcoref.syntax import roles
from spacy_latentcoref.syntax.symbols import symbol
from spacy_latentcoref.syntax.tokens import Tokens

_COMMA = symbol(",")
# An affix counts only with this much of a stem beside it.
_SHORTEST_STEM = 2


def pronoun_rows(tokens: Tokens, profile: Profile) -> np.ndarray:
    """Each token's row in `profile.pronoun_features`; 0 if it is no listed pronoun."""
    forms = tokens.lower
    rows = profile.pronoun_row(forms)
    possessors = np.flatnonzero((tokens.role == roles.POSSESSOR) & (rows > 0))
    own = profile.possessive_row(forms[possessors])
    rows[possessors] = np.where(own, own, rows[possessors])
    if profile.has_polite_forms:
        # A capital letter says nothing where a sentence or a quotation opens.
        opens = np.diff(tokens.sentence, prepend=-1) != 0
        opens[1:] |= ((tokens.is_punct | tokens.is_space) * (tokens.orth != _COMMA))[:-1] > 0
        polite = profile.polite_row(tokens.orth) * ~opens
        rows = np.where(polite, polite, rows)
    if "homographs" in profile.data:
        rows[(profile.homograph(forms) > 0) & (tokens.pos != PRON) & (tokens.pos != DET)] = 0
    return rows


def features(tokens: Tokens, words: np.ndarray, profile: Profile) -> np.ndarray:
    """(words, the columns of `word_features`): by morphology, and else by a noun's affixes."""
    keys = tokens.morph[words].tolist()
    rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
    table = np.array([word_features(tokens.text(key)) for key in rows], dtype=np.int64)
    table = table.reshape(-1, 6)[[rows[key] for key in keys]]
    if profile.prefixes or profile.suffixes:
        nouns = np.flatnonzero((tokens.pos[words] == NOUN) | (tokens.pos[words] == PROPN))
        forms, which = np.unique(tokens.lower[words[nouns]], return_inverse=True)
        guesses = [_by_affixes(tokens.text(form), profile) for form in forms.tolist()]
        guessed = np.array(guesses, dtype=np.int64).reshape(-1, 6)[which]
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
