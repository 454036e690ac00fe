"""The prose of a text, with the place in that text of each of its characters."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

# Until the layout is read, these stand for the end of a line or block that markup asks for,
LINE, BLOCK = "\u2028", "\u2029"
# and this for a piece of code or an address.
LITERAL = "\ufffc"


class Literal(NamedTuple):
    """Code or an address: one word to the pipeline, whatever is in it."""

    shown: str  # in a cluster's name
    written: str  # in the markup


class Piece(NamedTuple):
    """What a range of characters reads as. None: as it stands."""

    start: int
    end: int
    text: str | None = None
    fixed: bool = False


class Heading(NamedTuple):
    """An empty one only ends the section before it."""

    start: int
    end: int
    level: int  # 0 for a page's title


@dataclass(frozen=True, eq=False)
class Prose:
    """Character `i` of `text` stands for `source[starts[i]:ends[i]]`, which is never empty.

    The ranges rise. Neighbours share a range or none of it, and between them is what is not read.
    """

    source: str
    markup: str | None
    text: str
    starts: np.ndarray
    ends: np.ndarray
    fixed: np.ndarray  # where an edit would break the markup
    literals: dict[int, Literal] = field(default_factory=dict)  # by their starts in the source
    html: list[tuple[int, int]] = field(default_factory=list)  # Markdown's blocks of HTML
    references: frozenset[str] = frozenset()  # the labels that Markdown's links may use
    title: str = ""  # from Markdown's front matter
    headings: list[Heading] = field(default_factory=list)  # in the source, and in order
    solid: list[tuple[int, int]] = field(default_factory=list)  # its code blocks and tables

    @classmethod
    def of(cls, source: str, markup: str | None = None) -> "Prose":
        """The source itself."""
        edges = np.arange(len(source) + 1, dtype=np.int32)
        return cls(source, markup, source, edges[:-1], edges[1:], np.zeros(len(source), bool))

    def select(self, pieces: Iterable[Piece]) -> "Prose":
        """The prose that consists of these pieces of `text`, which are in order."""
        pieces = [piece for piece in pieces if piece.start < piece.end and piece.text != ""]
        texts = [self.text[p.start : p.end] if p.text is None else p.text for p in pieces]
        table = np.array(
            [(p.start, p.end, p.text is None, p.fixed) for p in pieces], np.int32
        ).reshape(-1, 4)
        sizes = np.array([len(text) for text in texts], np.int64)
        start, end, copied, fixed = table.repeat(sizes, axis=0).T
        first = start + copied * (np.arange(len(start)) - (sizes.cumsum() - sizes).repeat(sizes))
        last = np.where(copied, first, end - 1)
        # A character that stands for several is fixed if one of them is, or markup parts them.
        held = np.append(0, self.fixed.cumsum())
        gaps = np.append(0, (self.starts[1:] > self.ends[:-1]).cumsum())
        fixed = (fixed > 0) | (held[last + 1] > held[first]) | (gaps[last] > gaps[first])
        starts, ends = _without_overlaps(self.starts[first], self.ends[last])
        return replace(self, text="".join(texts), starts=starts, ends=ends, fixed=fixed)

    def rewrite(self, changes: Iterable[Piece]) -> "Prose":
        """The prose with these ranges of `text` changed, and the rest as it is."""
        pieces, position = [], 0
        for change in changes:
            pieces += [Piece(position, change.start), change]
            position = change.end
        return self.select([*pieces, Piece(position, len(self.text))]) if pieces else self

    def fix(self, ranges: Iterable[tuple[int, int]]) -> "Prose":
        """The prose in which these ranges of the source cannot be rewritten."""
        fixed = self.fixed.copy()
        for start, end in ranges:
            fixed[slice(*self.range_of(start, end))] = True
        return replace(self, fixed=fixed)

    def as_source(self) -> "Prose":
        """The prose as a text of its own, with its outline."""
        headings = [Heading(*self.range_of(*own[:2]), own.level) for own in self.headings]
        solid = [self.range_of(*own) for own in self.solid]
        return replace(Prose.of(self.text), headings=headings, solid=solid)

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        """An empty range clings to the character before it."""
        if start < end:
            return int(self.starts[start]), int(self.ends[end - 1])
        place = int(self.ends[end - 1]) if end else 0
        return place, place

    def range_of(self, start: int, end: int) -> tuple[int, int]:
        """The characters that lie wholly inside a range of the source."""
        first = int(self.starts.searchsorted(np.int32(start)))
        return first, max(first, int(self.ends.searchsorted(np.int32(end), "right")))

    def can_change(self, start: int, end: int) -> bool:
        """Whether this range of `text` can be rewritten with no loss of markup."""
        if start == end:
            return not self.fixed[max(start - 1, 0) : start].any()
        return self.is_unbroken(start, end) and not self.fixed[start:end].any()

    def is_unbroken(self, start: int, end: int) -> bool:
        """Whether no markup stands inside this range of `text`."""
        return not (self.starts[start + 1 : end] > self.ends[start : end - 1]).any()


def _without_overlaps(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ranges that overlap are widened until they are the same."""
    apart = starts[1:] >= ends[:-1]
    if apart.all():
        return starts, ends
    opens, closes = np.append(True, apart), np.append(apart, True)
    group = opens.cumsum() - 1
    return starts[opens][group], ends[closes][group]
