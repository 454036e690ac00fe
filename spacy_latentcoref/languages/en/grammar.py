"""Puts a name in the place of an English pronoun or noun phrase."""

import re
from collections.abc import Container, Sequence
from itertools import dropwhile, islice, pairwise, takewhile

from spacy.lang.en.lex_attrs import like_num
from spacy.tokens import Span, Token

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import (
    Context,
    end_of,
    is_listed,
    is_subject,
    is_word,
    role,
)
from spacy_latentcoref.languages.en import addressing, her, verbs, words
from spacy_latentcoref.languages.en.nouns import Nouns, looks_plural
from spacy_latentcoref.languages.grammar import Change, Name, Phrase, in_case
from spacy_latentcoref.languages.lexicon import PERSON, Lexicon
from spacy_latentcoref.languages.names import name_words

# The apostrophe is optional, since the tokenizer also splits "theyre".
_CONTRACTION = re.compile(r"['’ʼ‘`´]?(s|d|re|ve|ll|m)(['’]ve)?(?!\w)", re.IGNORECASE)
_STEM = re.compile(r"['’]?[^\W\d_]+")
_EITHER_GENDER = re.compile(
    r"\b(s?he|him|his|hers?)(\s*/\s*|\s+or\s+)(s?he|him|his|hers?)\b|\bs/he\b|\(s\)he\b",
    re.IGNORECASE,
)
_PARTS_OF_A_GROUP = frozenset({"both", "all", "each", "either", "neither", "none", "one", "two"})
_STYLES = frozenset(
    {"Majesty", "Majesties", "Highness", "Excellency", "Holiness", "Honour", "Honor"}
)
_TRAILING = frozenset({("them", "all"), ("them", "both"), ("it", "all")})
_BEFORE_FLOATING = words.MODALS | {"are", "were", "'re", "’re"}
# "All" belongs to these in "told them all about it".
_AFTER_ALL = frozenset({"of", "about", "but", "over", "along", "around"})


class EnglishGrammar:
    lexicon = words.LEXICON
    uses_brackets = False
    capitalises_nouns = False

    def __init__(self, dictionary: Lexicon) -> None:
        self._nouns = Nouns(dictionary)

    def is_pronoun(self, span: Span) -> bool:
        return False

    def is_third_person(self, pronoun: Token) -> bool:
        return is_listed(pronoun, words.THIRD_PERSON)

    def is_speaker_pronoun(self, pronoun: Token) -> bool:
        word = pronoun.lower_
        # The last two are the "us" of "let's".
        return word in words.SPEAKER_PRONOUNS or word.startswith(("my", "our", "your", "'s", "’s"))

    def is_second_person(self, pronoun: Token) -> bool:
        return pronoun.lower_ in addressing.SECOND_PERSON

    def is_plural(self, pronoun: Token) -> bool:
        return not pronoun.lower_.startswith(("i", "m", "th"))

    def means_participant(self, pronoun: Token, source: Context) -> bool:
        return not self.is_second_person(pronoun) or addressing.is_addressee(pronoun, source)

    def is_possessive(self, pronoun: Token, source: Context) -> bool:
        return bool(self._owns(pronoun, (), source))

    def _owns(self, pronoun: Token, same: Container[int], source: Context) -> bool | None:
        if pronoun.lower_ == "her":
            return her.owns(pronoun, same, self._nouns, source)
        return pronoun.lower_ in words.POSSESSIVES

    def is_defined(self, before: str, after: str) -> bool:
        return bool(words.BEFORE_TERM.search(before) or words.AFTER_TERM.match(after))

    def is_common_noun(self, token: Token) -> bool:
        return self._nouns.is_common_noun(token)

    def needs_article(self, noun: Token) -> bool:
        return self._nouns.needs_article(noun)

    def refer_back(self, phrase: Phrase) -> tuple[str, Sequence[Token]] | None:
        tokens = phrase.tokens if phrase.proper else _without_asides(phrase)
        first = [token.lower_ for token in tokens[:4]]
        if first[:2] in (["a", "and"], ["a", "or"], ["a", "&"], ["a", ","]):  # "A and B"
            return "", tokens
        if phrase.coordinated:
            if first[0] in ("either", "neither"):
                return None
            if first[0] == "both":
                return "", tokens[1:]
            if first[0] in ("a", "an") and not phrase.proper:
                return "the", [token for token in tokens[1:] if token.text not in ("a", "an")]
        elif first[:2] == ["both", "the"] and phrase.head.tag_ in ("NN", "NNP"):
            return "", tokens[1:]  # the first half of "both the pump and the valve"
        if phrase.is_particular and _is_heading(phrase) and first[0] not in words.DETERMINERS:
            return "the", tokens
        if phrase.proper:
            return "", tokens
        if counted := _after_rough_number(tokens, phrase.head):
            return "the", counted
        if phrase.is_particular and _is_bare(phrase):
            return "the", tokens  # "Those sections" are not all "identifiable sections".
        head, quantifier = phrase.head, "" if her.is_prefix(tokens[0]) else first[0]
        # "Each party" goes on as "that party", but "each guest took that guest's coat" is stilted.
        is_each = quantifier in words.DISTRIBUTIVES and self._nouns.kind(head) != PERSON
        if (is_each or quantifier == "all") and head.pos_ == "NOUN" and tokens[0].i < head.i:
            article = "those" if head.tag_ == "NNS" else "that"
            article = article if is_each and not phrase.is_particular else "the"
            return "" if first[1] in words.DETERMINERS | words.POSSESSIVES else article, tokens[1:]
        is_nothing = head.lower_ in words.INDEFINITE_PRONOUNS
        if is_nothing or quantifier in words.QUANTIFIERS | words.PROPORTIONS:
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
        if tokens[0] == phrase.head:
            return "the" if first[0] == "one" else "", tokens
        if first[0] == "another":
            return "the other", tokens[1:]
        if first[0] in words.INDEFINITE_DETERMINERS or first[0] == "one":
            return "the", tokens[2 if first[:2] == ["a", "few"] and len(tokens) > 2 else 1 :]
        if tokens[0].like_num and tokens[0].whitespace_:
            return "the", tokens
        return "", tokens

    def enumerate(self, names: list[str]) -> str:
        return f"{', '.join(names[:-1])} and {names[-1]}"

    def cite(self, name: Name) -> Name:
        return name

    def add_subject(self, verb: Token, name: Name, source: Context) -> list[Change]:
        return []

    def replace_pronoun(self, pronoun: Token, name: Name, source: Context) -> list[Change]:
        stem = _STEM.match(pronoun.text)
        if stem is None or _has_to_stay(pronoun, name, source):
            return []
        word, end = stem[0].lower(), pronoun.idx + stem.end()
        is_common = name.text.isalpha() and name.text.islower() and looks_plural(name.text)
        plural = word in words.PLURAL_PRONOUNS and (is_common or self._nouns.is_plural(name.phrase))
        if word in words.PLURAL_PRONOUNS and not plural:
            # After "Ada and Bo", it is not Ada alone.
            is_half = name.phrase.proper and name.phrase.head.conjuncts
            if is_half or _needs_plural(pronoun, source):
                return []
        if _is_introduced(name.phrase, pronoun, source):
            name = name._replace(text=f"the {name.text}")
        text, contraction = name.text, _CONTRACTION.match(source.text, end)
        owns = self._owns(pronoun, name.heads, source)
        if contraction:
            end = contraction.end()
            following = [token for token in source.after(pronoun) if token.idx >= end]
            clitic = contraction[1].lower()
            if (word, clitic) == ("it", "s") and _may_be_its(pronoun, following, source):
                return []
            auxiliary = verbs.expand(word, clitic, following, singular=not plural)
            if not (auxiliary or contraction[2]):
                return []
            text += " would have" if contraction[2] else f" {auxiliary}"
        elif source.text[end : end + 1].isalnum() or owns is None:
            return []
        elif owns:
            if text.lower().startswith("one of "):
                return []  # "one of the sisters' tractor" is about other owners
            text = self._nouns.possessive(name, word, source.apostrophe)
        elif quantifier := _trailing_quantifier(pronoun, source):
            text, end = f"{quantifier.lower_} {text}", end_of(quantifier)
        if word.endswith("em") and source.text[pronoun.idx - 1 : pronoun.idx].isalnum():
            text = " " + text
        shouted = stem[0].isupper() and len(word) > 1
        changes = [Change(pronoun.idx, end, in_case(text, stem[0][0].isupper(), shouted))]
        if word == "they" and not plural:
            changes += verbs.agree_with_singular(pronoun, bool(contraction), source)
        return changes

    def replace_noun(self, span: Span, phrase: Phrase, name: Name, source: Context) -> list[Change]:
        first, last = phrase.tokens[0], phrase.tokens[-1]
        rest = [token for token in source.after(last) if token.i < span.end]
        definite = first.lower_ in words.DEMONSTRATIVES | words.POSSESSIVES | {"the", "her"}
        if phrase.proper:
            # "Mr. Lund" and "young Lund" would not take every longer name.
            if name_words("en").title(first.text) or first != span[0]:
                return []
            if source.is_part_of_name(first, last):
                return []
        elif not definite or (rest and is_word(rest[0]) and not _is_marker(rest[0])):
            return []
        if not phrase.proper and _shows_number(phrase.head, source):
            plural, own = self._nouns.is_plural(name.phrase), self._nouns.is_plural(phrase)
            # A name like "Qantas" only looks plural, unlike "the Beatles".
            may_be_one = name.phrase.proper and not re.search(r"^the | and ", name.text, re.I)
            if own != plural and not (plural and may_be_one):
                return []
        text, end = name.text, end_of(last)
        marker = next(source.after(last), last)
        if marker.idx == end and _is_marker(marker) and (marker.tag_ == "POS" or marker in rest):
            text, end = self._nouns.possessive(name, "", marker.text[0]), end_of(marker)
        capital = source.opens_sentence(first) and first.text[0].isupper()
        return [Change(first.idx, end, in_case(text, capital, source.shouts(first)))]


make_grammar = EnglishGrammar


def _is_marker(token: Token) -> bool:
    return token.lower_ in words.LEXICON.possessive_markers


def _without_asides(phrase: Phrase) -> list[Token]:
    """Without the words that fit only its own sentence: "even the king", "a certain state"."""
    tokens = phrase.tokens
    if len(tokens) > 2 and tokens[0].lower_ in words.FOCUS_ADVERBS:
        tokens = tokens[1:]
    if len(tokens) > 2 and tokens[1].lower_ in words.POINTING_ADJECTIVES and tokens[2].is_alpha:
        return tokens[:1] + tokens[2:] if tokens[1].i < phrase.head.i else tokens
    return tokens


def _is_heading(phrase: Phrase) -> bool:
    """A heading leaves out the article: "Glim Python library"."""
    last = phrase.tokens[-1]
    ends_line = "\n" in last.doc[last.i + 1 : last.i + 2].text
    is_named = all(token.pos_ in ("PROPN", "NOUN", "ADJ") for token in phrase.tokens)
    return len(phrase.tokens) > 2 and is_named and (ends_line or role(phrase.head) == roles.ROOT)


def _is_bare(phrase: Phrase) -> bool:
    """Whether it is a common noun with no determiner, number or owner."""
    modifiers = (token for token in phrase.tokens if token.i <= phrase.head.i)
    is_plain = not any(token.pos_ in ("", "DET", "PRON", "NUM", "PART") for token in modifiers)
    is_term = phrase.head.tag_ == "NN" and phrase.tokens[0].pos_ == "PROPN"  # "Leigh syndrome"
    is_determined = phrase.tokens[0].lower_ in words.DETERMINERS
    return is_plain and not (phrase.proper or is_term or is_determined)


def _is_introduced(phrase: Phrase, pronoun: Token, source: Context) -> bool:
    """In "we ship goods and insure them", the pronoun means those goods, and not any."""
    head = phrase.head
    is_object = role(head) == roles.OBJECT and head.head.lemma_ not in words.LIKING
    is_near = source.sentence(head) == source.sentence(pronoun) and not is_subject(pronoun)
    is_indefinite = head.tag_ == "NNS" and _is_bare(phrase) and not phrase.is_particular
    return is_object and is_near and is_indefinite


def _shows_number(subject: Token, source: Context) -> bool:
    """Whether a verb agrees with it."""
    verbs = (subject.head, *subject.head.lefts) if is_subject(subject) else ()
    agrees = (own.tag_ in ("VBZ", "VBP") or own.lower_ in ("was", "were") for own in verbs)
    return not source.parsed or any(agrees)


def _after_rough_number(tokens: Sequence[Token], head: Token) -> Sequence[Token]:
    """The "workers" of "more than 200 workers"; nothing for any other kind of phrase."""
    number = list(dropwhile(lambda token: token.lower_ in words.APPROXIMATORS, tokens))
    rest = list(dropwhile(lambda token: token.like_num, number))
    is_rough = len(tokens) > len(number) > len(rest) and head in rest
    return rest if is_rough and rest[0].is_alpha and head.lower_ != "percent" else []


def _needs_plural(pronoun: Token, source: Context) -> bool:
    """Whether the words around "they" rule out a singular name such as "the couple"."""
    if pronoun.lower_ == "them":
        before = [token.lower_ for token in islice(source.before(pronoun), 2)]
        group = before[:1] == ["of"] and before[-1] in _PARTS_OF_A_GROUP - {"all", "none"}
        return group or any(t.lower_ in ("both", "each") for t in islice(source.after(pronoun), 1))
    if pronoun.lower_ != "they":
        return False
    sentence = source.sentence(pronoun)
    following = [token for token in source.after(pronoun) if source.sentence(token) == sentence]
    if any(t.lower_ == "they" and verbs.is_tag_question(t, source) for t in following):
        return True
    clause = [token.lower_ for token in takewhile(is_word, following)]
    floating = next((word for word in clause if word not in _BEFORE_FLOATING), "")
    reciprocal = {("each", "other"), ("one", "another")} & set(pairwise(clause))
    if reciprocal or floating in ("all", "both", "each"):
        return True
    return any(token.tag_ == "NNS" for token in _predicates(pronoun))


def _predicates(pronoun: Token) -> list[Token]:
    """What the clause says that the pronoun is, or is called."""
    if not is_subject(pronoun) and role(pronoun) != roles.OBJECT:
        return []
    return [token for token in pronoun.head.rights if role(token) == roles.PREDICATE]


def _is_fixed_phrase(pronoun: Token, source: Context) -> bool:
    """As in "on his own", "did her best" and "Her Majesty"."""
    if pronoun.lower_ not in words.POSSESSIVES | {"her"}:
        return False
    word = next(source.after(pronoun), pronoun)
    if word.lower_ not in ("own", "best", "utmost"):
        return word.text in _STYLES
    noun, joined = her.next_word(word, source), her.is_prefix(word)
    return not joined and (noun is None or noun.lower_ in her.NOT_AFTER_POSSESSIVE)


def _has_to_stay(pronoun: Token, name: Name, source: Context) -> bool:
    """Whether this is one of the places where English allows a pronoun and no name."""
    near = _EITHER_GENDER.finditer(source.text, max(pronoun.idx - 12, 0), pronoun.idx + 16)
    if any(match.start() <= pronoun.idx < match.end() for match in near):
        return True
    if _is_fixed_phrase(pronoun, source) or name.phrase.head in _predicates(pronoun):
        return True  # the latter would give "Ada is Ada"
    before = [token.lower_ for token in islice(source.before(pronoun), 3)]
    if pronoun.lower_ == "them" and before[:1] == ["of"] and len(before) > 1:
        whole = before[2:] == ["the"] and (before[1] == "both" or like_num(before[1]))
        return whole or (name.phrase.coordinated and before[1] in _PARTS_OF_A_GROUP)
    if not words.ACCOMPANYING.isdisjoint(before[:1]) and role(pronoun) == roles.OBLIQUE:
        subjects = (own.i for own in pronoun.head.head.lefts if is_subject(own))
        if any(i in name.heads for i in subjects):
            return True
    head = name.phrase.head
    plural_noun = head.tag_ == "NNS" and looks_plural(head.lower_) and not name.phrase.proper
    plural_noun &= head.lower_ not in words.INVARIANT_NOUNS
    if pronoun.lower_ == "it" and plural_noun and is_subject(pronoun):
        return True  # "it is" would become "the gardens is"
    # "She/her" states a person's pronouns, and "he-goat" is one word.
    touching = source.text[max(pronoun.idx - 1, 0) : end_of(pronoun) + 2]
    if "/" in touching[: len(pronoun) + 2] or re.search(r"\w-\w$", touching):
        return True
    return pronoun.lower_ in words.SUBJECTS and verbs.is_tag_question(pronoun, source)


def _trailing_quantifier(pronoun: Token, source: Context) -> Token | None:
    """The "all" of "ate them all", which goes before a name."""
    following = list(islice(source.after(pronoun), 2))
    if not following or (pronoun.lower_, following[0].lower_) not in _TRAILING:
        return None
    closers = words.PREPOSITIONS | words.CONJUNCTIONS | words.PARTICLES
    goes_on = any(is_word(t) and t.lower_ not in closers - _AFTER_ALL for t in following[1:])
    return None if goes_on else following[0]


def _may_be_its(pronoun: Token, following: list[Token], source: Context) -> bool:
    """Whether "it's" may be a slip for "its": it stands where an object does, before a noun."""
    before = next(source.before(pronoun), None)
    if before is None or not following:
        return False
    is_command = before.tag_ == "VB" and source.opens_sentence(before)
    is_noun = following[0].pos_ in ("NOUN", "PROPN") or following[0].tag_ == "VBG"
    return is_noun and (is_command or before.pos_ == "ADP")
