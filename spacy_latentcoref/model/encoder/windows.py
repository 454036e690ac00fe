"""A text as subwords, cut into overlapping windows that an encoder can read."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.symbols import DEP, DET, NOUN, NUM, ORTH, POS, PRON, PROPN, SPACY, det
from spacy.tokens import Doc

from spacy_latentcoref.model.encoder.encoding import REACH, Encoding, Selection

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

    @classmethod
    def around(cls, doc: Doc, heads: np.ndarray) -> "Passage":
        """The part of a Doc that has these tokens, with some of the text on either side."""
        return cls.of(doc, max(int(heads.min()) - _BEFORE, 0), int(heads.max()) + _AFTER)

    @classmethod
    def of(cls, doc: Doc, first: int = 0, end: int | None = None) -> "Passage":
        """Any run of whitespace reads as one space, so that line ends play no part."""
        columns: Any = [ORTH, SPACY, POS, DEP]
        part: Any = doc if first == 0 and (end is None or end >= len(doc)) else doc[first:end]
        orth, spaced, pos, dep = part.to_array(columns).reshape(-1, 4).T
        keys, rows = np.unique(orth, return_inverse=True)
        distinct = [_plain(doc.vocab.strings[key]) for key in keys.tolist()]
        words = np.array(distinct, object)[rows]
        lengths = np.array(list(map(len, distinct)), np.int64)[rows]
        gaps = np.append(True, (spaced > 0) | (lengths == 0))[:-1] & (lengths > 0)
        words[gaps] = " " + words[gaps]
        # Nearly every mention has an anchor for its head.
        is_anchor = np.isin(pos, (NOUN, PROPN, PRON, NUM)) | ((pos == DET) & (dep != det))
        return cls(words.tolist(), np.flatnonzero(is_anchor), first)

    def blank(self, selection: Selection, width: int) -> Encoding:
        return Encoding(
            np.zeros((len(self.words), len(selection.layers), width), np.float16),
            self.anchors + self.first,
            np.zeros((len(self.anchors), REACH, len(selection.heads), 2), np.uint8),
            self.first,
        )


def _plain(word: str) -> str:
    return " ".join(unicodedata.normalize("NFC", word).replace("\ufeff", "").split())


@dataclass
class Window:
    ids: np.ndarray  # with the marks of start and end
    tokens: slice  # the tokens whose output comes from this window
    ranges: np.ndarray  # (tokens, 2): their subwords, as positions in `ids`
    anchors: slice  # the anchors in the window, up to the last of its own tokens
    anchor_ranges: np.ndarray
    n_earlier: int  # how many of those anchors belong to earlier windows

    def parts_of(self, encoding: Encoding) -> tuple[np.ndarray, np.ndarray]:
        """The states and the attention that come from this window."""
        own = slice(self.anchors.start + self.n_earlier, self.anchors.stop)
        return encoding.states[self.tokens], encoding.attention[own]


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
        seen, middle, end = passage.anchors.searchsorted(
            [first.searchsorted(low), own.start, own.stop]
        ).tolist()
        yield Window(
            np.concatenate([[subwords.opening], ids[low:high], [subwords.closing]]),
            own,
            np.minimum(ranges[own], high) - low + 1,
            slice(seen, end),
            np.minimum(ranges[passage.anchors[seen:end]], high) - low + 1,
            middle - seen,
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
