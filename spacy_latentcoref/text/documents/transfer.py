"""Carries a Doc's annotations over to other tokens, in the same text or another."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, cast

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup
from thinc.types import Ints2d

from spacy_latentcoref.text.documents.retokenized import fits, is_stale, span_at, stored_spans
from spacy_latentcoref.text.documents.stamp import stamp, was_stamped_in

Move = Callable[[int, int], tuple[int, int]]
# The origins of tokens that the Doc did not have. They hang on the token before, or after.
TRAILING, LEADING = -1, -2
_LAYERS: Any = (
    "NORM LEMMA TAG POS MORPH DEP HEAD SENT_START ENT_IOB ENT_TYPE ENT_ID ENT_KB_ID".split()
)
_NORM, _LEMMA, _TAG, _POS, _MORPH, _DEP, _HEAD, _SENT_START, _ENT_IOB = range(9)
_INSIDE, _OUTSIDE = 1, 2


class Part(NamedTuple):
    """The characters of a new token, and the index of the token that it was."""

    start: int
    end: int
    origin: int


def transfer(doc: Doc, text: str, parts: Iterable[Part], move: Move) -> Doc:
    """A Doc of `text`. `move` takes a range of `doc.text` to one of `text`.

    The parts are in order, and no two have one origin. What they leave out becomes tokens too.
    """
    words, spaces, origins = _tokens(text, parts)
    new = Doc(doc.vocab, words=words, spaces=spaces)
    origin = np.array(origins, dtype=np.int64)
    index = np.full(len(doc), -1)
    index[origin[origin >= 0]] = np.flatnonzero(origin >= 0)
    if (origin >= 0).any():
        new.from_array(_LAYERS, cast(Ints2d, _layers(doc, new, origin, index)))
        if len(doc.tensor) == len(doc):
            new.tensor = doc.tensor[origin.clip(0)]
            new.tensor[origin < 0] = 0
    new.cats = doc.cats
    stale = is_stale(doc)
    for name, group in doc.spans.items():
        new.spans[name] = _moved_group(group, new, move, None if stale else index)
    key: Any
    for key, value in doc.user_data.items():
        if isinstance(key, tuple) and key[0] == "._." and key[2] is not None:
            # An extension's key has the offsets of its token or span.
            start, end = move(key[2], key[2] + 1 if key[3] is None else key[3])
            key = (*key[:2], start, None if key[3] is None else end, *key[4:])
        new.user_data[key] = value
    return new


def _tokens(text: str, parts: Iterable[Part]) -> tuple[list[str], list[bool], list[int]]:
    words: list[str] = []
    spaces: list[bool] = []
    origins: list[int] = []
    for start, end, origin in _with_gaps(parts, len(text)):
        if text[start] == " " and spaces and not spaces[-1] and (origin < 0 or end == start + 1):
            spaces[-1] = True
            start += 1
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
            origins.append(origin)
    return words, spaces, origins


def _with_gaps(parts: Iterable[Part], size: int) -> Iterator[Part]:
    position = 0
    for part in parts:
        if position < part.start:
            yield Part(position, part.start, TRAILING)
        if part.start < part.end:
            yield part
        position = part.end
    if position < size:
        yield Part(position, size, TRAILING)


def _layers(doc: Doc, new: Doc, origin: np.ndarray, index: np.ndarray) -> np.ndarray:
    old = doc.to_array(_LAYERS).view(np.int64)
    table, place, added = old[origin.clip(0)], np.arange(len(new)), origin < 0
    before = np.maximum.accumulate(np.where(added, -1, place))
    after = np.minimum.accumulate(np.where(added, len(new), place)[::-1])[::-1]
    leads = (before < 0) | ((origin == LEADING) & (after < len(new)))
    head = index[(origin + table[:, _HEAD]).clip(0, len(doc) - 1)]
    head = np.where(added, np.where(leads, after, before), np.where(head < 0, place, head))

    table[added] = 0
    table[added, _NORM] = table[added, _LEMMA] = new.to_array("ORTH").view(np.int64)[added]
    is_space = new.to_array("IS_SPACE")[added] > 0
    for column, labels in {_TAG: ("_SP", "XX"), _POS: ("SPACE", "X"), _DEP: ("dep", "dep")}.items():
        if old[:, column].any():
            keys = np.array([doc.vocab.strings.add(label) for label in labels], np.uint64)
            table[added, column] = np.where(is_space, *keys.view(np.int64))
    if old[:, _DEP].any():
        table[:, _HEAD] = head - place
    if old[:, _SENT_START].any():
        owner = np.where(added, head, place)
        sentence = (old[:, _SENT_START] == 1).cumsum()[origin[owner]]
        opens = np.append(True, sentence[1:] > sentence[:-1])
        known = added | (table[:, _SENT_START] != 0)
        table[:, _SENT_START] = np.where(opens, 1, np.where(known, -1, 0))
    if old[:, _ENT_IOB].any():
        following = table[after.clip(max=len(new) - 1)]
        inside = added & (before >= 0) & (following[:, _ENT_IOB] == _INSIDE)
        table[added, _ENT_IOB] = _OUTSIDE
        table[inside, _ENT_IOB:] = following[inside, _ENT_IOB:]
    return table.view(np.uint64)


def _moved_group(group: SpanGroup, new: Doc, move: Move, index: np.ndarray | None) -> SpanGroup:
    """`index`: the new place of each token; None if the group's token offsets are out of date."""
    old = stored_spans(group)
    spans = [span_at(new, *move(span.start_char, span.end_char)) for span in old]
    for span, own in zip(spans, old, strict=True):
        span.label, span.kb_id, span.id = own.label, own.kb_id, own.id
        if was_stamped_in(own, group.doc):
            stamp(span)
    attrs = dict(group.attrs)
    if index is not None:
        _move_token_offsets(attrs, old, spans, index)
    elif not all(fits(span, new) for span in old):
        attrs.pop("heads", None)
        attrs.pop("alternatives", None)
    return SpanGroup(new, name=group.name, attrs=attrs, spans=spans)


def _move_token_offsets(
    attrs: dict[str, Any], old: list[Span], spans: list[Span], index: np.ndarray
) -> None:
    """Attrs that do not fit their group stay as they are, for their reader to report."""
    heads = attrs.get("heads", ())
    if old and len(heads) == len(old) and "format" in attrs:
        attrs["heads"] = [
            max(int(index[own.start + head]) - span.start, 0) if 0 <= head < len(own) else head
            for head, own, span in zip(heads, old, spans, strict=True)
        ]
    if "alternatives" in attrs and "format" in attrs:
        attrs["alternatives"] = [
            [[int(index[start]), int(index[end - 1]) + 1, share] for start, end, share in others]
            for others in attrs["alternatives"]
        ]
