"""What the user knows and the text does not say: aliases, and the gender of names."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from spacy.symbols import PRON, PROPN
from spacy.tokens import Doc

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import HINTS
from spacy_latentcoref.languages.names import LONGEST_NAME
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.symbols import symbols

GENDERS = {"masculine": 1, "feminine": 2, "neuter": 3, "plural": 4}
_PEOPLE = ("PERSON", "PER")


def _squeeze(text: str) -> str:
    """Names are compared without spaces, so that tokenisation does not matter."""
    return unicodedata.normalize("NFC", "".join(text.split())).replace("’", "'")


def _is_name(name: object) -> bool:
    return isinstance(name, str) and bool(name.strip())


@dataclass
class Hints:
    aliases: Sequence[Sequence[str]] = field(default_factory=list)
    genders: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.aliases, list | tuple) or not all(
            isinstance(names, list | tuple) and all(map(_is_name, names)) for names in self.aliases
        ):
            raise LatentCorefError(
                f"The aliases hint is {self.aliases!r}. Give one list of names for each entity, "
                'such as [["IBM", "Big Blue"]].'
            )
        if not isinstance(self.genders, Mapping) or not all(
            _is_name(name) and isinstance(gender, str) and gender in GENDERS
            for name, gender in self.genders.items()
        ):
            raise LatentCorefError(
                f"The genders hint is {self.genders!r}. Map each name to one of "
                f'{", ".join(GENDERS)}, such as {{"Kim": "feminine"}}.'
            )

    def with_doc(self, doc: Doc) -> "Hints":
        given: Any = doc.user_data.get(HINTS)
        if given is None:
            return self
        if not isinstance(given, Mapping) or set(given) - {"aliases", "genders"}:
            raise LatentCorefError(
                f'doc.user_data["{HINTS}"] is {given!r}. It takes a dict with the keys "aliases" '
                'and "genders".'
            )
        own = Hints(**given)
        return Hints([*self.aliases, *own.aliases], {**self.genders, **own.genders})

    def match(self, tokens: Tokens, spans: Candidates) -> tuple[np.ndarray, np.ndarray]:
        """Each span's alias set (from 1) and hinted gender; 0 where there is none."""
        alias, gender = np.zeros((2, len(spans)), dtype=np.int64)
        if not self.aliases and not self.genders:
            return alias, gender
        names = self._names
        places = names.find(tokens)
        person = np.isin(tokens.entity_type, symbols(_PEOPLE))
        person |= (tokens.entity_type == 0) & (tokens.pos == PROPN)
        for index, ((start, end), head) in enumerate(
            zip(spans.ranges(), spans.head.tolist(), strict=True)
        ):
            # A given name stands before the head of "Kim Novak", and is hint enough for gender.
            first, limit = head, max(start, head - LONGEST_NAME) if person[head] else head
            while (
                first > limit and not tokens.is_lower[first - 1] and tokens.head[first - 1] >= first
            ):
                first -= 1
            for word in range(first, head + 1):
                for low, high, key in sorted(places.get(word, []), key=lambda p: p[1] - p[0]):
                    if start <= low and high <= end:
                        gender[index] = names.genders.get(key, gender[index])
                        if word == head:
                            alias[index] = names.sets.get(key, alias[index])
        return alias, gender

    def alias_ranges(self, tokens: Tokens) -> list[tuple[int, int]]:
        """Where the aliases stand. Of those that end together, the longest."""
        places = self._names.find(tokens).values() if self.aliases else ()
        found = {(a, b) for own in places for a, b, key in own if key in self._names.sets}
        starts = {end: start for start, end in sorted(found, reverse=True)}
        return sorted((start, end) for end, start in starts.items())

    def first_name(self, alias: int) -> str:
        """The first entry of the first list of an alias set."""
        return self._names.first_names[alias]

    @cached_property
    def _names(self) -> "_Names":
        return _Names(self)


class _Names:
    """The hinted names, by their keys: squeezed and in lower case."""

    def __init__(self, hints: Hints) -> None:
        self.spellings: dict[str, set[str]] = {}
        self.genders = {self._add(name): GENDERS[value] for name, value in hints.genders.items()}
        # Lists that share a name are one set, which has the number of the last of them.
        merged_into = list(range(len(hints.aliases) + 1))

        def current(number: int) -> int:
            while merged_into[number] != number:
                merged_into[number] = merged_into[merged_into[number]]
                number = merged_into[number]
            return number

        first: dict[str, int] = {}
        for number, names in enumerate(hints.aliases, 1):
            for name in names:
                merged_into[current(first.setdefault(self._add(name), number))] = number
        self.sets = {key: current(number) for key, number in first.items()}
        numbered = reversed(list(enumerate(hints.aliases, 1)))
        self.first_names = {
            current(number): names[0].strip() for number, names in numbered if names
        }
        self.prefixes = {key[: last + 1] for key in self.spellings for last in range(len(key))}

    def _add(self, name: str) -> str:
        spelling = _squeeze(name)
        self.spellings.setdefault(spelling.lower(), set()).add(spelling)
        return spelling.lower()

    def find(self, tokens: Tokens) -> dict[int, list[tuple[int, int, str]]]:
        """For each token, the start, end and key of the names that it is part of."""
        orths = tokens.orth.tolist()
        squeezed = {orth: _squeeze(tokens.text(orth)) for orth in set(orths)}
        uncased = all(word == word.lower() for word in squeezed.values())
        places: dict[int, list[tuple[int, int, str]]] = {}
        for start in range(len(orths)):
            written = ""
            for end in range(start + 1, len(orths) + 1):
                written += squeezed[orths[end - 1]]
                key = written.lower()
                if key not in self.prefixes:
                    break
                if key not in self.spellings or not squeezed[orths[end - 1]]:
                    continue
                # Case tells "US" from "us" and "Apple" from "apple", in a text that uses it.
                pos = tokens.pos[start] if end - start == 1 else PROPN
                if written in self.spellings[key] or (
                    pos != PRON and (pos == PROPN or uncased or written != key)
                ):
                    for word in range(start, end):
                        places.setdefault(word, []).append((start, end, key))
        return places
