"""The words by which a language says who is who: the lists in languages/LANG/entities.json."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.languages.profile import COMMON, FEMININE, MASCULINE, get_profile
from spacy_latentcoref.util.symbols import SymbolTable

Words = frozenset[str]
_GENDERS = {"masculine": MASCULINE, "feminine": FEMININE, "either": COMMON}


@dataclass(frozen=True)
class Vocabulary:
    titles: dict[str, int]  # with their genders; those of the profile too
    formal_names: dict[str, Words]  # by nickname
    married: Words  # titles that may come with a husband's name
    unmarried: Words
    particles: Words  # as in "van der Berg"
    generations: Words
    not_names: Words
    never_names: Words  # cries and old pronouns, which taggers do not know
    locatives: Words  # prepositions that seldom come before a person's name
    destinations: Words  # those that come before a house's more often
    articles: Words
    ages: Words  # adjectives that tell namesakes apart
    weekdays: Words
    buildings: Words  # last words of a house's or a street's name
    firms: Words  # last words of a firm's
    anyone: Words  # nouns for a person that name no post
    short_titles: tuple[tuple[str, ...], ...]  # each after the noun that it stands for
    alias_cues: tuple[tuple[str, ...], ...]
    cue_fillers: Words  # what may stand around a cue
    greetings: tuple[tuple[str, ...], ...]
    closings: tuple[tuple[str, ...], ...]  # by their last words
    crowds: Words  # what a greeting calls readers that it does not name
    sender: Words
    recipient: Words
    former: Words
    latter: Words
    partners: Words  # nouns that make a pair with their possessor
    companions: Words  # prepositions that make two people a pair
    joint_verbs: Words  # lemmas that do the same with their subject and object
    offices: Words  # nouns whose possessor is a firm
    deeds: Words  # lemmas whose subject is a person or a body of people
    singular_they: Words
    argument_prepositions: Words
    intransitive_prepositions: Words
    empty_it: tuple[tuple[str, ...], ...]  # with "it" third; see `clauses` for the marks

    @cached_property
    def idioms(self) -> dict[str, list[tuple[str, ...]]]:
        """`empty_it` by the word before "it"."""
        idioms = defaultdict(list)
        for words in self.empty_it:
            idioms[words[1]].append(words)
        return dict(idioms)

    @cached_property
    def full_titles(self) -> dict[str, str]:
        return {short: full for full, *shorts in self.short_titles for short in shorts}

    @cached_property
    def nicknames(self) -> Words:
        return frozenset(self.formal_names)


def among(keys: np.ndarray, words: Words) -> np.ndarray:
    """Whether each symbol is that of one of the words."""
    return _table_of(words)(keys) != 0


@cache
def _table_of(words: Words) -> SymbolTable:
    return SymbolTable(dict.fromkeys(words, 1))


@cache
def word_lists(lang: str) -> dict[str, Words]:
    """Each list holds words, or phrases with spaces between their tokens. A language without the
    file has only empty ones."""
    lists = data_of(lang, "entities").items()
    return _Lists(
        {name: frozenset(own.split() if isinstance(own, str) else own) for name, own in lists}
    )


class _Lists(dict[str, Words]):
    def __missing__(self, name: str) -> Words:
        return frozenset()


@cache
def vocabulary_of(lang: str) -> Vocabulary | None:
    data = data_of(lang, "entities")
    if not data:
        return None
    titles = {
        word: _GENDERS[gender]
        for listed in (data.pop("titles"), get_profile(lang).data.get("titles", {}))
        for gender, words in listed.items()
        for word in words.split()
    }
    formal_names = defaultdict(set)
    for formal, *nicknames in map(str.split, data.pop("nicknames")):
        for nickname in nicknames:
            formal_names[nickname].add(formal)
    lists = {
        name: frozenset(value.split())
        if isinstance(value, str)
        else tuple(tuple(phrase.split()) for phrase in value)
        for name, value in data.items()
    }
    return Vocabulary(titles, {k: frozenset(v) for k, v in formal_names.items()}, **lists)  # type: ignore[arg-type]
