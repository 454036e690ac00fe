"""What resolved text needs to know of a language."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from spacy.tokens import Span, Token

from spacy_latentcoref.languages.context import Context

Words = frozenset[str]


@dataclass(frozen=True)
class WordLists:
    """Lower-case function words. They correct the tags, and stand in where a Doc has none."""

    pronouns: Words = frozenset()
    gendered_pronouns: Words = frozenset()  # what they refer to is a person
    speaker_pronouns: Words = frozenset()  # first and second person
    coordinators: Words = frozenset()
    prepositions: Words = frozenset()
    genitives: Words = frozenset()  # the prepositions that say whose a thing is
    relatives: Words = frozenset()
    determiners: Words = frozenset()
    definite_articles: Words = frozenset()
    possessive_markers: Words = frozenset()
    past_tenses: Words = frozenset()  # irregular ones, which taggers take for nouns
    always_capitalised: Words = frozenset()
    floating: Words = frozenset()  # after a noun they belong to its clause: "the twins both"
    pointers: Words = frozenset()  # the determiners of a phrase that refers back
    self_references: Words = frozenset()  # "this section"
    passing: Words = frozenset()  # adjectives that tell only in their own place: "a different one"


class Phrase(NamedTuple):
    """The tokens of a mention that are enough to name its entity."""

    tokens: list[Token]
    head: Token
    proper: bool
    coordinated: bool = False
    is_particular: bool = False  # the text refers back to it with an article


class Name(NamedTuple):
    """A phrase as it is written in the middle of a sentence."""

    text: str
    phrase: Phrase
    heads: Collection[int] = ()  # the head tokens of all mentions of the entity


class Change(NamedTuple):
    """New text for a range of characters."""

    start: int
    end: int
    text: str


class Grammar(Protocol):
    lexicon: WordLists
    uses_brackets: bool  # for a name that fits nowhere; else its mention stays
    capitalises_nouns: bool

    def is_pronoun(self, span: Span) -> bool:
        """Whether it is one although `lexicon` does not list it."""

    def is_third_person(self, pronoun: Token) -> bool:
        """Whether this is a pronoun that resolved text sets out to replace."""

    def is_speaker_pronoun(self, pronoun: Token) -> bool:
        """Whether it is of the first or second person."""

    def is_second_person(self, pronoun: Token) -> bool: ...

    def is_plural(self, pronoun: Token) -> bool:
        """Whether a pronoun of the first person is "we"."""

    def means_participant(self, pronoun: Token, source: Context) -> bool:
        """Whether such a pronoun means who speaks or listens, and not people in general."""

    def is_possessive(self, pronoun: Token, source: Context) -> bool: ...

    def is_defined(self, before: str, after: str) -> bool:
        """Whether a phrase between these texts is a term that they define, or another name."""

    def is_common_noun(self, token: Token) -> bool:
        """Whether a word that opens a sentence is no name, whatever its tag says."""

    def needs_article(self, noun: Token) -> bool:
        """Whether the noun can stand alone only as a defined term, as "Supplier" does."""

    def refer_back(self, phrase: Phrase) -> tuple[str, Sequence[Token]] | None:
        """An article to put first and the tokens to keep; None if the phrase names nothing."""

    def enumerate(self, names: list[str]) -> str:
        """The names of a group's members as one."""

    def cite(self, name: Name) -> Name:
        """The name as resolved text writes it, without what it owes to the place it is from."""

    def add_subject(self, verb: Token, name: Name, source: Context) -> list[Change]:
        """The change that gives the verb its dropped subject; none if that may not fit."""

    def replace_pronoun(self, pronoun: Token, name: Name, source: Context) -> list[Change]:
        """The pronoun's change, then those that follow from it; none if it has to stay."""

    def replace_noun(self, span: Span, phrase: Phrase, name: Name, source: Context) -> list[Change]:
        """The same for a mention that is a noun phrase or a shortened name."""


def in_case(text: str, capital: bool, shouted: bool) -> str:
    if shouted:
        return text.upper()
    # "eBay" keeps its spelling at the start of a sentence.
    if capital and re.split("[ '’-]", text)[0].islower():
        return text[0].upper() + text[1:]
    return text
