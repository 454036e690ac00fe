"""Detector output for training a resolver, which must never see the detector's own training fit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.detector.classifier import Analysis, KernelDetector
from spacy_latentcoref.detector.detector import Detector, lower_nodes
from spacy_latentcoref.detector.gold import is_gold
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.syntax.forest import TreeSource
from spacy_latentcoref.syntax.sources import dependency_trees

# With less, a new detector's lead on held-out text says little about other text.
_LEAST_DOCS, _LEAST_TOKENS = 5, 10_000


def fit_out_of_fold(
    detector: Detector,
    docs: Iterable[Doc],
    trees: TreeSource = dependency_trees,
    *,
    folds: int = 5,
    split: float | None = None,
    prefix: str = CLUSTER_PREFIX,
) -> list[Analysis]:
    """Train `detector` in place, and give all candidates of the Docs with held-out margins.

    By default the detector trains on every Doc, and each Doc is scored by a copy that did not see
    its fold. With `split`, the paper's s, that share of the Docs trains the detector and only the
    others are returned. A detector that needs no training just scores all the Docs.
    """
    if folds < 2:
        raise LatentCorefError(f"Held-out margins need at least 2 folds, not {folds}.")
    if split is not None and not 0 < split < 1:
        raise LatentCorefError(f"The split s must be between 0 and 1, not {split}.")
    analyses = [Analysis.of(doc, trees, detector.labels) for doc in docs]
    if not isinstance(detector, KernelDetector):
        return _scored(detector, analyses)
    if split is not None:
        chosen = _share(len(analyses), split, detector.seed)
        detector.fit_analyses([analyses[i] for i in sorted(chosen)], trees, prefix)
        return _scored(detector, [item for i, item in enumerate(analyses) if i not in chosen])

    examples = detector.fit_analyses(analyses, trees, prefix)
    sizes = np.array([len(analysis.candidates) for analysis in analyses])
    if np.count_nonzero(sizes) > 1:
        fold_of = np.repeat((sizes > 0).cumsum() % folds, sizes)
    else:
        # One text is cut into consecutive parts.
        fold_of = np.arange(len(examples)) * folds // len(examples)
    margins = np.empty(len(examples), dtype=np.float32)
    for fold in np.unique(fold_of):
        rows, others = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
        if len(np.unique(examples.labels[others])) < 2:
            raise LatentCorefError(
                "The corpus is too small to train from nothing: without one of its parts, the "
                "rest lacks either mentions or other phrases for the mention detector to learn "
                "from. Annotate more documents, or fine-tune with --pretrained."
            )
        machine = detector.fit_rows(examples, others)
        margins[rows] = machine.margins(examples.trees.take(rows), examples.vectors[rows])
    for analysis, own in zip(analyses, np.split(margins, sizes.cumsum()[:-1]), strict=True):
        analysis.margins = own
        lower_nodes(analysis.candidates, analysis.forest)
    return analyses


def better_detector(
    detector: Detector, docs: list[Doc], trees: TreeSource, prefix: str = CLUSTER_PREFIX
) -> tuple[KernelDetector, list[Analysis]] | None:
    """One with the same settings, trained on the Docs alone, and its held-out margins; but only if
    these rank the gold mentions better than `detector` does."""
    from sklearn.metrics import average_precision_score

    enough = len(docs) >= _LEAST_DOCS and sum(map(len, docs)) >= _LEAST_TOKENS
    if not enough or not isinstance(detector, KernelDetector):
        return None
    before = score_candidates(detector, docs, trees)
    gold = [is_gold(item.doc, item.candidates, prefix) for item in before]
    fresh = replace(detector)
    try:
        after = fit_out_of_fold(fresh, docs, trees, prefix=prefix)
    except LatentCorefError:  # A fold has one class only, so the Docs cannot train a detector.
        return None
    old, new = (
        average_precision_score(np.concatenate(gold), np.concatenate([i.margins for i in items]))
        for items in (before, after)
    )
    return (fresh, after) if new > old else None


def score_candidates(
    detector: Detector, docs: Iterable[Doc], trees: TreeSource = dependency_trees
) -> list[Analysis]:
    """All candidates with their margins, for Docs that the detector was not trained on."""
    return _scored(detector, [Analysis.of(doc, trees, detector.labels) for doc in docs])


def _scored(detector: Detector, analyses: list[Analysis]) -> list[Analysis]:
    for item in analyses:
        item.margins = detector.margins(item.doc, item.tokens, item.forest, item.candidates)
        lower_nodes(item.candidates, item.forest)
    return analyses


def _share(n_docs: int, share: float, seed: int) -> set[int]:
    if n_docs < 2:
        raise LatentCorefError(
            f"A split needs at least 2 training Docs, but there are {n_docs}. Use folds instead."
        )
    count = min(max(round(n_docs * share), 1), n_docs - 1)
    return set(np.random.default_rng(seed).permutation(n_docs)[:count].tolist())
