"""`kernel_mentions`: the mention detector as a spaCy component."""

from collections.abc import Callable, Iterable
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_latentcoref.detector.classifier import KernelDetector
from spacy_latentcoref.detector.detector import Detector, detect
from spacy_latentcoref.detector.gold import detection_scores, gold_mentions
from spacy_latentcoref.detector.pretrained import detector_for, load_detector
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import CLUSTER_PREFIX, CONSTITUENTS, MENTIONS
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.stored import write_mentions
from spacy_latentcoref.model.training.examples import components_before, is_placeholder
from spacy_latentcoref.pipeline.extras import declare_extras
from spacy_latentcoref.syntax.forest import TreeSource
from spacy_latentcoref.syntax.sources import DependencyTrees, source_from
from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.weights.finder import DETECTOR


class MentionDetector(Pipe):
    """Writes `doc.spans["coref_mentions"]`, or scores the spans that the user put there."""

    def __init__(
        self,
        vocab: Vocab,
        name: str = "kernel_mentions",
        *,
        pretrained: str | None = None,
        detector: Detector | None = None,
        trees: TreeSource | None = None,
        threshold: float | None = None,
        prefix: str = CLUSTER_PREFIX,
    ) -> None:
        if pretrained is not None and detector is not None:
            raise LatentCorefError(
                f"{name} was given both `pretrained` and `detector`, but trained weights bring "
                "their own detector. Leave one of them out."
            )
        if threshold is not None and np.isnan(threshold):
            raise LatentCorefError(f"The threshold of {name} is not a number. Give one, or None.")
        self.vocab, self.name, self.prefix = vocab, name, prefix
        self.pretrained, self.threshold = pretrained, threshold
        self._detector, self._given_trees, self._trees = detector, trees, trees

    @property
    def detector(self) -> Detector:
        """Loaded on first use: a factory cannot know whether `from_disk` or training follows."""
        if self._detector is None:
            self._detector = load_detector(self.vocab.lang, self.pretrained)
        return self._detector

    @property
    def trees(self) -> TreeSource:
        """The configured source, else the one that the weights were trained with."""
        if self._trees is None:
            detector = self.detector
            if isinstance(detector, KernelDetector) and detector.machine is not None:
                self._trees = source_from(detector.tree_source)
            else:
                self._trees = DependencyTrees()
        return self._trees

    def __call__(self, doc: Doc) -> Doc:
        write_mentions(doc, *self.predict(doc))
        return doc

    def predict(self, doc: Doc) -> tuple[Candidates, np.ndarray]:
        detector = self.detector
        if self.threshold is not None:
            detector = copy(detector)
            detector.threshold = self.threshold
        return detect(doc, detector, self.trees)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Fit the SVM. It learns from all examples at once, so `update` has nothing to do."""
        examples = list(get_examples())
        detector = self._detector or KernelDetector()
        if is_placeholder(examples) or not isinstance(detector, KernelDetector):
            return
        trees = self.trees if self._detector else self._given_trees or DependencyTrees()
        docs = (self._parsed(example.reference, nlp) for example in examples)
        self._use(detector.fit(docs, trees, prefix=self.prefix))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Exact matches with the mentions of the gold clusters, by character offsets."""
        pairs = []
        for example in examples:
            gold = [example.y[a:b] for a, b in gold_mentions(example.y, self.prefix)]
            found = example.x.spans.get(MENTIONS, ())
            pairs.append((_characters(gold), _characters(found)))
        scores = detection_scores(pairs)
        return {f"mention_{name[0]}": value for name, value in scores.items()}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._bundle().to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "MentionDetector":
        return self._restore(Bundle.from_bytes(data), "the given bytes")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._bundle().write(Path(path) / DETECTOR)
        declare_extras(Path(path), self.name, [getattr(self.trees, "config", None)])

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "MentionDetector":
        file = Path(path) / DETECTOR
        return self._restore(Bundle.read(file), str(file))

    def _bundle(self) -> Bundle:
        """Empty where the config says all: for a baseline, or a detector yet to be trained."""
        detector = self.detector
        if isinstance(detector, KernelDetector) and detector.machine is not None:
            return detector.to_bundle()
        return Bundle()

    def _restore(self, bundle: Bundle, source: str) -> "MentionDetector":
        if bundle.meta or self._detector is None:
            self._use(detector_for(self.vocab.lang, bundle, source))
        return self

    def _use(self, detector: KernelDetector) -> None:
        self._detector, self._trees = detector, self._given_trees

    def _parsed(self, gold: Doc, nlp: Language | None) -> Doc:
        """The gold Doc, or if it has no syntax, a copy that the earlier components annotated."""
        has_trees = self._given_trees is not None and CONSTITUENTS in gold.spans
        if nlp is None or gold.has_annotation("DEP") or (has_trees and gold.has_annotation("TAG")):
            return gold
        doc = gold.copy()
        for component in components_before(nlp, self.name):
            doc = component(doc)
        return doc


def _characters(spans: Iterable[Any]) -> set[tuple[int, int]]:
    return {(span.start_char, span.end_char) for span in spans}
