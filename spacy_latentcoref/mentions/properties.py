"""What a mention is, by its head word: type, person, number, gender and definiteness."""

from dataclasses import dataclass

import numpy as np
from spacy.symbols import AUX, DET, NOUN, PRON, PROPN, VERB

from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages import words
from spacy_latentcoref.languages.profile import Profile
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
    later = np.flatnonzero(joins)[::-1]
    later = later[later > tokens.head[later]]
    first = np.full(len(tokens), len(tokens))
    first[tokens.head[later]] = later
    return first[candidates.head] < candidates.end


def basic_properties(tokens: Tokens, candidates: Candidates, profile: Profile) -> Properties:
    head, first = candidates.head, candidates.start
    pos = tokens.pos[head]
    both = words.features(tokens, np.concatenate([head, first]), profile)
    features, of_first = both[: len(head)], both[len(head) :]
    row = words.pronoun_rows(tokens, profile)[head]
    # "US" and "IT" are spelt like pronouns.
    row[((pos == PROPN) | (pos == NOUN)) & (tokens.is_lower[head] == 0)] = 0
    listed = profile.pronoun_features[row]
    pronoun = (row > 0) | (pos == PRON) | (pos == DET)
    if profile.grammatical_gender:
        features = _with_context(tokens, candidates, features, listed, profile)
    else:
        features = np.where(row[:, None] > 0, listed, features)
    person, number, gender, definiteness, kind, citation = features.T
    if profile.common_gender:
        gender[(pos == NOUN) & (gender > 0) & (gender != values.NEUTER)] = values.COMMON
    if "genders" in profile.data:
        stated = _stated_gender(tokens, candidates, profile)
        gender[:] = np.where((stated > 0) & ~pronoun, stated, gender)
    if not profile.plural_has_gender:
        gender[number == values.PLURAL] = 0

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


def _with_context(
    tokens: Tokens,
    candidates: Candidates,
    tagged: np.ndarray,
    listed: np.ndarray,
    profile: Profile,
) -> np.ndarray:
    """A listed form can be ambiguous, as German "sie" is. The tagger and the verb tell more."""
    head, kind = candidates.head, tagged[:, values.PRONOUN_KIND]
    owned = (listed[:, values.PRONOUN_KIND] == values.POSSESSIVE) & (kind != values.POSSESSIVE)
    tagged[owned] = 0
    features = np.where(listed > 0, listed, tagged)
    features[kind == values.RELATIVE, values.PRONOUN_KIND] = values.RELATIVE

    role = tokens.role[head]
    subjects = (role == roles.SUBJECT) | (role == roles.PASSIVE_SUBJECT)
    rows = np.flatnonzero(subjects & (features[:, values.NUMBER] == 0))
    finite = np.arange(len(tokens))
    helpers = np.flatnonzero((tokens.role == roles.AUXILIARY) | (tokens.role == roles.COPULA))[::-1]
    finite[tokens.head[helpers]] = helpers
    # The verb of "Anna and Peter" says nothing of Anna.
    rows = rows[tokens.pos[head[rows]] == PRON]
    verbs = finite[tokens.head[head[rows]]]
    features[rows, values.NUMBER] = words.features(tokens, verbs, profile)[:, values.NUMBER]

    # A surname has the gender of the given name before it.
    given = _name_starts(tokens, candidates)
    rows = np.flatnonzero(given < head)
    gender = words.features(tokens, given[rows], profile)[:, values.GENDER]
    features[rows, values.GENDER] = np.where(gender, gender, features[rows, values.GENDER])
    return features


def _name_starts(tokens: Tokens, candidates: Candidates) -> np.ndarray:
    """Where the run of proper nouns begins that ends in each head; else the head."""
    index = np.arange(len(tokens))
    continues = (tokens.pos == PROPN) & np.roll(tokens.pos == PROPN, 1)
    continues &= np.roll(tokens.role == roles.COMPOUND, 1)
    starts = np.maximum.accumulate(index * ~continues)
    return np.maximum(starts[candidates.head], candidates.start)


def _stated_gender(tokens: Tokens, candidates: Candidates, profile: Profile) -> np.ndarray:
    """By the profile's lists: of a noun, or of a name's given name or the noun before it."""
    given = _name_starts(tokens, candidates)
    forms = tokens.lower
    gender = profile.word_gender(forms[given])
    before = np.maximum(given - 1, candidates.start)
    of_title = profile.word_gender(forms[before]) * (tokens.role[before] == roles.COMPOUND)
    of_title *= (tokens.pos[given] == PROPN) & (of_title != values.COMMON)
    return np.where(of_title, of_title, gender)
