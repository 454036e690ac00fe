"""A text as subwords, cut into overlapping windows that an encoder can read."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.symbols import DET, NOUN, NUM, PRON, PROPN
from spacy.tokens import Doc, Token

from spacy_latentcoref.encoder.encoding import REACH, Encoding, Selection

# Antecedents come before, so a word needs more of the text on its left than on its right.
_LEFT_SHARE, _RIGHT_SHARE = 4, 16
# In tokens, around a part of a Doc. A mention may end 40 words after its head.
_BEFORE, _AFTER = 96, 48


@dataclass
class Passage:
    """What the encoder's output for a Doc depends on."""

    text: str
    bounds: np.ndarray  # (tokens, 2), in characters; empty for whitespace
    anchors: np.ndarray  # the tokens between which attention is kept
    first: int  # where it starts in its Doc; the other fields count from there

    @classmethod
    def around(cls, doc: Doc, heads: np.ndarray) -> "Passage":
        """The part of a Doc that has these tokens, with some of the text on either side."""
        return cls.of(doc, max(int(heads.min()) - _BEFORE, 0), int(heads.max()) + _AFTER)

    @classmethod
    def of(cls, doc: Doc, first: int = 0, end: int | None = None) -> "Passage":
        """Any run of whitespace reads as one space, so that line ends play no part."""
        tokens = list(doc[first:end])
        pieces, bounds, size, spaced = [], [], 0, True
        for token in tokens:
            word = " ".join(unicodedata.normalize("NFC", token.text).replace("\ufeff", "").split())
            if word and spaced:
                pieces.append(" ")
                size += 1
            bounds.append((size, size + len(word)))
            pieces.append(word)
            size += len(word)
            spaced = bool(token.whitespace_) or not word
        anchors = np.flatnonzero([_is_anchor(token) for token in tokens])
        return cls("".join(pieces), np.array(bounds, np.int64).reshape(-1, 2), anchors, first)

    def blank(self, selection: Selection, width: int) -> Encoding:
        return Encoding(
            np.zeros((len(self.bounds), len(selection.layers), width), np.float16),
            self.anchors + self.first,
            np.zeros((len(self.anchors), REACH, len(selection.heads), 2), np.uint8),
            self.first,
        )


def _is_anchor(token: Token) -> bool:
    """Nearly every mention has one of these for its head."""
    return token.pos in (NOUN, PROPN, PRON, NUM) or (token.pos == DET and token.dep_ != "det")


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


def windows(passage: Passage, tokenizer: Any, size: int) -> Iterator[Window]:
    """Each token belongs to exactly one window, of at most `size` subwords."""
    encoding = tokenizer.encode(passage.text, add_special_tokens=False)
    ids = np.array(encoding.ids, dtype=np.int64)
    if not len(ids):
        return
    opening, closing = tokenizer.encode("").ids
    starts, ends = np.array(encoding.offsets).T
    # A token without subwords, as whitespace is, takes a neighbour's.
    first = np.minimum(ends.searchsorted(passage.bounds[:, 0], "right"), len(ids) - 1)
    last = np.maximum(starts.searchsorted(passage.bounds[:, 1]), first + 1)
    ranges = np.stack([first, last], axis=1)
    for low, own_low, own_high, high in _cuts(len(ids), size):
        own = slice(*first.searchsorted([own_low, own_high]).tolist())
        if own.start == own.stop:
            continue
        seen, middle, end = passage.anchors.searchsorted(
            [first.searchsorted(low), own.start, own.stop]
        ).tolist()
        yield Window(
            np.concatenate([[opening], ids[low:high], [closing]]),
            own,
            np.minimum(ranges[own], high) - low + 1,
            slice(seen, end),
            np.minimum(ranges[passage.anchors[seen:end]], high) - low + 1,
            middle - seen,
        )


def _cuts(length: int, size: int) -> Iterator[tuple[int, int, int, int]]:
    """The fewest windows, of equal length: where each starts, what it owns, and where it ends."""
    left, right = size // _LEFT_SHARE, size // _RIGHT_SHARE
    inner = length - left - right
    count = max(-(-inner // (size - 2 - left - right)), 1)
    edges = [0, *(left + inner * k // count for k in range(1, count)), length]
    for k in range(count):
        yield max(edges[k] - left, 0), edges[k], edges[k + 1], min(edges[k + 1] + right, length)
