"""Which of a head's candidate spans is the mention. A coordination counts as a head of its own."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from spacy_latentcoref.features.hashing import buckets, hash_columns, pair
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.properties import coordinated
from spacy_latentcoref.syntax.tokens import Tokens

_BITS = 14
_PENALTY = 5.0


def head_keys(tokens: Tokens, spans: Candidates) -> np.ndarray:
    return 2 * spans.head + coordinated(tokens, spans)


@dataclass
class Rivals:
    """The spans that share a head with another, head by head and longest first."""

    rows: np.ndarray
    group: np.ndarray  # counted from 0
    ids: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, spans: Candidates, margins: np.ndarray) -> "Rivals | None":
        keys = head_keys(tokens, spans)
        rows = np.flatnonzero(np.bincount(keys)[keys] > 1)
        if not len(rows):
            return None
        length = (spans.end - spans.start)[rows]
        order = np.lexsort((-length, keys[rows]))
        rows, length = rows[order], length[order]
        start, end, head, keys = spans.start[rows], spans.end[rows], spans.head[rows], keys[rows]
        first = keys.searchsorted(keys)
        opens = first == np.arange(len(rows))
        group = opens.cumsum() - 1
        rank = np.minimum(np.arange(len(rows)) - first, 3)
        shortest = np.append(opens[1:], True)
        margin = margins[rows]
        behind = np.maximum.reduceat(margin, opens.nonzero()[0])[group] - margin

        # The dependent that begins right after the span is what a longer span would add.
        following = np.minimum(end, len(tokens) - 1)
        cut = np.minimum(following + tokens.is_punct[following], len(tokens) - 1)
        for _ in range(3):
            cut = np.where(tokens.head[cut] >= end, tokens.head[cut], cut)
        cut_role = np.where(tokens.head[cut] >= start, tokens.role[cut], -1)
        pos, next_pos = tokens.pos, tokens.pos[following]
        next_word = np.where(tokens.length[following] <= 5, tokens.lower[following], next_pos)
        columns = [
            pair(rank, shortest),
            pair(opens, keys & 1),
            pair(spans.kind[rows], opens),
            pair(pair(spans.kind[rows], start > start[first]), pos[head]),
            pair(cut_role, pos[head]),
            pair(cut_role, next_word),
            pair(pair(cut_role, tokens.role[head]), opens),
            pair(tokens.tag[following], opens),
            pair(tokens.tag[end - 1], opens),
            pair(tokens.tag[start], start > start[first]),
            pair(tokens.tag[start - 1], start > start[first]),
            pair(buckets(length), opens),
            pair(buckets(length[first] - length), pos[head]),
            np.minimum(np.ceil(behind * 4), 10).astype(np.int64),
            np.clip(np.floor(margin * 2), -4, 4).astype(np.int64),
        ]
        return cls(rows, group, hash_columns(np.array(columns).T, _BITS))


@dataclass
class SpanChooser:
    """A linear ranker. Untrained, it takes the longest span."""

    weights: np.ndarray = field(default_factory=lambda: np.zeros(1 << _BITS, dtype=np.float32))

    def __post_init__(self) -> None:
        if self.weights.shape != (1 << _BITS,):
            raise ValueError("the span weights have the wrong shape")

    def __call__(self, tokens: Tokens, spans: Candidates, margins: np.ndarray) -> np.ndarray:
        """A flag for each span: whether it is its head's best."""
        chosen = np.ones(len(spans), dtype=bool)
        rivals = Rivals.of(tokens, spans, margins)
        if rivals is not None:
            order = np.lexsort((-self.weights[rivals.ids].sum(axis=1), rivals.group))
            chosen[rivals.rows[order[1:][rivals.group[1:] == rivals.group[:-1]]]] = False
        return chosen

    @classmethod
    def fit(
        cls, documents: Iterable[tuple[Rivals, np.ndarray]], start: "SpanChooser | None" = None
    ) -> "SpanChooser":
        """Learn from each document's rivals, with a flag for each span that is a gold mention.

        The result stays near `start` where the documents say little.
        """
        from scipy import optimize, sparse, special

        winners, losers = [], []
        for rivals, is_gold in documents:
            gold = is_gold[rivals.rows]
            winner = np.full(rivals.group[-1] + 1, -1)
            winner[rivals.group[gold]] = np.flatnonzero(gold)
            lost = ~gold & (winner[rivals.group] >= 0)
            winners.append(rivals.ids[winner[rivals.group[lost]]])
            losers.append(rivals.ids[lost])
        if not sum(map(len, losers)):
            return start or cls()
        ids = np.hstack([np.vstack(winners), np.vstack(losers)])
        signs = np.tile(np.repeat([1.0, -1.0], ids.shape[1] // 2), len(ids))
        offsets = np.arange(len(ids) + 1) * ids.shape[1]
        differences = sparse.csr_matrix((signs, ids.ravel(), offsets), (len(ids), 1 << _BITS))
        origin = (start or cls()).weights.astype(np.float64)

        def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
            margins = differences @ (origin + change)
            value = np.logaddexp(0, -margins).sum() + _PENALTY / 2 * change @ change
            return value, _PENALTY * change - differences.T @ special.expit(-margins)

        change = optimize.minimize(loss, np.zeros_like(origin), jac=True, method="L-BFGS-B").x
        return cls((origin + change).astype(np.float32))
