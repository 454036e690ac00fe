"""From a Doc's encoding to the vectors of its mentions and arcs."""

import numpy as np

from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.model.encoder.encoding import REACH, Encoding, Selection
from spacy_latentcoref.model.scorers.instance import Rows
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.util.jit import across, jit_vectorised, lanes

# Of a long name, attention counts for this many words, up to its head.
_NAME_WORDS = 4
# The network's input for each stored level of attention. The faintest levels are noise.
_FAINT, _LEVELS_PER_UNIT = 85, 40
LEVELS = (np.maximum(np.arange(256) - _FAINT, 0) / _LEVELS_PER_UNIT).astype(np.float32)
STATE_SCALE, _COSINE_SCALE = np.float32(0.5), 5


def mention_width(selection: Selection, width: int) -> int:
    return len(selection.layers) * width


def arc_width(selection: Selection) -> int:
    return 2 * len(selection.heads) + 1 + len(selection.layers)


def mention_vectors(states: np.ndarray) -> np.ndarray:
    return states.reshape(len(states), -1) * STATE_SCALE


class EncodedMentions:
    """What the vectors of some arcs are made from: the mentions at their ends, numbered anew."""

    def __init__(
        self, table: np.ndarray, states: np.ndarray, encoding: Encoding, arcs: Arcs
    ) -> None:
        """`states` are those of `arcs.involved`. The `encoding` covers the anaphors."""
        self.used = arcs.involved
        self.anaphor = self.used.searchsorted(arcs.anaphor)
        self.antecedent = np.where(
            arcs.antecedent == DUMMY, DUMMY, self.used.searchsorted(arcs.antecedent)
        )
        head, named, start = (table[key][self.used] for key in ("head", "type", "name_start"))
        self.head, self.encoding, anchors = head, encoding, encoding.anchors
        is_name = (named == NAME) & (start <= head)
        first = np.where(is_name, np.maximum(start, head - _NAME_WORDS + 1), head)
        # The anchors that stand for each mention; there may be none.
        self.anchors = np.stack([anchors.searchsorted(first), anchors.searchsorted(head + 1)], 1)
        heads = states.astype(np.float32)
        self.lengths = np.linalg.norm(heads, axis=2, keepdims=True) + np.float32(1e-6)
        self.directions = heads / self.lengths

    def for_arcs(self) -> np.ndarray:
        attention = self.encoding.attention
        width = 2 * attention.shape[2]
        out = np.zeros((len(self.anaphor), width + 1 + self.directions.shape[1]), np.float32)
        attention = attention.reshape(len(attention), REACH, width)
        _relate(
            self.anchors, attention, self.directions, LEVELS, self.anaphor, self.antecedent, out
        )
        return out

    def backprop(self, d_mentions: np.ndarray, d_arcs: Rows) -> Encoding:
        """The gradient of the encoding, in floats, as if nothing had been rounded."""
        encoding, (rows, d) = self.encoding, d_arcs
        later, earlier, directions = self.anaphor[rows], self.antecedent[rows], self.directions
        stored = encoding.attention
        attention = stored.reshape(len(stored), REACH, 2 * stored.shape[2])
        d_attention, d_directions = np.zeros(attention.shape, np.float32), np.zeros_like(directions)
        _relate_backward(
            self.anchors, attention, directions, later, earlier, d, d_attention, d_directions
        )
        along = (d_directions * directions).sum(axis=2, keepdims=True)
        d_heads = (d_directions - along * directions) / self.lengths
        d_heads += STATE_SCALE * d_mentions[self.used].reshape(d_heads.shape)
        d_states = np.zeros(encoding.states.shape, np.float32)
        np.add.at(d_states, encoding.rows(self.head), d_heads)
        return Encoding(d_states, encoding.anchors, d_attention.reshape(stored.shape))


@jit_vectorised
def _relate(
    anchors: np.ndarray,
    attention: np.ndarray,
    directions: np.ndarray,
    levels: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    out: np.ndarray,
) -> None:
    """The strongest attention between the mentions, whether any is known, and their cosines."""
    reach, width = attention.shape[1:]
    strongest = np.empty(width, np.uint8)
    for arc in range(len(anaphor)):
        j, i, row = anaphor[arc], antecedent[arc], out[arc]
        if i == DUMMY:
            continue
        strongest[:] = 0
        for own in range(anchors[j, 0], anchors[j, 1]):
            for other in range(anchors[i, 0], anchors[i, 1]):
                # In "her brother" the earlier mention has the later head.
                if 0 < own - other <= reach:
                    stored = attention[own, own - other - 1]
                    for k in lanes(width):
                        strongest[k] = max(strongest[k], stored[k])
                elif 0 < other - own <= reach:
                    stored = attention[other, other - own - 1]
                    for k in range(width):
                        strongest[k] = max(strongest[k], stored[k ^ 1])
        if strongest.any():
            for k in lanes(width):
                row[k] = levels[strongest[k]]
            row[width] = 1
        for layer in range(directions.shape[1]):
            a, b, dot = directions[j, layer], directions[i, layer], np.float32(0)
            for k in lanes(len(a)):
                dot += across(a[k] * b[k])
            row[width + 1 + layer] = _COSINE_SCALE * dot


@jit_vectorised
def _relate_backward(
    anchors: np.ndarray,
    attention: np.ndarray,
    directions: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    gradient: np.ndarray,
    d_attention: np.ndarray,
    d_directions: np.ndarray,
) -> None:
    """Of each head's attention, only the strongest pair of anchors has a gradient."""
    reach, width = attention.shape[1:]
    for arc in range(len(anaphor)):
        j, i, d = anaphor[arc], antecedent[arc], gradient[arc]
        for k in range(width):
            strongest, best = _FAINT, (-1, 0, 0)
            for own in range(anchors[j, 0], anchors[j, 1]):
                for other in range(anchors[i, 0], anchors[i, 1]):
                    cell = max(own, other), abs(own - other) - 1, k if own > other else k ^ 1
                    if 0 <= cell[1] < reach and attention[cell] > strongest:
                        strongest, best = int(attention[cell]), cell
            if best[0] >= 0:
                d_attention[best] += d[k] / _LEVELS_PER_UNIT
        for layer in range(directions.shape[1]):
            d_dot = _COSINE_SCALE * d[width + 1 + layer]
            for k in range(directions.shape[2]):
                d_directions[j, layer, k] += d_dot * directions[i, layer, k]
                d_directions[i, layer, k] += d_dot * directions[j, layer, k]
