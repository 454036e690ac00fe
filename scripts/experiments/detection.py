"""Uryupina and Moschitti (2013), sections 3 and 4: the detector by itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from scripts.experiments.corpus import Corpus
from scripts.experiments.report import Report, measures
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.detector.classifier import Analysis, KernelDetector
from spacy_latentcoref.detector.detector import AllNP, Detector
from spacy_latentcoref.detector.gold import detection_scores, gold_mentions, is_gold
from spacy_latentcoref.detector.machine import Kernel
from spacy_latentcoref.detector.pruning import Pruning
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.tables import Table, percent
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.languages.profile import get_profile

REPRESENTATIONS = {
    "vectors": Kernel(tree_weight=0.0),
    "trees": Kernel(vector_weight=0.0),
    "trees+vectors": Kernel(),
}
UP_DOWN = {f"d={d}, u={u}": Pruning.up_down(u, d) for u in (1, 2) for d in (1, 2)}
RADIAL = {f"n={n}": Pruning.radial(n) for n in (1, 2, 3)}
PRUNINGS = {"-": Pruning.none(), **UP_DOWN, **RADIAL}


def paper_detector(
    corpus: Corpus, candidates: str, representation: str, pruning: str, **settings: Any
) -> KernelDetector:
    """Table 2's vector, the first or last noun as the head, pronouns from the training data."""
    return KernelDetector(
        PRUNINGS[pruning],
        REPRESENTATIONS[representation],
        corpus.labels(candidates),
        features="paper",
        heads="last" if get_profile(corpus.lang).head_last else "first",
        pronouns="induced",
        threshold=0.0,
        seed=corpus.seed,
        **{"c": 1.0, "j": 1.0, **settings},
    )


def classifier_scores(detector: Detector, analyses: Sequence[Analysis]) -> dict[str, float]:
    """As in section 4, a mention that is no candidate does not count."""
    pairs = []
    for item in analyses:
        margins = detector.margins(item.doc, item.tokens, item.forest, item.candidates)
        found = item.candidates.take(margins >= detector.threshold).ranges()
        pairs.append((gold_mentions(item.doc) & set(item.candidates.ranges()), set(found)))
    return detection_scores(pairs)


def analysed(corpus: Corpus, split: str, candidates: str) -> list[Analysis]:
    docs = corpus.train if split == "train" else corpus.held_out[split]
    return [Analysis.of(doc, corpus.trees, corpus.labels(candidates)) for doc in docs]


def coverage(corpus: Corpus) -> Report:
    figures: dict[str, Any] = {}
    rows = []
    for candidates, label in (("phrases", "NP nodes"), ("all", "All candidates")):
        for split in ("train", "dev"):
            items = analysed(corpus, split, candidates)
            found = sum(len(item.candidates) for item in items)
            gold = sum(len(gold_mentions(item.doc)) for item in items)
            covered = sum(int(is_gold(item.doc, item.candidates).sum()) for item in items)
            counts = {"candidates": found, "mentions": gold, "covered": covered}
            figures.setdefault(candidates, {})[split] = counts
            rows.append([label, split, *map(str, counts.values()), percent(covered / gold)])
    header = ["Candidates", "Split", "Count", "Mentions", "Covered", "%"]
    return Report([Table("Table 2013.1: Mentions that are candidates", header, rows)], figures)


def representations(corpus: Corpus, candidates: str, examples: int, unpruned: int) -> Report:
    """Each kind of pruning is fitted on a quarter as many held-out training candidates.

    Whole trees take quadratic time, so they get only `unpruned` examples. So does the fitting,
    and so does one more radial row, for a comparison at equal size.
    """
    train, fitting = _reserved(analysed(corpus, "train", candidates), examples, corpus.seed)
    dev = analysed(corpus, "dev", candidates)
    available = sum(len(item.candidates) for item in train)

    def trained(representation: str, pruning: str, size: int) -> KernelDetector:
        detector = paper_detector(corpus, candidates, representation, pruning, max_examples=size)
        detector.fit_analyses(train, corpus.trees, CLUSTER_PREFIX)
        return detector

    def best(representation: str, prunings: dict[str, Pruning]) -> str:
        tell(f"Choosing from {'; '.join(prunings)} for {representation}.")
        detectors = {name: trained(representation, name, unpruned) for name in prunings}
        return max(prunings, key=lambda name: classifier_scores(detectors[name], fitting)["f1"])

    radial = best("trees", RADIAL)
    settings = [
        ("vectors", "n=1", examples),
        ("trees", "-", unpruned),
        ("trees", radial, unpruned),
        ("trees", best("trees", UP_DOWN), examples),
        ("trees", radial, examples),
        ("trees+vectors", best("trees+vectors", UP_DOWN), examples),
        ("trees+vectors", best("trees+vectors", RADIAL), examples),
    ]
    baseline = classifier_scores(AllNP(), dev)
    results = [{"representation": "all-NP", "pruning": "N/A", "examples": 0, **baseline}]
    for representation, pruning, size in settings:
        tell(f"Training {representation} on {min(size, available):,} candidates.")
        results.append(
            {
                "representation": representation,
                "pruning": "N/A" if representation == "vectors" else pruning,
                "examples": min(size, available),
                **classifier_scores(trained(representation, pruning, size), dev),
            }
        )
    rows = [[*map(str, list(result.values())[:3]), *measures(result)] for result in results]
    header = ["Representation", "Pruning", "Examples", "R", "P", "F"]
    table = Table("Table 2013.3, dev: The classifier", header, rows)
    return Report([table], {"candidates": candidates, "dev": results})


def _reserved(
    analyses: list[Analysis], examples: int, seed: int
) -> tuple[list[Analysis], list[Analysis]]:
    """Whole documents to train on and to fit parameters on, in the paper's ratio of 4 to 1."""
    if len(analyses) < 2:
        raise LatentCorefError("This needs at least 2 training documents: one is held out.")
    shuffled = [analyses[i] for i in np.random.default_rng(seed).permutation(len(analyses))]
    sizes = np.cumsum([len(item.candidates) for item in shuffled])
    cut = min(int(sizes.searchsorted(min(examples / 4, sizes[-1] / 5))) + 1, len(shuffled) - 1)
    return shuffled[cut:], shuffled[:cut]
