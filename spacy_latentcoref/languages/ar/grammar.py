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
# No root starts as these words would, if their first letter were its own.
_NOUN_PREFIX = re.compile(
    "(?!لم[سحعب]|ومي?ض|بترول|وتير|ببغ|بتول|لآل|بمب|فال[حس]$|وتد|وتر|لتر)"
    r"(?:[وف]?[بل](?=[مإأ]\w{2}|ت\w{3}|است)|و(?=م\w{2}|ت\w{3}|است)|[وف]?ب(?=ب\w{2})|[فك](?=ال\w{3}))"
)
# Nouns that open many names and phrases.
_OPENERS = (
    "شركة|مدينة|دولة|قرية|جزيرة|بلدة?|بحر|نهر|جبل|قصر|بيت|دار|جامعة|حزب|نادي|فريق|جيش|حكومة|وزارة"
    "|رئيس|وزير|عائلة|قبيلة|بن[وي]|شعب|جماعة|حركة|هيئة|لجنة|قوات|رجل|امرأة|ابنة?|كتاب|فيلم|رواية"
    "|صحيفة|قناة|نظام|فيروس|عدد|سيارة|سفينة"
)
_OPENER_PREFIX = re.compile(f"[وف]?[بل]?(?=(?:{_OPENERS})$)")
# An indefinite accusative, and the vowel marks of any case but the nominative.
_ACCUSATIVE = re.compile("(?:\u064bا|ا\u064b)$")
_CASE = re.compile(r"[\u064b\u064d\u064e\u0650]+(?!\S)")
_FATHER = re.compile(r"\bأبا(?= \w)")
_MOST_MENTIONS = 50

# Elsewhere it is a copula, or opens a clause of circumstance. Before a definite word or a relative,
# a name would read as one phrase with it.
_OPENS_SENTENCE = r"(?:^|[.!؟\n])\s*[وف]?"
_PLURAL_VERB = r"\w+(?:وا|[^ك]ون|تا|(?:و|ون)ه[امن]?)|[وف]?[يت]\w{2,}ان|\w{3,}ا(?<!ها)"
_PARTICIPLE = r"و?(?:مت\w{3}|م\w\wو\w)ة?"
_RELATIVE = r"ال(?:ذي|تي|ذين|ل[اذتو]\w+ن|لاتي|لواتي|آن|يوم|ى|ا)\b"
_NO_ADJECTIVE = "ال(?:جمعي|عملي|قضي|جمهوري|كلي|اتفاقي|مسؤولي|حري|قري|أغني|شخصي|هدي|\\w+اي)ة"

RULES = Rules(
    pronouns=[Place("هو|هي|هم", before=_OPENS_SENTENCE, after=r" (?!ال|من |ما )\w")],
    subjects=[
        Place(
            rf"(?!(?:{_PLURAL_VERB}|{_PARTICIPLE})$)\w+",
            not_before=r"\b[وف]?ال(?:ذي|تي) (?:\w{2} )?",
        )
    ],
    subject_follows=True,
    # A noun without an article, and its genitive; or a feminine with one, and its adjective.
    complement=(
        rf"(?!\w{{0,2}}ال|و?لل|\S*(?:[\u064b-\u064d]|[اه]|هم)\x00)\S+\x00 (?!{_RELATIVE})ال\S*\w"
        rf"|\w{{0,2}}ال\w+(?:ة|ات)\x00 (?!{_NO_ADJECTIVE})ال\w+ية\b"
    ),
    nameless=r"(?:^| )[وف]?(?:[بل]?(?:ما|من|كل)|مما|أنا|اثن(?:ين|ان)|قليلون|كثيرون)$",
    definite=r"ال|\S+ ال",
    # Forms that are not nominative, and a noun with a pronoun of its own.
    unfit=r"[،؛:\"]|^(?:ال\w{3,}ين|أب[اي]|أخ[اي]|ذ[اي]|\w+(?:ته|ها|هم|يه))\b",
    conjunction=" و",
    separator=" و",
)


class ArabicGrammar(GeneralGrammar):
    def word_at(self, token: Token) -> tuple[int, str]:
        prefix = re.match(f"[وف]{_MARKS}?(?=ه|[أا]ن|نحن)", token.text)
        length = prefix.end() if prefix else 0
        return token.idx + length, token.text[length:]

    def first_word(self, phrase: Phrase) -> tuple[str, Sequence[Token]]:
        first, *rest = phrase.tokens
        word = first.text
        if to_the := _TO_THE.match(word):
            return "ال" + word[to_the.end() :], rest
        # A foreign name may start in any way.
        patterns = (_SURE_PREFIX, _OPENER_PREFIX, *[_NOUN_PREFIX] * (not phrase.proper))
        if prefix := next(filter(None, (own.match(word) for own in patterns)), None):
            word = word[prefix.end() :]
        if _ACCUSATIVE.search(word) and not (rest or phrase.proper):
            word = "ال" + _ACCUSATIVE.sub("", word)
        return ("", phrase.tokens) if word == first.text else (word, rest)

    def cite(self, name: Name) -> Name:
        first, space, rest = name.text.partition(" ")
        if (prefix := _PREFIX.match(first)) and prefix.end():
            # "كريم" is no "like ريم", unless the same entity is also called that.
            words = _words_of(name)
            shorter = (first[cut:] for cut in range(prefix.end(), 0, -1))
            first = next((word for word in shorter if len(word) > 2 and word in words), first)
        text = _CASE.sub("", _ACCUSATIVE.sub("", first) + space + rest)
        return name._replace(text=_FATHER.sub("أبو", text))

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
