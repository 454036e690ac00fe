"""Finding an encoder's files, on the Hugging Face hub or in a folder, and checking them."""

import hashlib
import importlib.util
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from spacy_latentcoref.errors import LatentCorefError, WeightsError, blaming, how_to_install

FOLDER_VARIABLE = "LATENTCOREF_ENCODER"
_CONFIG, _TOKENIZER, _WEIGHTS = _FILES = ("config.json", "tokenizer.json", "model.safetensors")
_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")
_EXTRAS = {
    "hub": ("safetensors", "huggingface_hub", "onnx"),
    "accurate": ("safetensors", "huggingface_hub", "onnx", "torch", "transformers"),
}
SIZES = ("num_hidden_layers", "num_attention_heads", "hidden_size", "intermediate_size")
WORDS = "embeddings.word_embeddings.weight"


@dataclass
class EncoderFiles:
    place: str
    folder: Path
    config: dict[str, Any]
    definition: str  # of the tokenizer
    subwords: Any
    file: Any
    names: dict[str, str]  # each tensor's name in the file, by its plain name

    @classmethod
    def open(cls, name: str, revision: str | None = None) -> "EncoderFiles":
        """`name` is a hub model or a folder. The user's variable goes before it."""
        check_extra("hub")
        from safetensors import SafetensorError, safe_open

        from spacy_latentcoref.model.encoder.subwords import Subwords

        given = os.environ.get(FOLDER_VARIABLE)
        folder = Path(given or name).expanduser()
        is_local = given or folder.is_dir() or folder.is_absolute() or name.startswith(".")
        place = str(folder) if is_local else name
        paths = _in_folder(folder, name) if is_local else _from_hub(name, revision)
        try:
            config = json.loads(paths[_CONFIG].read_text(encoding="utf-8-sig"))
            definition = paths[_TOKENIZER].read_text(encoding="utf-8-sig")
            _ = json.loads(definition)["model"]
            family = config["model_type"]
            if family in _FAMILIES:
                config |= {key: int(config[key]) for key in SIZES}
        except (LookupError, TypeError, ValueError) as error:
            raise damaged_encoder(place, error) from error
        try:
            file = safe_open(str(paths[_WEIGHTS]), "np")
        except SafetensorError as error:
            raise damaged_encoder(place, error) from error
        positions = config.get("position_embedding_type") or "absolute"
        if family not in _FAMILIES or positions != "absolute":
            raise WeightsError(
                f'The encoder {place} is a "{family}" model that this package cannot run. Give one '
                f"of these types: {', '.join(_FAMILIES)}."
            )
        with blaming("tokenizers"):
            subwords = Subwords(definition)
        names = {_plain(stored): stored for stored in file.keys()}  # noqa: SIM118
        return cls(place, paths[_CONFIG].parent, config, definition, subwords, file, names)

    @property
    def n_places(self) -> int:
        """The most subwords that it reads. RoBERTa counts them from after its padding index."""
        config = self.config
        skipped = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        return int(config["max_position_embeddings"] - skipped)

    def tensor(self, name: str, rows: slice | None = None) -> np.ndarray:
        if name not in self.names:
            raise damaged_encoder(self.place, KeyError(name))
        stored = self.names[name]
        found = self.file.get_slice(stored)[rows] if rows else self.file.get_tensor(stored)
        return found.astype(np.float32)

    def fingerprint(self) -> str:
        """Of the vocabulary and a row of every matrix, however the files were saved."""
        digest = hashlib.blake2b(digest_size=8)
        digest.update(json.dumps(sorted(self.subwords.vocabulary().items())).encode())
        for name in sorted(self.names):
            if name == WORDS or (name.startswith("encoder.") and name.endswith("dense.weight")):
                count = self.file.get_slice(self.names[name]).get_shape()[0]
                digest.update(self.tensor(name, slice(count - 1, count)).astype("<f2").tobytes())
        return digest.hexdigest()


def damaged_encoder(place: str, error: Exception) -> WeightsError:
    return WeightsError(
        f"The files of the encoder {place} are damaged ({error!r}). Download or copy them again."
    )


def _plain(name: str) -> str:
    """Without the family's prefix, and with today's names for a layer norm's parameters."""
    name = name.removeprefix("roberta.").removeprefix("bert.")
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


def check_extra(extra: str) -> None:
    if missing := [name for name in _EXTRAS[extra] if importlib.util.find_spec(name) is None]:
        use = "uses a pretrained encoder" if extra == "hub" else "runs its encoder in PyTorch"
        raise LatentCorefError(
            f"This resolver {use}, which needs {', '.join(missing)}. {how_to_install(extra)}"
        )


def _in_folder(folder: Path, name: str) -> dict[str, Path]:
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise WeightsError(
            f"The encoder's folder {folder} has no {', '.join(missing)}. Put the files of {name} "
            f"there, or set {FOLDER_VARIABLE} to the folder that has them."
        )
    return {file: folder / file for file in _FILES}


def _from_hub(name: str, revision: str | None) -> dict[str, Path]:
    """Files that were downloaded before are used without asking the hub."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = {}
    for file in _FILES:
        try:
            found = try_to_load_from_cache(name, file, revision=revision)
            if not isinstance(found, str):
                # The client shows its progress, but not why it runs.
                print(f"Downloading {file} of {name} from huggingface.co.", file=sys.stderr)
                found = hf_hub_download(name, file, revision=revision)
        # The hub's client raises its own errors, its HTTP library's and OSError.
        except Exception as error:
            raise WeightsError(
                f"Cannot get {file} of the encoder {name} from the Hugging Face hub "
                f"({type(error).__name__}). Check the name, the connection and HF_HUB_OFFLINE. Or "
                f"copy {', '.join(_FILES)} into a folder, and set {FOLDER_VARIABLE} to it."
            ) from error
        paths[file] = Path(found)
    return paths


@contextmanager
def quietly() -> Iterator[None]:
    """Without the progress bars and reports of transformers."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
