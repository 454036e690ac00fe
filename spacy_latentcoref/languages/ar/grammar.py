"""A name fits after a singular verb that has no subject, and for a pronoun that opens a sentence.

A conjunction or preposition is written as part of the next word, and has to come off a name.
"""

import re
from collections.abc import Sequence

from spacy.tokens import Token

from spacy_latentcoref.languages.context import Context
from spacy_latentcoref.languages.general import GeneralGrammar, Place, Rules
from spacy_latentcoref.languages.grammar import Name, Phrase
from spacy_latentcoref.languages.lexicon import Lexicon

_MARKS = "[\u064b-\u0652\u0670\u0640]"
_PREFIX = re.compile(f"(?:[وف]{_MARKS}?)?(?:[بلك]{_MARKS}?)?")
# Before the article, or "and" before a hamza. But "والد" is "father", and "باليرمو" a city.
_SURE_PREFIX = re.compile(
    f"(?!والد(?:[ةهتيا]|$)|وال[يت]\\b|بالغ[ةي]?\\b|بال[يت]\\w?\\b|باليرمو|بالتيمور)"
    f"(?:(?:و{_MARKS}?ب?|ب){_MARKS}?(?=ال\\w{{2}})|و(?=[أإآ]))"
)
_TO_THE = re.compile(f"و?ل{_MARKS}?ل(?=\\w{{3}})")
_MOST_MENTIONS = 50

# Elsewhere it is a copula, or opens a clause of circumstance. Before a definite word or a relative,
# a name would read as one phrase with it.
_OPENS_SENTENCE = r"(?:^|[.!؟\n])\s*[وف]?"
_PLURAL_VERB = r"\w+(?:وا|[^ك]ون|تا|(?:و|ون)ه[امن]?)|[وف]?[يت]\w{2,}ان|\w{3,}ا(?<!ها)"

RULES = Rules(
    pronouns=[Place("هو|هي|هم", before=_OPENS_SENTENCE, after=r" (?!ال|من |ما )\w")],
    subjects=[Place(rf"(?!(?:{_PLURAL_VERB})$)\w+", not_before=r"\b[وف]?ال(?:ذي|تي) (?:\w{2} )?")],
    subject_follows=True,
    definite=r"ال|\S+ ال",
    # Forms that are not nominative, and a noun with a pronoun of its own.
    unfit=r"[،؛:\"]|^(?:ال\w{3,}ين|أب[اي]|أخ[اي]|ذ[اي]|\w+(?:ته|ها|هم|يه))\b|[\u064b\u064d\u064e\u0650](?!\w)",
    conjunction=" و",
    separator=" و",
)


class ArabicGrammar(GeneralGrammar):
    def word_at(self, token: Token) -> tuple[int, str]:
        prefix = re.match(f"[وف]{_MARKS}?(?=ه|[أا]ن|نحن)", token.text)
        length = prefix.end() if prefix else 0
        return token.idx + length, token.text[length:]

    def refer_back(self, phrase: Phrase) -> tuple[str, Sequence[Token]] | None:
        first, *rest = phrase.tokens
        if to_the := _TO_THE.match(first.text):
            return "ال" + first.text[to_the.end() :], rest
        prefix = _SURE_PREFIX.match(first.text)
        return (first.text[prefix.end() :], rest) if prefix else ("", phrase.tokens)

    def cite(self, name: Name) -> Name:
        first, space, rest = name.text.partition(" ")
        if (prefix := _PREFIX.match(first)) and prefix.end():
            # "كريم" is no "like ريم", unless the same entity is also called that.
            words = _words_of(name)
            shorter = (first[cut:] for cut in range(prefix.end(), 0, -1))
            first = next((word for word in shorter if len(word) > 2 and word in words), first)
        return name._replace(text=first + space + rest)

    def stands_alone(self, name: Name, source: Context) -> bool:
        """Not if its first letter may still be a prefix."""
        first, token = name.text.split()[0], name.phrase.tokens[0]
        if first[0] in "وبل" and token.text == first:
            words = _words_of(name)
            is_governed = next(source.before(token), token).text in self.lexicon.prepositions
            is_repeated = first[0] != "و" and words.count(first) > 1
            if not (is_governed or is_repeated or any(word[1:] == first for word in words)):
                return False
        return super().stands_alone(name, source)


def _words_of(name: Name) -> list[str]:
    """What stands in the place of its first word in the entity's first mentions."""
    head = name.phrase.head
    offset = head.i - name.phrase.tokens[0].i
    return [head.doc[i - offset].text for i in sorted(name.heads)[:_MOST_MENTIONS] if i >= offset]


def make_grammar(dictionary: Lexicon) -> ArabicGrammar:
    return ArabicGrammar("ar", RULES)
