"""Uryupina and Moschitti (2013), Figure 3: the end-to-end score of simulated detectors."""

from pathlib import Path
from typing import Any

import numpy as np

from scripts.experiments.corpus import Corpus
from scripts.experiments.mentions import described, detect, keep
from scripts.experiments.report import Report
from scripts.experiments.resolvers import Variant
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.detector.classifier import Analysis
from spacy_latentcoref.detector.detector import AllNP
from spacy_latentcoref.detector.gold import is_gold
from spacy_latentcoref.evaluation.tables import Table, percent
from spacy_latentcoref.util.storage import atomic_write

RECALLS = (1.0, 0.9, 0.8, 0.7)
PRECISIONS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


def distorted(gold: np.ndarray, recall: float, precision: float, seed: int) -> np.ndarray | None:
    """Flags for candidates with that recall and precision; None if too few are spurious.

    With one seed a worse detector only adds to a better one's errors, which smooths the curves.
    """
    order = np.random.default_rng(seed).permutation(len(gold))
    right, spurious = order[gold[order]], order[~gold[order]]
    n_right = round(recall * len(right))
    n_spurious = round(n_right / precision) - n_right
    if n_spurious > len(spurious):
        return None
    kept = np.zeros(len(gold), dtype=bool)
    kept[right[:n_right]] = kept[spurious[:n_spurious]] = True
    return kept


def simulate(corpus: Corpus, candidates: str) -> Report:
    """The resolver is trained for each point, on mentions that are distorted in the same way."""
    resolver, every = Variant.named("soon"), detect(corpus, AllNP(corpus.labels(candidates)))
    gold = {
        split: np.concatenate([is_gold(item.doc, item.candidates) for item in items])
        for split, items in every.items()
    }

    def conll(flags: dict[str, np.ndarray]) -> float:
        detected = {split: _kept(items, flags[split]) for split, items in every.items()}
        return resolver.scores(described(detected, corpus.lang), corpus)["dev"].as_dict()["conll"]

    points: list[dict[str, float]] = []
    rows = []
    for recall in RECALLS:
        tell(f"Simulating a recall of {recall:.0%}.")
        rows.append([f"{recall:.0%}"])
        for precision in PRECISIONS:
            flags = {
                split: distorted(own, recall, precision, corpus.seed) for split, own in gold.items()
            }
            reached = {split: own for split, own in flags.items() if own is not None}
            score = conll(reached) if len(reached) == len(flags) else None
            rows[-1].append(percent(score))
            if score is not None:
                points.append({"recall": recall, "precision": precision, "conll": score})
    baseline = {
        "precision": float(gold["dev"].mean()),
        "conll": conll({split: np.ones_like(own) for split, own in gold.items()}),
    }
    title = (
        "Figure 2013.3, dev: CoNLL F1 by the detector's precision "
        f"(all-NP: {percent(baseline['conll'])} at {baseline['precision']:.0%})"
    )
    table = Table(title, ["Recall", *(f"{precision:.0%}" for precision in PRECISIONS)], rows)
    return Report([table], {"candidates": candidates, "all-NP": baseline, "dev": points})


def _kept(items: list[Analysis], flags: np.ndarray) -> list[Analysis]:
    ends = np.cumsum([len(item.candidates) for item in items])
    return list(map(keep, items, np.split(flags, ends[:-1])))


def plot(figures: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4.2), dpi=120, layout="constrained")
    axes = figure.subplots()
    for recall, marker in zip(RECALLS, "os^D", strict=True):
        line = [(p["precision"], p["conll"]) for p in figures["dev"] if p["recall"] == recall]
        axes.plot(*(100 * np.array(line)).T, marker=marker, label=f"Recall {recall:.0%}")
    level = 100 * figures["all-NP"]["conll"]
    axes.axhline(level, color="0.3", linestyle="--", linewidth=1, label="all-NP")
    axes.set(xlabel="Precision of the simulated detector (%)", ylabel="CoNLL F1 on dev")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    axes.legend(frameon=False)
    with atomic_write(path) as file:
        figure.savefig(file, format="png")
