"""What resolved text needs to know of a language, and what holds for a language we do not know."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from spacy.tokens import Span, Token

from spacy_latentcoref.output.source import Source

Words = frozenset[str]


@dataclass(frozen=True)
class Lexicon:
    """Lower-case function words. They correct the tags, and stand in where a Doc has none."""

    pronouns: Words = frozenset()
    gendered_pronouns: Words = frozenset()  # what they refer to is a person
    speaker_pronouns: Words = frozenset()  # first and second person
    coordinators: Words = frozenset()
    prepositions: Words = frozenset()
    relatives: Words = frozenset()
    determiners: Words = frozenset()
    definite_articles: Words = frozenset()
    possessive_markers: Words = frozenset()
    titles: Words = frozenset()
    name_links: Words = frozenset()  # as in "Bank of Ghana"


class Phrase(NamedTuple):
    """The tokens of a mention that are enough to name its entity."""

    tokens: list[Token]
    head: Token
    proper: bool
    coordinated: bool = False


class Name(NamedTuple):
    """A phrase as it is written in the middle of a sentence."""

    text: str
    phrase: Phrase
    heads: Container[int] = ()  # the head tokens of all mentions of the entity


class Change(NamedTuple):
    """New text for a range of characters."""

    start: int
    end: int
    text: str


class Grammar(Protocol):
    lexicon: Lexicon
    # False: names can only be added in brackets.
    inflects: bool

    def is_third_person(self, pronoun: Token) -> bool:
        """Whether this is a pronoun that resolved text sets out to replace."""

    def is_possessive(self, pronoun: Token, source: Source) -> bool: ...

    def is_common_noun(self, token: Token) -> bool:
        """Whether a word that opens a sentence is no name, whatever its tag says."""

    def refer_back(self, phrase: Phrase) -> tuple[str, Sequence[Token]] | None:
        """An article to put first and the tokens to keep; None if the phrase names nothing."""

    def replace_pronoun(self, pronoun: Token, name: Name, source: Source) -> list[Change]:
        """The pronoun's change, then those that follow from it; none if it has to stay."""

    def replace_noun(self, span: Span, phrase: Phrase, name: Name, source: Source) -> list[Change]:
        """The same for a mention that is a noun phrase or a shortened name."""


class NeutralGrammar:
    """Goes by Universal Dependencies tags alone, and changes no word."""

    lexicon = Lexicon()
    inflects = False

    def is_third_person(self, pronoun: Token) -> bool:
        morph = pronoun.morph.to_dict()
        return (
            morph.get("Person", "3") == "3"
            and "Reflex" not in morph
            and morph.get("PronType") != "Rel"
        )

    def is_possessive(self, pronoun: Token, source: Source) -> bool:
        return "Poss=Yes" in pronoun.morph

    def is_common_noun(self, token: Token) -> bool:
        return False

    def refer_back(self, phrase: Phrase) -> tuple[str, Sequence[Token]] | None:
        return "", phrase.tokens

    def replace_pronoun(self, pronoun: Token, name: Name, source: Source) -> list[Change]:
        return []

    def replace_noun(self, span: Span, phrase: Phrase, name: Name, source: Source) -> list[Change]:
        return []
