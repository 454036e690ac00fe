"""What the encoder says of a Doc, or of a part of one."""

from dataclasses import dataclass

import numpy as np

# Attention is kept between each anchor and this many anchors before it.
REACH = 48
# It is stored as a byte: 0 for a weight of exp(-FLOOR) or less, up to 255 for a weight of 1.
FLOOR = 12.0
# States are cut off at so many standard deviations. A few of an encoder's dimensions go far beyond.
MOST = 4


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
    anchors: np.ndarray  # as tokens of the Doc
    # uint8 (anchors, REACH, heads, 2): to and from the anchor that is 1, 2, ... anchors back.
    attention: np.ndarray
    first: int = 0  # the Doc's token that `states` starts at

    def rows(self, tokens: np.ndarray) -> np.ndarray:
        """Of `states`. Past an end, the last token stands in."""
        return (tokens - self.first).clip(0, len(self.states) - 1)
