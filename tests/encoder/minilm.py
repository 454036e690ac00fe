"""A small real encoder from the hub, of which the tests run two layers."""

from functools import cache
from pathlib import Path

import pytest
from spacy.util import registry

from spacy_latentcoref.model.encoder.windows import Passage

NAME = "sentence-transformers/all-MiniLM-L6-v2"
BLOCK = {
    "@architectures": "latentcoref.Encoder.v1",
    "name": NAME,
    "fingerprint": "6c49ed69e7b3eaf0",
    "width": 384,
    "heads": 12,
    "layers": [1],
    "attention_layers": [1, 2],
}


@cache
def folder():
    for module in ("torch", "tokenizers", "safetensors", "transformers"):
        pytest.importorskip(module, reason="needs the extra [accurate]")
    hub = pytest.importorskip("huggingface_hub", reason="needs the extra [accurate]")
    from spacy_latentcoref import LatentCorefError
    from spacy_latentcoref.model.encoder.files import EncoderFiles

    try:
        EncoderFiles.open(NAME)
    except LatentCorefError as error:
        if "Cannot get" not in str(error):
            raise
        pytest.skip(f"needs {NAME} from the Hugging Face hub")
    return Path(hub.try_to_load_from_cache(NAME, "config.json")).parent


def encoder(**changes):
    from spacy_latentcoref import factories  # noqa: F401

    return registry.resolve({"encoder": BLOCK | changes}, validate=False)["encoder"]


def encode(model, *docs):
    return model.predict([Passage.of(doc) for doc in docs])
