"""Finds a proper name among a mention's words.

Taggers take any capital for part of a name, so mentions come with greetings, posts and headings.
"""

from itertools import takewhile

from spacy.tokens import Token

from spacy_latentcoref.entities.record.edges import CLITIC, without_prefix
from spacy_latentcoref.entities.record.heads import COMMAS, is_acronym, is_capitalised
from spacy_latentcoref.languages.context import is_word, joins_words
from spacy_latentcoref.languages.grammar import Phrase
from spacy_latentcoref.languages.names import (
    HONORIFIC,
    KIN,
    LONGEST_NAME,
    POST,
    fold,
    name_words,
    parse_name,
)
from spacy_latentcoref.text.facts import DocFacts

_NEVER_IN_NAMES = ("VERB", "AUX", "INTJ", "ADV", "SCONJ", "CCONJ")


class ProperNames:
    def __init__(self, source: DocFacts) -> None:
        self._source, self._words = source, source.grammar.lexicon
        self.known, words = name_words(source.doc.lang_), self._words
        self.function_words = words.determiners | words.pronouns | words.relatives
        self.function_words |= words.prepositions | words.coordinators | words.possessive_markers

    def with_title(self, tokens: list[Token]) -> list[Token]:
        """Complete "Berg" to "Mrs. van der Berg", where the parser has cut it."""
        for _ in range(LONGEST_NAME):
            doc, i = tokens[0].doc, tokens[0].i - 1
            i -= i > 0 and doc[i].is_space and doc[i].text.count("\n") == 1
            title = self.known.title(doc[i].text) if doc[i].is_title else None
            is_particle = doc[i].text in self.known.particles and doc[i].pos_ in ("PROPN", "X")
            if i < 0 or not (is_particle or (title and title.kind == HONORIFIC)):
                break
            tokens = [doc[i], *tokens]
        return tokens

    def around(self, tokens: list[Token], head: Token, person: bool) -> list[Token]:
        """The name around the head; nothing for "a Toyota" or "his Toyota", which are not names."""
        entity, known = self._source.entity(head), self.known
        inside = range(entity.start, entity.end) if entity is not None else range(0)
        start = end = tokens.index(head)
        for i in range(start - 1, -1, -1):
            token = tokens[i]
            # The recogniser leaves out titles, and often misses a first name.
            is_first = not i and token.pos_ == "PROPN" and not token.ent_type
            is_left_out = is_first or token.text == "." or known.title(token.text)
            if person and len(inside) > 1 and not (token.i in inside or is_left_out):
                break
            is_first = not i and token.pos_ != "DET"
            is_first &= token.lower_ in known.particles or (token.is_digit and not person)
            if (
                is_first
                or self._is_in_name(token, head)
                or (i and token.i in inside and is_word(token))
            ):
                start = i
            elif i + 1 == start and token.text == "-" and i and joins_words(token):
                start = i - 1
            elif not (self._links(token, person) or token.i in inside or i == start):
                break
        for i in range(end + 1, len(tokens)):
            token = tokens[i]
            is_inside = token.i in inside and token.text not in COMMAS
            is_glued = (
                token.text in (".", "#", "+") and end == i - 1 and not tokens[end].whitespace_
            )
            if (
                is_glued
                or self._is_in_name(token, head)
                or token.like_num
                or (is_inside and is_word(token))
            ):
                end = i
            elif not (is_inside or self._links(token, person)):
                break
        if end == len(tokens) - 2 and tokens[-1].lower_ in self._words.possessive_markers:
            end += 1  # `trim` has kept it as part of the name
        name, before = tokens[start : end + 1], list(filter(is_word, tokens[:start]))
        if before and name[0].is_digit and before[-1].pos_ == "NOUN" and not person:
            name = [before.pop(), *name]  # "studio 7 Ltd"
        if not before:
            return name
        # "The poet Anselm" is Anselm, but "the library API" is not just any API.
        is_apposed = before[-1].pos_ == "NOUN" and not name[0].is_upper
        is_apart = person or is_apposed or before[-1].i < name[0].i - 1
        if before[0].lower_ in known.articles or (before[0].pos_ == "DET" and not known.articles):
            return (
                [before[0], *name] if len(before) == 1 else name if is_apart else tokens[: end + 1]
            )
        return name if is_apart and before[-1].lower_ not in self.function_words else []

    def tidied(self, name: list[Token], head: Token, person: bool) -> Phrase | None:
        """Nothing is left of a title or a greeting alone."""
        ends = ("--", "—", *(self.known.and_others if person else ()))
        name = without_prefix(name[:1] + list(takewhile(lambda t: t.text not in ends, name[1:])))
        while len(name) > 1 and self._stands_before(name, person):
            name = name[1:] if is_word(name[1]) else name[2:]
        if person:
            while name and (CLITIC.fullmatch(name[-1].text) or (name[-1].is_digit and name[2:])):
                name = name[:-1]
            name = name[:-1] if len(name) > 1 and self._ends_in_day(name) else name
            parsed = parse_name([token.text for token in name], head.lang_)
            name = name if parsed.surname.isdigit() else name[parsed.start :]  # "Speaker 1"
        if self.is_no_name(name):
            return None
        return Phrase(name, head if head in name else name[-1], proper=True)

    def is_no_name(self, tokens: list[Token]) -> bool:
        """A title or a greeting alone, or a particle such as that of "et al"."""
        known = self.known
        words = [fold(t.text) for t in tokens if is_word(t) and not CLITIC.fullmatch(t.text)]
        titles = [known.titles[word].kind for word in words if word in known.titles]
        follows_others = tokens[0].i and tokens[0].nbor(-1).text in known.and_others
        if len(titles) == len(words) and KIN not in titles and POST not in titles:
            return True
        if follows_others and words[0] in known.particles:
            return True
        if all(word in known.particles or word in known.and_others for word in words):
            return len(words) > 1 or (tokens[-1].is_lower and tokens[-1].pos_ != "NOUN")  # "van"
        is_number = tokens[0].like_num and tokens[0].is_alpha
        return len(words) == 1 and (is_number or words[0] in known.greetings)

    def _is_in_name(self, token: Token, head: Token) -> bool:
        word = token.lower_
        if word in self.function_words or token.pos_ == "DET":
            return is_acronym(token, self._source)
        if is_capitalised(token) or (word.endswith(".") and self.known.title(word)):
            return True
        is_caseless = not token.pos and token.is_alpha and word.upper() == word
        return is_caseless or (token.pos_ == "PROPN" and not is_capitalised(head))

    def _links(self, token: Token, person: bool) -> bool:
        """Whether the word stands inside a name, if the name goes on after it."""
        known, word, doc = self.known, token.lower_, token.doc
        if word in known.particles or word in known.and_others or word == "&" or joins_words(token):
            return True
        before, after = doc[token.i - 1], doc[min(token.i + 1, len(doc) - 1)]
        if word == ".":
            return bool(known.title(before.text)) or len(before) == 1
        if word == ",":
            return fold(after.text) in known.suffixes or bool(known.legal_form(after.text))
        if person or after.ent_type_ == "DATE":
            return False
        word = before.lower_ if word in known.articles else word
        return word in known.links or word in self._words.possessive_markers

    def _ends_in_day(self, name: list[Token]) -> bool:
        """As in "Police found Hale Monday". A real surname follows a title, or comes again."""
        before, day = name[-2:]
        if day.lower_ not in self.known.weekdays or self.known.title(before.text):
            return False
        return self._source.capitalised_pairs[before.text, day.text] < 2

    def _stands_before(self, name: list[Token], person: bool) -> bool:
        known, source, first, second = self.known, self._source, name[0], name[1]
        if first.is_digit:
            return person and first.ent_type_ != "PERSON"
        if (first.ent_type and not person) or joins_words(second):
            return False
        if first.lower_ in known.greetings:
            return True
        if not person or known.title(first.text):
            return False
        if first.lower_ in known.articles:
            is_epithet = second.lower_ in known.greetings or second.text in known.epithets
            return len(name) > 2 and is_epithet
        if first.lower_ in known.epithets:
            # In mid-sentence, the capital of "Little Richard" shows that it belongs.
            return first.is_lower or source.opens_sentence(first)
        # Taggers also take "Will" for a verb, but then it is inside the named entity.
        return first.pos_ in _NEVER_IN_NAMES and not first.ent_type and source.opens_sentence(first)
