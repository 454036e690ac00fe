"""Reads the parts of a personal name from the words around a mention's head."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.symbols import PERSON, PROPN

from spacy_latentcoref.entities.vocabulary import Vocabulary
from spacy_latentcoref.languages import lexicon
from spacy_latentcoref.languages.profile import COMMON, FEMININE, MASCULINE
from spacy_latentcoref.mentions.codes import LIKELY, WEAK
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.syntax.tokens import ENTITY_INSIDE
from spacy_latentcoref.util.symbols import symbols

_LONGEST_NAME = 6


class Spelling(NamedTuple):
    """In lower case. A name of one word has it as `last`, be it a surname or not."""

    title: str
    given: tuple[str, ...]
    last: str  # with its particles
    generation: str


class Page:
    """A document's words as strings, each read when it is first asked for."""

    def __init__(self, mentions: Mentions) -> None:
        self.tokens, self.size = mentions.tokens, len(mentions.tokens)
        self._orth = self.tokens.orth.tolist()
        self._strings: dict[int, str] = {}

    def __getitem__(self, token: int) -> str:
        """Empty beyond the document's edges."""
        if not 0 <= token < self.size:
            return ""
        key = self._orth[token]
        if key not in self._strings:
            self._strings[key] = self.tokens.text(key)
        return self._strings[key]

    def before(self, token: int) -> int:
        """The token before, past the end of a wrapped line."""
        word = self[token - 1]
        return token - 2 if word.isspace() and word.count("\n") < 2 else token - 1

    def lower(self, start: int, end: int) -> tuple[str, ...]:
        return tuple(self[i].lower() for i in range(start, end) if not self[i].isspace())


class Speller:
    def __init__(self, mentions: Mentions, page: Page, vocabulary: Vocabulary) -> None:
        self._mentions, self._page, self._vocabulary = mentions, page, vocabulary
        self._tokens = mentions.tokens
        # The sex of each word that opens a name of several, as far as the lexicon knows.
        self.sex_of_given: dict[str, int] = {}
        self.given_names: set[str] = set()  # those of which it is sure

    def __call__(self, head: int, end: int) -> tuple[Spelling, int] | None:
        """The name and its first token; None for a title alone."""
        page, vocabulary = self._page, self._vocabulary
        if not self._is_name_word(head) or page[head] == "I.":
            return None
        last = head
        while last + 1 < min(end, head + _LONGEST_NAME) and self._continues(last + 1):
            last += 1
        places = list(range(head, last + 1))
        while len(places) < _LONGEST_NAME and self._precedes(page.before(places[0]), places[0]):
            places.insert(0, page.before(places[0]))
        title, first = self._title(places[0])
        while not title and len(places) > 1 and self._is_ordinary(places[0]):
            first = places[1]
            del places[0]
        words = [page[i].lower() for i in places]
        if len(words) > 1 and words[-1] in vocabulary.weekdays and not title:
            words.pop()  # "They met Hale Monday."
        generation = words.pop() if len(words) > 1 and words[-1] in vocabulary.generations else ""
        surname = next((i for i, w in enumerate(words) if w in vocabulary.particles), -1)
        self.sex_of_given.setdefault(words[0], self._sex(places[0], WEAK))
        if self._sex(places[0]):
            self.given_names.add(words[0])
        return Spelling(title, tuple(words[:surname]), " ".join(words[surname:]), generation), first

    def is_common(self, token: int) -> bool:
        """Whether the text also has the word in lower case."""
        return int(self._tokens.lower[token]) in self._lower_case

    def is_plain_word(self, word: str) -> bool:
        """Whether it is no noun and no given name, and only a sentence's start capitalises it."""
        key, words = symbols([word]), self._mentions.lexicon
        if int(key[0]) not in self._lower_case or int(key[0]) in self._capitalised:
            return False
        row = words.rows(key)[0]
        is_given = words.gender_strength[row, lexicon.FIRST_WORD] >= LIKELY
        is_given &= words.gender[row, lexicon.FIRST_WORD] in (MASCULINE, FEMININE)
        return not (is_given or words.semantic_class[row])

    def _is_name_word(self, token: int) -> bool:
        word = self._page[token]
        if not word[:1].isupper() or not word.rstrip(".").replace("'", "").isalpha():
            return False
        # "King" is a surname after a given name or a title.
        is_title = word.lower() in self._vocabulary.titles
        return not is_title or (
            self._tokens.entity_iob[token] == ENTITY_INSIDE
            and self._tokens.entity_type[token] == PERSON
            and not self._page[token + 1][:1].isupper()
        )

    def _continues(self, token: int) -> bool:
        tokens = self._tokens
        joined = tokens.entity_iob[token] == ENTITY_INSIDE or tokens.pos[token] == PROPN
        return bool(joined) and self._is_name_word(token)

    def _precedes(self, token: int, following: int) -> bool:
        word, tokens = self._page[token], self._tokens
        if word in self._vocabulary.particles:
            return True
        if not self._is_name_word(token) or word == "I.":
            return False
        if tokens.entity_iob[following] == ENTITY_INSIDE:
            return True
        # The recogniser often misses a first name, but "Coach Smith" has none.
        kind = self._mentions.lexicon.semantic_class[self._mentions.token_rows[token]]
        is_job = kind == lexicon.PERSON and self.is_common(token)
        is_other_entity = tokens.entity_type[token] not in (0, PERSON) and not self._sex(token)
        follows_title = self._page[self._page.before(token)].lower() in self._vocabulary.titles
        return follows_title or (tokens.pos[token] == PROPN and not (is_job or is_other_entity))

    def _title(self, first: int) -> tuple[str, int]:
        """The title that says most: in "Mrs. Dr. Hale" the first."""
        page, titles, found = self._page, self._vocabulary.titles, ""
        while True:
            token = page.before(first)
            token -= page[token] == "." and page[token - 1].lower() + "." in titles
            word = page[token].lower()
            if word not in titles or not page[token][0].isupper():
                return found, first
            found, first = word if not found or titles[found] == COMMON else found, token

    def _is_ordinary(self, token: int) -> bool:
        """Whether a word may owe its capital to the start of a sentence."""
        if self._page[token].lower() in self._vocabulary.not_names:
            return True
        key = self._tokens.lower[token]
        return self.is_common(token) and key not in self._capitalised and not self._sex(token)

    def _sex(self, token: int, strength: int = LIKELY) -> int:
        words, row = self._mentions.lexicon, self._mentions.token_rows[token]
        sex = int(words.gender[row, lexicon.FIRST_WORD])
        is_sure = words.gender_strength[row, lexicon.FIRST_WORD] >= strength
        return sex if is_sure and sex in (MASCULINE, FEMININE) else 0

    @cached_property
    def _lower_case(self) -> set[int]:
        return set(self._tokens.lower[self._tokens.is_lower != 0].tolist())

    @cached_property
    def _capitalised(self) -> set[int]:
        """The words that have a capital right after a lower-case word."""
        is_lower = self._tokens.is_lower != 0
        return set(self._tokens.lower[1:][is_lower[:-1] & np.logical_not(is_lower[1:])].tolist())
