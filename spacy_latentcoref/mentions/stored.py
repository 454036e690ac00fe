"""Mentions on a Doc: `doc.spans["coref_mentions"]` and its attrs."""

import zlib

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import MENTIONS, MENTIONS_FORMAT
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.tokens import Tokens

_COLUMNS = ("margins", "heads", "kinds")


def write_mentions(doc: Doc, mentions: Candidates, margins: np.ndarray) -> None:
    """Store what `detect` gave. A user's own group keeps its spans, order, labels and attrs."""
    ranges = supplied_ranges(doc)
    supplied = ranges is not None
    if ranges is None:
        ranges = np.column_stack([mentions.start, mentions.end])
        spans = [Span(doc, start, end) for start, end in ranges.tolist()]
        doc.spans[MENTIONS] = SpanGroup(doc, name=MENTIONS, spans=spans)
    else:
        rows = rows_of(mentions, ranges)
        mentions, margins = mentions.take(rows), margins[rows]
    doc.spans[MENTIONS].attrs.update(
        format=MENTIONS_FORMAT,
        margins=margins.tolist(),
        heads=(mentions.head - mentions.start).tolist(),
        kinds=mentions.kind.tolist(),
        supplied=supplied,
        checksum=_checksum(ranges),
    )


def read_mentions(
    doc: Doc, tokens: Tokens, forest: Forest
) -> tuple[Candidates, np.ndarray | None, bool]:
    """The Doc's mentions, their margins if `kernel_mentions` scored exactly these spans, and
    whether they are the user's own."""
    group = doc.spans[MENTIONS]
    ranges = _ranges(group)
    mentions = Candidates.from_ranges(ranges, tokens, forest)
    if not _is_scored(group, ranges):
        return mentions, None, True
    rows = rows_of(mentions, ranges)
    margins = np.empty(len(mentions), dtype=np.float32)
    margins[rows], mentions.kind[rows] = group.attrs["margins"], group.attrs["kinds"]
    mentions.head[rows] = np.clip(ranges[:, 0] + group.attrs["heads"], *(ranges - [0, 1]).T)
    return mentions, margins, bool(group.attrs.get("supplied"))


def supplied_ranges(doc: Doc) -> np.ndarray | None:
    """The ranges that the user set, or edited after detection; None if there are none."""
    group = doc.spans.get(MENTIONS)
    if group is None:
        return None
    ranges = _ranges(group)
    return None if _is_scored(group, ranges) and not group.attrs.get("supplied") else ranges


def rows_of(candidates: Candidates, ranges: np.ndarray) -> np.ndarray:
    """Where each of `ranges` is among the candidates, which have them all."""
    keys = (candidates.start << 32) - candidates.end
    return keys.searchsorted((ranges[:, 0] << 32) - ranges[:, 1])


def _ranges(group: SpanGroup) -> np.ndarray:
    ranges = [(span.start, span.end) for span in group]
    for i, (start, end) in enumerate(ranges):
        if start >= end:
            raise LatentCorefError(
                f'Span {i} of doc.spans["{MENTIONS}"], at token {start}, is empty. '
                "A mention needs at least one token: remove that span."
            )
    return np.array(ranges, dtype=np.int64).reshape(-1, 2)


def _is_scored(group: SpanGroup, ranges: np.ndarray) -> bool:
    attrs = group.attrs
    return (
        attrs.get("format") == MENTIONS_FORMAT
        and attrs.get("checksum") == _checksum(ranges)
        and all(len(attrs.get(name, [None])) == len(ranges) for name in _COLUMNS)
    )


def _checksum(ranges: np.ndarray) -> int:
    return zlib.crc32(ranges.astype("<i8").tobytes())
