"""Train the packaged English mention detector, and score it.

    python scripts/train_detector.py CORPUS --output spacy_latentcoref/weights/en/detector.npz

CORPUS is a folder with OntoGUM's train.spacy, dev.spacy and test.spacy, parsed by en_core_web_sm.
Without --output, this only scores the packaged detector.
"""

import argparse
import resource
import time
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.keys import DOCUMENT
from spacy_latentcoref.mentions.classifier import KernelDetector
from spacy_latentcoref.mentions.folds import score_candidates
from spacy_latentcoref.mentions.gold import detection_scores, gold_mentions, is_gold
from spacy_latentcoref.mentions.pretrained import load_detector

# The packaged weights are free for commercial use, and these genres' texts are not.
NON_COMMERCIAL = {"essay", "fiction", "letter", "podcast", "whow"}


def lowest_threshold(detector: KernelDetector, docs: list[Doc], precision: float) -> float:
    """The threshold with the most recall among those that reach `precision`."""
    scored = score_candidates(detector, docs)
    margins = np.concatenate([item.margins for item in scored])
    gold = np.concatenate([is_gold(item.doc, item.candidates) for item in scored])
    order = np.argsort(-margins)
    precisions = gold[order].cumsum() / np.arange(1, len(order) + 1)
    return round(float(margins[order][precisions >= precision].min()), 2)


def report(detector: KernelDetector, docs: list[Doc], split: str) -> None:
    scored = score_candidates(detector, docs)
    for name, threshold in (("all candidates", -np.inf), ("detector", detector.threshold)):
        scores = detection_scores(
            (gold_mentions(item.doc), set(item.candidates.take(item.margins >= threshold).ranges()))
            for item in scored
        )
        print(f"{split}, {name}:", *(f"{key} {value:.1%}" for key, value in scores.items()))
    started = time.process_time()
    for item in scored:
        detector.margins(item.doc, item.tokens, item.forest, item.candidates)
    seconds = (time.process_time() - started) / sum(map(len, docs))
    print(f"{split}, scoring the candidates: {seconds * 1e6:.1f} CPU microseconds a token")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--output", type=Path, help="train, and write the weights here")
    parser.add_argument("--precision", type=float, default=0.46, help="to reach on dev")
    parser.add_argument("--test", action="store_true", help="score the test set too")
    arguments = parser.parse_args()
    vocab = spacy.blank("en").vocab

    def read(split: str) -> list[Doc]:
        return list(read_docs(arguments.corpus / f"{split}.spacy", vocab))

    dev = read("dev")
    if arguments.output:
        docs = [d for d in read("train") if d.user_data[DOCUMENT]["genre"] not in NON_COMMERCIAL]
        started = time.process_time()
        detector = KernelDetector().fit(docs)
        print(
            f"trained on {len(docs)} documents in {time.process_time() - started:.1f} CPU seconds"
        )
        print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")
        detector.threshold = lowest_threshold(detector, dev, arguments.precision)
        detector.to_bundle().write(arguments.output)
    else:
        detector = load_detector("en")
    print(f"threshold {detector.threshold}")
    report(detector, dev, "dev")
    if arguments.test:
        report(detector, read("test"), "test")


if __name__ == "__main__":
    main()
