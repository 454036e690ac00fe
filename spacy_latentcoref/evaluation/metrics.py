"""MUC, B³, CEAF, BLANC, LEA and mention detection, as the official scorers compute them.

Every metric is a ratio of counts that add up over documents, and every count is a function of the
sparse table of how many mentions each key entity shares with each response entity.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, TypeVar

import numpy as np
from scipy.sparse import csr_array, hstack, identity
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from spacy_latentcoref.errors import LatentCorefError

M = TypeVar("M", bound=Hashable)
Clusters = Iterable[Iterable[Hashable]]
# Which entities keep a mention that is in several: the CoNLL scorer's rule, or CorefUD's.
Repeated = Literal["first", "all"]

METRICS = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}
CONLL_METRICS = ("muc", "bcub", "ceafe")
# The rows of a document's counts. Its columns are the numerator and denominator of recall, and
# then those of precision. BLANC is made of the last two rows.
ROWS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "lea", "links", "non_links")


class Scores:
    """Accumulates documents. Mentions are any hashable values, and match where they are equal."""

    def __init__(self, keep_singletons: bool = False, *, repeated: Repeated = "first") -> None:
        self.keep_singletons = keep_singletons
        self.repeated: Repeated = repeated
        self._counts: list[np.ndarray] = []

    def __len__(self) -> int:
        return len(self._counts)

    def add(self, key_clusters: Clusters, response_clusters: Clusters) -> None:
        key = scored_clusters(key_clusters, self.keep_singletons, self.repeated)
        response = scored_clusters(response_clusters, self.keep_singletons, self.repeated)
        self._counts.append(_count(key, response))

    @property
    def counts(self) -> np.ndarray:
        """[documents, ROWS, 4], in the order of adding."""
        return np.array(self._counts).reshape(-1, len(ROWS), 4)

    def subset(self, documents: Iterable[int]) -> "Scores":
        """The scores of some of the documents, by the order in which they were added."""
        subset = Scores(self.keep_singletons, repeated=self.repeated)
        subset._counts = [self._counts[index] for index in documents]
        return subset

    def as_dict(self) -> dict[str, Any]:
        """Each metric's recall, precision and f1 between 0 and 1, and "conll", a number."""
        total = self.counts.sum(axis=0)
        result: dict[str, Any] = {
            metric: dict(
                zip(("recall", "precision", "f1"), map(float, measure(total, metric)), strict=True)
            )
            for metric in METRICS
        }
        return {**result, "conll": float(f1(total, "conll"))}


def scored_clusters(
    clusters: Iterable[Iterable[M]], keep_singletons: bool, repeated: Repeated = "first"
) -> list[list[M]]:
    """The entities that count, without repeated mentions."""
    smallest = 1 if keep_singletons else 2
    seen: set[M] = set()
    kept = []
    for cluster in clusters:
        mentions = [mention for mention in dict.fromkeys(cluster) if mention not in seen]
        if len(mentions) >= smallest:
            kept.append(mentions)
            if repeated == "first":
                seen.update(mentions)
    return kept


def measure(counts: np.ndarray, metric: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Recall, precision and F1 from counts of shape [..., ROWS, 4]."""
    if metric not in METRICS:
        raise LatentCorefError(f"There is no metric {metric!r}. Choose from {', '.join(METRICS)}.")
    if metric != "blanc":
        return ratios(counts[..., ROWS.index(metric), :])
    # The mean over the kinds of link that the key has (Luo et al., 2014).
    kinds = counts[..., ROWS.index("links") :, :]
    present = kinds[..., 1] > 0
    recall, precision, f_score = (
        _divide((value * present).sum(axis=-1), present.sum(axis=-1)) for value in ratios(kinds)
    )
    return recall, precision, f_score


def f1(counts: np.ndarray, metric: str) -> np.ndarray:
    """The F1 of one of METRICS, or the average that is called "conll"."""
    if metric == "conll":
        return np.mean([measure(counts, name)[2] for name in CONLL_METRICS], axis=0)
    return measure(counts, metric)[2]


def ratios(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Recall, precision and F1 from counts of shape [..., 4]."""
    recall = _divide(counts[..., 0], counts[..., 1])
    precision = _divide(counts[..., 2], counts[..., 3])
    return recall, precision, _divide(2 * recall * precision, recall + precision)


def _divide(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator > 0, denominator, 1)


def _count(key: Sequence[Sequence[Hashable]], response: Sequence[Sequence[Hashable]]) -> np.ndarray:
    key_sizes, response_sizes = _sizes(key), _sizes(response)
    in_key, in_response = _memberships(key), _memberships(response)
    common = [mention for mention in in_key if mention in in_response]
    # A mention that is in several entities of the other side counts as being in the last one.
    recall = _one_sided(
        _table((k, in_response[m][-1]) for m in common for k in in_key[m]),
        key_sizes,
        response_sizes,
    )
    precision = _one_sided(
        _table((r, in_key[m][-1]) for m in common for r in in_response[m]),
        response_sizes,
        key_sizes,
    )
    counts = {name: (*recall[name], *precision[name]) for name in recall}

    rows, columns, shared = _table(
        (k, r) for m in common for k in in_key[m] for r in in_response[m]
    )
    by_mention = best_total(rows, columns, shared)
    by_entity = best_total(rows, columns, 2 * shared / (key_sizes[rows] + response_sizes[columns]))
    counts["ceafm"] = (by_mention, key_sizes.sum(), by_mention, response_sizes.sum())
    counts["ceafe"] = (by_entity, len(key), by_entity, len(response))
    counts["mentions"] = (len(common), len(in_key), len(common), len(in_response))
    return np.array([counts[name] for name in ROWS], dtype=float)


def best_total(rows: np.ndarray, columns: np.ndarray, weights: np.ndarray) -> float:
    """The weight of the best one-to-one pairing. A book has too many entities for a dense table."""
    if not len(weights):
        return 0.0
    table = csr_array((weights, (rows.astype(np.int32), columns.astype(np.int32))))
    # Each row may also take a spare column. SciPy's search can loop on rounding errors, and whole
    # numbers have none.
    choices = hstack([table, identity(table.shape[0])], format="csr")
    choices.data = np.where(choices.indices < table.shape[1], np.rint(choices.data * 2**30) + 1, 1)
    partners = min_weight_full_bipartite_matching(choices, maximize=True)[1]
    return float(weights[partners[rows] == columns].sum())


def _one_sided(
    table: np.ndarray, sizes: np.ndarray, other_sizes: np.ndarray
) -> dict[str, tuple[float, float]]:
    """Recall's numerators and denominators. With the sides swapped, they are precision's."""
    rows, columns, shared = table
    size, mentions = sizes[rows], sizes.sum()
    links = _pairs(shared)
    # LEA gives a singleton one link, to itself, which only another singleton can find.
    resolved = np.where(size == 1, other_sizes[columns] == 1, _divide(links, _pairs(size)))
    joined_by_either = (
        _pairs(np.bincount(rows, shared)).sum()
        + _pairs(np.bincount(columns, shared)).sum()
        - links.sum()
    )
    return {
        "muc": ((shared - 1).sum(), mentions - len(sizes)),
        "bcub": ((shared**2 / size).sum(), mentions),
        "lea": ((size * resolved).sum(), mentions),
        "links": (links.sum(), _pairs(sizes).sum()),
        "non_links": (
            _pairs(shared.sum()) - joined_by_either,
            _pairs(mentions) - _pairs(sizes).sum(),
        ),
    }


def _pairs(size: Any) -> Any:
    return size * (size - 1) / 2


def _sizes(clusters: Sequence[Sequence[Hashable]]) -> np.ndarray:
    return np.array([len(cluster) for cluster in clusters], dtype=np.int64)


def _memberships(clusters: Clusters) -> dict[Hashable, list[int]]:
    memberships: dict[Hashable, list[int]] = {}
    for index, cluster in enumerate(clusters):
        for mention in cluster:
            memberships.setdefault(mention, []).append(index)
    return memberships


def _table(cells: Iterable[tuple[int, int]]) -> np.ndarray:
    """[3, distinct cells]: the row, the column, and how often the cell was given."""
    entries = [(*cell, count) for cell, count in Counter(cells).items()]
    return np.array(entries, dtype=np.int64).reshape(-1, 3).T
