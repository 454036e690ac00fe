"""A whole resolver, from a Doc to links between its mentions."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref import keys
from spacy_latentcoref.detector.detector import KernelDetector, detect_in, read_mentions
from spacy_latentcoref.entities.constraints import apply_constraints
from spacy_latentcoref.errors import LatentCorefError, WeightsError
from spacy_latentcoref.features.base import ScorerInput
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.spans import SpanChooser
from spacy_latentcoref.mentions.table import Mentions, describe
from spacy_latentcoref.model.recipe import Blocks, Parts, build
from spacy_latentcoref.scorers.confidence import Calibration
from spacy_latentcoref.scorers.instance import parameter
from spacy_latentcoref.structures.arcs import Links, ScoredArcs
from spacy_latentcoref.syntax.forest import TreeSource
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.storage import Bundle, damaged

# Of the mention records and entity features. A feature set has a version of its own.
VERSION = 1
Clock = Callable[[str], None]


def no_clock(stage: str) -> None:
    """Stands in where nobody times the stages."""


@dataclass
class CorefModel:
    language: str  # "xx" serves any
    recipe: Blocks
    parts: Parts
    lexicon: Lexicon
    chooser: SpanChooser = field(default_factory=SpanChooser)
    calibration: Calibration = field(default_factory=Calibration)
    dummy_bias: float = 0.0

    def find_mentions(
        self, doc: Doc, hints: Hints, trees: TreeSource | None = None, clock: Clock = no_clock
    ) -> Mentions:
        tokens, forest = (trees or self.parts.trees)(doc)
        clock("trees")
        margins, supplied = None, False
        if keys.MENTIONS in doc.spans:
            spans, margins, supplied = read_mentions(doc, tokens, forest)
        if margins is None:
            spans, margins = detect_in(doc, tokens, forest, self.parts.detector)
        clock("mention detection")
        mentions = self.describe(doc, tokens, spans, margins, hints, choose=not supplied)
        if not supplied:
            again = partial(self.describe, doc, tokens, hints=hints, choose=False)
            mentions = self.parts.features.revise_spans(mentions, again)
        clock("mention properties")
        return mentions

    def describe(
        self,
        doc: Doc,
        tokens: Tokens,
        spans: Candidates,
        margins: np.ndarray,
        hints: Hints,
        *,
        choose: bool,
    ) -> Mentions:
        if choose:
            chosen = self.chooser(tokens, spans, margins)
            spans, margins = spans.take(chosen), margins[chosen]
        return describe(doc, tokens, spans, margins, get_profile(doc.lang_), self.lexicon, hints)

    def link(self, mentions: Mentions, clock: Clock = no_clock) -> Links:
        if not len(mentions):
            return Links.empty(0)
        scorer = self.parts.scorer
        runs = self._scored_runs(mentions, clock)
        return self.parts.structure.decode(
            mentions.table, runs, scorer.attrs["entity_weights"](scorer)
        )

    def _scored_runs(self, mentions: Mentions, clock: Clock) -> Iterator[ScoredArcs]:
        parts = self.parts
        of_mentions, cache = parts.features.for_mentions(mentions), dict[str, object]()
        for arcs in parts.antecedents(mentions.table):
            inputs = ScorerInput(of_mentions, arcs, parts.features.for_arcs(mentions, arcs), cache)
            clock("features")
            scored = parts.scorer.predict(inputs)
            scored.dummy_bias = self.dummy_bias
            apply_constraints(mentions.table, scored)
            clock("scores")
            yield scored
            clock("decoding")

    def parameter_shapes(self) -> dict[str, tuple[int, ...]]:
        return self.parts.scorer.attrs["shapes"](self.parts.scorer, self.parts.features)

    def set_parameters(self, parameters: dict[str, np.ndarray]) -> None:
        for name, shape in self.parameter_shapes().items():
            # Compiled loops index these without bounds checks.
            if parameters[name].shape != shape:
                raise ValueError(f"{name} has the shape {parameters[name].shape}, not {shape}")
            value: Any = np.ascontiguousarray(parameters[name], np.float32)
            self.parts.scorer.set_param(name, value)

    def to_bundle(self) -> Bundle:
        meta = {
            "version": VERSION,
            "feature_version": self.parts.features.version,
            "language": self.language,
            "recipe": self.recipe,
            "calibration": asdict(self.calibration),
            "dummy_bias": self.dummy_bias,
        }
        scorer = self.parts.scorer
        arrays = {name: _halved(parameter(scorer, name)) for name in scorer.param_names}
        parts = {"scorer": Bundle({}, arrays)}
        if learnt := self.parts.features.learnt():
            parts["features"] = Bundle({}, learnt)
        if len(self.lexicon) > 1:
            parts["lexicon"] = self.lexicon.to_bundle()
        if isinstance(self.parts.detector, KernelDetector):
            parts["detector"] = self.parts.detector.to_bundle()
        return Bundle(meta, {"spans": self.chooser.weights}, parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle, source: str) -> "CorefModel":
        meta = bundle.meta
        try:
            _check_version("resolver", meta["version"], VERSION, source)
            parts = build(meta["recipe"], source)
            _check_version("feature", meta["feature_version"], parts.features.version, source)
            if isinstance(parts.detector, KernelDetector):
                parts.detector = KernelDetector.from_bundle(bundle.parts["detector"], source)
            if "features" in bundle.parts:
                parts.features.restore(bundle.parts["features"].arrays)
            stored = bundle.parts.get("lexicon")
            model = cls(
                meta["language"],
                meta["recipe"],
                parts,
                Lexicon.from_bundle(stored, source) if stored else Lexicon.empty(),
                SpanChooser(bundle.arrays["spans"]),
                Calibration(**meta["calibration"]),
                float(meta["dummy_bias"]),
            )
            model.set_parameters(bundle.parts["scorer"].arrays)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            if isinstance(error, LatentCorefError):
                raise
            raise damaged(source, repr(error)) from error
        return model


def _halved(array: np.ndarray) -> np.ndarray:
    """In half precision, where that loses nothing."""
    with np.errstate(over="ignore"):
        half = array.astype(np.float16)
    return half if np.array_equal(half, array) else array


def _check_version(what: str, found: int, known: int, source: str) -> None:
    if found != known:
        raise WeightsError(
            f"The weights in {source} have {what} version {found}, and this release reads version "
            f"{known}. Upgrade spacy-latentcoref, or train again with this release."
        )
