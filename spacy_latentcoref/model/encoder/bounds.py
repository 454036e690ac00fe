"""The part of a recipe that moves the edges of mentions which the parser cut in the wrong place.

Linking sees the parser's spans, as it does in training, so one reading of a text serves both.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from spacy.util import minibatch
from thinc.api import Model

from spacy_latentcoref.detector.classifier import Analysis
from spacy_latentcoref.detector.gold import gold_mentions
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.confining import holds_furniture
from spacy_latentcoref.mentions.spans import head_keys
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.encoder import layer
from spacy_latentcoref.model.encoder.edge_network import Choices, build_edge_network, fit
from spacy_latentcoref.model.encoder.edges import Edges
from spacy_latentcoref.model.encoder.encoding import Encoding
from spacy_latentcoref.model.scorers.parameters import set_parameters

# The fewest decisions in a step of training.
_LEARNT = 100


class EncoderEdges:
    def __init__(self, epochs: int) -> None:
        self.epochs = epochs

    def attach(self, encoder: Model) -> None:
        settings = encoder.attrs["encoder"].settings
        self.encoder, self.network = encoder, build_edge_network(settings.selection, settings.width)

    @property
    def is_trained(self) -> bool:
        return bool(self.network.has_param("output"))

    def choose(self, mentions: Mentions, rows: slice) -> None:
        """While the scorer has these mentions' encoding. Those that match a hint stay put."""
        ranges, table = mentions.once("edges", _unchosen), mentions.table[rows]
        if (ranges[rows] >= 0).all():
            return
        ranges[rows] = np.stack([table["start"], table["end"]], axis=1)
        free = rows.start + np.flatnonzero((table["alias"] == 0) & (table["hinted_gender"] == 0))
        encoding = layer.encoding_of(self.encoder, mentions, rows)
        if edges := Edges.of(mentions.tokens, mentions.spans.take(free), encoding):
            scores = self.network.predict(Choices.of(edges, encoding, edges.is_parsed))
            order = np.lexsort((-scores, edges.decision))
            best = edges.take(order[np.diff(edges.decision, prepend=-1) != 0])
            ranges[free[best.mention], best.side] = best.bound

    def ranges(self, mentions: Mentions) -> np.ndarray:
        """(mentions, 2), once all are chosen. No two are equal."""
        ranges, spans = mentions.once("edges", _unchosen), mentions.spans
        parsed = np.stack([spans.start, spans.end], axis=1)
        # Each parsed range stays free for its own mention to go back to.
        both = np.concatenate([ranges, parsed]) @ [len(mentions.tokens) + 1, 1]
        _, owner, counts = np.unique(both, return_inverse=True, return_counts=True)
        stays = counts[owner[: len(ranges)]] > 1
        stays[~stays] = holds_furniture(mentions.doc, mentions.tokens, *ranges[~stays].T)
        return np.where(stays[:, None], parsed, ranges)

    def fit(self, analyses: Iterable[Analysis], prefix: str) -> None:
        """Learn from Docs with gold clusters, and the mentions found in them."""
        if batches := list(_in_batches(self._examples(analyses, prefix))):
            set_parameters(self.network, fit(self.network, batches, self.epochs))

    def _examples(self, analyses: Iterable[Analysis], prefix: str) -> Iterator[Choices]:
        for group in minibatch(analyses, self.encoder.attrs["encoder"].batch_size):
            batch = layer.batch_of(self.encoder, [item.doc for item in group])
            for item in group:
                rows, gold = _gold_ranges(item, prefix)
                if len(rows) and (own := _choices(item, rows, batch[item.doc], gold)):
                    yield own


def _unchosen(mentions: Mentions) -> np.ndarray:
    return np.full((len(mentions), 2), -1)


def _choices(
    item: Analysis, rows: np.ndarray, encoding: Encoding, gold: np.ndarray
) -> Choices | None:
    """The decisions whose right answer, by the mentions' `gold` ranges, is among their options."""
    edges = Edges.of(item.tokens, item.candidates.take(rows), encoding)
    right = edges.bound == gold[edges.mention, edges.side]
    kept = np.isin(edges.decision, edges.decision[right])
    return Choices.of(edges.take(kept), encoding, right[kept]) if kept.any() else None


def _in_batches(examples: Iterable[Choices]) -> Iterator[Choices]:
    batch, size = [], 0
    for own in examples:
        batch.append(own)
        size += own.opens.sum()
        if size >= _LEARNT:
            yield Choices.joined(batch)
            batch, size = [], 0
    if batch:
        yield Choices.joined(batch)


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
