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
from spacy_latentcoref.model.encoder.edges import Edges, may_move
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

    def choose_in_section(self, mentions: Mentions, rows: slice) -> None:
        """While the scorer has these mentions' encoding, if it will not last."""
        if not layer.is_held_whole(mentions.doc):
            self._choose(mentions, np.arange(rows.start, rows.stop), rows)

    def ranges(self, mentions: Mentions, wanted: np.ndarray) -> np.ndarray:
        """(mentions, 2). No two are equal. The rows that are not `wanted` may be the parser's."""
        chosen, spans = mentions.once("edges", _unchosen), mentions.spans
        parsed, whole = np.stack([spans.start, spans.end], axis=1), slice(0, len(mentions))
        self._choose(mentions, wanted, whole)
        moved = wanted[(chosen[wanted] != parsed[wanted]).any(axis=1)]
        if not len(moved):
            return parsed
        # Only a mention whose head lies in a range can choose that range too.
        start, end = (np.bincount(own, minlength=len(mentions.doc) + 1) for own in chosen[moved].T)
        self._choose(mentions, (start - end).cumsum()[spans.head].nonzero()[0], whole)
        # Each parsed range stays free for its own mention to go back to.
        both = np.concatenate([chosen, parsed]) @ [len(mentions.tokens) + 1, 1]
        _, owner, counts = np.unique(both, return_inverse=True, return_counts=True)
        moved = moved[counts[owner[moved]] == 1]
        moved = moved[~holds_furniture(mentions.doc, mentions.tokens, *chosen[moved].T)]
        parsed[moved] = chosen[moved]
        return parsed

    def _choose(self, mentions: Mentions, rows: np.ndarray, section: slice) -> None:
        """For those of the `rows` that have not chosen yet. One that matches a hint stays put."""
        chosen, table = mentions.once("edges", _unchosen), mentions.table
        rows = rows[chosen[rows, 0] < 0]
        chosen[rows, 0], chosen[rows, 1] = table["start"][rows], table["end"][rows]
        rows = rows[(table["alias"][rows] == 0) & (table["hinted_gender"][rows] == 0)]
        rows = rows[may_move(mentions.tokens, mentions.spans)[rows]]
        if not len(rows):
            return
        encoding = layer.encoding_of(self.encoder, mentions, section)
        if edges := Edges.of(mentions.tokens, mentions.spans.take(rows), encoding):
            scores = self.network.predict(Choices.of(edges, encoding, edges.is_parsed))
            order = np.lexsort((-scores, edges.decision))
            best = order[edges.opens]
            chosen[rows[edges.mention[best]], edges.side[best]] = edges.bound[best]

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
