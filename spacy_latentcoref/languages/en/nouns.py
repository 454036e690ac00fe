"""The number, the possessive form and the commonness of English nouns."""

import numpy as np
from spacy.tokens import Token

from spacy_latentcoref.languages import lexicon
from spacy_latentcoref.languages.en import words
from spacy_latentcoref.languages.grammar import Name, Phrase
from spacy_latentcoref.languages.names import name_words
from spacy_latentcoref.util.symbols import symbol

# From this personhood on, a word is more often a "he" or a "she" than a thing.
_PERSONAL = 3
# WordNet's feelings, food and substances, which need no determiner.
_FOOD = 13
_SUBSTANCES = (12, _FOOD, 27)


class Nouns:
    def __init__(self, dictionary: lexicon.Lexicon) -> None:
        self._dictionary = dictionary

    def is_common_noun(self, token: Token) -> bool:
        """Whether the dictionary has it, and it is not also a name like "Will" or "Rose"."""
        row = self._row(token)
        may_be_name = token.tag_ != "NNS" and self._dictionary.personhood[row] >= _PERSONAL
        return self.is_known(token) and not may_be_name

    def is_known(self, token: Token) -> bool:
        return bool(self._dictionary.synset[self._row(token)])

    def kind(self, token: Token) -> int:
        return int(self._dictionary.semantic_class[self._row(token)])

    def is_food(self, token: Token) -> bool:
        return self._dictionary.supersense[self._row(token)] == _FOOD

    def is_substance(self, token: Token) -> bool:
        return self._dictionary.supersense[self._row(token)] in _SUBSTANCES

    def needs_article(self, noun: Token) -> bool:
        """Whether it is a singular noun for a person or a company. Those are never mass nouns."""
        if self.is_plural(Phrase([noun], noun, proper=False)) or looks_plural(noun.lower_):
            return False
        is_person = self.kind(noun) == lexicon.PERSON
        return is_person or name_words("en").kinds.get(noun.lower_) == "organisation"

    def _is_personal_name(self, token: Token) -> bool:
        return (
            token.ent_type_ == "PERSON" or self._dictionary.personhood[self._row(token)] > _PERSONAL
        )

    def _row(self, token: Token) -> int:
        return int(self._dictionary.rows(np.array([symbol(token.lower_)]))[0])

    def is_plural(self, phrase: Phrase) -> bool:
        """Whether a phrase that "they" may refer to takes a plural verb."""
        head, word = phrase.head, phrase.head.lower_
        if phrase.coordinated or word in words.PLURAL_NOUNS:
            return True
        if word in words.SHARES and not phrase.proper:  # "half of the voters are"
            rest = [token for token in phrase.tokens if token.i > head.i]
            if rest and (rest[-1].lower_ in words.PLURAL_NOUNS or looks_plural(rest[-1].lower_)):
                return True
        if phrase.proper or (len(phrase.tokens) == 1 and head.is_title):
            plural = "Number=Plur" in head.morph or looks_plural(word)
            plural |= word in words.INVARIANT_NOUNS
            return plural and (phrase.tokens[0].lower_ == "the" or not self._is_personal_name(head))
        if phrase.tokens[0].lower_ in ("a", "an", "one", "this", "that", "another"):
            return any(token.lower_ in words.AMOUNTS | {"few"} for token in phrase.tokens[1:2])
        if word in words.INVARIANT_NOUNS | words.DETERMINERS or head.pos_ in ("ADJ", "NUM"):
            return True
        return "Number=Plur" in head.morph or looks_plural(word) or word.endswith("men")

    def possessive(self, name: Name, pronoun: str, apostrophe: str) -> str:
        """Gives "the farmers'" and "Corvin Labs'", but "James's" and "the boss's"."""
        text, last = name.text, name.phrase.tokens[-1]
        if text.lower().endswith(("'s", "’s")):
            return text
        if not text.lower().endswith("s") or (last.is_upper and name.phrase.proper):
            return f"{text}{apostrophe}s"
        if pronoun in words.LEXICON.gendered_pronouns and (
            name.phrase.proper or last == name.phrase.head
        ):
            plural = False
        elif last.pos_ == "NOUN" or last.is_lower:
            plural = looks_plural(last.lower_) or "Number=Plur" in last.morph
        elif name.phrase.coordinated:
            plural = last.tag_ == "NNPS"
        else:
            several_words = len(name.phrase.tokens) > 1 and (
                pronoun == "its" or last.ent_type_ != "PERSON"
            )
            plural = self.is_plural(name.phrase) or (several_words and looks_plural(last.lower_))
        return text + apostrophe + ("" if plural else "s")


def looks_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))
