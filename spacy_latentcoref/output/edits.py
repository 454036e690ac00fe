"""Rewritten text, with its edits and the map between its offsets and the source's."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from operator import attrgetter
from typing import Any

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import ENTITY_ID
from spacy_latentcoref.languages.grammar import Change

_SOURCE = attrgetter("start", "end")
_RESOLVED = attrgetter("resolved_start", "resolved_end")


@dataclass(frozen=True)
class Edit:
    """`doc.text[start:end]` became `resolved.text[resolved_start:resolved_end]`."""

    start: int
    end: int
    resolved_start: int
    resolved_end: int
    original: str
    replacement: str
    cluster: int


@dataclass(frozen=True)
class ResolvedText:
    """`doc.text[start:end]`, rewritten. Offsets count characters, and ranges are half-open."""

    text: str
    edits: tuple[Edit, ...]
    start: int
    end: int

    def __str__(self) -> str:
        return self.text

    def to_source(self, offset: int) -> int:
        """The offset in `doc.text`. One inside a replacement gives the start of the original."""
        return self.source_range(offset, offset)[0]

    def to_resolved(self, offset: int) -> int:
        """The offset in `text`. One inside a replaced word gives the start of its replacement."""
        return self.resolved_range(offset, offset)[0]

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        """The range of `doc.text` behind `text[start:end]`, widened to whole edits."""
        check_range(start, end, 0, len(self.text), "the resolved text")
        return self._map(start, end, _RESOLVED, _SOURCE, self.start)

    def resolved_range(self, start: int, end: int) -> tuple[int, int]:
        """The range of `text` that stands for `doc.text[start:end]`, widened to whole edits."""
        check_range(start, end, self.start, self.end, "the source")
        return self._map(start, end, _SOURCE, _RESOLVED, -self.start)

    def to_json(self) -> dict[str, Any]:
        edits = [asdict(edit) for edit in self.edits]
        return {"text": self.text, "start": self.start, "end": self.end, "edits": edits}

    def _map(self, start: int, end: int, here: Any, there: Any, shift: int) -> tuple[int, int]:
        def move(offset: int, side: int) -> int:
            search = bisect_left if side else bisect_right
            count = search(self.edits, offset, key=lambda edit: here(edit)[0])
            if not count:
                return offset + shift
            edit = self.edits[count - 1]
            past = offset - here(edit)[1]
            return there(edit)[1] + past if past >= 0 else there(edit)[side]

        first = move(start, 0)
        return first, move(end, 1) if end > start else first


@dataclass(frozen=True)
class ChunkEntity:
    """Plain data, so it outlives the Doc."""

    id: int  # of its cluster
    name: str
    type: str | None
    entity_id: int | None = None  # in an `EntityIndex`


@dataclass(frozen=True)
class Chunk(ResolvedText):
    """A part of the text, and the entities with a name that it mentions, in their order."""

    entities: tuple[ChunkEntity, ...] = ()
    context: str = ""  # its headings and topics, to be indexed with the text

    def to_json(self) -> dict[str, Any]:
        entities = [
            {key: value for key, value in asdict(own).items() if value or key != ENTITY_ID}
            for own in self.entities
        ]
        return super().to_json() | {"entities": entities, "context": self.context}


def apply_changes(
    text: str, start: int, end: int, changes: Iterable[tuple[Change, int]]
) -> ResolvedText:
    """Rewrite `text[start:end]`. Each change comes with its cluster; none may overlap another."""
    pieces, edits, position, length = [], [], start, 0
    for change, cluster in sorted(changes, key=lambda pair: pair[0][:2]):
        pieces += [text[position : change.start], change.text]
        begins = length + change.start - position
        position, length = change.end, begins + len(change.text)
        original = text[change.start : change.end]
        edits.append(Edit(change.start, change.end, begins, length, original, change.text, cluster))
    return ResolvedText("".join([*pieces, text[position:end]]), tuple(edits), start, end)


def check_range(start: int, end: int, low: int, high: int, what: str) -> None:
    if not low <= start <= end <= high:
        raise LatentCorefError(
            f"Characters {start} to {end} are not a range of {what}. "
            f"Give offsets in rising order, from {low} to {high}."
        )
