"""The grammar of any language: names go in brackets, except where a rule says that one fits.

Pronouns are known by the language's profile, and by Universal Dependencies tags where it is silent.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from spacy.tokens import Span, Token

from spacy_latentcoref.languages.context import Context, end_of
from spacy_latentcoref.languages.grammar import Change, Grammar, Name, Phrase, WordLists, in_case
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.loader import code_of, data_of
from spacy_latentcoref.languages.profile import PRONOUN_KINDS, Profile, get_profile

NOTHING = "(?!)"
# In characters: what a rule sees on each side, and the longest name that is put in place.
_WINDOW, _LONGEST = 60, 60
# In tokens.
_LONGEST_COMPLEMENT = 9
_PAIRS = ('""', "“”", "„“", "«»", "「」", "『』", "《》", "〈〉", "()", "（）")
_MARKS = frozenset("".join(_PAIRS))
_SENTENCE_END = r"\b[^\W\dA-Z]{4,}\.\s|。"


@dataclass(frozen=True)
class Place:
    """Where a name surely fits. All patterns but `name` ignore case."""

    word: str  # all of the pronoun, or of the verb whose subject is dropped
    name: str = ".+"  # all of the name
    write: str = r"\g<0>"  # made from the match of `name`
    # The end of the text before the word. A subject goes before what the group "lead" matches.
    before: str = ""
    after: str = ""  # the start of the text after it
    not_before: str = NOTHING
    not_after: str = NOTHING
    plural: bool | None = None  # what the name has to be


@dataclass(frozen=True)
class Rules:
    pronouns: Sequence[Place] = ()  # the first that holds is taken
    subjects: Sequence[Place] = ()
    subject_follows: bool = False  # its verb
    # From a name's first word to the one that refers back, as from "a" to "the". "\0" follows it.
    first_words: Sequence[tuple[str, str]] = ()
    own_article: str = NOTHING  # names whose article has a capital anywhere: "El Salvador"
    elision: tuple[str, str] = (NOTHING, "")  # of that word, before the next
    # Without a parse a phrase ends at its head. From that word on, past "\0": what tells which one.
    complement: str = NOTHING
    nameless: str = NOTHING  # found in a phrase that names nothing
    # How a name starts that can stand alone although it is not proper, and how a plural starts.
    definite: str = NOTHING
    plural: str = NOTHING
    # Found around a proper name, between "\0" and "\1", that has lost its article or is inflected.
    incomplete: str = NOTHING
    unfit: str = NOTHING  # found in a name that fits nowhere
    # Contractions and elisions with the word before. "\0" stands before the name.
    joins: Sequence[tuple[str, str]] = ()
    separator: str = " + "  # between names, and before the last one
    conjunction: str = " + "
    capitalises_nouns: bool = False


class GeneralGrammar:
    uses_brackets = True

    def __init__(self, lang: str, rules: Rules | None = None) -> None:
        self.rules, self._profile = rules or Rules(), get_profile(lang)
        self.capitalises_nouns = self.rules.capitalises_nouns
        self._forms = _forms_of(self._profile)
        lists = {name: frozenset(own.split()) for name, own in data_of(lang, "words").items()}
        # No other pronoun in a name depends on who says it.
        lists["pronouns"] = lists.get("speaker_pronouns", frozenset())
        self.lexicon = WordLists(**lists)  # type: ignore[arg-type]

    def word_at(self, token: Token) -> tuple[int, str]:
        """The start and text of the pronoun that has this token as its head."""
        return token.idx, token.text

    def _features(self, token: Token) -> frozenset[str]:
        word = self.word_at(token)[1].translate(self._profile.ignored).strip("-").replace("’", "'")
        polite = self._forms.get(word) if token.i and token.nbor(-1).is_alpha else None
        listed = polite or self._forms.get(word.lower(), frozenset())
        has_person = any(feature.startswith("Person") for feature in listed)
        tagged = frozenset(token.morph)
        return listed | (tagged & {"Poss=Yes"} if has_person else tagged)

    def is_pronoun(self, span: Span) -> bool:
        is_whole = len(span) < 3 and self.word_at(span[0])[1] == span.text
        return is_whole and not self._features(span[0]).isdisjoint(PRONOUN_KINDS)

    def is_third_person(self, pronoun: Token) -> bool:
        features = self._features(pronoun)
        if self._forms and not features and not pronoun.pos:
            return False  # a relative or the like, since the profile lists all the others
        # Norwegian "sin" is a reflexive too, but says whose a thing is.
        is_reflexive = not features.isdisjoint(("reflexive", "Reflex=Yes"))
        is_reflexive &= features.isdisjoint(("possessive", "Poss=Yes"))
        is_relative = not features.isdisjoint(("relative", "PronType=Rel"))
        return not (is_reflexive or is_relative or self.is_speaker_pronoun(pronoun))

    def is_speaker_pronoun(self, pronoun: Token) -> bool:
        return not self._features(pronoun).isdisjoint(("Person=1", "Person=2"))

    def is_second_person(self, pronoun: Token) -> bool:
        return "Person=2" in self._features(pronoun)

    def is_plural(self, pronoun: Token) -> bool:
        return "Number=Plur" in self._features(pronoun)

    def means_participant(self, pronoun: Token, source: Context) -> bool:
        return True

    def is_possessive(self, pronoun: Token, source: Context) -> bool:
        return not self._features(pronoun).isdisjoint(("possessive", "Poss=Yes"))

    def is_defined(self, before: str, after: str) -> bool:
        return False

    def is_common_noun(self, token: Token) -> bool:
        return False

    def needs_article(self, noun: Token) -> bool:
        return False

    def refer_back(self, phrase: Phrase) -> tuple[str, Sequence[Token]] | None:
        tokens = phrase.tokens
        if not tokens[-1].has_dep():
            span = tokens[0].doc[tokens[0].i : tokens[-1].i + 1]
            if re.search(f"{self.rules.nameless}|{_SENTENCE_END}", span.text):
                return None
            tokens = _with_paired_marks(tokens if phrase.proper else self._completed(tokens))
        return self.first_word(phrase._replace(tokens=tokens))

    def first_word(self, phrase: Phrase) -> tuple[str, Sequence[Token]]:
        """What to write in place of the phrase's start, and the tokens that follow that."""
        first, *rest = phrase.tokens
        is_own = first.is_title and not Context(first.doc).opens_sentence(first)
        if is_own or re.match(self.rules.own_article, first.doc[first.i : first.i + 2].text):
            return "", phrase.tokens
        second = rest[0].text if rest else ""
        for pattern, word in self.rules.first_words:
            if match := re.match(f"(?:{pattern})(?=\0)", f"{first.lower_}\0{second}"):
                words = re.sub(*self.rules.elision, match.expand(word) + first.whitespace_ + second)
                return (
                    (words, rest[1:]) if rest and " " not in words else (match.expand(word), rest)
                )
        return "", phrase.tokens

    def _completed(self, tokens: list[Token]) -> list[Token]:
        last = tokens[-1]
        following = last.doc[last.i + 1 : last.i + 1 + _LONGEST_COMPLEMENT]
        text = f"{last.text}\0{last.whitespace_}{following.text_with_ws}"
        match = re.match(self.rules.complement, text)
        end = last.idx + match.end() - 1 if match else 0
        added = [token for token in following if token.idx < end]
        return tokens + added if added and end_of(added[-1]) == end else tokens

    def enumerate(self, names: list[str]) -> str:
        return self.rules.conjunction.join([self.rules.separator.join(names[:-1]), names[-1]])

    def cite(self, name: Name) -> Name:
        return name

    def replace_pronoun(self, pronoun: Token, name: Name, source: Context) -> list[Change]:
        start, word = self.word_at(pronoun)
        found = self._place(self.rules.pronouns, start, start + len(word), name, source)
        if found is None:
            return []
        text = in_case(found[1], word[0].isupper(), shouted=False)
        return [self._joined(Change(start, start + len(word), text), source)]

    def add_subject(self, verb: Token, name: Name, source: Context) -> list[Change]:
        found = self._place(self.rules.subjects, verb.idx, end_of(verb), name, source)
        if found is None:
            return []
        start, text = found
        if self.rules.subject_follows:
            return [Change(end_of(verb), end_of(verb), f" {text}")]
        text += " " * source.has_spaces
        first = re.compile(r"\w*").findall(source.text, start, end_of(verb))[0]
        if first.istitle() and source.has_spaces:
            return [Change(start, start + len(first), in_case(text, True, False) + first.lower())]
        return [self._joined(Change(start, start, text), source)]

    def replace_noun(self, span: Span, phrase: Phrase, name: Name, source: Context) -> list[Change]:
        return []

    def stands_alone(self, name: Name, source: Context) -> bool:
        """Whether the name is a whole noun phrase that picks out its entity."""
        rules, text, tokens = self.rules, source.text, name.phrase.tokens
        if len(name.text) > _LONGEST or re.search(rules.unfit, name.text):
            return False
        if re.match(rules.definite, name.text, re.IGNORECASE):
            return True
        start, end = tokens[0].idx, end_of(tokens[-1])
        around = (
            f"{text[max(start - _WINDOW, 0) : start]}\0{name.text}\1{text[end : end + _WINDOW]}"
        )
        return name.phrase.proper and not re.search(rules.incomplete, around)

    def _place(
        self, places: Sequence[Place], start: int, end: int, name: Name, source: Context
    ) -> tuple[int, str] | None:
        """Where to write what, if the name fits."""
        if not places or not self.stands_alone(name, source):
            return None
        text = source.text
        word = text[start:end].translate(self._profile.ignored)
        # Where the window cuts the text, "^" must not take that for its start.
        before = "…" * (start > _WINDOW) + text[max(start - _WINDOW, 0) : start]
        after = text[end : end + _WINDOW]
        is_plural = name.phrase.coordinated or bool(re.match(self.rules.plural, name.text, re.I))
        for place in places:
            if (
                re.fullmatch(place.word, word, re.IGNORECASE)
                and place.plural in (None, is_plural)
                and (named := re.fullmatch(place.name, name.text))
                and re.match(place.after, after, re.IGNORECASE)
                and not re.match(place.not_after, after, re.IGNORECASE)
                and not _ends_in(place.not_before, before)
                and (preceding := _ends_in(place.before, before))
            ):
                lead = preceding.groupdict().get("lead") or ""
                return start - len(lead), named.expand(place.write)
        return None

    def _joined(self, change: Change, source: Context) -> Change:
        start, end, text = change
        before = source.text[max(start - _WINDOW, 0) : start]
        for pattern, joined in self.rules.joins:
            if match := re.search(pattern, both := f"{before}\0{text}"):
                start -= len(before) - match.start()
                return Change(start, end, match.expand(joined) + both[match.end() :])
        return Change(start, end, text)


def _with_paired_marks(tokens: list[Token]) -> list[Token]:
    """With the partner of a lone quotation mark or bracket if that stands next to them, and else
    without the marks."""
    doc, start, end = tokens[0].doc, tokens[0].i, tokens[-1].i + 1
    before, after = list(doc[max(start - 1, 0) : start]), list(doc[end : end + 1])
    for own in (tokens, tokens + after, before + tokens):
        marks = "".join(token.text for token in own if token.text in _MARKS)
        for pair in _PAIRS * 2:
            marks = marks.replace(pair, "")
        if not marks:
            return own
    return [token for token in tokens if token.text not in _MARKS] or tokens


def _ends_in(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(f"(?:{pattern})\\Z", text, re.IGNORECASE)


@cache
def _forms_of(profile: Profile) -> dict[str, frozenset[str]]:
    """Each pronoun's features and kinds. Only the polite ones have a capital."""
    forms: dict[str, frozenset[str]] = {}
    for entry in profile.data.get("pronouns", ()):
        for kind in PRONOUN_KINDS:
            for word in entry.get(kind, "").split():
                word = word if entry.get("polite") else word.lower()
                # The first entry of a word decides its person.
                forms[word] = forms.get(word, frozenset(entry.get("features", "").split("|"))) | {
                    kind
                }
    return forms


def grammar_of(lang: str, dictionary: Lexicon) -> Grammar:
    """`LANG/grammar.py` has `RULES` for the general grammar, or a `make_grammar` of its own."""
    module = code_of(lang, "grammar")
    if module and hasattr(module, "make_grammar"):
        return module.make_grammar(dictionary)
    return GeneralGrammar(lang, module.RULES if module else None)
