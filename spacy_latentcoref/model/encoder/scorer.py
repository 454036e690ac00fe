"""A scorer over an encoder: the encoder's states and attention join the features' vectors."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from thinc.api import Model

from spacy_latentcoref.features.base import Features, ScorerInput
from spacy_latentcoref.mentions.codes import ATTACHED
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.encoder.encoding import Encoding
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


def over_encoder(encoder: Model, head: Model, *tagger: Model) -> Model[ScorerInput, ScoredArcs]:
    """A tagger is among the layers, so that it is trained and stored with them."""
    layers = [encoder, head, *tagger]
    return Model("encoded", _forward, init=_init, layers=layers, attrs=dict(head.attrs))


def _init(model: Model, X: Sizes, Y: Any = None) -> None:
    encoder, head, *tagger = model.layers
    own = encoder.attrs["encoder"].settings
    width = mention_width(own.selection, own.width)
    for layer in tagger:
        layer.initialize(X=width)
    of_mentions = X.mention_dimensions + width * (1 + len(tagger))
    of_arcs = X.arc_dimensions + arc_width(own.selection)
    head.initialize(X=Sizes(X.mention_rows, of_mentions, X.arc_rows, of_arcs))


def _forward(model: Model, inputs: ScorerInput, is_train: bool) -> tuple[ScoredArcs, Callable]:
    (encoder, head), source, arcs = model.layers[:2], inputs.source, inputs.arcs
    assert source is not None
    if not is_train:
        return _predict(model, inputs, source), lambda d_scored: None
    # A tagger has read the text already.
    encoding, back_encoder = source.once("learning", lambda own: None) or _read(encoder, source)
    states = encoding.states[encoding.rows(source.table["head"])]
    encoded = EncodedMentions(source.table, states[arcs.involved], encoding, arcs)
    of_mentions = _joined(inputs.mentions, _vectors(model, source.table, states))
    of_arcs = _joined(inputs.of_arcs, encoded.for_arcs())
    scored, back_head = head(ScorerInput(of_mentions, arcs, of_arcs), True)

    def backprop(d_scored: Any) -> tuple[np.ndarray, Rows]:
        d_mentions, (rows, d_arcs) = back_head(d_scored)
        d_mentions, d_states = np.hsplit(d_mentions, [inputs.mentions.vectors.shape[1]])
        d_arcs, d_relations = np.hsplit(d_arcs, [inputs.of_arcs.vectors.shape[1]])
        if encoder.attrs["learn"]:
            d_states, *d_attached = np.hsplit(d_states, len(model.layers) - 1)
            d_states = d_states + sum(d * _is_attached(source.table) for d in d_attached)
            back_encoder(encoded.backprop(d_states, Rows(rows, np.ascontiguousarray(d_relations))))
        return d_mentions, Rows(rows, d_arcs)

    return scored, backprop


def _read(encoder: Model, source: Mentions) -> tuple[Encoding, Callable]:
    if not encoder.attrs["learn"]:
        return encoding_of(encoder, source, slice(0, len(source))), lambda d_encoding: None
    # The mentions may be one piece of a long Doc.
    (encoding,), backprop = encoder([Passage.around(source.doc, source.table["head"])], True)
    return encoding, lambda d_encoding: backprop([d_encoding])


def _vectors(model: Model, table: np.ndarray, states: np.ndarray) -> np.ndarray:
    """An attached pronoun has its host's state, so weights of its own read that once more."""
    vectors = mention_vectors(states)
    return np.hstack([vectors, vectors * _is_attached(table)]) if model.layers[2:] else vectors


def _is_attached(table: np.ndarray) -> np.ndarray:
    return (table["slot"] == ATTACHED)[:, None]


def _predict(model: Model, inputs: ScorerInput, source: Mentions) -> ScoredArcs:
    """Runs of arcs come in order, so each encodes only its own anaphors, and leaves the states that
    later runs need. The network sees a run as a document of the mentions that it involves."""
    (encoder, head), arcs, rows = model.layers[:2], inputs.arcs, inputs.arcs.rows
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
    vectors = _vectors(model, source.table[involved], states)
    of_mentions = _joined(inputs.mentions.take(involved), vectors)
    renumbered = Arcs(len(involved) - arcs.n_anaphors, arcs.offsets, encoded.antecedent)
    of_arcs = _joined(inputs.of_arcs, encoded.for_arcs())
    return replace(head.predict(ScorerInput(of_mentions, renumbered, of_arcs)), arcs=arcs)


def _joined(features: Features, vectors: np.ndarray) -> Features:
    if features.vectors.shape[1]:
        vectors = np.hstack([features.vectors, vectors])
    return Features(features.ids, vectors)
