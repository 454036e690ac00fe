"""What a mention is, by its head word: type, person, number, gender and definiteness."""

from dataclasses import dataclass

import numpy as np
from spacy.symbols import AUX, DET, NOUN, PRON, PROPN, VERB

from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages.profile import Profile, word_features
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax import roles
from spacy_latentcoref.syntax.tokens import Tokens

NAME, NOMINAL, PRONOUN, VERBAL = range(4)
TYPE_NAMES = ("name", "noun", "pronoun", "verb")


@dataclass
class Properties:
    """int64 arrays. The values are named in `languages.profile`; 0 is unknown."""

    type: np.ndarray  # NAME, NOMINAL, PRONOUN or VERBAL
    person: np.ndarray
    number: np.ndarray
    gender: np.ndarray
    definiteness: np.ndarray
    pronoun_kind: np.ndarray
    citation: np.ndarray  # the pronoun's place in the profile's list, from 1
    coordinated: np.ndarray


def coordinated(tokens: Tokens, candidates: Candidates) -> np.ndarray:
    """Whether each span takes in a conjunct of its head."""
    joins = (tokens.role == roles.CONJUNCT) | (tokens.role == roles.COORDINATOR)
    words = np.flatnonzero(joins)[::-1]
    words = words[words > tokens.head[words]]
    first = np.full(len(tokens), len(tokens))
    first[tokens.head[words]] = words
    return first[candidates.head] < candidates.end


def basic_properties(tokens: Tokens, candidates: Candidates, profile: Profile) -> Properties:
    head, first = candidates.head, candidates.start
    pos = tokens.pos[head]
    both = _morphology(tokens, np.concatenate([head, first]))
    features, of_first = both[: len(head)], both[len(head) :]
    row = profile.pronoun_row(tokens.lower[head])
    # "US" and "IT" are spelt like pronouns.
    row[((pos == PROPN) | (pos == NOUN)) & (tokens.is_lower[head] == 0)] = 0
    listed = profile.pronoun_features[row]
    pronoun = (row > 0) | (pos == PRON) | (pos == DET)
    if profile.grammatical_gender:
        # A listed form can be ambiguous, as German "sie" is, and the tagger saw its context.
        features = np.where(listed > 0, listed, features)
    else:
        features = np.where(row[:, None] > 0, listed, features)
    person, number, gender, definiteness, kind, citation = features.T

    named = (pos == PROPN) | ((tokens.entity_type[head] != 0) & (tokens.is_lower[head] == 0))
    mention_type = np.where(named, NAME, NOMINAL)
    mention_type[((pos == VERB) | (pos == AUX)) & (candidates.end - first == 1) & ~named] = VERBAL
    mention_type[pronoun] = PRONOUN

    article = profile.determiner(tokens.lower[first])
    article = np.where(article, article, of_first[:, values.DEFINITENESS])
    article[(of_first[:, values.PRONOUN_KIND] == values.DEICTIC) & (article == 0)] = (
        values.DEMONSTRATIVE
    )
    possessed = np.zeros(len(tokens), dtype=bool)
    possessed[tokens.head[tokens.role == roles.POSSESSOR]] = True
    definiteness = np.where(article, article, definiteness)
    definiteness[possessed[head] & (article == 0)] = values.DEFINITE

    joined = coordinated(tokens, candidates)
    number[joined], gender[joined], person[joined & (person > 1)] = values.PLURAL, 0, 0
    mention_type[joined & pronoun] = NOMINAL
    pronoun &= ~joined
    return Properties(
        type=mention_type,
        person=person * pronoun,
        number=number,
        gender=gender,
        definiteness=definiteness,
        pronoun_kind=kind * pronoun,
        citation=citation * pronoun,
        coordinated=joined.astype(np.int64),
    )


def _morphology(tokens: Tokens, words: np.ndarray) -> np.ndarray:
    keys = tokens.morph[words].tolist()
    rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
    table = np.array([word_features(tokens.text(key)) for key in rows], dtype=np.int64)
    return table.reshape(-1, 6)[[rows[key] for key in keys]]
