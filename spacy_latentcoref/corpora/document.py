"""The one document type that every corpus format is read into and written from."""

from dataclasses import dataclass, field
from typing import Any

Range = tuple[int, int]
LabelledRange = tuple[int, int, str]


@dataclass
class Document:
    """Ranges are half-open and count tokens over the whole document.

    A per-token layer is None where the source does not have it.
    """

    name: str
    words: list[str]
    clusters: list[list[Range]] = field(default_factory=list)
    part: int | None = None
    genre: str | None = None
    spaces: list[bool] | None = None
    sentence_starts: list[int] | None = None
    speakers: list[str] | None = None  # "" where a token has none
    lemmas: list[str] | None = None
    tags: list[str] | None = None
    pos: list[str] | None = None
    morphs: list[str] | None = None
    heads: list[int] | None = None  # a root's head is its own index
    deps: list[str] | None = None
    entities: list[LabelledRange] | None = None
    constituents: list[LabelledRange] | None = None  # parents before their children
    mention_heads: dict[Range, int] = field(default_factory=dict)
    mention_types: dict[Range, str] = field(default_factory=dict)  # such as "person"
    meta: dict[str, Any] = field(default_factory=dict)  # plain data
