"""What takes the place of an encoder's linear maps: 8-bit arithmetic, and adapters."""

import os
import threading
import warnings
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Projection(nn.Module):
    """With `int8`, the first input sets a scale for each column, which tames outlier dimensions.

    Pipelines and threads share the module, so each call finds its adapters in `current`, and
    leaves its output there if that is asked for.
    """

    def __init__(
        self, linear: nn.Linear, name: str, current: threading.local, int8: bool, keep: bool
    ) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight.detach(), linear.bias.detach()
        self.name, self.current, self.int8, self.keep = name, current, int8, keep
        self.quantised: _Quantised | None = None
        self.transposed: _Quantised | None = None  # for the backward pass

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = self._project(inputs, self.current.adapters)
        if self.name in self.current.outputs:
            self.current.outputs[self.name] = outputs
        return outputs

    def _project(self, inputs: Tensor, adapters: dict[str, Tensor]) -> Tensor:
        if (change := adapters.get(f"{self.name}.change")) is not None:
            return functional.linear(inputs, self.weight + change, self.bias)
        if self.quantised is None:
            outputs = functional.linear(inputs, self.weight, self.bias)
            if self.int8:
                self.quantised = _Quantised(self.weight, self.bias, inputs.flatten(0, -2))
                if self.keep:
                    turned, alike = self.weight.T, self.bias.new_ones(1, len(self.bias))
                    self.transposed = _Quantised(turned, turned.new_zeros(len(turned)), alike)
                self.weight = self.weight.new_empty(0)
        elif inputs.requires_grad:
            outputs = _StraightThrough.apply(inputs, self)
        else:
            outputs = self.quantised(inputs)
        if (down := adapters.get(f"{self.name}.down")) is not None:
            narrow, up = inputs.flatten(0, -2) @ down, adapters[f"{self.name}.up"]
            outputs = outputs.flatten(0, -2).addmm(narrow, up).view(outputs.shape)
        return outputs


class _StraightThrough(torch.autograd.Function):
    """Training sees the arithmetic of prediction, and its gradient passes through the rounding."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, projection: Any) -> Tensor:
        context.transposed = projection.transposed
        return projection.quantised(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.transposed(gradient), None


class _Quantised:
    """torch scales a whole input as one. Here each row has its own scale, so that no text affects
    another: the rows are brought to a peak of 1, and one more row fixes the range."""

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        columns = column_scales(sample)
        weight = weight * columns
        units = _peaks(weight)[:, 0].double() / 127
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # torch means to move these to another package
            self.linear = torch.ao.nn.quantized.dynamic.Linear(*weight.shape[::-1], bias_=False)
            whole = torch.quantize_per_channel(weight, units, units.long() * 0, 0, torch.qint8)
            self.linear.set_weight_bias(whole, None)
        self.columns, self.bias = 1 / columns, bias
        self.range = torch.ones(len(columns))
        self.range[0] = -1

    def __call__(self, inputs: Tensor) -> Tensor:
        flat = inputs.flatten(0, -2)
        padded = flat.new_empty(len(flat) + 1, flat.shape[1])
        scaled = torch.mul(flat, self.columns, out=padded[:-1])
        peaks = _peaks(scaled)
        scaled.div_(peaks)
        padded[-1] = self.range
        outputs = self.linear(padded)[:-1]
        return torch.addcmul(self.bias, outputs, peaks, out=outputs).view(*inputs.shape[:-1], -1)


def column_scales(sample: Tensor) -> Tensor:
    """Powers of two, so that rounding on another machine gives the same scales."""
    peak = sample.abs().amax(dim=0)
    return (peak / peak.median()).clamp(min=1).log2().mul(0.7).floor().exp2()


def _peaks(matrix: Tensor) -> Tensor:
    most, least = matrix.amax(dim=1, keepdim=True), matrix.amin(dim=1, keepdim=True)
    return torch.maximum(most, -least).clamp_(min=1e-20)


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def has_fast_int8() -> bool:
    """Not every build of torch has the 8-bit product, so it is tried before it is trusted."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    ones = torch.ones(64, 64)
    try:
        return torch.allclose(_Quantised(ones, ones[0], ones)(ones), ones * 65, rtol=0.02)
    except (AttributeError, RuntimeError):
        return False


if hasattr(os, "register_at_fork"):
    # A forked worker would wait for ever for its parent's threads.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
