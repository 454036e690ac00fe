"""The keys under which a name is looked up, and what tells two names apart.

`LANG/collections.json` has what a language knows beyond the parser of names, on top of `xx`'s.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.languages.names import Name, fold, parse_name

# How well a key picks out its bearer. FULL: "Tim Cook", "Oslo". VAGUE: "Mr. Cook" or "the Senate",
# where the document says no more. SHORT: "Cook", for one whom the document also names in full.
FULL, VAGUE, SHORT = range(3)
SHORTEST_ACRONYM, _LONGEST_ACRONYM = 3, 6


class Known:
    def __init__(self, lang: str) -> None:
        general, data = data_of("xx", "collections"), data_of(lang, "collections")

        def words(part: str) -> frozenset[str]:
            return frozenset(map(fold, f"{general.get(part, '')} {data.get(part, '')}".split()))

        self.group_words = words("group_words")  # as in "SoftBank Group"
        self.common_surnames = words("common_surnames")
        self.generic_words = words("generic_words")  # as in "the Ministry of Health"
        self.posts = words("posts")  # that end a description of a person, besides the titles
        self.labels = words("labels")  # "Figure", "Section": parts of the document itself
        self.capitalises_nouns: bool = data.get("capitalises_nouns", False)
        # Countries and the like: the key of each of their names, with that of the first.
        self.places: dict[str, str] = {}
        for entry in data.get("places", ()):
            keys = [_joined(parse_name(own, lang, False).words) for own in entry.split("/")]
            self.places |= dict.fromkeys(keys, keys[0])


known_in = cache(Known)


@dataclass(frozen=True)
class Reading:
    """A name as the index compares it."""

    name: Name
    words: tuple[str, ...]  # without "Group" and the like
    keys: tuple[str, ...]  # several, where a nickname may stand for several names
    is_acronym: bool
    is_known_place: bool

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def is_partial(self) -> bool:
        """Whether a person's name lacks the given name, or has no more than its initial."""
        letters = sum(map(len, self.name.given))
        return self.name.is_person and letters < (1 if self.name.known.unspaced else 2)

    def may_be(self, other: "Reading") -> bool:
        """Whether their words let one bearer have both names."""
        are_people = self.name.is_person and other.name.is_person
        if not are_people and not set(self.keys).isdisjoint(other.keys):
            return True
        return self.name.may_be(other.name)

    def differs(self, other: "Reading") -> bool:
        """Whether titles, legal forms, middle names or a "Jr." tell two like names apart."""
        one, two = self.name, other.name
        if one.conflicts(two):
            return True
        if one.legal_form and two.legal_form and self.words == other.words:
            return one.words != two.words  # "Lund Holdings Ltd" owns "Lund Ltd"
        if not (one.is_person and two.is_person) or self.is_partial or other.is_partial:
            return False
        first, second = one.given[1:], two.given[1:]
        if one.suffix != two.suffix:
            return True
        if not (first and second) or one.known.two_surnames:
            return False
        same = one.known.is_same_given_name
        return len(first) != len(second) or not all(map(same, first, second))

    def initials(self) -> str:
        """The acronym that it would have, or nothing if that is too short to go by."""
        known = self.name.known
        small = known.links | known.conjunctions | known.articles
        letters = "".join(word[0] for word in self.name.words if word not in small)
        return letters if len(letters) >= SHORTEST_ACRONYM and not self.name.is_person else ""


@lru_cache(1 << 15)
def read_name(text: str, lang: str, person: bool = False) -> Reading:
    known, name = known_in(lang), parse_name(text, lang, person)
    if not name.surname:  # a title alone
        name = parse_name(text, lang, False)
    words = name.words or (text,)
    while not name.is_person and len(words) > 1 and words[-1] in known.group_words:
        words = words[:-1]
    keys = [_joined(words) or text]
    if name.is_person and name.given and name.known.unspaced:
        keys.append(read_name(text, lang).key)  # as it is written, for where its type is unknown
    elif name.is_person and name.given:
        if len(first := name.given[0]) > 1:
            spellings = sorted(name.known.formal_names.get(first, ()))
            keys = [_joined((own, name.surname)) for own in (first, *spellings)] + keys
        if name.known.two_surnames and len(name.given) > 1:
            keys.append(_joined(name.given))
    is_place = not name.is_person and not name.legal_form and _joined(name.words) in known.places
    if is_place:
        keys = [known.places[_joined(name.words)]]
    in_capitals = any(word.isupper() for word in text.split()[-1:])
    is_acronym = in_capitals and len(words) == 1 and len(words[0]) <= _LONGEST_ACRONYM
    return Reading(name, words, tuple(dict.fromkeys(keys)), is_acronym and not is_place, is_place)


def _joined(words: tuple[str, ...]) -> str:
    """Equal for "Wal-Mart", "Wal Mart" and "Walmart"."""
    return "".join(words).replace("-", "").replace(" ", "")


class Listed:
    """The user's aliases. Each list is one entity, which is known by the list's first name."""

    def __init__(self, aliases: Sequence[Sequence[str]], lang: str) -> None:
        self._lang, self._lists = lang, dict[str, str]()
        for names in aliases:
            for name in names:
                first = self._lists.setdefault(parse_name(name, lang, False).key, names[0])
                if first != names[0]:
                    raise LatentCorefError(
                        f"The name {name!r} is in the aliases of both {first!r} and {names[0]!r}. "
                        "Make one list of the two, or leave it out of one."
                    )

    def of(self, text: str, person: bool = False) -> str:
        """The list that has this name, or failing that has it without a title or a legal form."""
        if not self._lists:
            return ""
        name = parse_name(text, self._lang, person)
        bare = " ".join(filter(None, (*name.words, name.suffix)))
        keys = parse_name(text, self._lang, False).key, bare
        return next((self._lists[key] for key in keys if key in self._lists), "")


def extend_aliases(
    stored: Sequence[Sequence[str]], given: Sequence[Sequence[str]], lang: str
) -> list[list[str]]:
    """A given name brings the rest of its stored list along, unless it is given alone."""
    kept, lists = [], [list(names) for names in given]
    homes = {parse_name(name, lang, False).key: names for names in lists for name in names}
    for names in stored:
        found = [homes.get(parse_name(name, lang, False).key) for name in names]
        rest = [name for name, home in zip(names, found, strict=True) if not home]
        if heir := next((home for home in found if home and len(home) > 1), None):
            heir += rest
        elif rest:
            kept.append(rest)
    return kept + lists


@lru_cache(4)
def listed_in(aliases: str, lang: str) -> Listed:
    """Of aliases as JSON."""
    return Listed(json.loads(aliases), lang)
