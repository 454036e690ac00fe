"""The best guess at a mention's gender, number and animacy, from the surest source that has one."""

import numpy as np

from spacy_latentcoref.languages import lexicon as words
from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.profile import COMMON, FEMININE, MASCULINE, Profile
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.codes import ANIMATE, CERTAIN, INANIMATE, LIKELY
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.jit import Record, jit
from spacy_latentcoref.util.repeats import repeats

_RECURRING = 4
_GUESS = np.dtype(
    [(name, np.int64) for name in ("counted", "counted_plural", "stated", "gender", "is_sure")]
)
# For a surname, in place of the mention that last bore it.
_NO_BEARER, _MAN_AND_WOMAN = -1, -2


def add_gender(
    table: np.ndarray, tokens: Tokens, rows: np.ndarray, profile: Profile, lexicon: Lexicon
) -> None:
    if np.count_nonzero(table["type"] == NAME) >= _RECURRING:
        table["entity_class"][_recurring_people(table)] = codes.PERSON
    _add_gender(table, token_records(tokens), rows, lexicon.entries, profile.grammatical_gender)


def _recurring_people(table: np.ndarray) -> np.ndarray:
    """The mentions of names that are a person's, whatever the entity recogniser calls some.

    That is a name which it mostly calls a person; or sometimes, if the name also follows a title
    and is often a subject or possessor, as places are not.
    """
    named = np.flatnonzero((table["type"] == NAME) & (table["titled_name"] != 0))
    name = np.unique(table["titled_name"][named], return_inverse=True)[1]
    surname, function = table["last_name"][named], table["function"][named]
    count = np.bincount(name)
    called = np.bincount(name, table["entity_class"][named] == codes.PERSON)
    acting = np.bincount(name, (function == codes.SUBJECT) | (function == codes.POSSESSOR))
    titled = np.bincount(name, np.isin(surname, surname[table["title"][named] > 0]))
    person = (2 * called > count) | ((10 * called > count) & (titled > 0) & (3 * acting > count))
    return named[(person & (count >= _RECURRING))[name]]


@jit
def _is_sexed(gender: int) -> bool:
    return gender in (MASCULINE, FEMININE)


@jit
def _add_gender(
    table: np.ndarray,
    tokens: np.ndarray,
    rows: np.ndarray,
    entries: np.ndarray,
    grammatical_gender: bool,
) -> None:
    guesses = np.empty(len(table), _GUESS)
    for i in range(len(table)):
        m = table[i]
        _guess(m, entries[m.head_row], entries[rows[m.name_start]], guesses[i])
    _spread(table, tokens, guesses)
    for i in range(len(table)):
        _settle(table[i], entries[table[i].head_row], guesses[i], grammatical_gender)


@jit
def _guess(m: Record, head: Record, first: Record, guess: Record) -> None:
    """From the mention alone, given the lexicon's entries for its head and first name."""
    counted, strength, guess.counted_plural = _counted(m, head, first)
    natural = head.natural_gender if m.type == NOMINAL else 0
    stated = m.title or (COMMON if natural == words.EITHER else natural)
    if stated == COMMON and m.type == NAME and _is_sexed(counted) and strength >= LIKELY:
        stated = 0
    if m.hinted_gender:
        stated = 0 if m.hinted_gender == words.PLURAL else m.hinted_gender
    guess.counted, guess.stated = counted, stated
    guess.gender = stated or counted
    m.gender_strength = CERTAIN if stated or m.type == PRONOUN else strength
    guess.is_sure = _is_sexed(guess.gender) and m.gender_strength >= LIKELY and not _keeps_own(m)


@jit
def _keeps_own(m: Record) -> bool:
    return m.type == PRONOUN or m.coordinated != 0


@jit
def _counted(m: Record, head: Record, first: Record) -> tuple[int, int, bool]:
    """Gender, its strength, and whether the word is plural, by the counts of Bergsma and Lin."""
    gender, strength = head.gender[words.ALONE], head.gender_strength[words.ALONE]
    # The lexicon's PLURAL has the value of the profile's COMMON.
    plural = gender == words.PLURAL
    gender = 0 if plural else gender
    if m.type != NAME:
        return gender, strength, plural
    strengths = first.gender_strength
    given, given_strength = first.gender[words.FIRST_WORD], strengths[words.FIRST_WORD]
    # Where both uses of the first word agree, the stronger counts.
    if first.gender[words.ALONE] == given:
        given_strength = max(given_strength, min(strengths[words.ALONE], given_strength + 1))

    several = m.first_name != 0
    likely_person = m.entity_class == codes.PERSON or head.personhood >= 3 or m.head_row == 0
    likely_person |= given_strength == CERTAIN and m.entity_class == codes.NO_ENTITY
    by_given = _is_sexed(given) and (likely_person if several else gender == given)
    # The counts come from news, where most bearers of any surname are men.
    more_often_last = strengths[words.LAST_WORD] > strengths[words.FIRST_WORD]
    if gender == MASCULINE and (not by_given or (not several and more_often_last)):
        return COMMON, strength, False
    if by_given:
        return given, given_strength, False
    return gender, strength, plural


@jit
def _spread(table: np.ndarray, tokens: np.ndarray, guesses: np.ndarray) -> None:
    """Pass a sure gender across an apposition, and from a full name to its lone surname."""
    source, surnames = np.empty(len(tokens), np.int64), np.empty(len(table), np.int64)
    for word in range(len(tokens)):
        source[word] = -1
    for i in range(len(table)):
        surnames[i], head = table[i].last_name, tokens[table[i].head]
        if guesses[i].is_sure and head.role == roles.APPOSITION:
            source[head.head] = i
    for i in range(len(table)):
        if guesses[i].is_sure:
            source[table[i].head] = i

    same_surname, bearers = repeats(surnames), np.empty(len(table), np.int64)
    for i in range(len(table)):
        m, guess, head = table[i], guesses[i], tokens[table[i].head]
        bearers[i] = _NO_BEARER
        bearer = bearers[same_surname[i].first]
        if guess.is_sure and m.type == NAME:
            # A surname that both a man and a woman bear says nothing.
            agrees = guesses[bearer].gender == guess.gender if bearer >= 0 else bearer == _NO_BEARER
            bearers[same_surname[i].first] = i if agrees else _MAN_AND_WOMAN
        if guess.is_sure or m.hinted_gender or _keeps_own(m):
            continue
        if m.type == NAME:
            origin = source[head.head if head.role == roles.APPOSITION else m.head]
            origin = bearer if origin < 0 and not m.first_name else origin
        else:
            origin = source[m.head] if guess.gender == COMMON or guess.gender == MASCULINE else -1
        if origin >= 0:
            guess.gender, m.gender_strength = guesses[origin].gender, LIKELY


@jit
def _settle(m: Record, head: Record, guess: Record, grammatical_gender: bool) -> None:
    """Write the mention's animacy, gender and number."""
    name, strength = m.type == NAME, m.gender_strength
    person = _is_sexed(guess.gender) or guess.gender == COMMON
    person |= m.entity_class == codes.PERSON and strength < CERTAIN
    person |= head.semantic_class == words.PERSON and not name
    if m.type == PRONOUN:
        m.animacy = ANIMATE if codes.FIRST <= m.person <= codes.SECOND else 0
    elif person:
        m.animacy = ANIMATE
    elif m.head_row > 0 or m.entity_class > codes.PERSON:
        m.animacy = INANIMATE

    if not _keeps_own(m) and (not grammatical_gender or (name and guess.stated != 0)):
        m.gender = guess.gender
    if m.hinted_gender:
        m.number = values.PLURAL if m.hinted_gender == words.PLURAL else values.SINGULAR
    elif guess.counted_plural and strength >= LIKELY and name and not person:
        m.number = values.PLURAL
    elif not m.number and m.type != PRONOUN and (guess.counted or guess.counted_plural):
        m.number = values.SINGULAR
