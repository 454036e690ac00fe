"""Mentions that have no token of their own: dropped subjects and attached pronouns.

In a Doc each is its host token's span, told apart by `attrs["types"]` of its cluster's group.
"""

from collections.abc import Iterable
from typing import ClassVar

from spacy.tokens import SpanGroup

Range = tuple[int, int]


class Hosted(tuple[int, int]):
    """Unpacks as its host's range, but equals no mention of another type on that token."""

    __slots__ = ()
    type: ClassVar[str]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: tuple) -> bool:
        return (*self, self.type) < (*other, type_of(other) or "")

    def __gt__(self, other: tuple) -> bool:
        return (*self, self.type) > (*other, type_of(other) or "")

    def __hash__(self) -> int:
        return hash((*self, self.type))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({tuple(self)})"


class Attached(Hosted):
    """The pronoun at the end of a word, as in "hacerlo"."""

    __slots__ = ()
    type = "attached"


class Dropped(Hosted):
    """The unwritten subject of a verb, on the verb's first token."""

    __slots__ = ()
    type = "dropped"


HOSTED: dict[str | None, type[Hosted]] = {own.type: own for own in (Attached, Dropped)}


def type_of(mention: tuple) -> str | None:
    """None for a phrase."""
    return mention.type if isinstance(mention, Hosted) else None


def mention_at(start: int, end: int, type: str | None) -> Range:
    """A mention over these tokens. Of several, the one at its own end of the word hosts it."""
    if type not in HOSTED or start >= end:
        return start, end
    host = start if type == Dropped.type else end - 1
    return HOSTED[type]((host, host + 1))


def phrases(mentions: Iterable[Range]) -> list[Range]:
    return [mention for mention in mentions if not isinstance(mention, Hosted)]


def mentions_of(group: SpanGroup) -> list[Range]:
    types = group.attrs.get("types") or ()
    if len(types) != len(group):  # someone may have edited the group
        types = [None] * len(group)
    return [mention_at(span.start, span.end, own) for span, own in zip(group, types, strict=True)]
