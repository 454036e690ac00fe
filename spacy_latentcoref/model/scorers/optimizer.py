"""Adam on a copy of a model, with a running average of the copy's weights."""

from typing import Any

import numpy as np
from thinc.api import Adam, Model

from spacy_latentcoref.model.scorers.parameters import (
    declared,
    fill_parameters,
    parameters_of,
    set_parameters,
)


class Optimizer:
    """A layer may have a `learn_rate` of its own, and steps of `warm_up` towards it."""

    def __init__(
        self, model: Model, random: np.random.Generator, learn_rate: float, weight_decay: float
    ) -> None:
        self.model, self.learn_rate, self.steps = model.copy(), learn_rate, 0
        fill_parameters(self.model, random)
        for layer in self.model.walk():
            if "random" in layer.attrs:
                layer.attrs["random"] = random
        self.adam: Any = Adam(1.0, L2=weight_decay, grad_clip=0.0, eps=1e-4, use_averages=False)
        self.average = {name: value.copy() for name, value in parameters_of(self.model).items()}

    def step(self) -> None:
        """Follow the gradients that backprop has left in the copy, and clear them."""
        self.steps += 1
        # The average leans to recent steps: about the last fifth of training.
        share = np.float32(min(1.0, 5 / self.steps))
        for path, layer, name, _ in declared(self.model):
            if layer.has_grad(name):
                rate = layer.attrs.get("learn_rate", self.learn_rate)
                rate *= min(1.0, self.steps / layer.attrs.get("warm_up", 1))
                value, change = layer.get_param(name), layer.get_grad(name)
                value, change = self.adam((0, path), value, change, lr_scale=rate)
                layer.set_param(name, value)
                layer.set_grad(name, change)
                self.average[path] += share * (value - self.average[path])

    def averaged(self) -> dict[str, np.ndarray]:
        # Half precision scores as well, and halves the stored weights.
        return {name: value.astype(np.float16) for name, value in self.average.items()}

    def state(self) -> dict[str, np.ndarray]:
        """All that `restore` needs to go on as if nothing had happened."""
        arrays = {"steps": np.array(self.steps)}
        for path, value in parameters_of(self.model).items():
            arrays |= {f"value/{path}": value, f"average/{path}": self.average[path]}
        for key in self.adam.mom1:
            arrays[f"moments/{key[1]}"] = np.stack([self.adam.mom1[key], self.adam.mom2[key]])
            arrays[f"updates/{key[1]}"] = np.array(self.adam.nr_update[key])
        return arrays

    def restore(self, state: dict[str, np.ndarray]) -> None:
        self.steps = int(state["steps"])
        set_parameters(self.model, {path: state[f"value/{path}"] for path in self.average})
        for path in self.average:
            self.average[path] = state[f"average/{path}"]
            if f"moments/{path}" in state:
                self.adam.mom1[0, path], self.adam.mom2[0, path] = state[f"moments/{path}"]
                self.adam.nr_update[0, path] = int(state[f"updates/{path}"])
