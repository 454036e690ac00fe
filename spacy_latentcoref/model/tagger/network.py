"""The tagger's network: one hidden layer over a token's state and a few of its letters.

A token's output is the scores of its tags, then a query for each slot that has a first token, and
last the key that answers such queries.
"""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from spacy_latentcoref.features.base import Features
from spacy_latentcoref.model.encoder.vectors import mention_vectors
from spacy_latentcoref.model.scorers import layers
from spacy_latentcoref.model.scorers.instance import Rows
from spacy_latentcoref.model.scorers.parameters import Declared, declare, gradient, parameter
from spacy_latentcoref.model.tagger.tags import LONGEST, OFFSETS, SLOTS
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.hashing import hash_columns
from spacy_latentcoref.util.symbols import Remembered, symbol

NAME = "tagger"
_BITS, _KEY = 12, 32
_QUERIES, _KEYS = OFFSETS[-1], slice(-_KEY, None)
N_OUTPUTS = OFFSETS[-1] + 3 * _KEY
_SCALE = np.float32(_KEY**-0.5)
# For an empty slot, so that a tagger which has learnt little finds few mentions.
_HEAD_START = 3
_first_letters = Remembered(lambda word: symbol(word[:1]))
_last_letters = Remembered(lambda word: symbol(word[-1:]))
_endings = Remembered(lambda word: symbol(word[-2:]))
_is_break = Remembered(lambda word: word.isspace() and word.count("\n") > 1)


def build_tagger(width: int, dropout: float) -> Model[Features, np.ndarray]:
    """Its backprop gives the gradient of the states' vectors."""
    hidden = layers.mention_layer(dropout, dropout / 2, "tagger_hidden")
    both: list[Model] = [hidden, layers.dense("tagger_output", relu=False)]
    return Model(NAME, _forward, init=_init, layers=both, dims={"hidden": width})


def _init(model: Model, X: int, Y: None = None) -> None:
    (hidden, output), width = model.layers, model.get_dim("hidden")
    table, bias = Declared((1 << _BITS, width)), Declared((width,), mean=0.1)
    declare(hidden, table=table, dense=Declared((X, width), 0.5), bias=bias)
    declare(output, dense=Declared((width, N_OUTPUTS), 0.3), bias=Declared((N_OUTPUTS,)))
    declare(model, lengths=Declared((2, LONGEST)))


def _forward(model: Model, inputs: Features, is_train: bool) -> tuple[np.ndarray, Callable]:
    hidden, back_hidden = model.layers[0](inputs, is_train)
    outputs, back_outputs = model.layers[1](hidden, is_train)
    outputs[:, OFFSETS[SLOTS]] += _HEAD_START
    return outputs, lambda d: back_hidden(back_outputs(Rows(np.arange(len(d)), d)).values)


def breaks_in(tokens: Tokens, rows: slice = slice(None)) -> np.ndarray:
    """The blank lines, which the encoder does not see."""
    return np.array(_is_break(tokens.orth[rows], tokens.strings), bool)


def inputs_of(tokens: Tokens, first: int, states: np.ndarray) -> Features:
    """Tokens that share a subword have one state, so their letters and places tell them apart."""
    around = np.arange(first - 1, first + len(states) + 1).clip(0, len(tokens) - 1)
    words, shapes = tokens.lower[around], tokens.shape[around]
    opening, closing, ending, breaks = (
        np.array(own(words, tokens.strings), np.int64)
        for own in (_first_letters, _last_letters, _endings, _is_break)
    )
    differs = np.ones(len(states) + 1, np.int64)
    differs[1:-1] = (states[1:, -1] != states[:-1, -1]).any(axis=1)
    values = [closing[:-2], opening[1:-1], closing[1:-1], ending[1:-1], opening[2:], shapes[1:-1]]
    values += [2 * differs[:-1] + differs[1:], 2 * breaks[:-2] + breaks[2:]]
    return Features(hash_columns(np.stack(values, axis=1), _BITS), mention_vectors(states))


def first_token_scores(
    model: Model,
    outputs: np.ndarray,
    is_space: np.ndarray,
    breaks: np.ndarray,
    slot: int,
    ends: np.ndarray,
) -> tuple[np.ndarray, Callable[[np.ndarray, np.ndarray], None]]:
    """(ends, LONGEST): for a phrase of 1, 2, ... tokens. None starts in a space or spans a break.

    The backprop takes the scores' gradient, and adds to that of the outputs.
    """
    wanted = ends[:, None] - np.arange(LONGEST)
    firsts, paragraph = wanted.clip(min=0), breaks.cumsum()
    own = slice(_QUERIES + slot * _KEY, _QUERIES + (slot + 1) * _KEY)
    queries, keys = outputs[ends, own] * _SCALE, outputs[firsts, _KEYS]
    scores = np.einsum("ek,elk->el", queries, keys) + parameter(model, "lengths")[slot]
    is_barred = (wanted < 0) | is_space[firsts] | (paragraph[firsts] != paragraph[ends, None])
    scores[is_barred & (wanted != ends[:, None])] = -np.inf

    def backprop(d_scores: np.ndarray, d_outputs: np.ndarray) -> None:
        gradient(model, "lengths")[slot] += d_scores.sum(axis=0)
        d_outputs[ends, own] += np.einsum("el,elk->ek", d_scores, keys) * _SCALE
        np.add.at(d_outputs[:, _KEYS], firsts, d_scores[:, :, None] * queries[:, None])

    return scores, backprop
