"""Chooses among the forms of an entity's name: the most used, or the full one that it shortens."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from spacy.tokens import Token

from spacy_latentcoref.entities.record.clusters import Mention
from spacy_latentcoref.entities.record.tidying import NAME_PARTICLES, bare
from spacy_latentcoref.languages.context import is_word
from spacy_latentcoref.languages.grammar import Grammar, Phrase, WordLists
from spacy_latentcoref.text.facts import DocFacts

# A full name that does not introduce the entity yields to a short one this many times as frequent.
_RARER = 5
# An alias this much rarer than the name is more often a wrong link, unless they share a word.
_STRAY = 30


@dataclass
class Form:
    """One wording, with its first mention that is not in capitals."""

    mention: Mention
    phrase: Phrase
    words: tuple[str, ...]  # without titles
    count: int = 0
    is_fragment: bool = True  # it stands only inside longer names


def words_of(phrase: Phrase, lexicon: WordLists, titles: bool = False) -> tuple[str, ...]:
    """What two phrases must share to count as the same name."""
    words = [bare(token.lower_) for token in phrase.tokens if is_word(token)]
    words = words or [phrase.head.lower_]
    kept = [
        word
        for word in words
        if word not in lexicon.determiners and (titles or word.rstrip(".") not in lexicon.titles)
    ]
    return tuple(kept or words)


def count_forms(phrases: Iterable[tuple[Mention, Phrase]], lexicon: WordLists) -> list[Form]:
    """In order of first use."""
    forms: dict[tuple[str, ...], Form] = {}
    # Of a name's uses with an article: the first, and their number.
    articled: dict[tuple[str, ...], Form] = {}
    for mention, phrase in phrases:
        key = tuple(word.rstrip(".") for word in words_of(phrase, lexicon, titles=True))
        if key not in forms:
            forms[key] = Form(mention, phrase, words_of(phrase, lexicon))
        form = forms[key]
        form.count += 1
        form.is_fragment &= _is_fragment(phrase)
        if form.phrase.head.is_upper and not phrase.head.is_upper:
            form.mention, form.phrase = mention, phrase
        if phrase.proper and phrase.tokens[0].lower_ in lexicon.definite_articles:
            articled.setdefault(key, Form(mention, phrase, form.words)).count += 1
    for key, own in articled.items():
        if 2 * own.count > forms[key].count and not own.phrase.head.is_upper:
            forms[key].mention, forms[key].phrase = own.mention, own.phrase
    return list(forms.values())


def _is_fragment(phrase: Phrase) -> bool:
    """As "International" is of "the International Fund"."""
    last = phrase.tokens[-1]
    following = [token for token in last.doc[last.i + 1 : last.i + 3] if not token.is_space][:1]
    is_cut = last.text in NAME_PARTICLES
    return is_cut or any(
        t.ent_iob_ == "I" and t.is_title and t.pos_ == last.pos_ for t in following
    )


class Chooser:
    def __init__(self, source: DocFacts, grammar: Grammar, person: bool) -> None:
        self._source, self._grammar, self._person = source, grammar, person

    def name(self, forms: list[Form]) -> Form:
        shared = Counter(word for form in forms for word in set(form.words))
        usual = max(forms, key=lambda form: (form.count, max(shared[w] for w in form.words)))
        if self._person and len(usual.words) > 1:
            return usual
        fuller = [
            form
            for form in forms
            if (_abbreviates(usual, form) or self._completes(form, usual, form is forms[0]))
            and (
                _RARER * form.count >= usual.count
                or (form is forms[0] and self._needs(form, usual))
            )
        ]
        return max(fuller, key=lambda form: form.count, default=usual)

    def aliases(self, forms: list[Form]) -> list[Form]:
        """Most used first, without those that only a slip of the tagger or of a link explains."""
        ranked = sorted(forms, key=lambda form: -form.count)
        usual, known = ranked[0], {word for form in ranked if form.count > 1 for word in form.words}

        def is_alias(form: Form) -> bool:
            if form is not usual and form.is_fragment:
                return False
            if set(usual.words) < set(form.words):
                if form.count == 1 and usual.count > _STRAY and self._has_run_on(form, usual):
                    return False
                return self._completes(form, usual, form is forms[0])
            return _STRAY * form.count > usual.count or known.issuperset(form.words)

        return list(filter(is_alias, ranked))

    def nouns(self, forms: list[Form]) -> list[Form]:
        """In order of first use, but after all a wording that the text uses far more."""
        usual = max(forms, key=lambda form: form.count)
        return [usual, *forms] if usual.count > _RARER * forms[0].count else forms

    def _has_run_on(self, form: Form, usual: Form) -> bool:
        """Whether a capitalised neighbour got into the name, as in "Whereupon Hale"."""
        first = form.phrase.tokens[0]
        if any(token.text == "-" for token in form.phrase.tokens) or first.text == "I.":
            return True
        if first.lower_ in usual.words or first.lower_ != form.words[0]:
            return False
        return self._source.opens_sentence(first) or first.ent_type_ not in ("PERSON", "PER")

    def _needs(self, introduction: Form, usual: Form) -> bool:
        """Whether a first full name stands however often the text shortens it, as "Ida Lund" does
        for "Lund", but not for "Ida" or "Mrs. Lund"."""
        is_surname = usual.words == introduction.words[-1:] and len(usual.phrase.tokens) == 1
        return not self._person or is_surname or usual.count <= _STRAY

    def _completes(self, full: Form, short: Form, introduces: bool) -> bool:
        if not set(short.words) < set(full.words) or full.phrase.coordinated:
            return False
        lexicon = self._grammar.lexicon
        added = set(full.words).difference(short.words)
        tokens = [token for token in full.phrase.tokens if bare(token.lower_) in added]
        if added & lexicon.possessive_markers:
            return False
        has_verb = any(token.pos_ == "VERB" and token.is_lower for token in tokens)
        if self._person and (has_verb or added & lexicon.prepositions):
            return False
        if all(token.is_lower for token in tokens) and not short.phrase.head.is_lower:
            return False  # "the true Italy"
        is_attested = full.count > 1 or (introduces and not self._person)
        return is_attested or not any(map(self._is_ordinary, tokens))

    def _is_ordinary(self, token: Token) -> bool:
        """Whether the word owes its capital to its place."""
        first = self._source.opens_sentence(token)
        return first and token.lower_ in self._source.lower_case_words and self._person


def _abbreviates(short: Form, full: Form) -> bool:
    if len(short.words) > 1 or len(full.words) < 2:
        return False
    tokens = [token for token in full.phrase.tokens if token.lower_ in full.words]
    initials = "".join(token.lower_[0] for token in tokens)
    capitals = "".join(token.lower_[0] for token in tokens if token.is_title)
    return short.words[0].replace(".", "") in (initials, capitals)
