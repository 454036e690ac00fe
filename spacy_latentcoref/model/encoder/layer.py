"""A pretrained encoder as a thinc layer from passages to their encodings. It loads on first use.

The pretrained weights never change, and pipelines share them. What training changes are the
layer's own parameters: adapters that are added to the encoder's linear maps.
"""

import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model
from thinc.compat import has_torch_cuda_gpu

from spacy_latentcoref.errors import WeightsError, blaming
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.encoder import built
from spacy_latentcoref.model.encoder.batches import GROUP_TOKENS, Batch
from spacy_latentcoref.model.encoder.cache import Cache
from spacy_latentcoref.model.encoder.encoding import Encoding
from spacy_latentcoref.model.encoder.files import (
    FOLDER_VARIABLE,
    SIZES,
    EncoderFiles,
    check_extra,
)
from spacy_latentcoref.model.encoder.settings import EXPANSION, Settings
from spacy_latentcoref.model.encoder.threads import THREADS, side_by_side
from spacy_latentcoref.model.encoder.windows import Passage
from spacy_latentcoref.model.scorers.parameters import Declared, declare, gradient, parameter
from spacy_latentcoref.structures.arcs import Arcs
from spacy_latentcoref.util.storage import Bundle

Arrays = dict[str, np.ndarray]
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


def adapters_of(model: Model) -> Arrays:
    return {name: parameter(model, name) for name in model.param_names if model.has_param(name)}


def _forward(
    model: Model, passages: Sequence[Passage], is_train: bool
) -> tuple[list[Encoding], Callable]:
    encoder: Encoder = model.attrs["encoder"]
    adapters = adapters_of(model)
    if not (is_train and model.attrs["learn"]):
        return encoder.encode(passages, adapters), lambda d_encodings: []
    encodings, gradients_of = encoder.learner().begin_update(passages, adapters)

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


def is_held_whole(doc: Doc) -> bool:
    return len(doc) <= GROUP_TOKENS


def encoding_of(model: Model, mentions: Mentions, rows: slice) -> Encoding:
    """One that covers these mentions. A long Doc's is never held whole."""
    if kept := mentions.once("tagged", lambda own: None):
        return kept.around(mentions.table["head"][rows])
    doc, batch = mentions.doc, getattr(model.attrs["encoder"].thread, "batch", None)
    if is_held_whole(doc):
        return mentions.once("encoding", lambda own: (batch or batch_of(model, []))[doc])
    latest = mentions.once("section", lambda own: {})
    if latest.get("rows") != rows:
        latest.update(rows=rows, encoding=model.predict([_section(mentions, rows)])[0])
    return latest["encoding"]


def encoded_ahead(model: Model, mentions: Mentions, runs: Iterator[Arcs]) -> Iterator[Arcs]:
    """The same runs. While one of a long Doc is scored, threads encode the sections of the next."""
    if THREADS.get() < 2 or is_held_whole(mentions.doc):
        yield from runs
        return
    # The first goes alone, so that the encoder is loaded once.
    yield from islice(runs, 1)
    sections = ((arcs, _section(mentions, arcs.rows)) for arcs in runs)
    encoded = side_by_side(lambda own: (own[0], *model.predict([own[1]])), sections, THREADS.get())
    for arcs, encoding in encoded:
        mentions.once("section", lambda own: {}).update(rows=arcs.rows, encoding=encoding)
        yield arcs


def _section(mentions: Mentions, rows: slice) -> Passage:
    return Passage.around(mentions.doc, mentions.table["head"][rows])


class Encoder:
    """From the hub or a folder. Torch runs it to learn, on a GPU or in floats, and otherwise ONNX
    Runtime runs an 8-bit build of it."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.thread = settings, threading.local()
        self.cache: Cache | None = None  # for training over a frozen encoder
        self._open: tuple[Any, Any] = None, None  # the reader in use, after its key
        self._has_learnt = False

    def __deepcopy__(self, memo: Any) -> "Encoder":
        return self

    @property
    def uses_torch(self) -> bool:
        return self._has_learnt or not self.settings.int8 or has_torch_cuda_gpu

    @property
    def batch_size(self) -> int:
        """The most Docs that it is worth encoding at once."""
        return 128 if self.uses_torch else 1

    def encode(self, passages: Sequence[Passage], adapters: Arrays) -> list[Encoding]:
        if self.cache is None or any(own.find_anchors for own in passages):
            return self.reader(adapters)(passages, adapters)
        name = repr((self._identity, self.uses_torch, _sample_of(adapters)))
        return self.cache.encodings(
            name, passages, lambda missing: self.reader(adapters)(missing, adapters)
        )

    def learner(self) -> Any:
        """From now on the adapters change with every step, so no build of them is worth making."""
        self._has_learnt = True
        return self.reader({})

    def reader(self, adapters: Arrays) -> Any:
        own = (self._has_learnt,) if self.uses_torch else _sample_of(adapters)
        key, reader = (self._identity, own), self._open[1]
        if key != self._open[0]:
            reader = _READERS[key] = _READERS.get(key) or self._new_reader(adapters)
            self._open = key, reader
        return reader

    def _new_reader(self, adapters: Arrays) -> Any:
        if not self.uses_torch:
            from spacy_latentcoref.model.encoder.portable import PortableReader

            return PortableReader(self.in_8_bits(adapters), self.settings, self.place)
        check_extra("accurate")
        from spacy_latentcoref.model.encoder.projections import best_device, has_fast_bfloat16
        from spacy_latentcoref.model.encoder.reader import Reader

        with blaming("transformers", "torch"):
            device = best_device()
            half = self._has_learnt and self.settings.int8 and has_fast_bfloat16(device)
            return Reader(self.files(), self.settings, device, half)

    @property
    def place(self) -> str:
        return self.settings.name

    def in_8_bits(self, adapters: Arrays) -> Bundle:
        folder = built.folder_for(self.settings, adapters)
        return built.kept_or_built(folder, lambda: self.exported(adapters, in_blocks=True))

    def exported(self, adapters: Arrays, in_blocks: bool = False) -> Bundle:
        files = self.files()
        from spacy_latentcoref.model.encoder.export import exported

        return exported(files, self.settings, adapters, in_blocks)

    def files(self) -> EncoderFiles:
        own = self.settings
        files = EncoderFiles.open(own.name, own.revision)
        if (found := files.fingerprint()) != own.fingerprint:
            raise WeightsError(
                f"The encoder {files.place} has the fingerprint {found}, but this resolver is for "
                f'{own.name} with the fingerprint "{own.fingerprint}". Set {FOLDER_VARIABLE} to '
                "a folder with that very model, or unset it. To train on the encoder that was "
                f'found, write fingerprint = "{found}" in the config.'
            )
        layers, heads, width, inner = (files.config[key] for key in SIZES)
        beyond = any(head > heads for _, head in own.selection.heads)
        if beyond or own.selection.depth > layers or own.width != width:
            raise WeightsError(
                f"The encoder {files.place} has {layers} layers, {heads} heads and a width of "
                f"{width}. Make the config's layers, heads and width agree with that."
            )
        if own.adapted and inner != EXPANSION * width:
            raise WeightsError(
                f"Cannot adapt the encoder {files.place}: its intermediate size is not "
                f"{EXPANSION} times its width. Leave adapted_layers empty, or choose another."
            )
        return files

    @property
    def _identity(self) -> Any:
        """Equal for encoders that give equal output with equal adapters."""
        return self.settings


def _sample_of(adapters: Arrays) -> int:
    """Tells adapters apart quickly, since learning moves all of a matrix."""
    return zlib.crc32(b"".join(value[-1].tobytes() for value in adapters.values()))


class PortableEncoder(Encoder):
    """Stored with the weights in 8 bits. Its `files` are what it was made from."""

    uses_torch = False
    stored: Bundle | None = None
    place = "the config"

    def in_8_bits(self, adapters: Arrays) -> Bundle:
        """Unless trained weights have brought their own, the pretrained encoder as it is."""
        if self.stored is None:
            self.stored = self.exported({})
        return self.stored

    def adapters_for(self, learner: Encoder) -> Arrays:
        files = learner.files()
        from spacy_latentcoref.model.encoder.export import adapters_of

        return adapters_of(self.in_8_bits({}), files, learner.settings)

    @cached_property
    def _identity(self) -> Any:
        return *(zlib.crc32(own.data) for own in self.in_8_bits({}).arrays.values()), self.settings
