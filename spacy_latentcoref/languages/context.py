"""What a grammar reads around a word, in Docs with or without a parse."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, Token

from spacy_latentcoref.languages.roles import PASSIVE_SUBJECT, SUBJECT, role_of

# The labels of entity recognisers for what is no name.
AMOUNTS = frozenset("DATE TIME ORDINAL CARDINAL QUANTITY PERCENT MONEY".split())
_OPENS_SENTENCE = re.compile(r"[.!?…:\n\r“‘«•]")
# "(7) " or "16.3 " at the start of a line or a sentence
_AFTER_ITEM = re.compile(r"(?:^|\n|[.:;] )\s*(?:\(?\w{1,3}\)|\d+(?:\.\d+)+) +\Z")
# Without capitals to go by, a tokenizer leaves the full stop on "1911." and on "(Cairo).".
_STUCK_STOP = re.compile(r"""[\dA-Za-z»”")]\.$""")


class Context:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc

    @cached_property
    def text(self) -> str:
        return self.doc.text

    @cached_property
    def parsed(self) -> bool:
        return len(self.doc) > 0 and self.doc.has_annotation("DEP")

    @property
    def has_spaces(self) -> bool:
        return bool(self.doc.vocab.writing_system.get("has_letters", True))

    @cached_property
    def apostrophe(self) -> str:
        """The shape that the text itself prefers."""
        counts = Counter(re.findall(r"(?<=\w)['’](?=\w)", self.text))
        return "’" if counts["’"] > counts["'"] else "'"

    def is_part_of_name(self, first: Token, last: Token) -> bool:
        """As "State" is of "Penn State", where no other name would fit."""
        entity = self.entity(first) or self.entity(last) or ()
        outside = (token for token in entity if not first.i <= token.i <= last.i)
        return any(is_word(token) and token.pos_ not in ("DET", "PART") for token in outside)

    def entity(self, token: Token) -> Span | None:
        return self._entities.get(token.i)

    def sentence(self, token: Token) -> int:
        return bisect_right(self.sentence_starts, token.i)

    def opens_sentence(self, token: Token) -> bool:
        """Whether any word would have a capital in this place."""
        if token.is_sent_start:
            return True
        for before in self.before(token, spaces=True):
            if is_word(before):
                return bool(_AFTER_ITEM.search(self.text, max(token.idx - 16, 0), token.idx))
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
    def sentence_starts(self) -> list[int]:
        """Punctuation decides where the Doc does not say, as after a blank pipeline."""
        doc = self.doc
        if doc.has_annotation("DEP") or doc.has_annotation("SENT_START", require_complete=True):
            return [sentence.start for sentence in doc.sents]
        guessed = Sentencizer().predict([doc])[0]
        if not doc.vocab.writing_system.get("has_case", True):
            for token in doc[:-1]:
                guessed[token.i + 1] |= bool(_STUCK_STOP.search(token.text))
        given = doc.to_array("SENT_START").tolist()
        starts = [i for i, own in enumerate(given) if own == 1 or (guessed[i] and not own)]
        # The space before a given start is no sentence of its own.
        return [i for i in starts if not (i and doc[i].is_space and given[i + 1 : i + 2] == [1])]


def is_listed(token: Token, words: frozenset[str]) -> bool:
    """Also finds a pronoun whose contraction the tokenizer left on it, as in "THEY'RE"."""
    return token.lower_ in words or token.lower_.replace("’", "'").partition("'")[0] in words


def is_word(token: Token) -> bool:
    return any(character.isalnum() for character in token.text)


def joins_words(token: Token) -> bool:
    """A hyphen inside a word, or the part after it, as in "mother-in-law" and "add-on"."""
    doc = token.doc
    i = token.i if token.text == "-" else token.i - 1
    if not 0 < i < len(doc) - 1 or doc[i].text != "-":
        return False
    return not (doc[i].whitespace_ or doc[i - 1].whitespace_)


def role(token: Token) -> int:
    return role_of(token.dep_)


def is_subject(token: Token) -> bool:
    return role(token) in (SUBJECT, PASSIVE_SUBJECT)


def has_child(token: Token, child_role: int) -> bool:
    # Without a parse, the tokenizer can leave edges that crash `Token.children`.
    return token.has_dep() and any(role(child) == child_role for child in token.children)


def end_of(token: Token) -> int:
    return token.idx + len(token)
