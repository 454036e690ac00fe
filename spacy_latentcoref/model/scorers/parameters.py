"""The parameters of a thinc model and all its layers, by the name `layer.parameter`.

They are NumPy arrays on any device, since compiled loops read them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from thinc.api import Model


@dataclass(frozen=True)
class Declared:
    """A shape, and how training starts it: `scale` is a standard deviation for one input."""

    shape: tuple[int, ...]
    scale: float = 0.0
    mean: float = 0.0

    def draw(self, random: np.random.Generator) -> np.ndarray:
        if not self.scale:
            return np.full(self.shape, self.mean, dtype=np.float32)
        spread = self.scale / np.sqrt(max(self.shape[0], 1))
        return random.normal(self.mean, spread, self.shape).astype(np.float32)


def declare(layer: Model, **parameters: Declared) -> None:
    """Allocates nothing, since stored weights usually follow."""
    layer.attrs["declared"] = parameters
    for name in parameters:
        layer.set_param(name, None)


def declared(model: Model) -> Iterator[tuple[str, Model, str, Declared]]:
    for layer in model.walk():
        for name, own in layer.attrs.get("declared", {}).items():
            yield f"{layer.name}.{name}", layer, name, own


def layer_named(model: Model, name: str) -> Model:
    return next(layer for layer in model.walk() if layer.name == name)


def parameter(layer: Model, name: str) -> np.ndarray:
    return cast(np.ndarray, layer.get_param(name))


def gradient(layer: Model, name: str) -> np.ndarray:
    """To add to in place: a table's gradient is large, and an update touches few of its rows."""
    if not layer.has_grad(name):
        layer.set_grad(name, cast(Any, np.zeros_like(parameter(layer, name))))
    return cast(np.ndarray, layer.get_grad(name))


def parameters_of(model: Model) -> dict[str, np.ndarray]:
    return {path: parameter(layer, name) for path, layer, name, _ in declared(model)}


def set_parameters(model: Model, values: Mapping[str, np.ndarray]) -> None:
    for path, layer, name, own in declared(model):
        # Compiled loops index these without bounds checks.
        if values[path].shape != own.shape:
            raise ValueError(f"{path} has the shape {values[path].shape}, not {own.shape}")
        layer.set_param(name, cast(Any, np.ascontiguousarray(values[path], np.float32)))


def fill_parameters(model: Model, random: np.random.Generator) -> None:
    """Give a starting value to each that has none."""
    for _, layer, name, own in declared(model):
        if not layer.has_param(name):
            layer.set_param(name, cast(Any, own.draw(random)))
