"""The best guess at a mention's gender, number and animacy, from the surest source that has one."""

import numpy as np

from spacy_latentcoref.languages import lexicon as words
from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.profile import COMMON, FEMININE, MASCULINE, Profile
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.syntax import roles
from spacy_latentcoref.syntax.tokens import Tokens

ANIMATE, INANIMATE = 1, 2
_PERSON_ENTITY = 1
_SUBJECT, _POSSESSOR = 0, 4
_RECURRING = 4
Columns = dict[str, np.ndarray]


def _is_sexed(gender: np.ndarray) -> np.ndarray:
    return (gender == MASCULINE) | (gender == FEMININE)


def add_gender(
    columns: Columns, tokens: Tokens, rows: np.ndarray, profile: Profile, lexicon: Lexicon
) -> None:
    kind, row, title = columns["type"], columns["head_row"], columns["title"]
    name, pronoun = kind == NAME, kind == PRONOUN
    if np.count_nonzero(name) >= _RECURRING:
        columns["entity_class"][_recurring_people(columns)] = _PERSON_ENTITY
    counted, strength, counted_plural = _counted(columns, rows, lexicon)

    natural = lexicon.natural_gender[row] * (kind == NOMINAL)
    stated = np.where(title, title, np.where(natural == words.EITHER, COMMON, natural))
    stated[(stated == COMMON) & name & _is_sexed(counted) & (strength > 1)] = 0
    hinted = columns["hinted_gender"]
    stated = np.where(hinted, hinted * (hinted != words.PLURAL), stated)
    gender = np.where(stated, stated, counted)
    strength = np.where(stated | pronoun, 3, strength)
    sure = _is_sexed(gender) & (strength > 1) & ~pronoun & (columns["coordinated"] == 0)
    if sure.any():
        _spread(columns, tokens, gender, strength, sure, hinted > 0)
    columns["gender_strength"] = strength

    person = _is_sexed(gender) | (gender == COMMON)
    person |= (columns["entity_class"] == _PERSON_ENTITY) & (strength < 3)
    person |= (lexicon.semantic_class[row] == words.PERSON) & ~name
    thing = (row > 0) | (columns["entity_class"] > _PERSON_ENTITY)
    animacy = np.where(person, ANIMATE, INANIMATE * thing)
    speaking = (columns["person"] == 1) | (columns["person"] == 2)
    columns["animacy"] = np.where(pronoun, ANIMATE * speaking, animacy)

    keeps_own = pronoun | (columns["coordinated"] > 0)
    if profile.grammatical_gender:
        keeps_own |= (stated == 0) | ~name
    columns["gender"] = np.where(keeps_own, columns["gender"], gender)
    number = columns["number"]
    number[(number == 0) & ~pronoun & ((counted > 0) | counted_plural)] = values.SINGULAR
    plural = counted_plural & (strength > 1) & name & ~person
    number[plural | (hinted == words.PLURAL)] = values.PLURAL
    number[(hinted > 0) & (hinted != words.PLURAL)] = values.SINGULAR


def _recurring_people(columns: Columns) -> np.ndarray:
    """The mentions of names that are a person's, whatever the entity recogniser calls some.

    That is a name which it mostly calls a person; or sometimes, if the name also follows a title
    and is often a subject or possessor, as places are not.
    """
    named = np.flatnonzero((columns["type"] == NAME) & (columns["titled_name"] != 0))
    name = np.unique(columns["titled_name"][named], return_inverse=True)[1]
    surname, function = columns["last_name"][named], columns["function"][named]
    count = np.bincount(name)
    called = np.bincount(name, columns["entity_class"][named] == _PERSON_ENTITY)
    acting = np.bincount(name, (function == _SUBJECT) | (function == _POSSESSOR))
    titled = np.bincount(name, np.isin(surname, surname[columns["title"][named] > 0]))
    person = (2 * called > count) | ((10 * called > count) & (titled > 0) & (3 * acting > count))
    return named[(person & (count >= _RECURRING))[name]]


def _counted(columns: Columns, rows: np.ndarray, lexicon: Lexicon) -> tuple[np.ndarray, ...]:
    """Gender, its strength, and whether the word is plural, by the counts of Bergsma and Lin."""
    row, name = columns["head_row"], columns["type"] == NAME
    gender = lexicon.gender[row, words.ALONE].astype(np.int64)
    strength = lexicon.gender_strength[row, words.ALONE].astype(np.int64)
    first = rows[columns["name_start"]]
    genders, strengths = lexicon.gender[first], lexicon.gender_strength[first]
    given, given_strength = genders[:, words.FIRST_WORD], strengths[:, words.FIRST_WORD]
    # Where both uses of the first word agree, the stronger counts.
    alone_strength = strengths[:, words.ALONE] * (genders[:, words.ALONE] == given)
    given_strength = np.maximum(given_strength, np.minimum(alone_strength, given_strength + 1))

    several = columns["first_name"] != 0
    likely_person = (columns["entity_class"] == _PERSON_ENTITY) | (lexicon.personhood[row] >= 3)
    likely_person |= (row == 0) | (given_strength == 3) & (columns["entity_class"] == 0)
    by_given = name & _is_sexed(given) & np.where(several, likely_person, gender == given)
    # The counts come from news, where most bearers of any surname are men.
    by_surname = name & ~by_given & (gender == MASCULINE)
    more_often_last = strengths[:, words.LAST_WORD] > strengths[:, words.FIRST_WORD]
    by_surname |= by_given & ~several & (gender == MASCULINE) & more_often_last
    # The lexicon's PLURAL has the value of the profile's COMMON.
    plural = (gender == words.PLURAL) & ~by_given
    gender = np.where(by_surname, COMMON, np.where(by_given, given, gender * ~plural))
    return gender, np.where(by_given & ~by_surname, given_strength, strength), plural


def _spread(
    columns: Columns,
    tokens: Tokens,
    gender: np.ndarray,
    strength: np.ndarray,
    sure: np.ndarray,
    hinted: np.ndarray,
) -> None:
    """Pass a sure gender across an apposition, and from a full name to its lone surname."""
    unsure = ~sure & ~hinted & (columns["type"] != PRONOUN) & (columns["coordinated"] == 0)
    head, source = columns["head"], np.full(len(tokens), -1)
    apposed = tokens.role[head] == roles.APPOSITION
    source[tokens.head[head[sure & apposed]]] = np.flatnonzero(sure & apposed)
    source[head[sure]] = np.flatnonzero(sure)
    is_name = columns["type"] == NAME
    origin = np.where(apposed & is_name, source[tokens.head[head]], source[head])
    origin[~is_name & (gender != COMMON) & (gender != MASCULINE)] = -1

    names = np.flatnonzero(is_name)
    lone = ((columns["first_name"] == 0) & unsure)[names].tolist()
    bearer: dict[int, int] = {}
    for index, surname, is_lone, is_sure in zip(
        names.tolist(),
        columns["last_name"][names].tolist(),
        lone,
        sure[names].tolist(),
        strict=True,
    ):
        if is_sure:
            earlier = bearer.get(surname, index)
            # A surname that both a man and a woman bear says nothing.
            bearer[surname] = index if earlier >= 0 and gender[earlier] == gender[index] else -1
        elif is_lone and origin[index] < 0:
            origin[index] = bearer.get(surname, -1)
    taking = unsure & (origin >= 0)
    gender[taking], strength[taking] = gender[origin[taking]], 2
