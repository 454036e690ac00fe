"""The config blocks that define a resolver. Weights record theirs, and are rebuilt from it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from inspect import signature
from typing import Any

from spacy.util import registry
from thinc.api import Model

from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.features.base import FeatureSet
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
_FITS: dict[str, Callable[[Any], bool]] = {
    "trees": callable,
    "detector": lambda part: hasattr(part, "margins"),
    "antecedents": lambda part: callable(part) and "whole" in signature(part).parameters,
    "features": lambda part: isinstance(part, FeatureSet),
    "structure": lambda part: isinstance(part, Structure),
    "scorer": lambda part: isinstance(part, Model) and "learner" in part.attrs,
}


@dataclass
class Parts:
    trees: Any
    detector: Any
    antecedents: Callable[..., Iterator[Arcs]]
    features: FeatureSet
    structure: Structure
    scorer: Model


def complete(blocks: Mapping[str, Any]) -> Blocks:
    """With defaults for all that is left out, so that a later change of defaults has no effect."""
    chosen = {name: blocks.get(name) or default for name, default in DEFAULT.items()}
    return dict(registry.fill(chosen))


def build(recipe: Blocks, source: str) -> Parts:
    _check(recipe, source)
    parts = Parts(**registry.resolve(recipe, validate=False))
    for name, fits in _FITS.items():
        if not fits(getattr(parts, name)):
            raise WeightsError(
                f"In {source}, {recipe[name]} cannot be the resolver's {name}. docs/extending.md "
                "lists the choices for each part."
            )
    return parts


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
