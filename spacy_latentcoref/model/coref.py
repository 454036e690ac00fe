"""A whole resolver, from a Doc to links between its mentions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import cache

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from spacy_latentcoref import keys
from spacy_latentcoref.detector.classifier import KernelDetector
from spacy_latentcoref.detector.detector import detect_in
from spacy_latentcoref.entities.chains import Revised
from spacy_latentcoref.entities.constraints import apply_constraints
from spacy_latentcoref.entities.phrases import needed_heads
from spacy_latentcoref.entities.rules import Rules
from spacy_latentcoref.entities.structure import EntityMention
from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.features.base import ScorerInput
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.hosted import describe_hosted, with_hosts
from spacy_latentcoref.mentions.spans import SpanChooser
from spacy_latentcoref.mentions.stored import read_mentions
from spacy_latentcoref.mentions.table import Mentions, describe
from spacy_latentcoref.model.encoder.bounds import EncoderEdges
from spacy_latentcoref.model.encoder.layer import encoded_ahead, prepared
from spacy_latentcoref.model.inheritance import inherit
from spacy_latentcoref.model.migration import from_version_1
from spacy_latentcoref.model.recipe import Blocks, Parts, build, complete
from spacy_latentcoref.model.scorers.confidence import Calibration
from spacy_latentcoref.model.scorers.parameters import parameters_of, set_parameters
from spacy_latentcoref.model.scorers.reliability import Reliability
from spacy_latentcoref.model.tagger.edges import with_adjectives
from spacy_latentcoref.model.tagger.mentions import tagged_mentions
from spacy_latentcoref.structures.arcs import Links, ScoredArcs, last_uses
from spacy_latentcoref.syntax.forest import TreeSource
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.storage import Bundle, unpacking

# Of the stored form. `migration` reads the earlier ones.
VERSION = 2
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
    reliability: Reliability = field(default_factory=Reliability)

    def prepared(self, docs: Sequence[Doc]) -> AbstractContextManager[None]:
        """Surrounds the work on a batch of Docs, so that an encoder reads them together."""
        return nullcontext() if self.parts.encoder is None else prepared(self.parts.encoder, docs)

    def find_mentions(
        self, doc: Doc, hints: Hints, trees: TreeSource | None = None, clock: Clock = no_clock
    ) -> Mentions:
        if (tagger := self.parts.tagger) and (encoder := self.parts.encoder):
            mentions = tagged_mentions(encoder, tagger, doc, self.lexicon, hints)
            clock("mention detection")
            return mentions
        tokens, forest = (trees or self.parts.trees)(doc)
        clock("trees")
        margins, supplied = None, False
        if keys.MENTIONS in doc.spans:
            spans, margins, supplied = read_mentions(doc, tokens, forest)
        if margins is None:
            needed = needed_heads(tokens, doc.lang_) if self.recurring else []
            spans, margins = detect_in(doc, tokens, forest, self.parts.detector, needed)
        clock("mention detection")
        mentions = self.describe(doc, tokens, spans, margins, hints, choose=not supplied)
        mentions.is_supplied = supplied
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
        hosts = self.parts.hosts(doc) if choose and self.parts.hosts else []
        if hosts:
            spans, margins = with_hosts(spans, margins, hosts)
        profile = get_profile(doc.lang_)
        mentions = describe(doc, tokens, spans, margins, profile, self.lexicon, hints)
        if hosts:
            describe_hosted(mentions, hosts)
        return mentions

    @property
    def recurring(self) -> int:
        """How often a name must occur to hold an entity together. At 0, as in the papers'
        structures, no rule says who is who."""
        structure = self.parts.structure
        return structure.recurring if isinstance(structure, EntityMention) else 0

    def link(self, mentions: Mentions, clock: Clock = no_clock) -> Revised:
        return self.link_all([mentions], clock)[0]

    def link_all(self, docs: Sequence[Mentions], clock: Clock = no_clock) -> list[Revised]:
        """The rules read all the Docs before the first is encoded and scored."""
        rules = {n: Rules(own, self.recurring) for n, own in enumerate(docs) if len(own)}
        clock("rules")
        links = {}
        # A Doc by itself may be one that the caller has prepared.
        with self.prepared([docs[n].doc for n in rules]) if len(docs) > 1 else nullcontext():
            for n, own in rules.items():
                runs = self.scored_runs(own.mentions, docs[n], clock)
                links[n] = own.decode(self.parts.structure, runs, self.calibration)
        return [
            links[n] if n in links else Revised(**vars(Links.empty(0))) for n in range(len(docs))
        ]

    def ranges(
        self, mentions: Mentions, wanted: Sequence[int] | None = None
    ) -> list[tuple[int, int]]:
        """After `link`: each mention's tokens, as they are to be written. Where only some are
        `wanted`, the others may keep the parser's."""
        if edges := self._edges_for(mentions):
            rows = np.arange(len(mentions)) if wanted is None else np.unique(wanted)
            return [(start, end) for start, end in edges.ranges(mentions, rows).tolist()]
        if self.parts.tagger and not mentions.is_supplied:
            return with_adjectives(mentions)
        return mentions.spans.ranges()

    def _edges_for(self, mentions: Mentions) -> EncoderEdges | None:
        edges = self.parts.edges
        return edges if edges and edges.is_trained and not mentions.is_supplied else None

    def scored_runs(
        self, mentions: Mentions, as_found: Mentions, clock: Clock
    ) -> Iterator[ScoredArcs]:
        parts, edges = self.parts, self._edges_for(mentions)
        of_mentions, shared = parts.features.for_mentions(mentions), dict[str, object]()
        mentions.tokens.forget_records()
        uses = cache(lambda: last_uses(parts.antecedents(mentions.table), len(mentions)))
        runs = parts.antecedents(mentions.table)
        if parts.encoder and not parts.tagger:  # which has read the text already
            runs = encoded_ahead(parts.encoder, mentions, iter(runs))
        for arcs in runs:
            of_arcs = parts.features.for_arcs(mentions, arcs)
            inputs = ScorerInput(of_mentions, arcs, of_arcs, shared, mentions, uses)
            clock("features")
            scored = parts.scorer.predict(inputs)
            scored.dummy_bias = self.dummy_bias
            apply_constraints(mentions.table, scored)
            if edges:
                edges.choose_in_section(as_found, arcs.rows)
            clock("scores")
            yield scored
            clock("decoding")

    def with_blocks(self, blocks: Blocks) -> "CorefModel":
        """With an untrained detector, edges or encoder, or its own encoder run in another way."""
        recipe = complete({**self.recipe, **blocks})
        parts = build(recipe, "the config", self.parts.used_features())
        inherit(parts, self.parts, set(blocks))
        return replace(self, recipe=recipe, parts=parts)

    def to_bundle(self) -> Bundle:
        meta = {
            "version": VERSION,
            "feature_version": self.parts.features.version,
            "features": self.parts.used_features(),
            "language": self.language,
            "recipe": self.recipe,
            "calibration": asdict(self.calibration),
            "dummy_bias": self.dummy_bias,
            "reliability": asdict(self.reliability),
        }
        parts = {"scorer": _stored(self.parts.scorer)}
        if self.parts.edges and self.parts.edges.is_trained:
            parts["edges"] = _stored(self.parts.edges.network)
        if portable := self.parts.portable_encoder:
            parts["encoder"] = portable.in_8_bits({})
        if len(self.lexicon) > 1:
            parts["lexicon"] = self.lexicon.to_bundle()
        if isinstance(self.parts.detector, KernelDetector):
            parts["detector"] = self.parts.detector.to_bundle()
        return Bundle(meta, {"spans": self.chooser.weights}, parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle, source: str) -> "CorefModel":
        with unpacking(source):
            bundle = from_version_1(bundle) if bundle.meta["version"] == 1 else bundle
            meta = bundle.meta
            _check_version("resolver", meta["version"], VERSION, source)
            parts = build(meta["recipe"], source, meta["features"])
            _check_version("feature", meta["feature_version"], parts.features.version, source)
            if isinstance(parts.detector, KernelDetector):
                parts.detector = KernelDetector.from_bundle(bundle.parts["detector"], source)
            if parts.edges and "edges" in bundle.parts:
                set_parameters(parts.edges.network, bundle.parts["edges"].arrays)
            if portable := parts.portable_encoder:
                portable.stored, portable.place = bundle.parts["encoder"], source
            stored = bundle.parts.get("lexicon")
            model = cls(
                meta["language"],
                meta["recipe"],
                parts,
                Lexicon.from_bundle(stored, source) if stored else Lexicon.empty(),
                SpanChooser(bundle.arrays["spans"]),
                Calibration(**meta["calibration"]),
                float(meta["dummy_bias"]),
                Reliability(**meta.get("reliability", {})),
            )
            set_parameters(parts.scorer, bundle.parts["scorer"].arrays)
        return model


def _stored(model: Model) -> Bundle:
    return Bundle({}, {name: _halved(value) for name, value in parameters_of(model).items()})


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
