"""A fixed text, by which states are standardised and rounded. So no user's text affects that."""

from typing import Any

import numpy as np
from scipy.special import erf, softmax

PROBE = (
    " When Dr. Maria Olsen reached Lisbon in May 1998, she told the board, \"I don't trust their "
    'figures." It had lost $3 million; its members (most of them farmers) knew that. Did you warn '
    "him? We tried, but he left the old house and never came back to it."
)


def run(weights: Any, embedded: np.ndarray, depth: int) -> dict[str, np.ndarray]:
    """The inputs of each linear map `N.role` of `graph.Weights`, and each layer's `N.states`."""
    arrays, seen = weights.arrays, {}

    def dense(name: str, inputs: np.ndarray) -> np.ndarray:
        seen[name] = inputs
        return inputs @ arrays[f"{name}.weight"].T + arrays[f"{name}.bias"]

    def norm(name: str, inputs: np.ndarray) -> np.ndarray:
        spread = np.sqrt(inputs.var(axis=1, keepdims=True) + weights.epsilon)
        plain = (inputs - inputs.mean(axis=1, keepdims=True)) / spread
        return plain * arrays[f"{name}.weight"] + arrays[f"{name}.bias"]

    states = norm("0.norm", embedded + arrays["places"][: len(embedded)])
    for n in range(1, depth + 1):
        query, key, value = (
            dense(f"{n}.{role}", states).reshape(len(states), weights.heads, -1).swapaxes(0, 1)
            for role in ("query", "key", "value")
        )
        mixed = softmax(query @ key.swapaxes(1, 2) * query.shape[2] ** -0.5, axis=2) @ value
        mixed = dense(f"{n}.mix", mixed.swapaxes(0, 1).reshape(states.shape))
        states = norm(f"{n}.mix_norm", states + mixed)
        wide = dense(f"{n}.expand", states)
        states = states + dense(f"{n}.contract", wide * (1 + erf(wide * 0.5**0.5)) / 2)
        states = seen[f"{n}.states"] = norm(f"{n}.norm", states)
    return seen


def standard(states: np.ndarray, gain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each dimension's mean and spread. The sample is small, so no spread is under the median."""
    words = states[1:-1]
    spread = (words / gain).std(axis=0, ddof=1)
    return words.mean(axis=0), np.maximum(spread, _median(spread)) * gain


def column_scales(inputs: np.ndarray) -> np.ndarray:
    """Powers of two, so that rounding on another machine gives the same scales."""
    peak = np.abs(inputs).max(axis=0)
    return np.exp2(np.floor(0.7 * np.log2((peak / _median(peak)).clip(min=1))))


def _median(values: np.ndarray) -> np.ndarray:
    return np.quantile(values, 0.5, method="lower")
