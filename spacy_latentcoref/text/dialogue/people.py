"""The words that name who speaks and who is spoken to."""

import numpy as np
from spacy.symbols import ADJ, DET, INTJ, NOUN, PRON, PROPN

from spacy_latentcoref.languages import profile, roles
from spacy_latentcoref.languages.names import LONGEST_NAME
from spacy_latentcoref.text.dialogue.text import (
    CAPITAL,
    COLON,
    COMMA,
    DASH,
    MARK,
    NEWLINE,
    STOP,
    Text,
    Word,
)
from spacy_latentcoref.util.symbols import symbol

_PERSON_TYPES = (symbol("PERSON"), symbol("PER"))
_NOT_ADDRESSED = (roles.SUBJECT, roles.PASSIVE_SUBJECT, roles.CONJUNCT, roles.POSSESSOR)
NOMINAL = (NOUN, PROPN, PRON)


def is_named_person(text: Text, token: int) -> bool:
    return text.tokens.entity_type[token] in _PERSON_TYPES


def may_speak(text: Text, token: int) -> bool:
    """Whether a word names a person, as far as that shows without a speech verb."""
    if text.pos[token] == PRON:
        return (
            text.persons[token] in (1, 3)
            and text.pronoun_feature(token, profile.GENDER) != profile.NEUTER
            and text.pronoun_feature(token, profile.NUMBER) != profile.PLURAL
        )
    return text.pos[token] == PROPN or bool(text.word[token] & Word.PERSON_NOUN)


def name_range(text: Text, head: int, limit: int) -> range:
    """The name with its titles, or the adjectives and the noun, around a head."""
    pos, start, end = text.pos, head, head + 1
    is_titled = pos[head] == PROPN or text.word[head] & Word.TITLE
    while is_titled and end < min(limit, head + LONGEST_NAME) and pos[end] == PROPN:
        end += 1
    kinds = (PROPN,) if pos[end - 1] == PROPN else (ADJ, NOUN)
    while start > max(0, head - LONGEST_NAME) and (
        pos[start - 1] in kinds or text.word[start - 1] & Word.TITLE
    ):
        start -= 1
    return range(start, end)


def vocatives(text: Text) -> list[int]:
    """Names and titles that are set off by punctuation. Few parsers label them."""
    tokens, shape = text.tokens, text.shape
    is_name = (tokens.pos == PROPN) | (text.words[:-1] & Word.PERSON_NOUN != 0)
    is_last = text.shapes[1:] & (COMMA | STOP | DASH | MARK) != 0
    found = set(np.flatnonzero(tokens.role == roles.VOCATIVE).tolist())
    for last in np.flatnonzero(is_name & is_last).tolist():
        start = last
        while start > max(0, last - LONGEST_NAME) and _is_inside_address(text, start - 1):
            start -= 1
        before = shape[start - 1]
        is_greeted = start > 0 and text.pos[start - 1] == INTJ
        opens = start == 0 or before & (STOP | MARK | NEWLINE | COLON | DASH)
        if not (before & COMMA or is_greeted or (opens and shape[last + 1] & COMMA)):
            continue
        head = next((i for i in range(start, last) if not start <= text.head[i] <= last), last)
        role = text.role[head]
        describes = role == roles.APPOSITION and text.pos[text.head[head]] in (NOUN, PROPN)
        if not describes and (is_greeted or role not in _NOT_ADDRESSED):
            found.add(head if is_name[head] else last)
    return sorted(found)


def _is_inside_address(text: Text, token: int) -> bool:
    """Whether the word can precede the last one of "my dear Mr. Holmes"."""
    pos = text.pos[token]
    if pos == PROPN:
        return bool(text.shape[token] & CAPITAL)
    return pos == ADJ or (
        pos in (PRON, DET) and text.role[token] == roles.POSSESSOR and text.persons[token] == 1
    )
