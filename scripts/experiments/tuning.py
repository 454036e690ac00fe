"""Uryupina and Moschitti (2013), Table 5: the detector's parameters, by the end-to-end score."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from scripts.experiments.corpus import Corpus
from scripts.experiments.detection import PRUNINGS, REPRESENTATIONS, paper_detector
from scripts.experiments.mentions import described, detect
from scripts.experiments.report import Report
from scripts.experiments.resolvers import Variant
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.detector.classifier import KernelDetector
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.evaluation.tables import Table, percent
from spacy_latentcoref.util.textfile import read_text

# Searched one parameter at a time, in this order.
GRID: dict[str, tuple[Any, ...]] = {
    "j": (1.0, 2.0, 4.0, 8.0, 16.0),
    "c": (0.1, 0.3, 1.0),
    "pruning": ("d=1, u=1", "d=2, u=1", "n=1", "n=2", "n=3"),
    "r": ("trees", "trees+vectors"),
    "s": (0.25, 0.5, 0.75),
}


@dataclass(frozen=True)
class Parameters:
    j: float = 4.0
    c: float = 0.3
    pruning: str = "n=2"
    r: str = "trees+vectors"
    s: float = 0.5  # the share of the documents that trains the detector; the rest, the resolver

    def detector(self, corpus: Corpus, candidates: str) -> KernelDetector:
        # The paper's 20,000 examples are also the most that large trees allow.
        settings = {"j": self.j, "c": self.c, "max_examples": 20_000}
        return paper_detector(corpus, candidates, self.r, self.pruning, **settings)

    @classmethod
    def read(cls, path: Path) -> "Parameters":
        text = read_text(path)
        try:
            best = cls(**json.loads(text)["best"])
            if best.pruning not in PRUNINGS or best.r not in REPRESENTATIONS:
                raise ValueError(best)
            return replace(best, j=float(best.j), c=float(best.c), s=float(best.s))
        except (ValueError, KeyError, TypeError) as error:
            message = "This is not what the `tune` command writes. Give its tune.json."
            raise InputError(message, path) from error


def tune(corpus: Corpus, candidates: str) -> Report:
    resolver, scores = Variant.named("soon"), dict[Parameters, float]()

    def score(parameters: Parameters) -> float:
        if parameters not in scores:
            detected = detect(corpus, parameters.detector(corpus, candidates), parameters.s)
            result = resolver.scores(described(detected, corpus.lang), corpus)["dev"]
            scores[parameters] = result.as_dict()["conll"]
        return scores[parameters]

    best = Parameters()
    for name, values in GRID.items():
        tell(f"Tuning {name}.")
        best = max([best, *(replace(best, **{name: value}) for value in values)], key=score)
    rows = [
        [*map(str, asdict(tried).values()), percent(conll), "best" * (tried == best)]
        for tried, conll in scores.items()
    ]
    table = Table("Table 2013.5, dev: Parameters", [*asdict(best), "CoNLL F1", ""], rows)
    trials = [{**asdict(tried), "conll": conll} for tried, conll in scores.items()]
    return Report([table], {"candidates": candidates, "best": asdict(best), "dev": trials})
