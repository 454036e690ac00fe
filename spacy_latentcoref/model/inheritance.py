"""What a resolver with some new parts takes over from a trained one, so that it starts as that."""

import numpy as np
from thinc.api import Model

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.model.encoder.layer import PortableEncoder, adapters_of
from spacy_latentcoref.model.recipe import Parts
from spacy_latentcoref.model.scorers.parameters import (
    declared,
    fill_parameters,
    parameters_of,
    set_parameters,
)


def inherit(new: Parts, old: Parts, given: set[str]) -> None:
    """Of the parts that are `given`, a detector and edges start from nothing."""
    values = parameters_of(old.scorer)
    if new.encoder is not None:
        # New adapters change nothing until they have learnt.
        fill_parameters(new.encoder, np.random.default_rng(0))
        values = parameters_of(new.encoder) | values
        if old.encoder is None:
            values = _widened(values, new.scorer)
        else:
            values |= _adapters(new.encoder, old.encoder)
    set_parameters(new.scorer, values)
    if "detector" not in given:
        new.detector = old.detector
    if "edges" not in given and new.edges and old.edges and old.edges.is_trained:
        set_parameters(new.edges.network, parameters_of(old.edges.network))


def _widened(values: dict[str, np.ndarray], scorer: Model) -> dict[str, np.ndarray]:
    """An encoder's output comes after the features' vectors, and has no weight yet."""
    return {
        path: np.pad(values[path], [(0, n) for n in np.subtract(own.shape, values[path].shape)])
        for path, _, _, own in declared(scorer)
    }


def _adapters(new: Model, old: Model) -> dict[str, np.ndarray]:
    """Makes the new encoder compute what the old one does, and gives its parameters for that."""
    one, other = new.attrs["encoder"], old.attrs["encoder"]
    if (one.settings.fingerprint, one.settings.selection) != (
        other.settings.fingerprint,
        other.settings.selection,
    ):
        raise _unfit("its fingerprint, layers and heads")
    is_stored = isinstance(other, PortableEncoder)
    if isinstance(one, PortableEncoder):
        if is_stored:
            one.stored, one.place = other.stored, other.place
        else:
            one.stored = other.exported(adapters_of(old))
        return {}
    learnt = other.adapters_for(one) if is_stored else adapters_of(old)
    shapes = one.settings.adapter_shapes()
    if any(shapes.get(name) != value.shape for name, value in learnt.items()):
        raise _unfit("rank = 0 with all layers adapted" if is_stored else "its adapters")
    return {f"{new.name}.{name}": value for name, value in learnt.items()}


def _unfit(kept: str) -> LatentCorefError:
    return LatentCorefError(
        "The config's encoder is not the one that the pretrained weights learnt over. Keep "
        f"{kept}, or train from nothing."
    )
