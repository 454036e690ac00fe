"""What the index stores. It is plain data, so it passes between processes and outlives its Doc."""

import json
from collections.abc import Iterator
from typing import NamedTuple


class Sighting(NamedTuple):
    """A named entity as one document has it."""

    names: list[str]  # the fullest first
    type: str | None
    gender: str | None  # only of a person
    region: str  # the key of the "Texas" in "Paris, Texas"
    is_described: bool  # whether the document says what this person is
    namesakes: list[str]  # people of the same document with a like name, such as a father
    keys: dict[str, int]  # each with its strength: FULL, VAGUE or SHORT
    clues: dict[str, float]  # its descriptions and its company, with their weights
    clusters: list[int]
    mentions: list[list[int]]  # ranges of characters
    listed: str = ""  # the first name of its list among the user's aliases

    @property
    def form(self) -> str:
        """Its keys with their strengths, as one string."""
        return " ".join(sorted(f"{strength}{key}" for key, strength in self.keys.items()))

    @property
    def said(self) -> str:
        """All but where it stands, as one string."""
        return json.dumps(self._replace(clusters=[], mentions=[]))

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "person" if self.type == "person" else "other", self.names[0]
        yield "forms", self.form
        yield "types", self.type or ""
        yield from (("namesakes", name) for name in self.namesakes)
        known = {"genders": self.gender, "regions": self.region, "listed": self.listed}
        yield from ((kind, value) for kind, value in known.items() if value)
        if self.is_described:
            yield "described", ""


class Description(NamedTuple):
    lang: str
    sightings: list[Sighting]

    def to_bytes(self) -> bytes:
        return json.dumps(self).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Description":
        lang, sightings = json.loads(data)
        return cls(lang, [Sighting(*own) for own in sightings])
