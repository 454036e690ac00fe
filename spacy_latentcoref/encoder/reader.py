"""Runs an encoder over passages of any length, a bounded batch of windows at a time."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from spacy_latentcoref.encoder.encoding import FLOOR, REACH, Encoding, Selection
from spacy_latentcoref.encoder.source import Source
from spacy_latentcoref.encoder.transformer import Transformer
from spacy_latentcoref.encoder.windows import Passage, Window, windows

# Subwords in a batch. On a CPU, a larger one falls out of the caches and is slower.
_CPU_BATCH, _GPU_BATCH = 512, 8192
# In standard deviations. A few of an encoder's dimensions go far beyond it.
_MOST = 4
# Sets the int8 scales and standardises the states, so that neither depends on the user's texts.
_PROBE = (
    " When Dr. Maria Olsen reached Lisbon in May 1998, she told the board, \"I don't trust their "
    'figures." It had lost $3 million; its members (most of them farmers) knew that. Did you warn '
    "him? We tried, but he left the old house and never came back to it."
)


class Reader:
    def __init__(self, source: Source, selection: Selection, device: str, int8: bool) -> None:
        self.tokenizer, self.selection, self.device = source.tokenizer, selection, device
        self.batch = _CPU_BATCH if device == "cpu" else _GPU_BATCH
        self.last = max(selection.layers)
        self.heads = [
            [(column, head - 1) for column, (own, head) in enumerate(selection.heads) if own == n]
            for n in range(1, selection.depth + 1)
        ]
        with torch.inference_mode():
            self.transformer = Transformer(
                lambda name: source.tensor(name).to(device), source.config, selection.depth, int8
            )
            self.size, self.width = self.transformer.positions[:512].shape
            probe = self.tokenizer.encode(_PROBE).ids[: self.size]
            probed = self.transformer([probe], lambda layer, window, attention: None, self.last)
            self.standards = [
                _standard(states[1:-1], layer.done.weight)
                for states, layer in zip(probed, self.transformer.layers, strict=False)
            ]

    def __call__(self, passages: Sequence[Passage]) -> list[Encoding]:
        encodings = [
            Encoding.empty(len(passage.bounds), passage.anchors, self.selection, self.width)
            for passage in passages
        ]
        with torch.inference_mode():
            for batch in self._batches(passages):
                self._read([_Target(window, encodings[n], self.device) for n, window in batch])
        return encodings

    def _batches(self, passages: Sequence[Passage]) -> Iterator[list[tuple[int, Window]]]:
        batch: list[tuple[int, Window]] = []
        size = 0
        for number, passage in enumerate(passages):
            for window in windows(passage, self.tokenizer, self.size):
                if batch and size + len(window.ids) > self.batch:
                    yield batch
                    batch, size = [], 0
                batch.append((number, window))
                size += len(window.ids)
        if batch:
            yield batch

    def _read(self, targets: list["_Target"]) -> None:
        def observe(layer: int, window: int, attention: Tensor) -> None:
            if self.heads[layer]:
                targets[window].keep_attention(
                    attention, *map(list, zip(*self.heads[layer], strict=True))
                )

        ids = [target.window.ids for target in targets]
        for layer, states in enumerate(self.transformer(ids, observe, self.last), 1):
            if layer in self.selection.layers:
                mean, deviation = self.standards[layer - 1]
                plain = (states - mean) / deviation
                for target, own in zip(targets, plain.split(list(map(len, ids))), strict=True):
                    target.keep_states(own, self.selection.layers.index(layer))


def _standard(states: Tensor, gain: Tensor) -> tuple[Tensor, Tensor]:
    """Each dimension's mean and spread. The sample is small, so no spread is under the median."""
    spread = (states / gain).std(dim=0)
    return states.mean(dim=0), spread.clamp(min=spread.median()) * gain


class _Target:
    """Writes a window's output into its Doc's encoding, pooled from subwords to tokens."""

    def __init__(self, window: Window, encoding: Encoding, device: str) -> None:
        self.window, self.encoding = window, encoding
        self.tokens = _Pooling(window.ranges, device)
        self.anchors = _Pooling(window.anchor_ranges, device)
        later = torch.arange(window.n_earlier, len(window.anchor_ranges), device=device)[:, None]
        earlier = later - torch.arange(1, REACH + 1, device=device)
        self.later, self.earlier, self.seen = later, earlier.clamp(min=0), earlier >= 0

    def keep_states(self, states: Tensor, column: int) -> None:
        means = self.tokens.sums(states, 0) / self.tokens.sizes[:, None]
        self.encoding.states[self.window.tokens, column] = (
            means.clamp(-_MOST, _MOST).half().cpu().numpy()
        )

    def keep_attention(self, attention: Tensor, columns: list[int], heads: list[int]) -> None:
        if not len(self.later):
            return
        rows = self.anchors.sums(attention, 1)[heads] / self.anchors.sizes[:, None]
        square = self.anchors.sums(rows, 2)
        both = torch.stack(
            [square[:, self.later, self.earlier], square[:, self.earlier, self.later]], dim=-1
        )
        levels = (both.log() / FLOOR + 1).clamp(0, 1).mul(255).round() * self.seen[..., None]
        own = slice(self.window.anchors.start + self.window.n_earlier, self.window.anchors.stop)
        kept = levels.to(torch.uint8).permute(1, 2, 0, 3).cpu().numpy()
        self.encoding.attention[own, :, columns] = kept


class _Pooling:
    def __init__(self, ranges: np.ndarray, device: str) -> None:
        sizes = ranges[:, 1] - ranges[:, 0]
        owner = np.repeat(np.arange(len(ranges)), sizes)
        subword = np.arange(len(owner)) + (ranges[:, 1] - sizes.cumsum())[owner]
        self.sizes, self.owner, self.subword = (
            torch.as_tensor(array, device=device) for array in (sizes, owner, subword)
        )

    def sums(self, values: Tensor, axis: int) -> Tensor:
        shape = list(values.shape)
        shape[axis] = len(self.sizes)
        picked = values.index_select(axis, self.subword)
        return values.new_zeros(shape).index_add_(axis, self.owner, picked)
