"""What the user knows and the text does not say: aliases, and the gender of names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import HINTS
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax.tokens import Tokens

GENDERS = {"masculine": 1, "feminine": 2, "neuter": 3, "plural": 4}
_LONGEST_NAME = 12


def _squeeze(text: str) -> str:
    """Names are compared without case or spaces, so that tokenisation does not matter."""
    return "".join(text.lower().split())


@dataclass
class Hints:
    aliases: Sequence[Sequence[str]] = field(default_factory=list)
    genders: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.aliases, list | tuple) or not all(
            isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
            for names in self.aliases
        ):
            raise LatentCorefError(
                f"The aliases hint is {self.aliases!r}. Give one list of names for each entity, "
                'such as [["IBM", "Big Blue"]].'
            )
        if not isinstance(self.genders, Mapping) or not all(
            isinstance(name, str) and isinstance(gender, str) and gender in GENDERS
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
        sets: dict[str, int] = {}
        for number, names in enumerate(self.aliases, 1):
            keys = [_squeeze(name) for name in names]
            shared = {sets[key] for key in keys if key in sets}
            sets = {key: number if old in shared else old for key, old in sets.items()}
            sets |= dict.fromkeys(keys, number)
        genders = {_squeeze(name): GENDERS[value] for name, value in self.genders.items()}
        known = sets.keys() | genders.keys()
        words = [_squeeze(tokens.text(key)) for key in tokens.lower.tolist()]
        prefixes = {name[:length] for name in known for length in range(len(name) + 1)}
        places: dict[int, list[tuple[int, int, str]]] = {}
        for start in range(len(words)):
            name = ""
            for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
                name += words[end - 1]
                if name not in prefixes:
                    break
                if name in known:
                    for word in range(start, end):
                        places.setdefault(word, []).append((start, end, name))
        named = tokens.is_lower == 0
        for index, (start, end, head) in enumerate(
            zip(spans.start.tolist(), spans.end.tolist(), spans.head.tolist(), strict=True)
        ):
            # A given name stands before the head of "Kim Novak", and is hint enough for gender.
            first = head
            while first > start and named[first - 1] and tokens.head[first - 1] >= first:
                first -= 1
            for word in range(first, head + 1) if tokens.entity_type[head] else [head]:
                for low, high, name in sorted(places.get(word, []), key=lambda p: p[1] - p[0]):
                    if start <= low and high <= end:
                        gender[index] = genders.get(name, gender[index])
                        if word == head:
                            alias[index] = sets.get(name, alias[index])
        return alias, gender
