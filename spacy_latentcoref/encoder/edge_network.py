"""The network that scores the edges of mentions, and its training."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from spacy_latentcoref.encoder.bounds import Choices, Parameters
from spacy_latentcoref.encoder.vectors import LEVELS

_LEARN_RATE, _WEIGHT_DECAY, _DROPOUT = 0.003, 0.05, 0.25
# The parser's edge starts this far ahead, so a network that has learnt little changes nothing.
_HEAD_START = 3.0
_STATE_SCALE, _ATTENTION_SCALE = 0.3, 0.2


def scores(parameters: Parameters, choices: Choices) -> np.ndarray:
    with torch.inference_mode():
        weights = {name: torch.from_numpy(value) for name, value in parameters.items()}
        return _forward(weights, choices, _vectors(choices)).numpy()


def _vectors(choices: Choices) -> Tensor:
    return torch.from_numpy(choices.states).flatten(1).float()


def _forward(weights: dict[str, Tensor], choices: Choices, vectors: Tensor) -> Tensor:
    width, sides = weights["output"].shape
    side = torch.from_numpy(choices.side)
    # A row for each word, role and side.
    roles = (vectors @ weights["states"]).view(-1, width) * _STATE_SCALE
    rows = (torch.from_numpy(choices.words) * 3 + torch.arange(3)) * sides + side[:, None]
    attended = (torch.from_numpy(LEVELS[choices.attention]) @ weights["attention"]).view(-1, width)
    hidden = (
        functional.embedding_bag(rows, roles, mode="sum")
        + functional.embedding_bag(torch.from_numpy(choices.ids), weights["table"], mode="sum")
        + attended.index_select(0, torch.arange(len(side)) * sides + side) * _ATTENTION_SCALE
    )
    scored = (hidden.relu() @ weights["output"]).gather(1, side[:, None])[:, 0]
    return scored + _HEAD_START * torch.from_numpy(choices.is_parsed)


def _loss(scored: Tensor, choices: Choices) -> Tensor:
    decision = torch.from_numpy(choices.opens.cumsum() - 1)
    top = np.maximum.reduceat(scored.detach().numpy(), np.flatnonzero(choices.opens))
    scored = scored - torch.from_numpy(top)[decision]
    totals = torch.zeros(len(top)).index_add(0, decision, scored.exp())
    return totals.log().sum() - scored[torch.from_numpy(choices.right)].sum()


def initial(shapes: dict[str, tuple[int, ...]], random: np.random.Generator) -> Parameters:
    # The table starts at 0, so that a feature unseen in training has no effect.
    scales = {"table": 0.0, "output": 1.0, "states": 0.3, "attention": 0.3}
    return {
        name: random.normal(0, scales[name] / max(shape[0], 1) ** 0.5, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


def fit(
    start: Parameters, batches: Sequence[Choices], epochs: int, random: np.random.Generator
) -> Parameters:
    """The weights averaged over the last steps, in half precision."""
    weights = {name: torch.tensor(value, requires_grad=True) for name, value in start.items()}
    average = {name: torch.tensor(value) for name, value in start.items()}
    optimizer = torch.optim.AdamW(
        weights.values(), _LEARN_RATE, eps=1e-4, weight_decay=_WEIGHT_DECAY, fused=True
    )
    order = (number for _ in range(epochs) for number in random.permutation(len(batches)))
    for step, number in enumerate(order, 1):
        batch = batches[number]
        vectors = _vectors(batch)
        kept = random.integers(256, size=vectors.shape, dtype=np.uint8) >= 256 * _DROPOUT
        vectors.mul_(torch.from_numpy(kept)).div_(1 - _DROPOUT)
        with torch.enable_grad():
            _loss(_forward(weights, batch, vectors), batch).backward()
        optimizer.step()
        optimizer.zero_grad()
        for name, value in weights.items():
            average[name].lerp_(value.detach(), min(1.0, 5 / step))
    return {name: value.half().numpy() for name, value in average.items()}
