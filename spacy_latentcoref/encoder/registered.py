"""The encoder's parts, by the names that a config selects. Every spaCy user imports this."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.util.arguments import check_flag, check_whole

_DEEPEST, _WIDEST = 100, 1 << 14


@registry.architectures("latentcoref.FrozenEncoder.v1")
def frozen_encoder(
    name: str,
    fingerprint: str,
    width: int,
    heads: int,
    layers: list[int],
    attention_layers: list[int],
    int8: bool = True,
) -> Model:
    """`width` and `heads` are stated, so that weights can be read without their encoder."""
    from spacy_latentcoref.encoder.encoding import Selection
    from spacy_latentcoref.encoder.frozen import build_encoder

    function = "FrozenEncoder"
    check_whole(function, 1, _WIDEST, width=width, heads=heads)
    check_flag(function, int8=int8)
    if not name:
        raise _unfit(function, "the name of a hub model or of a folder")
    for key, numbers in {"layers": layers, "attention_layers": attention_layers}.items():
        for number in numbers:
            check_whole(function, 1, _DEEPEST, **{key: number})
        if len(set(numbers)) < len(numbers):
            raise _unfit(function, f"each of its {key} only once")
    if not layers:
        raise _unfit(function, "at least one of the encoder's layers")
    chosen = tuple((layer, head + 1) for layer in attention_layers for head in range(heads))
    return build_encoder(name, fingerprint, Selection(tuple(layers), chosen), width, int8)


@registry.misc("latentcoref.EncoderFeatures.v1")
def encoder_features(encoder: Any, base: Any, span_epochs: int = 8) -> Any:
    from spacy_latentcoref.encoder.features import EncoderFeatures
    from spacy_latentcoref.features.base import FeatureSet

    if not (isinstance(encoder, Model) and "encoder" in encoder.attrs):
        raise _unfit("EncoderFeatures", "a latentcoref.FrozenEncoder.v1 as its encoder")
    if not isinstance(base, FeatureSet):
        raise _unfit("EncoderFeatures", "a feature set as its base")
    check_whole("EncoderFeatures", 0, 1000, span_epochs=span_epochs)
    return EncoderFeatures(encoder, base, span_epochs)


def _unfit(function: str, wanted: str) -> LatentCorefError:
    return LatentCorefError(
        f"latentcoref.{function}.v1 needs {wanted}. See docs/accurate-model.md."
    )
