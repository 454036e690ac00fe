"""Encodes a Doc that grows, such as a chat: each part's output is computed once, and kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from spacy_latentcoref.model.encoder.batches import Batch
from spacy_latentcoref.model.encoder.encoding import REACH, Encoding
from spacy_latentcoref.model.encoder.windows import Passage

# A new part is read after this many earlier tokens, or its pronouns could attend to no antecedent.
LEFT_CONTEXT = 80


class Rows(NamedTuple):
    """One part's share of an `Encoding`."""

    states: np.ndarray
    attention: np.ndarray


class Part(Protocol):
    number: int  # consecutive for parts that follow each other in the whole text
    encoding: Rows | None

    def __len__(self) -> int: ...


@contextmanager
def encoded_in_parts(model: Model, doc: Doc, parts: Sequence[Part]) -> Iterator[None]:
    """Meanwhile, `encoding_of` gives the encoding of these parts, of which `doc` consists."""
    encoding, thread = _joined(model, doc, parts), model.attrs["encoder"].thread
    thread.batch = Batch([doc], lambda docs: [encoding])
    try:
        yield
    finally:
        thread.batch = None


def _joined(model: Model, doc: Doc, parts: Sequence[Part]) -> Encoding:
    passage = Passage.of(doc)
    starts = [0, *accumulate(map(len, parts))]
    anchors = passage.anchors.searchsorted(starts).tolist()
    missing = [i for i, part in enumerate(parts) if part.encoding is None]
    if missing:
        first = max(starts[missing[0]] - LEFT_CONTEXT, 0)
        [fresh] = model.predict([Passage.of(doc, first)])
        skipped = int(passage.anchors.searchsorted(first))
        for i in missing:
            states = fresh.states[starts[i] - first : starts[i + 1] - first]
            attention = fresh.attention[anchors[i] - skipped : anchors[i + 1] - skipped]
            parts[i].encoding = Rows(states.copy(), attention.copy())
    rows = [part.encoding for part in parts if part.encoding]
    attention = np.concatenate([own.attention for own in rows])
    # Where earlier text has been left out since, attention would be to the wrong anchors.
    run, new = 0, set(missing)
    for i, part in enumerate(parts):
        if i and parts[i - 1].number + 1 != part.number:
            run = anchors[i]
        if i not in new:
            reach = np.arange(anchors[i], anchors[i + 1]) - run
            attention[anchors[i] : anchors[i + 1]][np.arange(REACH) >= reach[:, None]] = 0
    return Encoding(np.concatenate([own.states for own in rows]), passage.anchors, attention)
