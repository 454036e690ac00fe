"""Facts about a Doc's text, each computed once: its spelling, markup, speakers and grammar."""

import re
from collections import Counter
from functools import cached_property

from spacy.tokens import Doc, Token

from spacy_latentcoref.languages.context import Context
from spacy_latentcoref.languages.general import grammar_of
from spacy_latentcoref.languages.grammar import Grammar
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.text.dialogue.turns import GIVEN, LABELLED, Turns, find_turns
from spacy_latentcoref.text.documents.layout import Spelling
from spacy_latentcoref.text.documents.prose import Prose
from spacy_latentcoref.text.documents.verbatim import with_pointers_fixed
from spacy_latentcoref.weights.finder import dictionary

# A speaker or, where that is unknown, a turn.
Voice = tuple[int, int]
_NEAR_TURNS = 6


class DocFacts(Context):
    def __init__(self, doc: Doc, prose: Prose | None = None) -> None:
        """`prose`: that of a text in markup, if the Doc is made of it."""
        super().__init__(doc)
        self._prose = prose

    @cached_property
    def grammar(self) -> Grammar:
        return grammar_of(self.doc.lang_, dictionary(self.doc.lang_))

    def can_change(self, start: int, end: int) -> bool:
        return self.prose.can_change(start, end)

    @cached_property
    def prose(self) -> Prose:
        return self._prose or with_pointers_fixed(Prose.of(self.text))

    @cached_property
    def lower_case_words(self) -> set[str]:
        return {word for word in re.findall(r"\w+", self.text) if word.islower()}

    @cached_property
    def capitalised_words(self) -> set[str]:
        """Those that have a capital right after a lower-case word."""
        return set(re.findall(r"(?<=[a-z] )[A-Z]\w+", self.text))

    @cached_property
    def capitalised_pairs(self) -> Counter[tuple[str, str]]:
        return Counter(re.findall(r"\b([A-Z]\w+)\s+(?=([A-Z]\w+))", self.text))

    @cached_property
    def first_uses(self) -> dict[int, int]:
        """The first token with each `orth`."""
        return {token.orth: token.i for token in reversed(self.doc)}

    @cached_property
    def quoted_terms(self) -> dict[str, int]:
        """Where each capitalised term first stands in quotation marks of its own."""
        terms = re.finditer(r"""["“]([A-Z][\w -]{0,60})["”]""", self.text)
        return {term[1]: term.start() for term in reversed(list(terms))}

    def is_literal(self, token: Token) -> bool:
        """Whether the token is code or an address."""
        return (
            self._prose is not None and int(self._prose.starts[token.idx]) in self._prose.literals
        )

    def mended(self, first: Token, second: Token) -> str | None:
        """The word that a line's end has broken into these two, if it has."""
        is_broken = first.text.endswith("-") and second.i == first.i + 2
        if not (is_broken and first.nbor().text.strip(" \t") in ("\n", "\r\n", "\r")):
            return None
        stem = first.text.removesuffix("-")
        return (stem if self._spelling.is_one_word(stem, second.text) else first.text) + second.text

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self.text, self.doc.lang_)

    def voice(self, token: Token) -> Voice:
        """Equal for two tokens only if "I" means the same person at both."""
        turn = int(self.turns.of_token[token.i])
        speaker = int(self.turns.speaker[turn])
        return speaker, 0 if speaker else turn

    def has_several_listeners(self, you: Token) -> bool:
        """Whether three or more take turns around this one, and it calls none of them by name."""
        turns = self.turns
        own = int(turns.of_token[you.i])
        if turns.kind[own] not in (GIVEN, LABELLED):
            return False
        if turns.start[own] <= turns.addressee_token[own] < turns.end[own]:
            return False
        near = slice(max(own - _NEAR_TURNS, 0), own + _NEAR_TURNS + 1)
        return len(set(turns.speaker[near][turns.kind[near] == turns.kind[own]]) - {0}) > 2

    @cached_property
    def turns(self) -> Turns:
        return find_turns(self.doc, Tokens.from_doc(self.doc))
