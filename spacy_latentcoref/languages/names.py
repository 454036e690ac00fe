"""The one parser of names. It reads plain strings, so it serves Docs, hints and indexes alike.

What a language knows is in `LANG/names.json`, on top of `xx/names.json`, which holds what crosses
borders. There, "doctor/dr" are spellings of one word, and a star marks the spellings that the
features of stored weights read, which must stay as they are.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.languages.profile import COMMON, GENDERS, Profile, get_profile

# The kinds of title: "Mrs.", "Captain", "Aunt" and "CEO". A post is no part of what one is called.
HONORIFIC, RANK, KIN, POST = "honorific", "rank", "kin", "post"
# In words. No search for the edges of a name needs to go further.
LONGEST_NAME = 6

# Latin accents, Arabic vowel signs and the tatweel. Other scripts' marks tell words apart.
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f\u0640]")
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", ".": ""}
)
_PUNCTUATION = ',;:!?"“”„«»‘()[]*_'
_INITIALS = re.compile(r"(?:[^\W\d_]\.){2,}")
_SEPARATOR = re.compile("[·•・]")
_LONGEST_UNSPACED = 4


@lru_cache(1 << 14)
def fold(word: str) -> str:
    """The word without case, accents and full stops."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", word.casefold()))
    return unicodedata.normalize("NFC", plain).translate(_LETTERS)


class Title(NamedTuple):
    word: str  # folded and in full: "doctor" for "Dr."
    kind: str
    gender: int  # MASCULINE, FEMININE or COMMON
    married: bool | None = None  # a married title may come with the husband's given name


class NameWords:
    """What a language knows about names. All words are folded."""

    def __init__(self, data: Mapping[str, Any], profile: Profile) -> None:
        general = data_of("xx", "names")

        def spellings(key: str) -> list[list[str]]:
            return _spellings(f"{general.get(key, '')} {data.get(key, '')}")

        def words(key: str) -> frozenset[str]:
            return frozenset(fold(word) for own in spellings(key) for word in own)

        def in_full(key: str) -> dict[str, str]:
            return {fold(word): fold(own[0]) for own in spellings(key) for word in own}

        # A profile that a user has registered may list titles of its own.
        self.titles = {
            fold(word): Title(fold(word), RANK, GENDERS[gender])
            for gender, listed in profile.data.get("titles", {}).items()
            for word in listed.split()
        }
        for group in data.get("titles", ()):
            facts = group["kind"], GENDERS[group.get("gender", "either")], group.get("married")
            for own in _spellings(group["words"]):
                self.titles |= dict.fromkeys(map(fold, own), Title(fold(own[0]), *facts))
        self.also_names = words("also_names")  # titles that are names too, as "King" and "Earl"
        self.legal_forms, self.suffixes = in_full("legal_forms"), in_full("suffixes")
        self.leading_legal_forms = words("leading_legal_forms")
        # "SA" is a legal form, and "Sá" a surname.
        self._capitalised = {
            fold(w) for own in spellings("legal_forms") for w in own if w.isupper()
        }
        self.credentials = words("credentials")  # "PhD"
        self.particles = words("particles")  # as in "van der Berg"
        self.articles, self.conjunctions = words("articles"), words("conjunctions")
        self.and_others = words("and_others")  # the "et" of "Lund et al."
        self.naming_verbs = words("naming_verbs")  # as in "a dog called Rex"
        self.links = words("links")  # as in "Bank of Spain"
        self.possessives = words("possessives")
        self.greetings, self.epithets = words("greetings"), words("epithets")  # "Dear", "old"
        self.weekdays = words("weekdays")
        # Nouns that say of what type an entity is, where a dictionary's first sense does not.
        self.kinds = {w: kind for kind, own in data.get("kinds", {}).items() for w in own.split()}
        self.all_words = self.greetings.union(
            self.titles, self.epithets, self.particles, self.weekdays
        )
        self.long_surnames = words("long_surnames")
        self.unspaced: bool = data.get("unspaced", False)
        self.two_surnames: bool = data.get("two_surnames", False)
        formal_names = defaultdict(set)
        for formal, *nicknames in spellings("nicknames"):
            for nickname in nicknames:
                formal_names[fold(nickname)].add(fold(formal))
        self.formal_names = {nickname: frozenset(own) for nickname, own in formal_names.items()}

    def title(self, word: str) -> Title | None:
        """Of a word as it is written."""
        return self.titles.get(fold(word))

    def legal_form(self, word: str) -> str | None:
        is_word = word.isalpha() and word.istitle() and fold(word) in self._capitalised
        return None if is_word else self.legal_forms.get(fold(word))

    def is_same_given_name(self, one: str, other: str) -> bool:
        """Whether two folded words are equal, or one is the other's initial or nickname."""
        if min(len(one), len(other)) == 1 and not self.unspaced:
            return one[0] == other[0]
        formal = self.formal_names
        return bool({one, *formal.get(one, ())} & {other, *formal.get(other, ())})


def _spellings(listed: str) -> list[list[str]]:
    return [entry.split("/") for entry in listed.replace("*", "").split()]


def name_words(lang: str) -> NameWords:
    return _name_words(lang, get_profile(lang))


@cache
def _name_words(lang: str, profile: Profile) -> NameWords:
    return NameWords(data_of(lang, "names"), profile)


@dataclass(frozen=True)
class Name:
    """All parts are folded. A name of one word has it as `surname`, be it one or not, and a title
    alone has none. Of a name that is no person's, `given` holds all words but the last."""

    titles: tuple[Title, ...]
    given: tuple[str, ...]  # an initial is one letter
    surname: str  # with its particles
    suffix: str  # "junior", "iii"
    legal_form: str  # in full
    is_person: bool = field(compare=False)
    # The words that were parsed, from `start` to `end`, are the name without any greeting, post
    # or possessive ending. Those from `core` on are without titles as well.
    start: int = field(compare=False)
    core: int = field(compare=False)
    end: int = field(compare=False)
    known: NameWords = field(compare=False, repr=False)

    @property
    def title(self) -> Title | None:
        """The one that says most: in "Dr. Mrs. Hale" the second. A post comes last."""
        return min(self.titles, key=lambda t: (t.gender == COMMON, t.kind == POST), default=None)

    @property
    def gender(self) -> int:
        """MASCULINE or FEMININE if a title shows it, else 0."""
        return next((title.gender for title in self.titles if title.gender != COMMON), 0)

    @property
    def words(self) -> tuple[str, ...]:
        """The given names and the surname, word by word."""
        return (*self.given, *self.surname.split())

    @property
    def key(self) -> str:
        """Equal for spellings of one name: "ACME Corp." and "Acme Corporation", "Dr Álvarez" and
        "Doctor Alvarez". A title counts, for Mr. Hale is not Mrs. Hale; a post does not."""
        title = self.title
        called = title.word if title and (title.kind != POST or not self.surname) else ""
        return " ".join(filter(None, (called, *self.words, self.suffix, self.legal_form)))

    def conflicts(self, other: "Name") -> bool:
        """Whether titles, suffixes or legal forms tell the two apart, whatever their words."""
        pairs: list[tuple[Any, Any]] = [(self.gender, other.gender), (self.suffix, other.suffix)]
        married = {title.married for title in (*self.titles, *other.titles)}
        forms, others = set(self.legal_form.split()), set(other.legal_form.split())
        return (
            any(one and two and one != two for one, two in pairs)
            or married >= {True, False}
            or not (forms <= others or others <= forms)
        )

    def may_be(self, other: "Name") -> bool:
        """Whether both can name one bearer. Only the text can say that they do, and that "Mrs.
        John Hale" is not "John Hale"."""
        if self.conflicts(other) or not (self.surname and other.surname):
            return self.key == other.key
        return self._fits(other) or other._fits(self)

    def shortens(self, full: "Name") -> bool:
        """Whether it can name the same bearer with less: "Hale", "T. Hale" or "Tim Hale" for
        "Timothy Hale", and "Acme" for "Acme Tools Ltd"."""
        is_less = self._size() < full._size()
        return is_less and bool(self.surname) and not self.conflicts(full) and self._fits(full)

    def abbreviates(self, full: "Name") -> bool:
        """Whether it is the acronym: "FDA" for "Food and Drug Administration"."""
        parts = [part for word in full.words for part in word.split("-") if part]
        if len(parts) < 2 or (len(self.words) > 1 and any(len(word) > 1 for word in self.words)):
            return False
        known, letters = full.known, "".join(self.words)
        small = known.links | known.conjunctions | known.articles
        initials = {
            "".join(part[0] for part in parts if part not in left_out)
            for left_out in ((), small, small - {"&"})
        }
        initials |= {own + full.legal_form[:1] for own in initials}
        return len(letters) > 1 and letters in initials

    def _size(self) -> tuple[int, int]:
        return len(self.words), sum(map(len, (*self.words, self.suffix, self.legal_form)))

    def _fits(self, full: "Name") -> bool:
        """Whether it says nothing that the other name does not."""
        own, whole, same = self.words, full.words, self.known.is_same_given_name
        if "".join(own) == "".join(whole) or self.abbreviates(full):
            return True
        if not (self.is_person and full.is_person):
            if self.known.unspaced:
                return "".join(whole).startswith("".join(own))
            return own == whole[: len(own)] or own == whole[-len(own) :]
        surnames = {full.surname, whole[-1]}
        if self.known.two_surnames and len(full.given) > 1:
            surnames.add(full.given[-1])
        if not self.given:
            # "Miss Daisy" and "Sir Walter" go by a given name, and "Mr. Paul" does not.
            is_formal = any(t.kind == HONORIFIC and t.married is not False for t in self.titles)
            first = (full.given or whole)[0]
            is_given = not is_formal and (len(first) > 1 or self.known.unspaced)
            return self.surname in surnames or (is_given and same(self.surname, first))
        if own == full.given[: len(own)]:  # "Mary Ann" for "Mary Ann Evans"
            return True
        if self.surname not in surnames or not full.given or not same(own[0], whole[0]):
            return False
        middle = iter(full.given[1:])
        return all(any(same(word, other) for other in middle) for word in self.given[1:])


class _Word(NamedTuple):
    text: str
    key: str
    start: int
    end: int


def parse_name(words: str | Sequence[str], lang: str, person: bool = True) -> Name:
    """`words` are a name's tokens, or its text. Only a `person` has titles, initials and a suffix,
    which keeps "General Motors" whole. A name with a legal form is never a person's."""
    return _parse(
        tuple(words.split() if isinstance(words, str) else words), name_words(lang), person
    )


@lru_cache(1 << 14)
def _parse(tokens: tuple[str, ...], known: NameWords, person: bool) -> Name:
    words = _unspaced(tokens, known) if known.unspaced else _spaced(tokens, known)
    while len(words) > 1 and words[-1].key in known.possessives:
        words.pop()
    start, end = (words[0].start, words[-1].end) if words else (0, 0)
    # Dutch "De Vries" is a surname, and "de heer De Vries" has an article.
    if len(words) > 1 and words[0].key in known.articles:
        is_particle = person and words[0].key in known.particles
        if not is_particle or (len(words) > 2 and words[1].key in known.titles):
            del words[0]
    legal_form = _take_legal_form(words, known)
    person = person and not legal_form
    titles: list[Title] = []
    suffix, surname = "", len(words) - 1
    if person:
        while len(words) > 1 and words[0].key in known.greetings:
            start = words[1].start
            del words[0]
        while len(words) > 2 and words[-1].key in known.credentials:
            end = words[-2].end
            words.pop()
        if len(words) > 1 and words[-1].key in known.suffixes:
            suffix = known.suffixes[words.pop().key]
        titles, start = _take_titles(words, known, start)
        words = _personal(words, known)
        surname = len(words) - 1
        while surname > 0 and words[surname - 1].key in known.particles:
            if surname == 1 and len(words) > 2 and words[0].text.istitle():
                break  # "Al de Vries"
            surname -= 1
    keys = [word.key for word in words]
    keys = keys if person else ["&" if key in known.conjunctions else key for key in keys]
    core = min((word.start for word in words), default=end)
    given, last = tuple(keys[:surname]), " ".join(keys[surname:])
    return Name(tuple(titles), given, last, suffix, legal_form, person, start, core, end, known)


def _spaced(tokens: Sequence[str], known: NameWords) -> list[_Word]:
    """The same words however the name was tokenised: "Jean", "-", "Luc" and "C", "#" are one."""
    words: list[_Word] = []
    for i, token in enumerate(tokens):
        text = token.strip().strip(_PUNCTUATION)
        key = fold(text)
        if words and (not text.strip("-#+.") or words[-1].key.endswith("-")) and text:
            last = words.pop()
            words.append(_Word(last.text + text, last.key + key, last.start, i + 1))
        elif key:
            ending = max(filter(key.endswith, known.possessives), key=len, default="")
            if i == len(tokens) - 1 and key != ending:
                text, key = text[: len(text) - len(ending)], key.removesuffix(ending)
            words.append(_Word(text, key, i, i + 1))
    return words


def _unspaced(tokens: Sequence[str], known: NameWords) -> list[_Word]:
    """Cuts the titles and legal forms off a name that is written without spaces."""
    text = "".join(token.strip() for token in tokens)
    if text.isascii():
        return _spaced(tokens, known)
    token_of = [i for i, token in enumerate(tokens) for _ in token.strip()]
    affixes = sorted((*known.titles, *known.legal_forms, *known.possessives), key=len, reverse=True)
    cuts = [len(text)]
    while found := next((a for a in affixes if text.endswith(a, 0, cuts[0])), None):
        cuts.insert(0, cuts[0] - len(found))
    leading = next((len(a) for a in affixes if a in known.titles and text.startswith(a)), 0)
    cuts = sorted({0, leading, *cuts})
    return [
        _Word(text[low:high], fold(text[low:high]), token_of[low], token_of[high - 1] + 1)
        for low, high in pairwise(cuts)
    ]


def _take_legal_form(words: list[_Word], known: NameWords) -> str:
    forms: list[str] = []
    while len(words) > 1 and (form := known.legal_form(words[-1].text)):
        forms.insert(0, form)
        words.pop()
        if len(words) > 1 and words[-1].key in known.conjunctions:  # "Lund & Co."
            words.pop()
    if len(words) > 1 and words[0].key in known.leading_legal_forms:
        forms.insert(0, words.pop(0).key)
    return " ".join(forms)


def _take_titles(words: list[_Word], known: NameWords, start: int) -> tuple[list[Title], int]:
    """The titles, and where the name starts once its posts are left out."""
    titles = []
    while known.unspaced and len(words) > 1 and words[-1].key in known.titles:
        titles.append(known.titles[words.pop().key])
    count, is_post = 0, False
    for i, word in enumerate(words):
        title, is_last = known.titles.get(word.key), i == len(words) - 1
        if not title or (i and len(word.key) == 1):
            continue
        # What stands before a title belongs to it, as in "Acme CEO" and "Prime Minister". But
        # "James Earl Jones", "Mr. King" and "John Chancellor" have no such title.
        if word.key in known.also_names and (i > count or (i and is_last)):
            continue
        if is_last and i > count:
            continue
        if title.kind == HONORIFIC and i > count and words[i - 1].key not in known.conjunctions:
            start = word.start
        titles.append(title)
        count, is_post = i + 1, title.kind == POST or (is_post and title.kind == RANK)
        start = words[count].start if is_post and not is_last else start
    del words[:count]
    return titles, start


def _personal(words: list[_Word], known: NameWords) -> list[_Word]:
    """The given names one by one, and then the surname."""
    if known.unspaced and len(words) == 1 and not words[0].key.isascii():
        word = words[0]
        parts = [part for part in _SEPARATOR.split(word.key) if part]
        if len(parts) == 1 and len(word.key) <= _LONGEST_UNSPACED:
            size = 2 if word.key[:2] in known.long_surnames else 1
            parts = [word.key[size:], word.key[:size]]
        return [word._replace(key=part) for part in parts if part]
    split = []
    for word in words[:-1]:
        keys = word.key if _INITIALS.fullmatch(word.text) else [word.key]
        split += [word._replace(key=key) for key in keys]
    return split + words[-1:]
