"""Score the packaged English mention detector, and time the training of one like it.

    python -m scripts.score_detector TRAIN SCORED...

Each is a folder of parsed Docs. `spacy project run detector` gives it OntoGUM's.
"""

import resource
import time
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.tokens import Doc

from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.detector.classifier import KernelDetector
from spacy_latentcoref.detector.folds import score_candidates
from spacy_latentcoref.detector.gold import detection_scores, gold_mentions
from spacy_latentcoref.detector.pretrained import load_detector


def report(detector: KernelDetector, docs: list[Doc], split: str) -> None:
    scored = score_candidates(detector, docs)
    for name, threshold in (("all candidates", -np.inf), ("detector", detector.threshold)):
        scores = detection_scores(
            (gold_mentions(item.doc), set(item.candidates.take(item.margins >= threshold).ranges()))
            for item in scored
        )
        print(f"{split}, {name}:", *(f"{key} {value:.1%}" for key, value in scores.items()))


def main(train: Path, scored: list[Path]) -> None:
    vocab, packaged = spacy.blank("en").vocab, load_detector("en")
    for path in scored:
        report(packaged, list(read_docs(path, vocab)), path.name)
    docs = list(read_docs(train, vocab))
    candidates = sum(len(item.candidates) for item in score_candidates(packaged, docs))
    started = time.process_time()
    KernelDetector().fit(docs)
    seconds = time.process_time() - started
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"training on {candidates:,} candidates: {seconds:.1f} CPU seconds, {gigabytes:.1f} GB")


if __name__ == "__main__":
    typer.run(main)
