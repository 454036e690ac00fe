"""A corpus's mentions, found and described once for the many resolvers that learn from them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from scripts.experiments.corpus import Corpus
from spacy_latentcoref.detector.classifier import Analysis
from spacy_latentcoref.detector.detector import Detector
from spacy_latentcoref.detector.folds import fit_out_of_fold, score_candidates
from spacy_latentcoref.detector.gold import is_gold
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.spans import Rivals, SpanChooser
from spacy_latentcoref.mentions.table import Mentions, describe
from spacy_latentcoref.model.training.labels import gold_entities
from spacy_latentcoref.weights.finder import lexicon_for

# The mentions of each Doc of each split.
Detected = dict[str, list[Analysis]]


@dataclass
class Described:
    train: list[tuple[Mentions, np.ndarray]]  # with each mention's gold entity
    held_out: dict[str, list[Mentions]]
    lexicon: Lexicon


def detect(corpus: Corpus, detector: Detector, split: float | None = None) -> Detected:
    """Train the detector. It never scores a Doc that it learnt from; see `fit_out_of_fold`."""
    scored = {"train": fit_out_of_fold(detector, corpus.train, corpus.trees, split=split)}
    for name, docs in corpus.held_out.items():
        scored[name] = score_candidates(detector, docs, corpus.trees)
    return {
        name: [keep(item, item.margins >= detector.threshold) for item in items]
        for name, items in scored.items()
    }


def keep(item: Analysis, flags: np.ndarray) -> Analysis:
    return replace(item, candidates=item.candidates.take(flags), margins=item.margins[flags])


def one_span_a_head(detected: Detected) -> Detected:
    """As the package's resolver does it. The second paper has no such step."""
    chooser = SpanChooser.fit(
        (rivals, is_gold(item.doc, item.candidates))
        for item in detected["train"]
        if (rivals := Rivals.of(item.tokens, item.candidates, item.margins))
    )
    return {
        name: [keep(item, chooser(item.tokens, item.candidates, item.margins)) for item in items]
        for name, items in detected.items()
    }


def described(detected: Detected, lang: str) -> Described:
    lexicon, profile = lexicon_for(lang), get_profile(lang)

    def records(items: Iterable[Analysis]) -> list[Mentions]:
        return [
            describe(m.doc, m.tokens, m.candidates, m.margins, profile, lexicon, Hints())
            for m in items
        ]

    training = [item for item in detected["train"] if len(item.candidates)]
    train = [
        (mentions, gold_entities(mentions, item.forest, CLUSTER_PREFIX))
        for mentions, item in zip(records(training), training, strict=True)
    ]
    held_out = {name: records(items) for name, items in detected.items() if name != "train"}
    return Described(train, held_out, lexicon)
