"""Runs an 8-bit encoder by ONNX Runtime.

Each window is read by itself on one thread, and no thread outlasts its text. So no text affects
another's result, and a forked process misses no pool of threads.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from spacy_latentcoref.errors import blaming
from spacy_latentcoref.model.encoder.built import rows_of
from spacy_latentcoref.model.encoder.encoding import FLOOR, MOST, REACH, Encoding
from spacy_latentcoref.model.encoder.settings import Settings
from spacy_latentcoref.model.encoder.subwords import Subwords
from spacy_latentcoref.model.encoder.threads import THREADS, side_by_side
from spacy_latentcoref.model.encoder.windows import Passage, Window, windows
from spacy_latentcoref.util.jit import jit_vectorised, lanes
from spacy_latentcoref.util.storage import Bundle, damaged

_ERRORS_ONLY = 3


def _session(graph: bytes, place: str) -> Any:
    """The one place that imports the runtime. Its telemetry starts with the import, writes a
    device id and hangs a forked process, and only this variable stops it."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    if os.environ["ORT_DISABLE_TELEMETRY"] == "1":
        onnxruntime.disable_telemetry_events()  # for its older tracing on Windows

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _ERRORS_ONLY
    # It would keep a plan for every length of window.
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    except Exception as error:  # the runtime's own classes are not public
        if "INVALID_PROTOBUF" in str(error):
            raise damaged(place, error) from error
        raise


class PortableReader:
    def __init__(self, stored: Bundle, settings: Settings, place: str) -> None:
        self.settings, self.size = settings, min(settings.window, stored.meta["size"])
        try:
            definition = stored.arrays["tokenizer"].tobytes().decode()
            json.loads(definition)
        except ValueError as error:
            raise damaged(place, error) from error
        with blaming("tokenizers"):
            self.subwords = Subwords(definition)
        graph = stored.arrays["graph"].tobytes()
        # The session keeps these bytes too.
        stored.arrays["graph"] = np.frombuffer(graph, np.uint8)
        with blaming("onnxruntime"):
            self.session = _session(graph, place)
        self.arrays, selection = stored.arrays, settings.selection
        self.outputs = [f"states.{layer}" for layer in selection.layers]
        self.outputs += dict.fromkeys(f"attention.{layer}" for layer, _ in selection.heads)

    def __call__(self, passages: Sequence[Passage], adapters: Mapping) -> list[Encoding]:
        cutting = self.subwords, self.size, self.settings.overlap
        cut = [list(windows(passage, *cutting)) for passage in passages]
        every = list(chain.from_iterable(cut))
        threads = min(THREADS.get(), len(every))
        parts: Iterator[tuple[np.ndarray, np.ndarray]]
        if any(passage.find_anchors for passage in passages):
            # A window needs the anchors that were found in the one before it.
            parts = map(self._read, every, side_by_side(self._run, every, threads))
        else:
            parts = side_by_side(lambda own: self._read(own, self._run(own)), every, threads)
        done = iter(list(parts))
        return [
            passage.joined(list(islice(done, len(own))), self.settings)
            for passage, own in zip(passages, cut, strict=True)
        ]

    def _run(self, window: Window) -> list[np.ndarray]:
        is_open = window.passage.find_anchors is not None
        # The runtime's products need at least one row.
        asked = np.arange(len(window.ids)) if is_open else _subwords_of(window.anchors().ranges)[0]
        inputs = {"rows": asked if len(asked) else np.zeros(1, np.int64), **self._words(window.ids)}
        return self.session.run(self.outputs, inputs)

    def _read(self, window: Window, outputs: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The states of its own tokens, and the attention of its own anchors."""
        selection, is_open = self.settings.selection, window.passage.find_anchors is not None
        n_layers, n_heads = len(selection.layers), len(selection.heads)
        means = np.zeros((len(window.ranges), n_layers, self.settings.width), np.float32)
        for layer, own in enumerate(outputs[:n_layers]):
            _average(own, window.ranges, layer, means)
        states = np.clip(means, -MOST, MOST, out=means).astype(np.float16)
        window.mark(states)
        ranges, n_earlier, _ = window.anchors()
        columns, firsts = _subwords_of(ranges)
        rows = columns if is_open else np.arange(len(columns))
        # A short text has few anchors to reach back to.
        n_own, reach = len(ranges) - n_earlier, min(REACH, len(ranges))
        pooled = np.zeros((n_own, reach, n_heads, 2), np.float32)
        for number, attention in enumerate(outputs[n_layers:] if pooled.size else ()):
            _pool(attention, rows, columns, firsts, number * len(attention), pooled)
        np.log(np.maximum(pooled, np.exp(np.float32(-FLOOR)), out=pooled), out=pooled)
        pooled *= np.float32(255 / FLOOR)
        pooled += np.float32(255.5)
        levels = np.zeros((n_own, REACH, n_heads, 2), np.uint8)
        levels[:, :reach] = pooled
        return states, levels

    def _words(self, ids: np.ndarray) -> dict[str, np.ndarray]:
        """The graph of weights 2 holds the words' vectors itself."""
        if "words" not in self.arrays:
            return {"ids": ids}
        return {"words": rows_of(self.arrays["words"], ids) * self.arrays["units"][ids, None]}


def _subwords_of(ranges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the positions in these ranges, and where among them each range starts."""
    sizes = ranges[:, 1] - ranges[:, 0]
    firsts = np.concatenate([[0], sizes.cumsum()])
    return np.arange(firsts[-1]) + np.repeat(ranges[:, 0] - firsts[:-1], sizes), firsts


@jit_vectorised
def _average(subwords: np.ndarray, ranges: np.ndarray, layer: int, out: np.ndarray) -> None:
    """Each token's state is the mean of its subwords'."""
    for token in range(len(ranges)):
        first, end, mean = ranges[token, 0], ranges[token, 1], out[token, layer]
        for subword in range(first, end):
            for k in lanes(len(mean)):
                mean[k] += subwords[subword, k]
        count = np.float32(end - first)
        for k in lanes(len(mean)):
            mean[k] /= count


@jit_vectorised
def _pool(
    attention: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    firsts: np.ndarray,
    first_head: int,
    out: np.ndarray,
) -> None:
    """One anchor's attention to another: the mean over its subwords of the sum over theirs."""
    n_heads, n_earlier = len(attention), len(firsts) - 1 - len(out)
    for later in range(n_earlier, len(firsts) - 1):
        for back in range(min(later, out.shape[1])):
            earlier = later - back - 1
            cell = out[later - n_earlier, back, first_head : first_head + n_heads]
            own_share = np.float32(1 / (firsts[later + 1] - firsts[later]))
            other_share = np.float32(1 / (firsts[earlier + 1] - firsts[earlier]))
            for own in range(firsts[later], firsts[later + 1]):
                for other in range(firsts[earlier], firsts[earlier + 1]):
                    for head in lanes(n_heads):
                        cell[head, 0] += own_share * attention[head, rows[own], columns[other]]
                        cell[head, 1] += other_share * attention[head, rows[other], columns[own]]
