"""Chooses among the forms of an entity's name: the most used, or the full one that it shortens."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from spacy.tokens import Token

from spacy_latentcoref.entities.record.clusters import Mention
from spacy_latentcoref.entities.record.edges import bare
from spacy_latentcoref.entities.record.phrases import IDENTIFIER
from spacy_latentcoref.entities.record.traits import GENDER_NAMES
from spacy_latentcoref.languages.context import is_word
from spacy_latentcoref.languages.grammar import Phrase
from spacy_latentcoref.languages.names import Name, fold, name_words, parse_name
from spacy_latentcoref.text.facts import DocFacts

# A full name that does not introduce the entity yields to a short one this many times as frequent.
_RARER = 5
# An alias this much rarer than the name is more often a wrong link, unless they share a word.
_STRAY = 30


@dataclass(eq=False)
class Form:
    """One wording, with its first mention that is not in capitals."""

    mention: Mention
    phrase: Phrase
    words: tuple[str, ...]  # without titles
    count: int = 0


class Forms:
    def __init__(self, source: DocFacts) -> None:
        self._source, self._lexicon = source, source.grammar.lexicon
        self._known = name_words(source.doc.lang_)

    def words(self, phrase: Phrase, titles: bool = False) -> tuple[str, ...]:
        """What two phrases must share to count as the same name."""
        words = [bare(token.lower_) for token in phrase.tokens if is_word(token)]
        kept = [word for word in words if word not in self._lexicon.determiners]
        if not phrase.proper:
            kept = [word for word in kept if word not in self._lexicon.passing]
        if phrase.proper and not titles:
            kept = [word for word in kept if not self._known.title(word)] or kept
        return tuple(kept or words or [phrase.head.lower_])

    def count(self, phrases: Iterable[tuple[Mention, Phrase]]) -> list[Form]:
        """In order of first use. A name takes an article if it mostly has one."""
        uses: dict[tuple[str, ...], list[tuple[Mention, Phrase]]] = {}
        for use in phrases:
            uses.setdefault(tuple(map(fold, self.words(use[1], titles=True))), []).append(use)
        forms = []
        for own in uses.values():
            usual = [use for use in own if not use[1].head.is_upper] or own
            articled = [use for use in usual if use[1].tokens[0].lower_ in self._known.articles]
            has_article = own[0][1].proper and 2 * len(articled) > len(own)
            mention, phrase = (articled if has_article else usual)[0]
            forms.append(Form(mention, phrase, self.words(phrase), len(own)))
        return forms

    def name(self, forms: list[Form], person: bool) -> Form:
        if len(forms) == 1:
            return forms[0]
        shared = Counter(word for form in forms for word in set(form.words))
        usual = max(forms, key=lambda form: (form.count, max(shared[w] for w in form.words)))
        if person and len(usual.words) > 1:
            return usual
        # A first full name stands however often the text shortens it, as "Ida Lund" does for
        # "Lund", but not for "Ida" or "Mrs. Lund".
        is_surname = usual.words == forms[0].words[-1:] and len(usual.phrase.tokens) == 1
        stands = not person or is_surname or usual.count <= _STRAY
        fuller = [
            form
            for form in forms
            if _RARER * form.count >= usual.count or (form is forms[0] and stands)
            if self._completes(form, usual, form is forms[0], person)
            or _parsed(usual, person).abbreviates(_parsed(form, person))
        ]
        return max(fuller, key=lambda form: form.count, default=usual)

    def aliases(self, forms: list[Form], person: bool, gender: str | None) -> list[Form]:
        """Most used first, without those that only a slip of the tagger or of a link explains."""
        if len(forms) < 2:
            return forms
        ranked = sorted(forms, key=lambda form: -form.count)
        usual, known = ranked[0], {word for form in ranked if form.count > 1 for word in form.words}
        name = _parsed(self.name(forms, person), person)

        def is_alias(form: Form) -> bool:
            own = _parsed(form, person)
            # "Mrs. John" is no name of John's, though a mention of him may stand inside it.
            if gender and GENDER_NAMES.get(own.gender, gender) != gender:
                return False
            is_relative = person and own.given and name.given and own.surname == name.surname
            if is_relative and form.count == 1 and not own.may_be(name):
                return False
            if form is not usual and form.count == 1 and _is_fragment(form.phrase):
                return False
            if set(usual.words) < set(form.words):
                return self._completes(form, usual, form is forms[0], person)
            return _STRAY * form.count > usual.count or known.issuperset(form.words)

        return list(filter(is_alias, ranked))

    def nouns(self, forms: list[Form]) -> list[Form]:
        """Those that tell which one is meant, then a wording that the text uses far more than the
        first, then all in order of first use."""
        if len(forms) < 2:
            return forms
        first, usual = forms[0], max(forms, key=lambda form: form.count)
        telling = [form for form in forms if self.is_labelled(form.phrase)]
        telling += [form for form in forms if self._classifies(form, first)]
        return list(
            dict.fromkeys(
                [*telling, usual if usual.count > _RARER * first.count else first, *forms]
            )
        )

    def tells_more(self, full: Phrase, own: Phrase) -> bool:
        """Trading one name or description for another would lose as much as it gains. But "the
        disease" says nothing that "glaucoma" or "the eye infection" does not."""
        words, whole = set(self.words(own)), self.words(full)
        if words < set(whole) or own.proper or full.proper:
            return words < set(whole) or not own.proper
        is_term = len(full.tokens) == len(whole) and full.head.pos_ == "NOUN"
        is_term |= len(self.added_nouns(full, own)) > 1 and full.head.i < own.head.i
        return self.is_labelled(full) > self.is_labelled(own) or (is_term and len(words) == 1)

    def added_nouns(self, full: Phrase, own: Phrase) -> list[Token]:
        """They tell which one is meant, where the "old" of "the old house" only describes it."""
        known = set(self.words(own))
        added = (token for token in full.tokens if token.lower_ not in known)
        return [t for t in added if t.pos_ in ("", "NOUN", "PROPN") or t.ent_type_ == "NORP"]

    def is_labelled(self, phrase: Phrase) -> bool:
        """Whether it has a name or an identifier, as "the Form1 form" and "the 2023 model" do."""
        source, tokens = self._source, [own for own in phrase.tokens if own.i <= phrase.head.i]
        return not phrase.coordinated and any(
            IDENTIFIER.search(token.text)
            or (token.text[0].isdigit() and token != tokens[0])
            or (token.is_upper and len(token) > 1 and not tokens[0].is_upper & phrase.head.is_upper)
            or (token.is_title and token != phrase.head and not source.opens_sentence(token))
            for token in tokens
            if token.lower_ not in self._lexicon.pronouns
        )

    def _classifies(self, full: Form, short: Form) -> bool:
        """As "the backup server" does "the server"."""
        head, added = full.phrase.head, self.added_nouns(full.phrase, short.phrase)
        is_same = head.lower_ == short.phrase.head.lower_ and {*short.words} < {*full.words}
        return is_same and any(token.pos and token.i < head.i for token in added)

    def _completes(self, full: Form, short: Form, introduces: bool, person: bool) -> bool:
        if len(full.words) <= len(short.words) or full.phrase.coordinated:
            return False
        if not set(short.words) < set(full.words):  # "Dali" for "Salvador Dalí", or a nickname
            return _parsed(short, person).shortens(_parsed(full, person))
        added = set(full.words).difference(short.words)
        tokens = [token for token in full.phrase.tokens if bare(token.lower_) in added]
        has_verb = any(token.pos_ == "VERB" and token.is_lower for token in tokens)
        if person and (has_verb or added & self._lexicon.prepositions):
            return False
        is_epithet = all(token.is_lower for token in tokens) and not short.phrase.head.is_lower
        if is_epithet or added & self._lexicon.possessive_markers:
            return False  # "the true Italy"
        if not person:  # A later "Rust 2024" is one kind of "Rust".
            return introduces or full.count > 1 or full.words[-1] not in added
        return full.count > 1 or not any(map(self._is_ordinary, tokens))

    def _is_ordinary(self, token: Token) -> bool:
        """Whether the word owes its capital to its place, as in "Whereupon Hale"."""
        is_common = token.is_stop or token.lower_ in self._source.lower_case_words
        return is_common and self._source.opens_sentence(token)


def _parsed(form: Form, person: bool) -> Name:
    return parse_name([token.text for token in form.phrase.tokens], form.phrase.head.lang_, person)


def _is_fragment(phrase: Phrase) -> bool:
    """As "International" is of "the International Fund"."""
    last = phrase.tokens[-1]
    following = [token for token in last.doc[last.i + 1 : last.i + 3] if not token.is_space][:1]
    return last.text in name_words(last.lang_).particles or any(
        t.ent_iob_ == "I" and t.is_title and t.pos_ == last.pos_ for t in following
    )
