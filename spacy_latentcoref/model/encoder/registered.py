"""The encoder's parts, by the names that a config selects. Every spaCy user imports this."""

from collections.abc import Sequence
from typing import Any

from spacy.util import registry
from thinc.api import Model

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.util.arguments import check_flag, check_number, check_whole

_DEEPEST, _WIDEST = 100, 1 << 14


@registry.architectures("latentcoref.Encoder.v1")
def encoder(
    name: str,
    fingerprint: str,
    width: int,
    heads: int,
    layers: list[int],
    attention_layers: list[int],
    int8: bool = True,
    revision: str | None = None,
    adapted_layers: list[int] | None = None,
    rank: int = 16,
    learn: bool = False,
    learn_rate: float = 0.0004,
    window: int = 512,
    overlap: int = 128,
) -> Model:
    from spacy_latentcoref.model.encoder.layer import Encoder, build_encoder
    from spacy_latentcoref.model.encoder.settings import Settings

    function, adapted = "Encoder", tuple(adapted_layers or ())
    selection = _selection(function, name, width, heads, layers, attention_layers)
    check_whole(function, 0, width, rank=rank)
    check_flag(function, int8=int8, learn=learn)
    check_number(function, learn_rate=learn_rate)
    _check_layers(function, adapted_layers=adapted)
    if max(adapted, default=0) > selection.depth or (learn and not adapted):
        raise _unfit(function, "adapted_layers to learn in, and none above the last that is used")
    reading = _windows(function, window, overlap)
    settings = Settings(
        name, revision, fingerprint, width, selection, int8, adapted, rank, *reading
    )
    return build_encoder(Encoder(settings), learn, learn_rate)


@registry.architectures("latentcoref.PortableEncoder.v1")
def portable_encoder(
    name: str,
    fingerprint: str,
    width: int,
    heads: int,
    layers: list[int],
    attention_layers: list[int],
    revision: str | None = None,
    window: int = 512,
    overlap: int = 128,
) -> Model:
    from spacy_latentcoref.model.encoder.layer import PortableEncoder, build_encoder
    from spacy_latentcoref.model.encoder.settings import Settings

    selection = _selection("PortableEncoder", name, width, heads, layers, attention_layers)
    reading = _windows("PortableEncoder", window, overlap)
    settings = Settings(name, revision, fingerprint, width, selection, True, (), 0, *reading)
    return build_encoder(PortableEncoder(settings))


def _windows(function: str, window: int, overlap: int) -> tuple[int, int]:
    check_whole(function, 16, 512, window=window)
    check_whole(function, 0, 128, overlap=overlap)
    return window, overlap


def _selection(
    function: str, name: str, width: int, heads: int, layers: list[int], attention_layers: list[int]
) -> Any:
    from spacy_latentcoref.model.encoder.encoding import Selection

    check_whole(function, 1, _WIDEST, width=width, heads=heads)
    if not name:
        raise _unfit(function, "the name of a hub model or of a folder")
    _check_layers(function, layers=layers, attention_layers=attention_layers)
    if not layers:
        raise _unfit(function, "at least one of the encoder's layers")
    chosen = tuple((layer, head + 1) for layer in attention_layers for head in range(heads))
    return Selection(tuple(layers), chosen)


def _check_layers(function: str, **lists: Sequence[int]) -> None:
    for key, numbers in lists.items():
        for number in numbers:
            check_whole(function, 1, _DEEPEST, **{key: number})
        if len(set(numbers)) < len(numbers):
            raise _unfit(function, f"each of its {key} only once")


@registry.misc("latentcoref.EncoderEdges.v1")
def encoder_edges(epochs: int = 8) -> Any:
    from spacy_latentcoref.model.encoder.bounds import EncoderEdges

    check_whole("EncoderEdges", 1, 1000, epochs=epochs)
    return EncoderEdges(epochs)


def _unfit(function: str, wanted: str) -> LatentCorefError:
    return LatentCorefError(
        f"latentcoref.{function}.v1 needs {wanted}. See docs/accurate-model.md."
    )
