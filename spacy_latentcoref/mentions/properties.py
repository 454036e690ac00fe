"""What a mention is, by its head word: type, person, number, gender and definiteness."""

from dataclasses import dataclass

import numpy as np
from spacy.symbols import AUX, DET, NOUN, PERSON, PRON, PROPN, VERB

from spacy_latentcoref.corpora.hosted import Attached, Dropped
from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import Profile
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.syntax.words import word_records
from spacy_latentcoref.util.jit import jit

NAME, NOMINAL, PRONOUN, VERBAL = range(4)
_TYPE_NAMES = ("name", "noun", "pronoun", "verb")
_HOSTED = {codes.ATTACHED: Attached.type, codes.DROPPED: Dropped.type}


def type_names(table: np.ndarray) -> list[str]:
    """As a Doc stores them."""
    return [_HOSTED.get(slot) or _TYPE_NAMES[own] for own, slot in table[["type", "slot"]].tolist()]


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
    return tokens.once(_conjuncts)[candidates.head] < candidates.end


def _conjuncts(tokens: Tokens) -> np.ndarray:
    """A copy, since linking needs this column after the records are freed."""
    return token_records(tokens)["conjunct"].copy()


def basic_properties(tokens: Tokens, candidates: Candidates, profile: Profile) -> Properties:
    table = _properties(
        token_records(tokens),
        word_records(tokens, profile),
        candidates.start,
        candidates.end,
        candidates.head,
        profile.pronoun_features,
        profile.grammatical_gender,
        profile.common_gender,
        profile.plural_has_gender,
    )
    return Properties(*table)


@jit
def _properties(
    tokens: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    heads: np.ndarray,
    pronouns: np.ndarray,
    grammatical_gender: bool,
    common_gender: bool,
    plural_has_gender: bool,
) -> np.ndarray:
    """The fields of `Properties`, as rows."""
    table = np.empty((8, len(heads)), np.int64)
    features: np.ndarray = np.empty(6, np.int64)
    for m in range(len(heads)):
        start, head = starts[m], heads[m]
        token, row = tokens[head], words[head].pronoun
        # "US" and "IT" are spelt like pronouns.
        if (token.pos == PROPN or token.pos == NOUN) and not token.is_lower:
            row = 0
        # A tagger may take a rare name for a pronoun.
        is_person = token.entity_type == PERSON and not token.is_lower
        pronoun = row > 0 or ((token.pos == PRON or token.pos == DET) and not is_person)
        if grammatical_gender:
            _read_in_context(tokens, words, start, head, pronouns[row], features)
        else:
            for k in range(len(features)):
                features[k] = pronouns[row, k] if row else words[head].tagged[k]
        person, number, gender, definiteness, kind, citation = features
        if common_gender and token.pos == NOUN and gender and gender != values.NEUTER:
            gender = values.COMMON
        if not pronoun:
            gender = _stated_gender(tokens, words, start, head) or gender
        if not plural_has_gender and number == values.PLURAL:
            gender = 0

        first = words[start]
        if article := first.determiner or first.tagged[values.DEFINITENESS]:
            definiteness = article
        elif first.tagged[values.PRONOUN_KIND] == values.DEICTIC:
            definiteness = values.DEMONSTRATIVE
        elif token.dependents & (1 << roles.POSSESSOR):
            definiteness = values.DEFINITE

        joined = int(token.conjunct < ends[m])
        if joined:
            number, gender, person = values.PLURAL, 0, int(person == 1)
        if pronoun:
            mention_type = NOMINAL if joined else PRONOUN
        elif token.pos == PROPN or (token.entity_type != 0 and not token.is_lower):
            mention_type = NAME
        elif (token.pos == VERB or token.pos == AUX) and ends[m] - start == 1:
            mention_type = VERBAL
        else:
            mention_type = NOMINAL
        if mention_type != PRONOUN:
            person = kind = citation = 0
        found = (mention_type, person, number, gender, definiteness, kind, citation, joined)
        for k in range(len(found)):
            table[k, m] = found[k]
    return table


@jit
def _read_in_context(
    tokens: np.ndarray,
    words: np.ndarray,
    start: int,
    head: int,
    listed: np.ndarray,
    features: np.ndarray,
) -> None:
    """A listed form can be ambiguous, as German "sie" is. The tagger and the verb tell more."""
    token, tagged = tokens[head], words[head].tagged
    kind = tagged[values.PRONOUN_KIND]
    of_thing_owned = listed[values.PRONOUN_KIND] == values.POSSESSIVE and kind != values.POSSESSIVE
    for k in range(len(features)):
        features[k] = listed[k] if listed[k] or of_thing_owned else tagged[k]
    if kind == values.RELATIVE and not of_thing_owned:
        features[values.PRONOUN_KIND] = values.RELATIVE

    # Only for a pronoun: the verb of "Anna and Peter" says nothing of Anna.
    is_subject = token.role == roles.SUBJECT or token.role == roles.PASSIVE_SUBJECT
    if is_subject and token.pos == PRON and not features[values.NUMBER]:
        features[values.NUMBER] = words[tokens[token.head].finite].tagged[values.NUMBER]

    # A surname has the gender of the given name before it.
    given = max(token.name_start, start)
    if given < head and words[given].tagged[values.GENDER]:
        features[values.GENDER] = words[given].tagged[values.GENDER]


@jit
def _stated_gender(tokens: np.ndarray, words: np.ndarray, start: int, head: int) -> int:
    """By the profile's lists: of a noun, or of a name's given name or the noun before it."""
    given = max(tokens[head].name_start, start)
    before = max(given - 1, start)
    is_title = tokens[before].role == roles.COMPOUND and tokens[given].pos == PROPN
    if is_title and words[before].word_gender and words[before].word_gender != values.COMMON:
        return words[before].word_gender
    return words[given].word_gender
