"""From a Doc to its mentions: what a detector is, the two baselines, and the one way to run one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.detector.gold import is_gold
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.candidates import Candidates, find_candidates
from spacy_latentcoref.mentions.confining import confined
from spacy_latentcoref.mentions.stored import rows_of, supplied_ranges
from spacy_latentcoref.syntax.forest import Forest, TreeSource
from spacy_latentcoref.syntax.tokens import Tokens


class Detector(Protocol):
    labels: Sequence[str] | None  # as `find_candidates` takes them
    threshold: float  # a candidate is kept if its margin is at least this

    def margins(
        self, doc: Doc, tokens: Tokens, forest: Forest, candidates: Candidates
    ) -> np.ndarray:
        """One float32 for each candidate."""
        ...


@dataclass
class AllNP:
    """The paper's lower bound: every candidate is a mention."""

    labels: Sequence[str] | None = None
    threshold: float = 0.0

    def margins(
        self, doc: Doc, tokens: Tokens, forest: Forest, candidates: Candidates
    ) -> np.ndarray:
        return np.ones(len(candidates), dtype=np.float32)


@dataclass
class GoldNP:
    """The paper's upper bound: the candidates that are in the Doc's own gold clusters."""

    labels: Sequence[str] | None = None
    threshold: float = 0.0
    prefix: str = CLUSTER_PREFIX

    def margins(
        self, doc: Doc, tokens: Tokens, forest: Forest, candidates: Candidates
    ) -> np.ndarray:
        return np.where(is_gold(doc, candidates, self.prefix), 1, -1).astype(np.float32)


def detect(doc: Doc, detector: Detector, trees: TreeSource) -> tuple[Candidates, np.ndarray]:
    """The mentions and their margins: the user's own spans if the Doc has any, and otherwise the
    candidates that reach the threshold. What `kernel_mentions` found earlier plays no part."""
    return detect_in(doc, *trees(doc), detector)


def detect_in(
    doc: Doc, tokens: Tokens, forest: Forest, detector: Detector, needed: list[int] | None = None
) -> tuple[Candidates, np.ndarray]:
    """`detect`, for a caller that has the trees. Candidates with a `needed` head are all kept."""
    candidates = find_candidates(tokens, forest, get_profile(doc.lang_), detector.labels)
    supplied = supplied_ranges(doc)
    if supplied is not None:
        # Scored among the usual candidates, so that a margin means what it did in training.
        candidates = _with_ranges(candidates, supplied, tokens, forest)
    margins = detector.margins(doc, tokens, forest, candidates)
    if supplied is None:
        is_kept = margins >= detector.threshold
        kept = (is_kept | np.isin(candidates.head, needed) if needed else is_kept).nonzero()[0]
    else:
        kept = np.unique(rows_of(candidates, supplied))
    mentions = candidates.take(kept)
    margins = margins[kept]
    if supplied is None:
        mentions, margins = confined(doc, tokens, forest, mentions, margins)
    lower_nodes(mentions, forest)
    return mentions, margins


def lower_nodes(candidates: Candidates, forest: Forest) -> None:
    """Of several phrases with one span take the lowest, as mentions read from a Doc do."""
    while True:
        child = forest.first_child[candidates.node]
        only = ((child >= forest.n_tokens) & (forest.next_sibling[child] < 0)).nonzero()[0]
        if not len(only):
            return
        candidates.node[only] = child[only]


def _with_ranges(
    candidates: Candidates, ranges: np.ndarray, tokens: Tokens, forest: Forest
) -> Candidates:
    found = np.column_stack([candidates.start, candidates.end])
    both = Candidates.from_ranges(np.concatenate([found, ranges]), tokens, forest)
    rows = rows_of(both, found)
    both.head[rows], both.node[rows] = candidates.head, candidates.node
    both.kind[rows] = candidates.kind
    return both
