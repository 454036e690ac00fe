"""A pretrained encoder as a thinc model from Docs to their encodings. It loads on first use."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from spacy.tokens import Doc
from thinc.api import Model

from spacy_latentcoref.encoder.cache import Cache
from spacy_latentcoref.encoder.encoding import Encoding, Selection
from spacy_latentcoref.encoder.source import (
    FOLDER_VARIABLE,
    SIZES,
    Source,
    check_extra,
    damaged_encoder,
)
from spacy_latentcoref.encoder.windows import Passage
from spacy_latentcoref.errors import WeightsError

if TYPE_CHECKING:
    from spacy_latentcoref.encoder.reader import Reader

# Pipelines with the same encoder share one copy of it.
_READERS: "WeakValueDictionary[str, Reader]" = WeakValueDictionary()


def build_encoder(
    name: str, fingerprint: str, selection: Selection, width: int, int8: bool
) -> Model[Sequence[Doc], list[Encoding]]:
    encoder = Encoder(name, fingerprint, selection, width, int8)
    return Model(
        "latentcoref.frozen_encoder", _forward, dims={"nO": width}, attrs={"encoder": encoder}
    )


def _forward(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[list[Encoding], Callable]:
    return model.attrs["encoder"]([Passage.of(doc) for doc in docs]), lambda gradient: []


class Encoder:
    def __init__(
        self, name: str, fingerprint: str, selection: Selection, width: int, int8: bool
    ) -> None:
        self.name, self.fingerprint, self.selection, self.int8 = name, fingerprint, selection, int8
        self.width = width
        self.cache: Cache | None = None

    def __call__(self, passages: Sequence[Passage]) -> list[Encoding]:
        if self.cache is None:
            return self.reader(passages)
        return self.cache.encodings(self.identity, passages, lambda missing: self.reader(missing))

    @cached_property
    def source(self) -> Source:
        source = Source.open(self.name)
        if (found := source.fingerprint()) != self.fingerprint:
            raise WeightsError(
                f"The encoder {source.place} has the fingerprint {found}, but this resolver is for "
                f'{self.name} with the fingerprint "{self.fingerprint}". Set {FOLDER_VARIABLE} to '
                "a folder with that very model, or unset it. To train on the encoder that was "
                f'found, write fingerprint = "{found}" in the config.'
            )
        layers, heads, width = (source.config[key] for key in SIZES)
        beyond = any(head > heads for _, head in self.selection.heads)
        if beyond or self.selection.depth > layers or self.width != width:
            raise WeightsError(
                f"The encoder {source.place} has {layers} layers, {heads} heads and a width of "
                f"{width}. Make the config's layers, heads and width agree with that."
            )
        return source

    @cached_property
    def arithmetic(self) -> tuple[str, bool]:
        """The device, and whether to compute in int8."""
        check_extra()
        from spacy_latentcoref.encoder.transformer import best_device, has_fast_int8

        device = best_device()
        return device, self.int8 and device == "cpu" and has_fast_int8()

    @cached_property
    def identity(self) -> str:
        """Equal for encoders that give equal output."""
        return repr((self.fingerprint, self.selection, self.arithmetic))

    @cached_property
    def reader(self) -> "Reader":
        reader = _READERS.get(self.identity)
        if reader is None:
            from spacy_latentcoref.encoder.reader import Reader

            try:
                reader = Reader(self.source, self.selection, *self.arithmetic)
            except (KeyError, RuntimeError) as error:
                raise damaged_encoder(self.source.place, error) from error
            _READERS[self.identity] = reader
        return reader
