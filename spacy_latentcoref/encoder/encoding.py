"""What the encoder says of a Doc."""

from dataclasses import dataclass

import numpy as np

# Attention is kept between each anchor and this many anchors before it.
REACH = 48
# It is stored as a byte: 0 for a weight of exp(-FLOOR) or less, up to 255 for a weight of 1.
FLOOR = 12.0


@dataclass(frozen=True)
class Selection:
    """Which of an encoder's output is used. Layers and heads count from 1."""

    layers: tuple[int, ...]
    heads: tuple[tuple[int, int], ...]  # (layer, head)

    @property
    def depth(self) -> int:
        return max((*self.layers, *(layer for layer, _ in self.heads)))


@dataclass
class Encoding:
    states: np.ndarray  # float16 (tokens, layers, width): the mean of each token's subwords
    anchors: np.ndarray
    # uint8 (anchors, REACH, heads, 2): to and from the anchor that is 1, 2, ... anchors back.
    attention: np.ndarray

    @classmethod
    def empty(
        cls, n_tokens: int, anchors: np.ndarray, selection: Selection, width: int
    ) -> "Encoding":
        return cls(
            np.zeros((n_tokens, len(selection.layers), width), np.float16),
            anchors,
            np.zeros((len(anchors), REACH, len(selection.heads), 2), np.uint8),
        )
