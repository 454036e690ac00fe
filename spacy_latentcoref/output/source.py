"""Facts about a Doc's text, each computed once, for Docs with or without a parse."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, Token

from spacy_latentcoref.syntax.roles import role_of
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.text.dialogue.turns import Turns, find_turns
from spacy_latentcoref.text.documents.layout import Spelling
from spacy_latentcoref.text.documents.prose import Prose

# A speaker or, where that is unknown, a turn.
Voice = tuple[int, int]
_OPENS_SENTENCE = re.compile(r"[.!?…:\n\r“‘«•]")


class Source:
    def __init__(self, doc: Doc, prose: Prose | None = None) -> None:
        """`prose`: that of a text in markup, if the Doc is made of it."""
        self.doc, self._prose = doc, prose

    def can_change(self, start: int, end: int) -> bool:
        return self._prose is None or self._prose.can_change(start, end)

    @cached_property
    def text(self) -> str:
        return self.doc.text

    @cached_property
    def parsed(self) -> bool:
        return len(self.doc) > 0 and self.doc.has_annotation("DEP")

    @cached_property
    def apostrophe(self) -> str:
        """The shape that the text itself prefers."""
        counts = Counter(re.findall(r"(?<=\w)['’](?=\w)", self.text))
        return "’" if counts["’"] > counts["'"] else "'"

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

    def entity(self, token: Token) -> Span | None:
        return self._entities.get(token.i)

    def sentence(self, token: Token) -> int:
        return bisect_right(self._sentence_starts, token.i)

    def voice(self, token: Token) -> Voice:
        """Equal for two tokens only if "I" means the same person at both."""
        turn = int(self.turns.of_token[token.i])
        speaker = int(self.turns.speaker[turn])
        return speaker, 0 if speaker else turn

    def opens_sentence(self, token: Token) -> bool:
        """Whether any word would have a capital in this place."""
        if token.is_sent_start:
            return True
        for before in self.before(token, spaces=True):
            if is_word(before):
                return False
            touches = not before.whitespace_ and before.i == token.i - 1
            if _OPENS_SENTENCE.search(before.text) or before.is_sent_start:
                return True
            if touches and before.is_quote:
                return True
        return True

    def shouts(self, token: Token) -> bool:
        """Whether the token is in a stretch of capitals, and so is not just an acronym."""
        if not token.is_upper:
            return False
        sides = (self.before(token), self.after(token))
        near = [word for side in sides for word in islice(filter(is_word, side), 2)]
        return sum(word.is_upper and len(word) > 1 for word in near) >= min(2, len(near) or 1)

    def after(self, token: Token, limit: int = 12) -> Iterator[Token]:
        following = (self.doc[i] for i in range(token.i + 1, min(token.i + limit, len(self.doc))))
        return (word for word in following if not word.is_space)

    def before(self, token: Token, limit: int = 12, spaces: bool = False) -> Iterator[Token]:
        preceding = (self.doc[i] for i in range(token.i - 1, max(token.i - limit, -1), -1))
        return (word for word in preceding if spaces or not word.is_space)

    @cached_property
    def _entities(self) -> dict[int, Span]:
        return {i: entity for entity in self.doc.ents for i in range(entity.start, entity.end)}

    @cached_property
    def _sentence_starts(self) -> list[int]:
        if self.doc.has_annotation("SENT_START"):
            return [sentence.start for sentence in self.doc.sents]
        return [i for i, starts in enumerate(Sentencizer().predict([self.doc])[0]) if starts]

    @cached_property
    def turns(self) -> Turns:
        return find_turns(self.doc, Tokens.from_doc(self.doc))


def is_word(token: Token) -> bool:
    return any(character.isalnum() for character in token.text)


def role(token: Token) -> int:
    return role_of(token.dep_)


def has_child(token: Token, child_role: int) -> bool:
    # Without a parse, the tokenizer can leave edges that crash `Token.children`.
    return token.has_dep() and any(role(child) == child_role for child in token.children)


def end_of(token: Token) -> int:
    return token.idx + len(token)
