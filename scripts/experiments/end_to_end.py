"""Uryupina and Moschitti (2013), Tables 6 to 8: what a detector gives a mention-pair resolver."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc

from scripts.experiments.corpus import Corpus
from scripts.experiments.detection import analysed, classifier_scores
from scripts.experiments.mentions import described, detect
from scripts.experiments.report import Report, measures
from scripts.experiments.resolvers import Variant
from scripts.experiments.tuning import Parameters
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.detector.detector import AllNP, Detector, GoldNP
from spacy_latentcoref.detector.pretrained import load_detector
from spacy_latentcoref.evaluation.metrics import Scores
from spacy_latentcoref.evaluation.significance import paired_t_test
from spacy_latentcoref.evaluation.tables import Table, percent
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.tokens import Tokens

BASELINE = "all-NP"
FEATURE_SETS = ("Soon", "Arabic", "Chinese")
_TABLES = {"dev": 7, "test": 8}


@dataclass
class EnglishDetector(AllNP):
    """The packaged English detector on the same candidates as the others, never trained again."""

    def __post_init__(self) -> None:
        self._detector = load_detector("en")
        self.threshold = self._detector.threshold

    def margins(
        self, doc: Doc, tokens: Tokens, forest: Forest, candidates: Candidates
    ) -> np.ndarray:
        return self._detector.margins(doc, tokens, forest, candidates)


def end_to_end(corpus: Corpus, candidates: str, parameters: Parameters) -> Report:
    labels, kernel = corpus.labels(candidates), parameters.detector(corpus, candidates)
    detectors: dict[str, Detector] = {BASELINE: AllNP(labels)}
    if corpus.lang != "en":
        detectors["English MD"] = EnglishDetector(labels)
    detectors |= {"TK-MD": kernel, "gold-NP": GoldNP(labels)}

    # By detector, feature set and split.
    scores: dict[str, dict[str, dict[str, Scores]]] = {name: {} for name in detectors}
    for name, detector in detectors.items():
        tell(f"Training resolvers on the mentions of {name}.")
        mentions = described(detect(corpus, detector, parameters.s), corpus.lang)
        for features in FEATURE_SETS:
            resolver = Variant.named("soon").with_block("features", f"{features}Features")
            scores[name][features] = resolver.scores(mentions, corpus)

    classifier = classifier_scores(kernel, analysed(corpus, "dev", candidates))
    title = "Table 2013.6, dev: The recall-oriented classifier"
    tables = [Table(title, ["", "R", "P", "F"], [["TK-MD", *measures(classifier)]])]
    figures: dict[str, Any] = {"candidates": candidates, "parameters": asdict(parameters)}
    for split in corpus.held_out:
        figures[split] = {
            name: {
                features: against(scores[BASELINE][features][split], own[features][split])
                for features in FEATURE_SETS
            }
            for name, own in scores.items()
        }
        rows = [[name, *map(marked, own.values())] for name, own in figures[split].items()]
        title = f"Table 2013.{_TABLES[split]}, {split}: CoNLL F1 († better than {BASELINE})"
        header = ["Mentions", *(f"{features} features " for features in FEATURE_SETS)]
        tables.append(Table(title, header, rows))
    return Report(tables, {**figures, "classifier": classifier})


def against(baseline: Scores, scores: Scores) -> dict[str, Any]:
    """The scores, and the t-test on individual documents where there are two or more."""
    test = paired_t_test(baseline, scores).as_dict() if len(scores) > 1 else None
    return {**scores.as_dict(), "t_test": test}


def marked(result: dict[str, Any]) -> str:
    test = result["t_test"]
    is_better = test and test["significant"] and test["difference"] > 0
    return percent(result["conll"]) + ("†" if is_better else " ")
