"""A pretrained encoder as a thinc layer from passages to their encodings. It loads on first use.

The pretrained weights never change, and pipelines share them. What training changes are the
layer's own parameters: adapters that are added to the encoder's linear maps.
"""

import hashlib
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from spacy_latentcoref.errors import WeightsError, blaming
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.encoder.batches import GROUP_TOKENS, Batch
from spacy_latentcoref.model.encoder.cache import Cache
from spacy_latentcoref.model.encoder.encoding import Encoding
from spacy_latentcoref.model.encoder.settings import EXPANSION, Settings
from spacy_latentcoref.model.encoder.source import (
    FOLDER_VARIABLE,
    SIZES,
    Source,
    check_extra,
)
from spacy_latentcoref.model.encoder.windows import Passage
from spacy_latentcoref.model.scorers.parameters import Declared, declare, gradient, parameter
from spacy_latentcoref.util.storage import Bundle

# The layers above start at random, and their first gradients would only harm the encoder.
_WARM_UP = 50
_READERS: "WeakValueDictionary[tuple[Any, ...], Any]" = WeakValueDictionary()


def build_encoder(
    encoder: "Encoder", learn: bool = False, learn_rate: float = 0.0
) -> Model[Sequence[Passage], list[Encoding]]:
    attrs = {"learn": learn, "learn_rate": learn_rate, "warm_up": _WARM_UP}
    model: Model = Model("encoder", _forward, attrs={"encoder": encoder, **attrs})
    shapes = encoder.settings.adapter_shapes().items()
    declare(model, **{name: Declared(shape, name.endswith("down")) for name, shape in shapes})
    return model


def _forward(
    model: Model, passages: Sequence[Passage], is_train: bool
) -> tuple[list[Encoding], Callable]:
    encoder: Encoder = model.attrs["encoder"]
    adapters = {name: parameter(model, name) for name in model.param_names if model.has_param(name)}
    if not (is_train and model.attrs["learn"]):
        return encoder.encode(passages, adapters), lambda d_encodings: []
    encodings, gradients_of = encoder.reader(learning=True).begin_update(passages, adapters)

    def backprop(d_encodings: list[Encoding]) -> list[Passage]:
        for name, value in gradients_of(d_encodings).items():
            gradient(model, name)[:] += value
        return []

    return encodings, backprop


def batch_of(model: Model, docs: Sequence[Doc]) -> Batch:
    return Batch(docs, lambda group: model.predict([Passage.of(doc) for doc in group]))


@contextmanager
def prepared(model: Model, docs: Sequence[Doc]) -> Iterator[None]:
    """Meanwhile, `encoding_of` encodes each of these Docs together with the next few."""
    thread = model.attrs["encoder"].thread
    thread.batch = batch_of(model, docs)
    try:
        yield
    finally:
        thread.batch = None


def encoding_of(model: Model, mentions: Mentions, rows: slice) -> Encoding:
    """One that covers these mentions. A long Doc's is never held whole."""
    doc, batch = mentions.doc, getattr(model.attrs["encoder"].thread, "batch", None)
    if len(doc) <= GROUP_TOKENS:
        return mentions.once("encoding", lambda own: (batch or batch_of(model, []))[doc])
    latest = mentions.once("section", lambda own: {})
    if latest.get("rows") != rows:
        [encoding] = model.predict([Passage.around(doc, mentions.table["head"][rows])])
        latest.update(rows=rows, encoding=encoding)
    return latest["encoding"]


class Encoder:
    """From the hub or a folder, run by torch."""

    batch_size = 128  # the most Docs that it is worth encoding at once

    def __init__(self, settings: Settings) -> None:
        self.settings, self.thread = settings, threading.local()
        self.cache: Cache | None = None  # for training over a frozen encoder
        self._readers: dict[bool, Any] = {}

    def __deepcopy__(self, memo: Any) -> "Encoder":
        return self

    def encode(
        self, passages: Sequence[Passage], adapters: dict[str, np.ndarray]
    ) -> list[Encoding]:
        if self.cache is None:
            return self.reader()(passages, adapters)
        digest = hashlib.blake2b(repr(self._identity).encode())
        for value in adapters.values():
            digest.update(value[-1].tobytes())
        return self.cache.encodings(
            digest.hexdigest(), passages, lambda missing: self.reader()(missing, adapters)
        )

    def reader(self, learning: bool = False) -> Any:
        """One for learning also keeps the transposed weights, for the backward pass."""
        if learning not in self._readers:
            key = (*self._identity, learning)
            self._readers[learning] = _READERS[key] = _READERS.get(key) or self._open(learning)
        return self._readers[learning]

    def _open(self, learning: bool) -> Any:
        from spacy_latentcoref.model.encoder.reader import Reader

        with blaming("transformers", "torch"):
            return Reader(self.source, self.settings, *self.arithmetic, learning)

    @cached_property
    def source(self) -> Source:
        own = self.settings
        source = Source.open(own.name, own.revision)
        if (found := source.fingerprint()) != own.fingerprint:
            raise WeightsError(
                f"The encoder {source.place} has the fingerprint {found}, but this resolver is for "
                f'{own.name} with the fingerprint "{own.fingerprint}". Set {FOLDER_VARIABLE} to '
                "a folder with that very model, or unset it. To train on the encoder that was "
                f'found, write fingerprint = "{found}" in the config.'
            )
        layers, heads, width, inner = (source.config[key] for key in SIZES)
        beyond = any(head > heads for _, head in own.selection.heads)
        if beyond or own.selection.depth > layers or own.width != width:
            raise WeightsError(
                f"The encoder {source.place} has {layers} layers, {heads} heads and a width of "
                f"{width}. Make the config's layers, heads and width agree with that."
            )
        if own.adapted and inner != EXPANSION * width:
            raise WeightsError(
                f"Cannot adapt the encoder {source.place}: its intermediate size is not "
                f"{EXPANSION} times its width. Leave adapted_layers empty, or choose another."
            )
        return source

    @cached_property
    def arithmetic(self) -> tuple[str, bool]:
        """The device, and whether to compute in int8."""
        check_extra()
        from spacy_latentcoref.model.encoder.projections import best_device, has_fast_int8

        device = best_device()
        return device, self.settings.int8 and device == "cpu" and has_fast_int8()

    @property
    def _identity(self) -> tuple[Any, ...]:
        """Equal for encoders that give equal output with equal adapters."""
        own = self.settings
        return own.fingerprint, own.selection, own.adapted, own.rank, self.arithmetic


class PortableEncoder(Encoder):
    """Stored with the weights, and run by ONNX Runtime. Its `source` is what it was made from."""

    batch_size = 1
    stored: Bundle | None = None
    place = "the config"

    def _open(self, learning: bool) -> Any:
        from spacy_latentcoref.model.encoder.portable import PortableReader

        return PortableReader(self.files, self.settings, self.place)

    @property
    def files(self) -> Bundle:
        """Unless trained weights have brought their own, the pretrained encoder as it is."""
        if self.stored is None:
            self.export(self, {})
        assert self.stored is not None
        return self.stored

    def export(self, learnt: Encoder, adapters: dict[str, np.ndarray]) -> None:
        check_extra("onnx")
        from spacy_latentcoref.model.encoder.export import exported

        self.stored = exported(learnt.source, learnt.settings, adapters)

    def adapters_for(self, learner: Encoder) -> dict[str, np.ndarray]:
        check_extra("onnx")
        from spacy_latentcoref.model.encoder.export import adapters_of

        return adapters_of(self.files, learner.source, learner.settings)

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        checksums = [zlib.crc32(array.data) for array in self.files.arrays.values()]
        return *checksums, self.settings
