"""The forward pass of a BERT or RoBERTa encoder, on windows packed without padding.

transformers' own pass keeps every layer's attention at once, and its int8 scales whole batches,
which would make a text's result depend on its neighbours.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Weights = Callable[[str], Tensor]
# Called with the numbers of a layer and a window, and the attention as (heads, from, to).
Observer = Callable[[int, int, Tensor], None]


class Linear:
    """With `int8`, the first input sets a scale for each column, which tames outlier dimensions."""

    def __init__(self, weights: Weights, names: Sequence[str], int8: bool) -> None:
        self.weight = torch.cat([weights(f"{name}.weight") for name in names])
        self.bias = torch.cat([weights(f"{name}.bias") for name in names])
        self.int8 = int8
        self.quantised: _Quantised | None = None

    def __call__(self, inputs: Tensor) -> Tensor:
        if self.quantised is not None:
            return self.quantised(inputs)
        outputs = functional.linear(inputs, self.weight, self.bias)
        if self.int8:
            self.quantised = _Quantised(self.weight, self.bias, inputs)
            del self.weight
        return outputs


class _Quantised:
    """Each row of the input has a scale of its own, so that no row affects another."""

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        peak = sample.abs().amax(dim=0)
        # Powers of two, so that rounding on another machine gives the same scales.
        columns = (peak / peak.median()).clamp(min=1).log2().mul(0.7).floor().exp2()
        weight = weight * columns
        # Seven bits: AVX2 adds pairs of products in 16 bits, which eight would overflow.
        units = _peaks(weight) / 63
        whole = weight.div_(units).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self.columns, self.units, self.bias = 1 / columns, units[:, 0], bias
        self.zeros = torch.zeros(len(bias), dtype=torch.int64)

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = inputs * self.columns
        rows = _peaks(inputs) / 127
        # The cast rounds down, hence the half.
        whole = inputs.mul_(1 / rows).add_(128.5).to(torch.uint8)
        stored = self.packed, self.units, self.zeros
        outputs = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 128, *stored, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, outputs, rows, out=outputs)


def _peaks(matrix: Tensor) -> Tensor:
    most, least = matrix.amax(dim=1, keepdim=True), matrix.amin(dim=1, keepdim=True)
    return torch.maximum(most, -least).clamp_(min=1e-8)


class Norm:
    def __init__(self, weights: Weights, name: str, epsilon: float) -> None:
        self.weight, self.bias = (weights(f"{name}.LayerNorm.{end}") for end in ("weight", "bias"))
        self.epsilon = epsilon

    def __call__(self, inputs: Tensor) -> Tensor:
        return functional.layer_norm(inputs, self.bias.shape, self.weight, self.bias, self.epsilon)


class Layer:
    def __init__(self, weights: Weights, number: int, config: dict[str, Any], int8: bool) -> None:
        name, epsilon = f"encoder.layer.{number}", config.get("layer_norm_eps", 1e-12)
        roles = [f"{name}.attention.self.{role}" for role in ("query", "key", "value")]
        self.number, self.heads = number, config["num_attention_heads"]
        self.roles = Linear(weights, roles, int8)
        self.mix = Linear(weights, [f"{name}.attention.output.dense"], int8)
        self.mixed = Norm(weights, f"{name}.attention.output", epsilon)
        self.expand = Linear(weights, [f"{name}.intermediate.dense"], int8)
        self.contract = Linear(weights, [f"{name}.output.dense"], int8)
        self.done = Norm(weights, f"{name}.output", epsilon)

    def attend(self, states: Tensor, lengths: list[int], observe: Observer) -> Tensor:
        roles = self.roles(states).view(len(states), 3, self.heads, -1)
        attended = []
        for number, window in enumerate(roles.split(lengths)):
            query, key, value = window.permute(1, 2, 0, 3)
            attention = torch.bmm(query * query.shape[-1] ** -0.5, key.transpose(1, 2))
            torch.softmax(attention, dim=-1, out=attention)
            observe(self.number, number, attention)
            attended.append(torch.bmm(attention, value).transpose(0, 1).flatten(1))
        return torch.cat(attended)

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self.mixed(self.mix(attended).add_(states))
        return self.done(self.contract(functional.gelu(self.expand(states))).add_(states))


class Transformer:
    def __init__(self, weights: Weights, config: dict[str, Any], depth: int, int8: bool) -> None:
        self.words = weights("embeddings.word_embeddings.weight")
        # RoBERTa counts positions from after its padding index.
        skipped = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self.positions = (
            weights("embeddings.position_embeddings.weight")[skipped:]
            + weights("embeddings.token_type_embeddings.weight")[0]
        )
        self.norm = Norm(weights, "embeddings", config.get("layer_norm_eps", 1e-12))
        self.layers = [Layer(weights, number, config, int8) for number in range(depth)]

    def __call__(self, windows: Sequence[Any], observe: Observer, last: int) -> Iterator[Tensor]:
        """Each layer's states for the windows' subwords, end to end.

        If the top layer comes after the `last` whose states are wanted, it only attends.
        """
        ids = [torch.as_tensor(window, device=self.words.device) for window in windows]
        lengths = [len(window) for window in ids]
        states = self.norm(torch.cat([self.words[own] + self.positions[: len(own)] for own in ids]))
        for layer in self.layers:
            attended = layer.attend(states, lengths, observe)
            if layer.number < last or layer is not self.layers[-1]:
                states = layer.finish(states, attended)
                yield states


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def has_fast_int8() -> bool:
    """The int8 product is no stable part of torch, so it is tried before it is trusted."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    ones = torch.ones(64, 64)
    try:
        return torch.allclose(_Quantised(ones, ones[0], ones)(ones), ones * 65)
    except (AttributeError, RuntimeError):
        return False


if hasattr(os, "register_at_fork"):
    # A forked worker would wait for ever for its parent's threads.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
