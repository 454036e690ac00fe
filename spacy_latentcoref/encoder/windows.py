"""A text as subwords, cut into overlapping windows that an encoder can read."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.symbols import DET, NOUN, NUM, PRON, PROPN
from spacy.tokens import Doc, Token

# Antecedents come before, so a word needs more of the text on its left than on its right.
_LEFT_SHARE, _RIGHT_SHARE = 4, 16


@dataclass
class Passage:
    """What the encoder's output for a Doc depends on."""

    text: str
    bounds: np.ndarray  # (tokens, 2), in characters; empty for whitespace
    anchors: np.ndarray  # the tokens between which attention is kept
    wanted: tuple[int, int]  # a range of tokens; windows with none of them are not read

    @classmethod
    def of(cls, doc: Doc, wanted: tuple[int, int] | None = None) -> "Passage":
        """Any run of whitespace reads as one space, so that line ends play no part."""
        pieces, bounds, size, spaced = [], np.zeros((len(doc), 2), np.int64), 0, True
        for token in doc:
            word = " ".join(unicodedata.normalize("NFC", token.text).replace("\ufeff", "").split())
            if word and spaced:
                pieces.append(" ")
                size += 1
            bounds[token.i] = size, size + len(word)
            pieces.append(word)
            size += len(word)
            spaced = bool(token.whitespace_) or not word
        anchors = [token.i for token in doc if _is_anchor(token)]
        return cls(
            "".join(pieces), bounds, np.array(anchors, dtype=np.int64), wanted or (0, len(doc))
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
        if max(own.start, passage.wanted[0]) >= min(own.stop, passage.wanted[1]):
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
