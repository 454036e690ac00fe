"""The default model's features, and beside them what a pretrained encoder says."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import Model

from spacy_latentcoref.detector.classifier import Analysis
from spacy_latentcoref.detector.gold import gold_mentions
from spacy_latentcoref.encoder import bounds
from spacy_latentcoref.encoder.batches import Batch
from spacy_latentcoref.encoder.cache import Cache
from spacy_latentcoref.encoder.encoding import Encoding
from spacy_latentcoref.encoder.vectors import EncodedMentions, arc_width, mention_width
from spacy_latentcoref.features.base import Features, FeatureSet
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.spans import head_keys
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import Arcs

_VERSION = 1


class EncoderFeatures(FeatureSet):
    batch_size = 128

    def __init__(
        self, encoder: Model[Sequence[Doc], list[Encoding]], base: FeatureSet, span_epochs: int
    ) -> None:
        self.encoder, self.base, self.span_epochs = encoder, base, span_epochs
        self.version = 1000 * _VERSION + base.version
        self.arc_rows, self.mention_rows = base.arc_rows, base.mention_rows
        selection, width = encoder.attrs["encoder"].selection, encoder.get_dim("nO")
        self.arc_dimensions = base.arc_dimensions + arc_width(selection)
        self.mention_dimensions = base.mention_dimensions + mention_width(selection, width)
        self._shapes = bounds.shapes(selection, width)
        self._edges: bounds.Parameters = {}
        self._thread = threading.local()

    def start_training(self) -> None:
        self.encoder.attrs["encoder"].cache = Cache()

    @contextmanager
    def prepared(self, docs: Sequence[Doc]) -> Iterator[None]:
        self._thread.batch = Batch(docs, self.encoder.predict)
        try:
            yield
        finally:
            self._thread.batch = None

    def fit_spans(self, analyses: Iterable[Analysis], prefix: str) -> None:
        if not self.span_epochs:
            return
        batches = list(bounds.in_batches(self._lessons(analyses, prefix)))
        if batches:
            from spacy_latentcoref.encoder.edge_network import fit, initial

            random = np.random.default_rng(0)
            start = self._edges or initial(self._shapes, random)
            self.restore(fit(start, batches, self.span_epochs, random))

    def _lessons(self, analyses: Iterable[Analysis], prefix: str) -> Iterator[bounds.Choices]:
        for group in minibatch(analyses, self.batch_size):
            batch = Batch([item.doc for item in group], self.encoder.predict)
            for item in group:
                rows, gold = _gold_ranges(item, prefix)
                spans = item.candidates.take(rows)
                if len(rows) and (own := bounds.lesson(item.tokens, spans, batch[item.doc], gold)):
                    yield own

    def revise_spans(
        self, mentions: Mentions, describe: Callable[[Candidates, np.ndarray], Mentions]
    ) -> Mentions:
        if not (self._edges and len(mentions)):
            return mentions
        encoding, table = self._encoding_of(mentions), mentions.table
        hinted = (table["alias"] != 0) | (table["hinted_gender"] != 0)
        ranges = bounds.best_ranges(self._edges, mentions.tokens, mentions.spans, encoding, hinted)
        start, end = ranges.T
        order = np.lexsort((-end, start))
        spans = replace(mentions.spans, start=start, end=end).take(order)
        revised = describe(spans, mentions.margins[order])
        revised.once("encoding", lambda own: encoding)
        return revised

    def learnt(self) -> dict[str, np.ndarray]:
        return {name: value.astype(np.float16) for name, value in self._edges.items()}

    def restore(self, learnt: dict[str, np.ndarray]) -> None:
        if {name: value.shape for name, value in learnt.items()} != self._shapes:
            raise ValueError("the weights for the edges of mentions have the wrong shapes")
        self._edges = {name: value.astype(np.float32) for name, value in learnt.items()}

    def for_mentions(self, mentions: Mentions) -> Features:
        return _joined(self.base.for_mentions(mentions), self._encoded(mentions).for_mentions())

    def for_arcs(self, mentions: Mentions, arcs: Arcs) -> Features:
        return _joined(self.base.for_arcs(mentions, arcs), self._encoded(mentions).for_arcs(arcs))

    def _encoded(self, mentions: Mentions) -> EncodedMentions:
        return mentions.once(
            "encoded", lambda own: EncodedMentions(own.table, self._encoding_of(own))
        )

    def _encoding_of(self, mentions: Mentions) -> Encoding:
        batch = getattr(self._thread, "batch", None) or Batch([], self.encoder.predict)
        return mentions.once("encoding", lambda own: batch[own.doc])


def _gold_ranges(item: Analysis, prefix: str) -> tuple[np.ndarray, np.ndarray]:
    """The mentions that are gold or have a gold mention's head, and those gold ranges."""
    gold, ranges = gold_mentions(item.doc, prefix), item.candidates.ranges()
    missed = sorted(span for span in gold.difference(ranges) if span[0] < span[1])
    rest = Candidates.from_ranges(missed, item.tokens, item.forest)
    by_head = dict(zip(head_keys(item.tokens, rest).tolist(), rest.ranges(), strict=True))
    keys = head_keys(item.tokens, item.candidates).tolist()
    found = {
        row: span if span in gold else by_head[key]
        for row, (span, key) in enumerate(zip(ranges, keys, strict=True))
        if span in gold or key in by_head
    }
    return np.array(list(found), dtype=np.int64), np.array(list(found.values()))


def _joined(features: Features, vectors: np.ndarray) -> Features:
    if features.vectors.shape[1]:
        vectors = np.hstack([features.vectors, vectors])
    return Features(features.ids, vectors)
