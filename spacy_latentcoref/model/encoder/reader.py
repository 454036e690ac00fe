"""Runs an encoder in torch, to learn or on a GPU, over a bounded batch of windows at a time."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel

from spacy_latentcoref.model.encoder.encoding import FLOOR, MOST, REACH, Encoding
from spacy_latentcoref.model.encoder.files import EncoderFiles, damaged_encoder, quietly
from spacy_latentcoref.model.encoder.probe import PROBE, standard
from spacy_latentcoref.model.encoder.projections import Projection
from spacy_latentcoref.model.encoder.settings import PROJECTIONS, Settings
from spacy_latentcoref.model.encoder.windows import Passage, Window, windows

Arrays = dict[str, np.ndarray]
# Subwords in a batch. On a CPU, a larger one falls out of the caches and is slower.
_CPU_BATCH, _GPU_BATCH = 512, 8192


class _Read(NamedTuple):
    """A window's output, before it is rounded."""

    passage: int
    window: Window
    states: Tensor
    levels: Tensor


class Reader:
    def __init__(self, files: EncoderFiles, settings: Settings, device: str, half: bool) -> None:
        self.subwords, self.settings, self.device = files.subwords, settings, device
        self.selection, self.half = settings.selection, False
        self.batch = _CPU_BATCH if device == "cpu" else _GPU_BATCH
        self.model, self.current = (
            _load(files, self.selection.depth, device, half),
            threading.local(),
        )
        self.observed = {
            f"{n}.{role}" for n, _ in self.selection.heads for role in ("query", "key")
        }
        self.size, layers = min(files.n_places, settings.window), self.model.encoder.layer
        for number, layer in enumerate(layers, 1):
            for role, path in PROJECTIONS.items():
                parent, _, name = path.rpartition(".")
                own = Projection(layer.get_submodule(path), f"{number}.{role}", self.current)
                setattr(layer.get_submodule(parent), name, own)
        if self.selection.depth > max(self.selection.layers):
            # Only the top layer's attention is wanted.
            layers[-1].attention.self.value = layers[-1].intermediate = nn.Identity()
            layers[-1].output = layers[-1].attention.output = _Residual()
        self.current.adapters = {}
        with torch.no_grad():
            states = self._run([self.subwords.marked(PROBE)[: self.size]])
        self.standards = {}
        for n in self.selection.layers:
            gain = layers[n - 1].output.LayerNorm.weight
            found = standard(states[n][0].cpu().numpy(), gain.cpu().numpy())
            self.standards[n] = [torch.as_tensor(own, device=device) for own in found]
        self.half = half
        for own in self.model.modules() if half else ():
            # A change of the full rank is too fine to be added in half precision.
            if isinstance(own, Projection) and settings.rank:
                own.weight, own.bias = own.weight.bfloat16(), own.bias.bfloat16()

    def __call__(self, passages: Sequence[Passage], adapters: Arrays) -> list[Encoding]:
        with torch.inference_mode():
            return self._encodings(passages, self._read(passages, self._tensors(adapters)))

    def begin_update(
        self, passages: Sequence[Passage], adapters: Arrays
    ) -> tuple[list[Encoding], Callable[[list[Encoding]], Arrays]]:
        """Also gives a function from the encodings' gradients to the adapters'."""
        tensors = self._tensors(adapters)
        for tensor in tensors.values():
            tensor.requires_grad_()
        with torch.enable_grad():
            read = list(self._read(passages, tensors))

        def gradients_of(d_encodings: list[Encoding]) -> Arrays:
            pairs = []
            for number, window, states, levels in read:
                d = d_encodings[number]
                pairs += [(states, d.states[window.tokens])]
                pairs += [(levels, d.attention[window.anchors().own])]
            if live := [(a, torch.as_tensor(d, device=self.device)) for a, d in pairs if a.grad_fn]:
                torch.autograd.backward(*zip(*live, strict=True))
            return {k: own.grad.cpu().numpy() for k, own in tensors.items() if own.grad is not None}

        return self._encodings(passages, read), gradients_of

    def _encodings(self, passages: Sequence[Passage], read: Iterable[_Read]) -> list[Encoding]:
        parts: list[dict[int, Any]] = [{} for _ in passages]
        for number, window, states, levels in read:
            rounded = levels.detach().round().to(torch.uint8).cpu().numpy()
            parts[number][window.tokens.start] = _halved(states), rounded
        return [
            passage.joined([own[start] for start in sorted(own)], self.settings)
            for passage, own in zip(passages, parts, strict=True)
        ]

    def _tensors(self, adapters: Arrays) -> dict[str, Tensor]:
        return {
            name: torch.as_tensor(value, device=self.device) for name, value in adapters.items()
        }

    def _read(self, passages: Sequence[Passage], adapters: dict[str, Tensor]) -> Iterator[_Read]:
        self.current.adapters = adapters
        for batch in self._batches(passages):
            layers = self._run([window.ids for _, window in batch])
            for row, (number, window) in enumerate(batch):
                states = self._states(layers, row, window)
                window.mark(_halved(states))
                yield _Read(number, window, states, self._levels(row, window))
            self.current.outputs = {}

    def _batches(self, passages: Sequence[Passage]) -> Iterator[list[tuple[int, Window]]]:
        """Windows of like length go together, so that little is padding."""
        cutting = self.subwords, self.size, self.settings.overlap
        cut = [(n, window) for n, own in enumerate(passages) for window in windows(own, *cutting)]
        # A window needs the anchors that were found in the one before it.
        if not any(own.find_anchors for own in passages):
            cut.sort(key=lambda item: len(item[1].ids))
        batch: list[tuple[int, Window]] = []
        for item in cut:
            lengths = [len(window.ids) for _, window in (*batch, item)]
            size = len(lengths) * max(lengths)
            if batch and (size > self.batch or size - sum(lengths) > self.batch // 16):
                yield batch
                batch = []
            batch.append(item)
        if batch:
            yield batch

    def _run(self, texts: Sequence[Any]) -> Any:
        # The products in half precision are prepared anew for each length.
        length = max(map(len, texts))
        length = min(length + -length % 8, self.size) if self.half else length
        ids, mask = torch.zeros(2, len(texts), length, dtype=torch.int64)
        for row, own in enumerate(texts):
            ids[row, : len(own)], mask[row, : len(own)] = torch.as_tensor(own), 1
        self.current.outputs = dict.fromkeys(self.observed)
        inputs = ids.to(self.device), mask.to(self.device)
        with torch.autocast(self.device, torch.bfloat16, enabled=self.half):
            return self.model(*inputs, output_hidden_states=True).hidden_states

    def _states(self, layers: Sequence[Tensor], row: int, window: Window) -> Tensor:
        """(tokens, layers, width)"""
        plain = [(layers[n][row] - mean) / spread for n, (mean, spread) in self.standards.items()]
        tokens = _Pooling(window.ranges, self.device)
        means = tokens.sums(torch.stack(plain, dim=1), 0) / tokens.sizes[:, None, None]
        return means.clamp(-MOST, MOST)

    def _levels(self, row: int, window: Window) -> Tensor:
        """(anchors, REACH, heads, 2), from 0 to 255"""
        ranges, n_earlier, _ = window.anchors()
        count, heads = len(ranges), self.selection.heads
        if count == n_earlier or not heads:
            return torch.zeros(count - n_earlier, REACH, len(heads), 2)
        anchors, pooled = _Pooling(ranges, self.device), []
        for layer in dict.fromkeys(layer for layer, _ in heads):
            used = sum(own == layer for own, _ in heads)
            attention = self._attention(layer, row, len(window.ids), anchors.subword)[:used]
            rows = anchors.totals(attention, 1) / anchors.sizes[:, None]
            pooled.append(anchors.sums(rows.permute(2, 1, 0).contiguous(), 0))  # to, from, head
        later = torch.arange(n_earlier, count, device=self.device)[:, None]
        earlier = later - torch.arange(1, REACH + 1, device=self.device)
        seen, earlier = earlier >= 0, earlier.clamp(min=0)
        cells = torch.stack([earlier * count + later, later * count + earlier], dim=-1)
        both = torch.cat(pooled, 2).flatten(0, 1).index_select(0, cells.flatten())
        levels = both.clamp(math.exp(-FLOOR), 1).log().view(*cells.shape, -1) / FLOOR + 1
        return (levels * (255 * seen[..., None, None])).transpose(2, 3)

    def _attention(self, layer: int, row: int, length: int, subwords: Tensor) -> Tensor:
        """(heads, subwords, length). The encoder's own fused attention never holds its weights,
        and only these rows of them are wanted."""
        query, key = (self.current.outputs[f"{layer}.{role}"][row] for role in ("query", "key"))
        split = self.model.config.num_attention_heads, -1
        query = query.index_select(0, subwords).unflatten(1, split).transpose(0, 1)
        key = key[:length].unflatten(1, split).permute(1, 2, 0)
        return torch.bmm(query * query.shape[-1] ** -0.5, key).float().softmax(dim=-1)


def _load(files: EncoderFiles, depth: int, device: str, half: bool) -> Any:
    with quietly():
        model, report = AutoModel.from_pretrained(
            files.folder,
            num_hidden_layers=depth,
            add_pooling_layer=False,
            # A processor's fused attention gains nothing from half precision.
            attn_implementation="eager" if half and device == "cpu" else "sdpa",
            output_loading_info=True,
        )
    if report["missing_keys"]:
        raise damaged_encoder(files.place, KeyError(min(report["missing_keys"])))
    return model.requires_grad_(False).eval().to(device, torch.float32)


class _Residual(nn.Module):
    def forward(self, hidden_states: Tensor, input_tensor: Tensor) -> Tensor:
        return input_tensor


def _halved(states: Tensor) -> np.ndarray:
    return states.detach().half().cpu().numpy()


class _Pooling:
    def __init__(self, ranges: np.ndarray, device: str) -> None:
        sizes = ranges[:, 1] - ranges[:, 0]
        owner = np.repeat(np.arange(len(ranges)), sizes)
        subword = np.arange(len(owner)) + (ranges[:, 1] - sizes.cumsum())[owner]
        self.sizes, self.owner, self.subword = (
            torch.as_tensor(array, device=device) for array in (sizes, owner, subword)
        )

    def sums(self, values: Tensor, axis: int) -> Tensor:
        return self.totals(values.index_select(axis, self.subword), axis)

    def totals(self, picked: Tensor, axis: int) -> Tensor:
        """`sums`, of values that are for the ranges' subwords alone."""
        shape = list(picked.shape)
        shape[axis] = len(self.sizes)
        return picked.new_zeros(shape).index_add_(axis, self.owner, picked)
