"""The config blocks that define a resolver. Weights record theirs, and are rebuilt from it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from inspect import signature
from typing import Any

from spacy.util import registry
from thinc.api import Model

from spacy_latentcoref.entities import hyperedges
from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.features.base import FeatureSet
from spacy_latentcoref.model.encoder.bounds import EncoderEdges
from spacy_latentcoref.model.encoder.layer import PortableEncoder
from spacy_latentcoref.model.encoder.scorer import over_encoder
from spacy_latentcoref.model.scorers import entity_layer, network
from spacy_latentcoref.model.scorers.instance import Sizes
from spacy_latentcoref.model.scorers.parameters import layer_named
from spacy_latentcoref.model.tagger.network import NAME as TAGGER
from spacy_latentcoref.structures.arcs import Arcs
from spacy_latentcoref.structures.structure import Structure

Blocks = dict[str, dict[str, Any]]

DEFAULT: Blocks = {
    "trees": {"@misc": "latentcoref.DependencyTrees.v1"},
    "detector": {"@misc": "latentcoref.KernelDetector.v1"},
    "antecedents": {"@misc": "latentcoref.BoundedAntecedents.v1"},
    "features": {"@misc": "latentcoref.RichFeatures.v1"},
    "structure": {
        "@misc": "latentcoref.EntityMention.v1",
        "cost": {"@misc": "latentcoref.PairCost.v1", "weight": 0.5, "false_new": 2.0},
    },
    "scorer": {"@architectures": "latentcoref.NetworkScorer.v1"},
}
# Left out unless the config names them.
OPTIONAL = ("encoder", "edges", "tagger", "hosts")
# A tagger takes the place of these.
_FROM_PARSE = ("trees", "detector", "hosts")
_FITS: dict[str, Callable[[Any], bool]] = {
    "trees": callable,
    "detector": lambda part: hasattr(part, "margins"),
    "hosts": callable,
    "antecedents": lambda part: callable(part) and "whole" in signature(part).parameters,
    "features": lambda part: isinstance(part, FeatureSet),
    "structure": lambda part: isinstance(part, Structure),
    "scorer": lambda part: isinstance(part, Model) and "learner" in part.attrs,
    "encoder": lambda part: isinstance(part, Model) and "encoder" in part.attrs,
    "edges": lambda part: isinstance(part, EncoderEdges),
    "tagger": lambda part: isinstance(part, Model) and part.name == TAGGER,
}


@dataclass
class Parts:
    antecedents: Callable[..., Iterator[Arcs]]
    features: FeatureSet
    structure: Structure
    scorer: Model
    trees: Any = None
    detector: Any = None
    hosts: Any = None  # proposes dropped subjects and attached pronouns
    encoder: Model | None = None  # also the first layer of a network's `scorer`
    edges: EncoderEdges | None = None
    tagger: Model | None = None  # also the last layer of the `scorer`

    @property
    def encoder_learns(self) -> bool:
        return self.encoder is not None and self.encoder.attrs["learn"]

    @property
    def portable_encoder(self) -> PortableEncoder | None:
        own = None if self.encoder is None else self.encoder.attrs["encoder"]
        return own if isinstance(own, PortableEncoder) else None

    def used_features(self) -> dict[str, Any]:
        """The names and sizes of the features that the scorer has weights for, by their kind."""
        of_entities = layer_named(self.scorer, entity_layer.NAME).attrs["features"]
        used = {**self.features.used, "hyperedges": of_entities}
        return {kind: own.record() for kind, own in used.items()}


def complete(blocks: Mapping[str, Any]) -> Blocks:
    """With defaults for all that is left out, so that a later change of defaults has no effect."""
    chosen = {name: blocks.get(name) or default for name, default in DEFAULT.items()}
    chosen |= {name: blocks[name] for name in OPTIONAL if blocks.get(name)}
    for name in _FROM_PARSE if "tagger" in chosen else ():
        if blocks.get(name):
            raise WeightsError(f"The config has a tagger, which finds the mentions. Remove {name}.")
        chosen.pop(name, None)
    return dict(registry.fill(chosen))


def build(recipe: Blocks, source: str, used: Mapping[str, Any] | None = None) -> Parts:
    """With the features that stored weights record as `used`, or else with today's."""
    _check(recipe, source)
    parts = Parts(**registry.resolve(recipe, validate=False))
    for name, fits in _FITS.items():
        if name in recipe and not fits(getattr(parts, name)):
            raise WeightsError(
                f"In {source}, {recipe[name]} cannot be the resolver's {name}. docs/extending.md "
                "lists the choices for each part."
            )
    if used is not None:
        parts.features.use(used)
        of_entities = hyperedges.CATALOGUE.recorded(used["hyperedges"])
        layer_named(parts.scorer, entity_layer.NAME).attrs["features"] = of_entities
    _connect_encoder(parts, source)
    parts.scorer.initialize(X=Sizes.of(parts.features))
    return parts


def _connect_encoder(parts: Parts, source: str) -> None:
    tagger = [] if parts.tagger is None else [parts.tagger]
    if tagger and (parts.encoder is None or parts.edges or parts.scorer.name != network.NAME):
        raise WeightsError(
            f"In {source}, the tagger needs an encoder and latentcoref.NetworkScorer.v1, and it "
            "chooses the edges itself. Give those two, and no edges."
        )
    if parts.encoder is None:
        if parts.edges is not None:
            raise WeightsError(f"In {source}, the edges need an encoder. Add one, or remove them.")
        return
    if parts.edges is not None:
        parts.edges.attach(parts.encoder)
    if parts.scorer.name == network.NAME:
        parts.scorer = over_encoder(parts.encoder, parts.scorer, *tagger)
    elif parts.encoder.param_names:
        raise WeightsError(
            f"In {source}, the encoder has adapters, which only latentcoref.NetworkScorer.v1 can "
            "train. Choose that scorer, or leave adapted_layers empty."
        )


def _check(block: Mapping[str, Any], source: str) -> None:
    for key, value in block.items():
        if isinstance(value, Mapping):
            _check(value, source)
        elif (
            key.startswith("@")
            and (
                key not in ("@misc", "@architectures")
                # spaCy's own functions are no parts of a resolver, and some of them read files.
                or value.startswith("spacy")
                or not registry.has(key[1:], value)
            )
        ):
            raise WeightsError(
                f'The resolver in {source} needs "{value}", which is not a registered part of a '
                "resolver. Import the code that registers it first (with spaCy's commands, "
                "--code), or upgrade spacy-latentcoref."
            )
