"""The network that scores each word near a mention's head as its first word, and as its last."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from thinc.api import Model

from spacy_latentcoref.model.encoder.edges import BITS, SIDES, Edges
from spacy_latentcoref.model.encoder.encoding import Encoding, Selection
from spacy_latentcoref.model.encoder.vectors import LEVELS
from spacy_latentcoref.model.scorers import kernels
from spacy_latentcoref.model.scorers.layers import dropout_mask
from spacy_latentcoref.model.scorers.optimizer import Optimizer
from spacy_latentcoref.model.scorers.parameters import Declared, declare, gradient, parameter

_WIDTH = 48
_LEARN_RATE, _WEIGHT_DECAY, _DROPOUT = 0.003, 0.05, 0.25
# The parser's edge starts this far ahead, so a network that has learnt little changes nothing.
_HEAD_START = np.float32(3.0)
_STATE_SCALE, _LEVELS = np.float32(0.3), LEVELS * np.float32(0.2)


@dataclass
class Choices:
    """The options of some mentions. Each mention has two decisions, whose options are together."""

    states: np.ndarray  # of the words that the options involve
    words: np.ndarray  # (options, 3) rows of `states`: the head, the edge and the word outside
    side: np.ndarray
    ids: np.ndarray
    attention: np.ndarray
    is_parsed: np.ndarray
    opens: np.ndarray  # flags each decision's first option
    right: np.ndarray  # in training

    @classmethod
    def of(cls, edges: Edges, encoding: Encoding, right: np.ndarray) -> "Choices":
        used, words = np.unique(edges.words, return_inverse=True)
        features = edges.side, edges.ids, edges.attention, edges.is_parsed
        states = encoding.states[encoding.rows(used)]
        return cls(states, words.reshape(-1, 3), *features, edges.opens, right)

    @classmethod
    def joined(cls, several: list["Choices"]) -> "Choices":
        firsts = np.cumsum([0, *(len(own.states) for own in several)])
        moved = [replace(own, words=own.words + firsts[k]) for k, own in enumerate(several)]
        return cls(*map(np.concatenate, zip(*(vars(own).values() for own in moved), strict=True)))


def build_edge_network(selection: Selection, width: int) -> Model[Choices, np.ndarray]:
    """The start and the end each have a hidden layer of their own."""
    model: Model = Model("edges", _forward, attrs={"random": np.random.default_rng(0)})
    sides = len(SIDES)
    declare(
        model,
        states=Declared((len(selection.layers) * width, 3 * sides * _WIDTH), 0.3),
        attention=Declared((4 * len(selection.heads), sides * _WIDTH), 0.3),
        table=Declared((1 << BITS, _WIDTH)),
        output=Declared((_WIDTH, sides), 1.0),
    )
    return model


def _forward(model: Model, choices: Choices, is_train: bool) -> tuple[np.ndarray, Callable]:
    vectors = choices.states.reshape(len(choices.states), -1).astype(np.float32) * _STATE_SCALE
    product = np.matmul if is_train else _steady_product
    if is_train:
        vectors *= dropout_mask(model, vectors.shape, _DROPOUT)
    side, ids, sides = choices.side, choices.ids, len(SIDES)
    # A row for each word, role and side.
    roles: np.ndarray = np.zeros((len(vectors), 3, sides * _WIDTH), np.float32)
    for role, weights in enumerate(_blocks(parameter(model, "states"), 3)):
        used = np.bincount(choices.words[:, role]).nonzero()[0]
        roles[used, role] = product(vectors[used], weights)
    roles = roles.reshape(-1, _WIDTH)
    rows = ((choices.words * 3 + np.arange(3)) * sides + side[:, None]).astype(np.int32)
    hidden = np.zeros((len(side), _WIDTH), np.float32)
    for number, weights in enumerate(_blocks(parameter(model, "attention"), sides)):
        # Neighbouring options mostly lie between the same anchors.
        own = choices.attention[side == number]
        differs = np.append(True, (own[1:] != own[:-1]).any(axis=1))[: len(own)]
        hidden[side == number] = product(_LEVELS.take(own[differs]), weights)[differs.cumsum() - 1]
    kernels.add_rows(rows, roles, hidden)
    kernels.add_rows(ids, parameter(model, "table"), hidden)
    np.maximum(hidden, 0, out=hidden)
    output = parameter(model, "output")

    def backprop(d_scores: np.ndarray) -> None:
        gradient(model, "output")[:] += hidden.T @ (np.eye(sides)[side] * d_scores[:, None])
        d_hidden = d_scores[:, None] * output.T[side] * (hidden > 0)
        kernels.scatter_rows(ids, d_hidden, gradient(model, "table"))
        d_roles, d_sides = np.zeros_like(roles), np.zeros((len(side), sides, _WIDTH), np.float32)
        kernels.scatter_rows(rows, d_hidden, d_roles)
        d_sides[np.arange(len(side)), side] = d_hidden
        levels = _LEVELS.take(choices.attention)
        gradient(model, "states")[:] += vectors.T @ d_roles.reshape(len(vectors), -1)
        gradient(model, "attention")[:] += levels.T @ d_sides.reshape(len(side), -1)

    return np.einsum("ou,ou->o", hidden, output.T[side]) + _HEAD_START * choices.is_parsed, backprop


def _blocks(weights: np.ndarray, count: int) -> np.ndarray:
    """Of columns, as `np.hsplit` gives them, in a tenth of its time."""
    return weights.reshape(len(weights), count, weights.shape[1] // count).swapaxes(0, 1)


def _steady_product(inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """BLAS's order of sums depends on its threads. In doubles, that is lost in the rounding."""
    return (inputs.astype(np.float64) @ weights.astype(np.float64)).astype(np.float32)


def fit(model: Model, batches: Sequence[Choices], epochs: int) -> dict[str, np.ndarray]:
    """The parameters that minimise each decision's cross-entropy."""
    random = np.random.default_rng(0)
    optimizer = Optimizer(model, random, _LEARN_RATE, _WEIGHT_DECAY)
    for _ in range(epochs):
        for number in random.permutation(len(batches)):
            batch = batches[number]
            scores, backprop = optimizer.model.begin_update(batch)
            starts, decision = np.flatnonzero(batch.opens), batch.opens.cumsum() - 1
            shares = np.exp(scores - np.maximum.reduceat(scores, starts)[decision])
            backprop(shares / np.add.reduceat(shares, starts)[decision] - batch.right)
            optimizer.step()
    return optimizer.averaged()
