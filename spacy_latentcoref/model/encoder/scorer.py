"""A scorer over an encoder: the encoder's states and attention join the features' vectors."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from thinc.api import Model

from spacy_latentcoref.features.base import Features, ScorerInput
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.encoder.layer import encoding_of
from spacy_latentcoref.model.encoder.vectors import (
    EncodedMentions,
    arc_width,
    mention_vectors,
    mention_width,
)
from spacy_latentcoref.model.encoder.windows import Passage
from spacy_latentcoref.model.scorers.instance import Rows, Sizes
from spacy_latentcoref.structures.arcs import Arcs, ScoredArcs


def over_encoder(encoder: Model, head: Model) -> Model[ScorerInput, ScoredArcs]:
    return Model("encoded", _forward, init=_init, layers=[encoder, head], attrs=dict(head.attrs))


def _init(model: Model, X: Sizes, Y: Any = None) -> None:
    encoder, head = model.layers
    own = encoder.attrs["encoder"].settings
    of_mentions = X.mention_dimensions + mention_width(own.selection, own.width)
    of_arcs = X.arc_dimensions + arc_width(own.selection)
    head.initialize(X=Sizes(X.mention_rows, of_mentions, X.arc_rows, of_arcs))


def _forward(model: Model, inputs: ScorerInput, is_train: bool) -> tuple[ScoredArcs, Callable]:
    (encoder, head), source, arcs = model.layers, inputs.source, inputs.arcs
    assert source is not None
    if not is_train:
        return _predict(encoder, head, inputs, source), lambda d_scored: None
    heads, learns = source.table["head"], encoder.attrs["learn"]
    if learns:
        # The mentions may be one piece of a long Doc.
        (encoding,), back_encoder = encoder([Passage.around(source.doc, heads)], True)
    else:
        encoding = encoding_of(encoder, source, slice(0, len(source)))
    states = encoding.states[encoding.rows(heads)]
    encoded = EncodedMentions(source.table, states[arcs.involved], encoding, arcs)
    of_mentions = _joined(inputs.mentions, mention_vectors(states))
    of_arcs = _joined(inputs.of_arcs, encoded.for_arcs())
    scored, back_head = head(ScorerInput(of_mentions, arcs, of_arcs), True)

    def backprop(d_scored: Any) -> tuple[np.ndarray, Rows]:
        d_mentions, (rows, d_arcs) = back_head(d_scored)
        d_mentions, d_states = np.hsplit(d_mentions, [inputs.mentions.vectors.shape[1]])
        d_arcs, d_relations = np.hsplit(d_arcs, [inputs.of_arcs.vectors.shape[1]])
        if learns:
            d_relations = np.ascontiguousarray(d_relations)
            back_encoder([encoded.backprop(d_states, Rows(rows, d_relations))])
        return d_mentions, Rows(rows, d_arcs)

    return scored, backprop


def _predict(encoder: Model, head: Model, inputs: ScorerInput, source: Mentions) -> ScoredArcs:
    """Runs of arcs come in order, so each encodes only its own anaphors, and leaves the states that
    later runs need. The network sees a run as a document of the mentions that it involves."""
    arcs, rows = inputs.arcs, inputs.arcs.rows
    encoding = encoding_of(encoder, source, rows)
    known = np.arange(rows.start, rows.stop)
    states = encoding.states[encoding.rows(source.table["head"][rows])]
    if earlier := inputs.cache.pop("states", None):
        known, states = np.append(earlier[0], known), np.concatenate([earlier[1], states])
    if rows.stop < len(source):
        is_needed = inputs.last_uses()[known] >= rows.stop
        inputs.cache["states"] = known[is_needed], states[is_needed]
    involved = arcs.involved
    states = states[known.searchsorted(involved)]
    encoded = EncodedMentions(source.table, states, encoding, arcs)
    of_mentions = _joined(inputs.mentions.take(involved), mention_vectors(states))
    renumbered = Arcs(len(involved) - arcs.n_anaphors, arcs.offsets, encoded.antecedent)
    of_arcs = _joined(inputs.of_arcs, encoded.for_arcs())
    return replace(head.predict(ScorerInput(of_mentions, renumbered, of_arcs)), arcs=arcs)


def _joined(features: Features, vectors: np.ndarray) -> Features:
    if features.vectors.shape[1]:
        vectors = np.hstack([features.vectors, vectors])
    return Features(features.ids, vectors)
