"""Runs an encoder over passages of any length, a bounded batch of windows at a time."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel

from spacy_latentcoref.model.encoder.encoding import FLOOR, MOST, REACH, Encoding
from spacy_latentcoref.model.encoder.projections import Projection
from spacy_latentcoref.model.encoder.settings import PROJECTIONS, Settings
from spacy_latentcoref.model.encoder.source import Source, damaged_encoder, quietly
from spacy_latentcoref.model.encoder.windows import Passage, Window, windows

Arrays = dict[str, np.ndarray]
# Subwords in a batch. On a CPU, a larger one falls out of the caches and is slower.
_CPU_BATCH, _GPU_BATCH = 512, 8192
# Sets the int8 scales and standardises the states, so that neither depends on the user's texts.
_PROBE = (
    " When Dr. Maria Olsen reached Lisbon in May 1998, she told the board, \"I don't trust their "
    'figures." It had lost $3 million; its members (most of them farmers) knew that. Did you warn '
    "him? We tried, but he left the old house and never came back to it."
)


class Reader:
    def __init__(
        self, source: Source, settings: Settings, device: str, int8: bool, learning: bool
    ) -> None:
        self.subwords, self.selection, self.device = source.subwords, settings.selection, device
        self.batch, self.width = _CPU_BATCH if device == "cpu" else _GPU_BATCH, settings.width
        self.model, self.current = _load(source, self.selection.depth, device), threading.local()
        self.observed = {
            f"{n}.{role}" for n, _ in self.selection.heads for role in ("query", "key")
        }
        config, layers = self.model.config, self.model.encoder.layer
        # RoBERTa counts positions from after its padding index.
        self.first_place = 0 if config.model_type == "bert" else config.pad_token_id + 1
        self.overlap = settings.overlap
        self.size = min(config.max_position_embeddings - self.first_place, settings.window)
        for number, layer in enumerate(layers, 1):
            adapted = number in settings.adapted
            whole = int8 and not (adapted and settings.rank == 0)
            keep = learning and number >= min(settings.adapted)
            for role, path in PROJECTIONS.items():
                parent, _, name = path.rpartition(".")
                linear = layer.get_submodule(path)
                own = Projection(linear, f"{number}.{role}", self.current, whole, keep)
                setattr(layer.get_submodule(parent), name, own)
        if self.selection.depth > max(self.selection.layers):
            # Only the top layer's attention is wanted.
            layers[-1].attention.self.value = layers[-1].intermediate = nn.Identity()
            layers[-1].output = layers[-1].attention.output = _Residual()
        states = self.probe({})
        self.standards = {
            n: _standard(states[n][0, 1:-1], layers[n - 1].output.LayerNorm.weight)
            for n in self.selection.layers
        }

    def probe(self, adapters: Arrays) -> Any:
        """Each layer's states for a fixed text."""
        self.current.adapters = self._tensors(adapters)
        with torch.no_grad():
            return self._run([self.subwords.marked(_PROBE)[: self.size]])

    def __call__(self, passages: Sequence[Passage], adapters: Arrays) -> list[Encoding]:
        encodings = self._empty(passages)
        with torch.inference_mode():
            for _ in self._read(passages, encodings, self._tensors(adapters)):
                pass
        return encodings

    def begin_update(
        self, passages: Sequence[Passage], adapters: Arrays
    ) -> tuple[list[Encoding], Callable[[list[Encoding]], Arrays]]:
        """Also gives a function from the encodings' gradients to the adapters'."""
        encodings, tensors = self._empty(passages), self._tensors(adapters)
        for tensor in tensors.values():
            tensor.requires_grad_()
        with torch.enable_grad():
            read = list(self._read(passages, encodings, tensors))

        def gradients_of(d_encodings: list[Encoding]) -> Arrays:
            pairs = [
                (output, torch.as_tensor(d, device=self.device))
                for number, window, outputs in read
                for output, d in zip(outputs, window.parts_of(d_encodings[number]), strict=True)
                if output.requires_grad
            ]
            if pairs:
                torch.autograd.backward(*zip(*pairs, strict=True))
            return {k: own.grad.cpu().numpy() for k, own in tensors.items() if own.grad is not None}

        return encodings, gradients_of

    def _empty(self, passages: Sequence[Passage]) -> list[Encoding]:
        return [passage.blank(self.selection, self.width) for passage in passages]

    def _tensors(self, adapters: Arrays) -> dict[str, Tensor]:
        return {
            name: torch.as_tensor(value, device=self.device) for name, value in adapters.items()
        }

    def _read(
        self, passages: Sequence[Passage], encodings: list[Encoding], adapters: dict[str, Tensor]
    ) -> Iterator[tuple[int, Window, tuple[Tensor, Tensor]]]:
        """Fill the encodings, and give each window's states and attention before rounding."""
        self.current.adapters = adapters
        for batch in self._batches(passages):
            layers = self._run([window.ids for _, window in batch])
            for row, (number, window) in enumerate(batch):
                states = self._states(layers, row, window)
                levels = self._levels(row, window)
                own_states, own_levels = window.parts_of(encodings[number])
                own_states[:] = states.detach().half().cpu().numpy()
                own_levels[:] = levels.detach().round().to(torch.uint8).cpu().numpy()
                yield number, window, (states, levels)
            self.current.outputs = {}

    def _batches(self, passages: Sequence[Passage]) -> Iterator[list[tuple[int, Window]]]:
        """Windows of like length go together, so that little is padding."""
        cutting = self.subwords, self.size, self.overlap
        cut = [(n, window) for n, own in enumerate(passages) for window in windows(own, *cutting)]
        batch: list[tuple[int, Window]] = []
        for item in sorted(cut, key=lambda item: len(item[1].ids)):
            length = len(item[1].ids)
            padding = sum(length - len(window.ids) for _, window in batch)
            if batch and ((len(batch) + 1) * length > self.batch or padding > self.batch // 16):
                yield batch
                batch = []
            batch.append(item)
        if batch:
            yield batch

    def _run(self, texts: Sequence[Any]) -> Any:
        ids, mask = torch.zeros(2, len(texts), max(map(len, texts)), dtype=torch.int64)
        for row, own in enumerate(texts):
            ids[row, : len(own)], mask[row, : len(own)] = torch.as_tensor(own), 1
        self.current.outputs = dict.fromkeys(self.observed)
        return self.model(
            ids.to(self.device),
            attention_mask=mask.to(self.device),
            output_hidden_states=True,
        ).hidden_states

    def _states(self, layers: Sequence[Tensor], row: int, window: Window) -> Tensor:
        """(tokens, layers, width)"""
        plain = [(layers[n][row] - mean) / spread for n, (mean, spread) in self.standards.items()]
        tokens = _Pooling(window.ranges, self.device)
        means = tokens.sums(torch.stack(plain, dim=1), 0) / tokens.sizes[:, None, None]
        return means.clamp(-MOST, MOST)

    def _levels(self, row: int, window: Window) -> Tensor:
        """(anchors, REACH, heads, 2), from 0 to 255"""
        count, heads = len(window.anchor_ranges), self.selection.heads
        if count == window.n_earlier or not heads:
            return torch.zeros(count - window.n_earlier, REACH, len(heads), 2)
        anchors, pooled = _Pooling(window.anchor_ranges, self.device), []
        for layer in dict.fromkeys(layer for layer, _ in heads):
            used = sum(own == layer for own, _ in heads)
            attention = self._attention(layer, row, len(window.ids), anchors.subword)[:used]
            rows = anchors.totals(attention, 1) / anchors.sizes[:, None]
            pooled.append(anchors.sums(rows.permute(2, 1, 0).contiguous(), 0))  # to, from, head
        later = torch.arange(window.n_earlier, count, device=self.device)[:, None]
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
        return torch.bmm(query * query.shape[-1] ** -0.5, key).softmax(dim=-1)


def _load(source: Source, depth: int, device: str) -> Any:
    with quietly():
        model, report = AutoModel.from_pretrained(
            source.folder,
            num_hidden_layers=depth,
            add_pooling_layer=False,
            attn_implementation="sdpa",
            output_loading_info=True,
        )
    if report["missing_keys"]:
        raise damaged_encoder(source.place, KeyError(min(report["missing_keys"])))
    return model.requires_grad_(False).eval().to(device, torch.float32)


class _Residual(nn.Module):
    def forward(self, hidden_states: Tensor, input_tensor: Tensor) -> Tensor:
        return input_tensor


def _standard(states: Tensor, gain: Tensor) -> tuple[Tensor, Tensor]:
    """Each dimension's mean and spread. The sample is small, so no spread is under the median."""
    spread = (states / gain).std(dim=0)
    return states.mean(dim=0), spread.clamp(min=spread.median()) * gain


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
