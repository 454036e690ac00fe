"""The one tree type: the constituency trees of a whole document, as arrays."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.syntax.tokens import Tokens


@dataclass
class Forest:
    """Contiguous int64 arrays with one entry per node, and -1 for "no such node".

    Node `i` below `n_tokens` is the preterminal of token `i`, labelled with its tag. Phrases
    follow, in no set order. Whitespace tokens belong to no phrase.
    """

    n_tokens: int
    label: np.ndarray  # `symbols`
    start: np.ndarray
    end: np.ndarray  # half-open, in tokens
    head: np.ndarray  # the head token, or -1 where the source marks no heads
    parent: np.ndarray
    first_child: np.ndarray
    next_sibling: np.ndarray

    def __len__(self) -> int:
        return len(self.label)

    def children(self, node: int) -> list[int]:
        children, child = [], int(self.first_child[node])
        while child >= 0:
            children.append(child)
            child = int(self.next_sibling[child])
        return children


class TreeSource(Protocol):
    def __call__(self, doc: Doc) -> tuple[Tokens, Forest]:
        """The trees, and the tokens as they go with them: completed, and in one scheme."""
        ...
