"""A text as subwords, cut into overlapping windows that an encoder can read."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from spacy.symbols import DEP, DET, NOUN, NUM, ORTH, POS, PRON, PROPN, SPACY, det
from spacy.tokens import Doc

from spacy_latentcoref.model.encoder.encoding import REACH, Encoding
from spacy_latentcoref.model.encoder.settings import Settings
from spacy_latentcoref.util.symbols import Remembered, is_among

if TYPE_CHECKING:
    from spacy_latentcoref.model.encoder.subwords import Subwords

# Antecedents come before, so a word needs more of the text on its left than on its right.
_LEFT_TO_RIGHT = 4
# In tokens, around a part of a Doc. A mention may end 40 words after its head.
_BEFORE, _AFTER = 96, 48


@dataclass
class Passage:
    """What the encoder's output for a Doc depends on."""

    words: list[str]  # each with the space before it; empty for whitespace
    anchors: np.ndarray  # the tokens between which attention is kept
    first: int  # where it starts in its Doc; the other fields count from there
    # Without tags, the anchors are known only once the encoder has read the words. This takes a
    # token of the Doc and the states from there on, and gives more anchors as tokens of the Doc.
    find_anchors: Callable[[int, np.ndarray], np.ndarray] | None = None

    @classmethod
    def around(cls, doc: Doc, heads: Sequence[int] | np.ndarray) -> "Passage":
        """The part of a Doc that has these tokens, with some of the text on either side."""
        return cls.of(doc, max(int(np.min(heads)) - _BEFORE, 0), int(np.max(heads)) + _AFTER)

    @classmethod
    def of(cls, doc: Doc, first: int = 0, end: int | None = None) -> "Passage":
        """Any run of whitespace reads as one space, so that line ends play no part."""
        columns: Any = [ORTH, SPACY, POS, DEP]
        part: Any = doc if first == 0 and (end is None or end >= len(doc)) else doc[first:end]
        orth, spaced, pos, dep = part.to_array(columns).reshape(-1, 4).T
        plain = _plain(orth, doc.vocab.strings)
        gaps = zip(["", *plain], [True, *spaced.tolist()], plain, strict=False)
        words = [f" {word}" if word and (gap or not last) else word for last, gap, word in gaps]
        # Nearly every mention has an anchor for its head.
        is_anchor = is_among(pos, (NOUN, PROPN, PRON, NUM)) | ((pos == DET) & (dep != det))
        return cls(words, is_anchor.nonzero()[0], first)

    def joined(self, parts: Sequence[tuple[np.ndarray, np.ndarray]], like: Settings) -> Encoding:
        """From the states and the attention of each of its windows."""
        layers, heads = len(like.selection.layers), len(like.selection.heads)
        states, attention = (
            map(np.concatenate, zip(*parts, strict=True))
            if parts
            else (
                np.zeros((len(self.words), layers, like.width), np.float16),
                np.zeros((len(self.anchors), REACH, heads, 2), np.uint8),
            )
        )
        return Encoding(states, self.anchors + self.first, attention, self.first)


@Remembered
def _plain(word: str) -> str:
    return " ".join(unicodedata.normalize("NFC", word).replace("\ufeff", "").split())


class Anchors(NamedTuple):
    """Those in a window, up to the last of its own tokens."""

    ranges: np.ndarray  # (anchors, 2): their subwords, as positions in the window
    n_earlier: int  # how many of them belong to earlier windows
    own: slice  # the others, among the passage's anchors


@dataclass
class Window:
    passage: Passage
    ids: np.ndarray  # with the marks of start and end
    seen: int  # its first token
    tokens: slice  # the tokens whose output comes from this window
    all_ranges: np.ndarray  # (tokens from `seen` on, 2): their subwords, as positions in `ids`

    @property
    def ranges(self) -> np.ndarray:
        return self.all_ranges[self.tokens.start - self.seen :]

    def mark(self, states: np.ndarray) -> None:
        """Let a tagger add the anchors that it finds, given the states of the own tokens."""
        passage, own = self.passage, self.tokens
        if passage.find_anchors:
            found = passage.find_anchors(own.start + passage.first, states)
            passage.anchors = np.union1d(passage.anchors, found - passage.first)

    def anchors(self) -> Anchors:
        known, own = self.passage.anchors, self.tokens
        seen, middle, end = known.searchsorted([self.seen, own.start, own.stop]).tolist()
        ranges = self.all_ranges[known[seen:end] - self.seen]
        return Anchors(ranges, middle - seen, slice(middle, end))


def windows(passage: Passage, subwords: "Subwords", size: int, overlap: int) -> Iterator[Window]:
    """Each token belongs to exactly one window, of at most `size` subwords. It has `overlap` of
    them before its own."""
    ids, ranges = subwords.cut(passage.words)
    if not len(ids):
        return
    first = ranges[:, 0]
    for low, own_low, own_high, high in _cuts(len(ids), size, overlap):
        own = slice(*first.searchsorted([own_low, own_high]).tolist())
        if own.start == own.stop:
            continue
        seen = int(first.searchsorted(low))
        marked = np.concatenate([[subwords.opening], ids[low:high], [subwords.closing]])
        yield Window(
            passage, marked, seen, own, np.minimum(ranges[seen : own.stop], high) - low + 1
        )


def _cuts(length: int, size: int, left: int) -> Iterator[tuple[int, int, int, int]]:
    """The fewest windows, of equal length: where each starts, what it owns, and where it ends."""
    left = min(left, size // 4)
    right = left // _LEFT_TO_RIGHT
    inner = length - left - right
    count = max(-(-inner // (size - 2 - left - right)), 1)
    edges = [0, *(left + inner * k // count for k in range(1, count)), length]
    for k in range(count):
        yield max(edges[k] - left, 0), edges[k], edges[k + 1], min(edges[k + 1] + right, length)
