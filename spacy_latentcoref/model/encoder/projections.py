"""What takes the place of an encoder's linear maps in torch: the map with its adapter."""

import os
import threading

import torch
from torch import Tensor, nn
from torch.nn import functional


class Projection(nn.Module):
    """Pipelines and threads share the module, so each call finds its adapters in `current`, and
    leaves its output there if that is asked for."""

    def __init__(self, linear: nn.Linear, name: str, current: threading.local) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight.detach(), linear.bias.detach()
        self.name, self.current = name, current

    def forward(self, inputs: Tensor) -> Tensor:
        adapters, weight = self.current.adapters, self.weight
        if (change := adapters.get(f"{self.name}.change")) is not None:
            weight = weight + change
        outputs = functional.linear(inputs, weight, self.bias)
        if (down := adapters.get(f"{self.name}.down")) is not None:
            outputs = outputs + inputs @ down @ adapters[f"{self.name}.up"]
        if self.name in self.current.outputs:
            self.current.outputs[self.name] = outputs
        return outputs


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def has_fast_bfloat16(device: str) -> bool:
    """With it, a processor learns about three times as fast."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    known = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return bool(known.get("avx512_bf16") or known.get("amx_bf16"))


if hasattr(os, "register_at_fork"):
    # A forked worker would wait for ever for its parent's threads.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
