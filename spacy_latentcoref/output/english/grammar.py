"""Puts a name in the place of an English pronoun or noun phrase."""

import re
from collections.abc import Container, Sequence
from itertools import islice, takewhile

from spacy.tokens import Span, Token

from spacy_latentcoref.output.english import nouns, verbs, words
from spacy_latentcoref.output.grammar import Change, Name, Phrase
from spacy_latentcoref.output.phrases import is_listed
from spacy_latentcoref.output.source import Source, end_of, is_word, role
from spacy_latentcoref.syntax import roles

# The apostrophe is optional, since the tokenizer also splits "theyre".
_CONTRACTION = re.compile(r"['’ʼ‘`´]?(s|d|re|ve|ll|m)(['’]ve)?(?!\w)", re.IGNORECASE)
_STEM = re.compile(r"['’]?[^\W\d_]+")
_EITHER_GENDER = re.compile(
    r"\b(s?he|him|his|hers?)(\s*/\s*|\s+or\s+)(s?he|him|his|hers?)\b|\bs/he\b|\(s\)he\b",
    re.IGNORECASE,
)
_PARTS_OF_A_GROUP = frozenset({"both", "all", "each", "either", "neither", "none", "one", "two"})
_GIVING = frozenset({"give", "gives", "gave", "giving", "offered", "owes", "owed", "wished"})
_CAUSATIVES = frozenset({"let", "lets", "make", "makes", "made", "help", "helps", "helped"})
_NOT_AFTER_POSSESSIVE = (
    (words.DETERMINERS - {"every", "many", "few", "various", "most"})
    | (words.PREPOSITIONS - {"inside", "outside", "near"})
    | words.CONJUNCTIONS
    | words.LEXICON.pronouns
    | (words.AUXILIARIES - {"will", "might", "can"})
    | {"up", "out", "away", "again", "too", "yesterday", "today", "tomorrow", "here", "there"}
)


class EnglishGrammar:
    lexicon = words.LEXICON
    inflects = True

    def is_third_person(self, pronoun: Token) -> bool:
        return is_listed(pronoun, words.THIRD_PERSON)

    def is_possessive(self, pronoun: Token, source: Source, same: Container[int] = ()) -> bool:
        if pronoun.lower_ != "her":
            return pronoun.lower_ in words.POSSESSIVES
        following = list(islice(source.after(pronoun), 2))
        opens_quotation = following and following[0].is_quote and not following[0].whitespace_
        if opens_quotation and pronoun.whitespace_:
            following = following[1:]
        if not following or not (is_word(following[0]) or following[0].is_currency):
            return False
        word = following[0]
        if source.text[end_of(word) : end_of(word) + 1] == "-" or word.lower_ == "own":
            return True
        if word.lower_ in _NOT_AFTER_POSSESSIVE:
            return False
        if source.opens_sentence(pronoun) or _follows_own_verb(pronoun, same, source):
            return True
        verb = next(source.before(pronoun), pronoun)
        if verb.lower_ in _GIVING:
            # "Gave her roses", but "gave her roses to Bo".
            rest = takewhile(is_word, islice(source.after(pronoun), 4))
            return any(token.lower_ in words.PARTICLES | {"to", "a", "an", "the"} for token in rest)
        if pronoun.tag_ or pronoun.morph:
            return pronoun.tag_ == "PRP$" or "Poss=Yes" in pronoun.morph
        return verb.lower_ not in _CAUSATIVES and word.lower_ not in words.PARTICLES | {"well"}

    def is_common_noun(self, token: Token) -> bool:
        return nouns.is_common_noun(token)

    def refer_back(self, phrase: Phrase) -> tuple[str, Sequence[Token]] | None:
        tokens = phrase.tokens
        first = [token.lower_ for token in tokens[:4]]
        if phrase.coordinated and first[0] == "both":
            return "", tokens[1:]
        if phrase.proper:
            return "", tokens
        if first[0] in words.QUANTIFIERS or phrase.head.lower_ in words.INDEFINITE_PRONOUNS:
            return None
        start = 1 if first[0] in ("a", "an") else 0
        if len(first) > start + 2 and first[start] in words.AMOUNTS and first[start + 1] == "of":
            definite = first[start + 2] in words.DETERMINERS | words.POSSESSIVES
            return ("", tokens) if definite else ("the", tokens[start + 2 :])
        if len(tokens) == 1:
            event = not tokens[0].pos_ and verbs.is_past(tokens[0])
            unfit = event or first[0] in words.DETERMINERS | {"here", "there", "now", "then", "one"}
            return None if unfit else ("", tokens)
        if first[1] in ("of", "or"):
            return "", tokens
        if first[0] == "another":
            return "the other", tokens[1:]
        if first[0] in words.INDEFINITE_DETERMINERS or first[0] == "one":
            return "the", tokens[2 if first[:2] == ["a", "few"] and len(tokens) > 2 else 1 :]
        if tokens[0].like_num and tokens[0].whitespace_ and tokens[0] != phrase.head:
            return "the", tokens
        return "", tokens

    def replace_pronoun(self, pronoun: Token, name: Name, source: Source) -> list[Change]:
        stem = _STEM.match(pronoun.text)
        if stem is None or _has_to_stay(pronoun, name, source):
            return []
        word, end = stem[0].lower(), pronoun.idx + stem.end()
        plural = word in words.PLURAL_PRONOUNS and nouns.is_plural(name.phrase)
        text, contraction = name.text, _CONTRACTION.match(source.text, end)
        if contraction:
            end = contraction.end()
            following = [token for token in source.after(pronoun) if token.idx >= end]
            auxiliary = verbs.expand(word, contraction[1].lower(), following, singular=not plural)
            text += " would have" if contraction[2] else f" {auxiliary}"
        elif source.text[end : end + 1].isalnum():
            return []
        elif self.is_possessive(pronoun, source, name.heads):
            text = nouns.possessive(name, word, source.apostrophe)
        elif quantifier := _trailing_quantifier(pronoun, source):
            text, end = f"{quantifier.lower_} {text}", end_of(quantifier)
        if word.endswith("em") and source.text[pronoun.idx - 1 : pronoun.idx].isalnum():
            text = " " + text
        shouted = stem[0].isupper() and len(word) > 1
        changes = [Change(pronoun.idx, end, _in_case(text, stem[0][0].isupper(), shouted))]
        if word == "they" and not plural:
            changes += verbs.agree_with_singular(pronoun, bool(contraction), source)
        return changes

    def replace_noun(self, span: Span, phrase: Phrase, name: Name, source: Source) -> list[Change]:
        first, last = phrase.tokens[0], phrase.tokens[-1]
        rest = [token for token in span if token.i > last.i and not token.is_space]
        definite = first.lower_ in words.DEMONSTRATIVES | words.POSSESSIVES | {"the", "her"}
        if phrase.proper:
            # "Mr. Lund" and "young Lund" would not take every longer name.
            if first.lower_.rstrip(".") in words.TITLES or first != span[0]:
                return []
        elif not definite or (rest and is_word(rest[0]) and not _is_marker(rest[0])):
            return []
        subject = role(phrase.head) in verbs.SUBJECT_ROLES or not source.parsed
        if (
            subject
            and not phrase.proper
            and nouns.is_plural(phrase) != nouns.is_plural(name.phrase)
        ):
            return []
        text, end = name.text, end_of(last)
        marker = next(source.after(last), last)
        if marker.idx == end and _is_marker(marker) and (marker.tag_ == "POS" or marker in rest):
            text, end = nouns.possessive(name, "", marker.text[0]), end_of(marker)
        capital = source.opens_sentence(first) and first.text[0].isupper()
        return [Change(first.idx, end, _in_case(text, capital, source.shouts(first)))]


def _is_marker(token: Token) -> bool:
    return token.lower_ in words.LEXICON.possessive_markers


def _follows_own_verb(pronoun: Token, same: Container[int], source: Source) -> bool:
    """In "Ada hurt her back", an object that was Ada would have to be "herself"."""
    before = list(islice(source.before(pronoun), 2))
    if len(before) < 2 or before[0].lower_ in words.PREPOSITIONS | words.CONJUNCTIONS:
        return False
    if not source.parsed:
        return is_word(before[0]) and before[1].i in same
    subjects = [token for token in before[0].lefts if role(token) == roles.SUBJECT]
    return any(subject.i in same for subject in subjects)


def _has_to_stay(pronoun: Token, name: Name, source: Source) -> bool:
    """Whether this is one of the places where English allows a pronoun and no name."""
    near = _EITHER_GENDER.finditer(source.text, max(pronoun.idx - 12, 0), pronoun.idx + 16)
    if any(match.start() <= pronoun.idx < match.end() for match in near):
        return True
    before = [token.lower_ for token in islice(source.before(pronoun), 2)]
    if name.phrase.coordinated and pronoun.lower_ == "them" and before[:1] == ["of"]:
        return before[-1] in _PARTS_OF_A_GROUP
    head = name.phrase.head
    plural_noun = (
        head.tag_ == "NNS" and head.lower_ not in words.INVARIANT_NOUNS and not name.phrase.proper
    )
    if pronoun.lower_ == "it" and plural_noun and role(pronoun) in verbs.SUBJECT_ROLES:
        return True  # "it is" would become "the gardens is"
    # "She/her" states a person's pronouns, and "he-goat" is one word.
    touching = source.text[max(pronoun.idx - 1, 0) : end_of(pronoun) + 2]
    if "/" in touching[: len(pronoun) + 2] or re.search(r"\w-\w$", touching):
        return True
    return pronoun.lower_ in words.SUBJECTS and verbs.is_tag_question(pronoun, source)


def _trailing_quantifier(pronoun: Token, source: Source) -> Token | None:
    """The "all" of "ate them all", which goes before a name."""
    following = list(islice(source.after(pronoun), 2))
    if pronoun.lower_ != "them" or not following or following[0].lower_ not in ("all", "both"):
        return None
    closers = words.PREPOSITIONS | words.CONJUNCTIONS | words.PARTICLES
    if len(following) == 1 or not is_word(following[1]) or following[1].lower_ in closers - {"of"}:
        return following[0]
    return None


def _in_case(text: str, capital: bool, shouted: bool) -> str:
    if shouted:
        return text.upper()
    # "eBay" keeps its spelling at the start of a sentence.
    if capital and text.split()[0].partition("-")[0].islower():
        return text[0].upper() + text[1:]
    return text
