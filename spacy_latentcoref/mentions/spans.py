"""Which of a head's candidate spans is the mention. A coordination counts as a head of its own."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.properties import coordinated
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.hashing import bucket, hash_columns, pair
from spacy_latentcoref.util.jit import jit

_BITS = 14
_N_FEATURES = 15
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
        rows = (np.bincount(keys)[keys] > 1).nonzero()[0]
        if not len(rows):
            return None
        rows = rows[np.lexsort(((spans.start - spans.end)[rows], keys[rows]))]
        arrays = spans.start, spans.end, spans.kind, keys, margins
        return cls(rows, *_describe(token_records(tokens), *arrays, rows))


@jit
def _describe(
    tokens: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    kinds: np.ndarray,
    keys: np.ndarray,
    margins: np.ndarray,
    rows: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The `group` and `ids` of the spans in `rows`."""
    group, table = np.empty(len(rows), np.int64), np.empty((len(rows), _N_FEATURES), np.int64)
    number, low, high, best = -1, 0, 0, margins[rows[0]]
    for i in range(len(rows)):
        row = rows[i]
        opens = i == high
        if opens:
            number, low, best = number + 1, i, margins[row]
            while high < len(rows) and keys[rows[high]] == keys[row]:
                best, high = max(best, margins[rows[high]]), high + 1
        group[i] = number
        start, end, head, longest = starts[row], ends[row], tokens[keys[row] >> 1], rows[low]
        starts_later = start > starts[longest]

        # The dependent that begins right after the span is what a longer span would add.
        following = min(end, len(tokens) - 1)
        after = tokens[following]
        cut = min(following + after.is_punct, len(tokens) - 1)
        for _ in range(3):
            cut = tokens[cut].head if tokens[cut].head >= end else cut
        cut_role = tokens[cut].role if tokens[cut].head >= start else -1
        values = (
            pair(min(i - low, 3), i == high - 1),
            pair(opens, keys[row] & 1),
            pair(kinds[row], opens),
            pair(pair(kinds[row], starts_later), head.pos),
            pair(cut_role, head.pos),
            pair(cut_role, after.lower if after.length <= 5 else after.pos),
            pair(pair(cut_role, head.role), opens),
            pair(after.tag, opens),
            pair(tokens[end - 1].tag, opens),
            pair(tokens[start].tag, starts_later),
            pair(tokens[start - 1].tag, starts_later),
            pair(bucket(end - start), opens),
            pair(bucket(ends[longest] - starts[longest] - (end - start)), head.pos),
            int(min(np.ceil((best - margins[row]) * 4), 10)),
            int(min(max(np.floor(margins[row] * 2), -4), 4)),
        )
        for k in range(_N_FEATURES):
            table[i, k] = values[k]
    return group, hash_columns(table, _BITS)


@jit
def _unflag_losers(
    rows: np.ndarray, group: np.ndarray, ids: np.ndarray, weights: np.ndarray, chosen: np.ndarray
) -> None:
    winner, best = 0, np.float32(0)
    for i in range(len(rows)):
        score = np.float32(0)
        for k in range(ids.shape[1]):
            score += weights[ids[i, k]]
        if i and group[i] == group[winner]:
            chosen[rows[winner if score > best else i]] = False
            if score <= best:
                continue
        winner, best = i, score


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
            _unflag_losers(rivals.rows, rivals.group, rivals.ids, self.weights, chosen)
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
