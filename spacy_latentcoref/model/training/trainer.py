"""Trains a resolver on a stream of Docs: first its mention finding, then its scorer."""

import hashlib
import heapq
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.detector.classifier import Analysis, KernelDetector
from spacy_latentcoref.detector.detector import detect_in
from spacy_latentcoref.detector.folds import better_detector, fit_out_of_fold
from spacy_latentcoref.detector.gold import is_gold
from spacy_latentcoref.features.base import ScorerInput
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.spans import Rivals, SpanChooser
from spacy_latentcoref.mentions.stored import supplied_ranges
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.encoder.cache import Cache
from spacy_latentcoref.model.scorers.instance import Instance, Learner
from spacy_latentcoref.model.scorers.parameters import set_parameters
from spacy_latentcoref.model.training.labels import (
    Use,
    gold_entities,
    is_taught,
    labels_of,
    marks_only_pronouns,
)
from spacy_latentcoref.model.training.teaching import Beliefs
from spacy_latentcoref.syntax.tokens import Tokens

# Mention finding learns from Docs held in memory, so from about this many tokens at most.
_MENTION_TOKENS = 300_000


class Trainer:
    """`max_mentions` above 0 cuts longer Docs into pieces, each with an update of its own."""

    def __init__(
        self, model: CorefModel, prefix: str, seed: int = 0, max_mentions: int = 0
    ) -> None:
        self.model, self.prefix, self.max_mentions = model, prefix, max_mentions
        scorer, encoder = model.parts.scorer, model.parts.encoder
        if encoder is not None and not model.parts.encoder_learns:
            encoder.attrs["encoder"].cache = Cache()
        self.learner: Learner = scorer.attrs["learner"](scorer, seed)
        model.calibration.temperature = scorer.attrs["temperature"]
        # By Doc: the margins of a detector that did not see it, or None if there is no such one.
        self._held_out: dict[bytes, np.ndarray | None] = {}
        self._published = False
        self._for_edges: list[Doc] = []

    def fit_mentions(self, docs: Iterable[Doc], split: float | None = None) -> None:
        """Train the detector and the choice of spans."""
        parts, sample = self.model.parts, _sample(docs)
        analyses = fit_out_of_fold(
            parts.detector, sample, parts.trees, split=split, prefix=self.prefix
        )
        if isinstance(parts.detector, KernelDetector):
            self._hold_out(sample, analyses)
        examples = []
        for item in analyses:
            kept = item.margins >= parts.detector.threshold
            spans = item.candidates.take(kept)
            if rivals := Rivals.of(item.tokens, spans, item.margins[kept]):
                examples.append((rivals, is_gold(item.doc, spans, self.prefix)))
        self.model.chooser = SpanChooser.fit(examples)
        self._fit_edges_or_wait(sample)

    def adapt_mentions(self, docs: Iterable[Doc]) -> None:
        """For fine-tuning: move mention finding towards the new corpus's conventions."""
        examples, sample, parts = [], _sample(docs), self.model.parts
        if better := better_detector(parts.detector, sample, parts.trees, self.prefix):
            parts.detector, analyses = better
            self._hold_out(sample, analyses)
        for doc in sample:
            item = self._detect(doc)
            if item and (rivals := Rivals.of(item.tokens, item.candidates, item.margins)):
                examples.append((rivals, is_gold(doc, item.candidates, self.prefix)))
        self.model.chooser = SpanChooser.fit(examples, start=self.model.chooser)
        self._fit_edges_or_wait(sample)

    def _fit_edges_or_wait(self, sample: list[Doc]) -> None:
        """The edges read the encoder, so under one that learns they wait for `finish`."""
        parts = self.model.parts
        if parts.edges and parts.encoder_learns:
            self._for_edges = sample
        elif parts.edges:
            parts.edges.fit(self._chosen(sample), self.prefix)

    def finish(self) -> None:
        self.publish()
        if self.model.parts.edges and self._for_edges:
            self.model.parts.edges.fit(self._chosen(self._for_edges), self.prefix)

    def _hold_out(self, sample: list[Doc], analyses: list[Analysis]) -> None:
        self._held_out = {_fingerprint(Tokens.from_doc(doc)): None for doc in sample}
        self._held_out |= {_fingerprint(item.tokens): item.margins for item in analyses}

    def _chosen(self, docs: Iterable[Doc]) -> Iterator[Analysis]:
        """With one span for each head."""
        for item in filter(None, map(self._detect, docs)):
            chosen = self.model.chooser(item.tokens, item.candidates, item.margins)
            item.candidates, item.margins = item.candidates.take(chosen), item.margins[chosen]
            yield item

    def update(self, docs: Iterable[Doc]) -> float:
        docs = list(docs)
        pieces = [list(self.instances(doc)) for doc in docs]
        short = list(chain.from_iterable(own for own in pieces if len(own) == 1))
        batches = [[piece] for own in pieces if len(own) > 1 for piece in own]
        self.has_learnt()
        structure = self.model.parts.structure
        with self.model.prepared(docs):
            return sum(self.learner.update(structure, own) for own in [short, *batches] if own)

    def has_learnt(self) -> None:
        """The model's weights are now behind the learner's."""
        self._published = False

    def publish(self) -> None:
        """Give the model the averaged weights. The learner keeps its own."""
        if not self._published:
            set_parameters(self.model.parts.scorer, self.learner.averaged())
            self._published = True

    def instances(self, doc: Doc) -> Iterator[Instance]:
        item = self._detect(doc) if len(doc) else None
        if item is None or not len(item.candidates):
            return
        choose = supplied_ranges(doc) is None
        whole = self.model.describe(
            doc, item.tokens, item.candidates, item.margins, Hints(), choose=choose
        )
        entity = gold_entities(whole, item.forest, self.prefix)
        beliefs = Beliefs(whole, item.forest) if is_taught(doc) else None
        n_pieces = -(-len(whole) // self.max_mentions) if self.max_mentions else 1
        for rows in np.array_split(np.arange(len(whole)), n_pieces):
            taught = partial(beliefs.labellings, rows) if beliefs else None
            yield self.instance(
                whole if n_pieces == 1 else _piece(whole, rows), entity[rows], taught
            )

    def instance(
        self, mentions: Mentions, entity: np.ndarray, taught: Callable | None = None
    ) -> Instance:
        """`taught` gives a teacher's labellings of the arcs."""
        use, features = Use.of(mentions.doc), self.model.parts.features
        mentions.domain = use.domain
        arcs = next(self.model.parts.antecedents(mentions.table, whole=True))
        of_mentions, of_arcs = features.for_mentions(mentions), features.for_arcs(mentions, arcs)
        inputs = ScorerInput(of_mentions, arcs, of_arcs, source=mentions)
        features.check(inputs)
        labellings = taught(arcs) if taught else []
        labels = labellings[0].labels if taught else labels_of(mentions, entity, arcs)
        return Instance(mentions.table, inputs, labels, use.weight, labellings)

    def _detect(self, doc: Doc) -> Analysis | None:
        """The mentions to learn from; None for a Doc that only trained the detector."""
        parts = self.model.parts
        item = Analysis.of(doc, parts.trees, parts.detector.labels)
        key = _fingerprint(item.tokens)
        if key not in self._held_out or supplied_ranges(doc) is not None:
            item.candidates, item.margins = detect_in(doc, item.tokens, item.forest, parts.detector)
            return item
        margins = self._held_out[key]
        if margins is None:
            return None
        kept = margins >= parts.detector.threshold
        item.candidates, item.margins = item.candidates.take(kept), margins[kept]
        return item


def _sample(docs: Iterable[Doc]) -> list[Doc]:
    """A random sample, in order, of the Docs of the main annotation scheme."""
    lots = random.Random(0)
    heap: list[tuple[float, int, Doc]] = []
    size = 0
    for index, doc in enumerate(docs):
        use = Use.of(doc)
        is_aside = marks_only_pronouns(doc) or (use.partial and is_taught(doc))
        if len(doc) and use.domain == 0 and not is_aside:
            heapq.heappush(heap, (lots.random(), index, doc))
            size += len(doc)
        while size > _MENTION_TOKENS and len(heap) > 1:
            size -= len(heapq.heappop(heap)[2])
    return [doc for _, _, doc in sorted(heap, key=lambda entry: entry[1])]


def _fingerprint(tokens: Tokens) -> bytes:
    columns = (tokens.orth, tokens.tag, tokens.pos, tokens.head, tokens.dep, tokens.entity_type)
    return hashlib.blake2b(np.array([*columns, tokens.entity_iob]).tobytes()).digest()


def _piece(mentions: Mentions, rows: np.ndarray) -> Mentions:
    return replace(
        mentions,
        table=mentions.table[rows],
        spans=mentions.spans.take(rows),
        margins=mentions.margins[rows],
        _kept={},
    )
