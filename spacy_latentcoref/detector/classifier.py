"""The tree-kernel mention classifier of Uryupina and Moschitti (2013)."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.detector.gold import is_gold
from spacy_latentcoref.detector.induction import induce_pronouns
from spacy_latentcoref.detector.kernel import Trees
from spacy_latentcoref.detector.machine import Kernel, Machine
from spacy_latentcoref.detector.pruning import Pruning
from spacy_latentcoref.detector.vectors import FEATURES, vectors_of
from spacy_latentcoref.errors import LatentCorefError, WeightsError
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.languages.profile import Profile, get_profile
from spacy_latentcoref.mentions.candidates import Candidates, find_candidates
from spacy_latentcoref.mentions.properties import Properties, basic_properties
from spacy_latentcoref.syntax.forest import Forest, TreeSource
from spacy_latentcoref.syntax.heads import noun_heads
from spacy_latentcoref.syntax.sources import dependency_trees
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.storage import Bundle, unpacking

# Of the example trees, vectors and stored arrays. Raise it when any of them changes.
VERSION = 1
_CHOICES = {
    "features": tuple(FEATURES),
    "heads": ("parse", "first", "last"),
    "pronouns": ("profile", "induced"),
}
# That a phrase is not repeated says much in a long text and nothing in a short one. So this share
# of the extended training vectors is computed as if the text were an excerpt of one of these sizes.
_EXCERPT_SHARE, _EXCERPT_SIZES = 0.2, (20, 50, 150)


@dataclass
class Analysis:
    """A Doc with all its candidates, and their margins once they are scored."""

    doc: Doc
    tokens: Tokens
    forest: Forest
    candidates: Candidates
    margins: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.float32))

    @classmethod
    def of(cls, doc: Doc, trees: TreeSource, labels: Sequence[str] | None) -> "Analysis":
        tokens, forest = trees(doc)
        candidates = find_candidates(tokens, forest, get_profile(doc.lang_), labels)
        return cls(doc, tokens, forest, candidates)


@dataclass
class Examples:
    trees: Trees
    vectors: np.ndarray
    training_vectors: np.ndarray
    labels: np.ndarray

    def __len__(self) -> int:
        return len(self.labels)


@dataclass
class KernelDetector:
    """The settings are those of `latentcoref.KernelDetector.v1`; see docs/mention-detection.md."""

    pruning: Pruning = field(default_factory=lambda: Pruning.radial(2))
    kernel: Kernel = field(default_factory=Kernel)
    labels: Sequence[str] | None = None
    features: str = "extended"
    heads: str = "parse"
    pronouns: str = "profile"
    c: float = 0.1
    j: float = 8.0
    threshold: float = -0.8
    max_examples: int = 100_000
    seed: int = 0

    # What training adds.
    machine: Machine | None = field(default=None, init=False, repr=False, compare=False)
    language: str | None = field(default=None, init=False)
    tree_source: dict[str, Any] | None = field(default=None, init=False)
    induced_pronouns: list[dict[str, str]] | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise LatentCorefError(
                    f"The detector's {name} must be one of {choices}, not {getattr(self, name)!r}."
                )
        if np.isnan(self.threshold):
            raise LatentCorefError("The detector's threshold must be a number, not NaN.")
        for name in ("c", "j", "max_examples"):
            if not 0 < getattr(self, name) < np.inf:
                raise LatentCorefError(
                    f"The detector's {name} must be a positive number, not {getattr(self, name)}."
                )

    def margins(
        self, doc: Doc, tokens: Tokens, forest: Forest, candidates: Candidates
    ) -> np.ndarray:
        machine = self._trained_machine()
        vectors = vectors_of(
            tokens, candidates, self._properties(tokens, candidates), self.features
        )
        return machine.margins(self.pruning(tokens, forest, candidates), vectors).astype(np.float32)

    def fit(
        self,
        docs: Iterable[Doc],
        trees: TreeSource = dependency_trees,
        *,
        prefix: str = CLUSTER_PREFIX,
    ) -> "KernelDetector":
        """Train on Docs with gold clusters under `prefix`. A failure leaves it as it was."""
        self.fit_analyses([Analysis.of(doc, trees, self.labels) for doc in docs], trees, prefix)
        return self

    def fit_analyses(self, analyses: list[Analysis], trees: TreeSource, prefix: str) -> Examples:
        languages = sorted({analysis.doc.lang_ for analysis in analyses})
        if len(languages) != 1:
            raise LatentCorefError(
                f"The mention detector trains on Docs of one language, but got {len(analyses)} "
                f"Docs in the languages {languages}. Check the training data."
            )
        fitted = replace(self)
        fitted.language, fitted.tree_source = languages[0], getattr(trees, "config", None)
        if self.pronouns == "induced":
            fitted.induced_pronouns = induce_pronouns(analysis.tokens for analysis in analyses)
        examples = fitted._examples(analyses, prefix)
        fitted.machine = fitted.fit_rows(examples, np.arange(len(examples)))
        vars(self).update(vars(fitted))
        return examples

    def fit_rows(self, examples: Examples, rows: np.ndarray) -> Machine:
        """A machine with this detector's settings, trained on some of the examples."""
        from spacy_latentcoref.detector.svm import fit_machine

        if len(rows) > self.max_examples:
            random = np.random.default_rng(self.seed)
            rows = np.sort(random.choice(rows, self.max_examples, replace=False))
        vectors, labels = examples.training_vectors[rows], examples.labels[rows]
        return fit_machine(
            examples.trees.take(rows), vectors, labels, self.kernel, c=self.c, j=self.j
        )

    def to_bundle(self) -> Bundle:
        arrays = self._trained_machine().to_arrays()
        meta = {name: getattr(self, name) for name in _STORED_SETTINGS + _STORED_STATE}
        parts = {"depths": list(self.pruning.depths), "kernel": asdict(self.kernel)}
        return Bundle({"version": VERSION, **meta, **parts}, arrays)

    @classmethod
    def from_bundle(cls, bundle: Bundle, source: str = "the given bundle") -> "KernelDetector":
        meta = bundle.meta
        if meta.get("version", VERSION) != VERSION:
            raise WeightsError(
                f"The mention detector in {source} has version {meta['version']}, and this release "
                f"reads version {VERSION}. Upgrade spacy-latentcoref, or train the detector again."
            )
        with unpacking(source):
            settings = {name: meta[name] for name in _STORED_SETTINGS}
            detector = cls(Pruning(tuple(meta["depths"])), Kernel(**meta["kernel"]), **settings)
            vars(detector).update({name: meta[name] for name in _STORED_STATE})
            detector.machine = Machine.from_arrays(detector.kernel, bundle.arrays)
            if detector.machine.form.shape != (len(FEATURES[detector.features]) + 1,) * 2:
                raise ValueError("the vector weights have the wrong shape")
            # Faults of these would otherwise show only on first use.
            _ = detector._profile, list(detector.labels or ())
        return detector

    def _trained_machine(self) -> Machine:
        if self.machine is None:
            raise WeightsError(
                "This mention detector is not trained. Train it with `spacy train` or "
                "`nlp.initialize`, or leave `detector` out of the config to use trained weights."
            )
        return self.machine

    @cached_property
    def _profile(self) -> Profile:
        profile = get_profile(self.language or "xx")
        if self.induced_pronouns is None:
            return profile
        return Profile({**profile.data, "pronouns": self.induced_pronouns})

    def _properties(self, tokens: Tokens, candidates: Candidates) -> Properties:
        if self.heads != "parse":
            heads = noun_heads(tokens, candidates.start, candidates.end, last=self.heads == "last")
            candidates = replace(candidates, head=heads)
        return basic_properties(tokens, candidates, self._profile)

    def _examples(self, analyses: list[Analysis], prefix: str) -> Examples:
        random = np.random.default_rng(self.seed)
        trees, vectors, training_vectors, labels = [], [], [], []
        for analysis in analyses:
            tokens, candidates = analysis.tokens, analysis.candidates
            arguments = (tokens, candidates, self._properties(tokens, candidates), self.features)
            trees.append(self.pruning(tokens, analysis.forest, candidates))
            labels.append(is_gold(analysis.doc, candidates, prefix))
            vectors.append(vectors_of(*arguments))
            training_vectors.append(vectors[-1].copy())
            if self.features == "extended":
                rows = random.random(len(candidates)) < _EXCERPT_SHARE
                window = int(random.choice(_EXCERPT_SIZES))
                training_vectors[-1][rows] = vectors_of(*arguments, window)[rows]
        arrays = (np.concatenate(parts) for parts in (vectors, training_vectors, labels))
        return Examples(Trees.concatenate(trees), *arrays)


_STORED_SETTINGS = ("labels", *_CHOICES, "c", "j", "threshold", "max_examples", "seed")
_STORED_STATE = ("language", "tree_source", "induced_pronouns")
