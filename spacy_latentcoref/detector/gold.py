"""Gold mentions, and how many of them a detector finds."""

from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.corpora.document import Range
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.mentions.candidates import Candidates


def gold_mentions(doc: Doc, prefix: str = CLUSTER_PREFIX) -> set[Range]:
    return {mention for cluster in clusters_of(doc, prefix) for mention in cluster}


def is_gold(doc: Doc, candidates: Candidates, prefix: str = CLUSTER_PREFIX) -> np.ndarray:
    gold = gold_mentions(doc, prefix)
    return np.array([span in gold for span in candidates.ranges()], dtype=bool)


def detection_scores(pairs: Iterable[tuple[set[Range], set[Range]]]) -> dict[str, float]:
    """Exact-span scores over (gold, found) mentions, one pair per document."""
    n_gold = n_found = n_right = 0
    for gold, found in pairs:
        n_gold, n_found = n_gold + len(gold), n_found + len(found)
        n_right += len(gold & found)
    return {
        "recall": n_right / max(n_gold, 1),
        "precision": n_right / max(n_found, 1),
        "f1": 2 * n_right / max(n_gold + n_found, 1),
    }
