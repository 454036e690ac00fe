"""Where the encoder comes from, and each way in which that can fail."""

import importlib.util
import json

import numpy as np
import pytest

from spacy_latentcoref import LatentCorefError
from tests.encoder import minilm


@pytest.fixture
def own(folder, tmp_path, monkeypatch):
    """The user's folder, as links to the downloaded files."""
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).symlink_to((folder / name).resolve())
    monkeypatch.setenv("LATENTCOREF_ENCODER", str(tmp_path))
    return tmp_path


def overwrite(path, data):
    path.unlink()
    path.write_bytes(data)


def opened(**changes):
    return minilm.encoder(**changes).attrs["encoder"].files()


def test_the_users_folder_serves_for_the_hub(encoder, own, parser, monkeypatch):
    assert opened(name="not/asked-for").place == str(own)
    monkeypatch.delenv("LATENTCOREF_ENCODER")
    doc = parser("Mia lost her key.")
    local = minilm.encoder(name=str(own))
    assert np.array_equal(*(minilm.encode(model, doc)[0].states for model in (local, encoder)))


@pytest.mark.parametrize(
    ("module", "extra", "int8"), [("torch", "accurate", False), ("safetensors", "hub", True)]
)
def test_a_missing_extra_is_named(monkeypatch, parser, tmp_path, module, extra, int8):
    monkeypatch.setenv("LATENTCOREF_CACHE", str(tmp_path))
    monkeypatch.setattr("spacy_latentcoref.model.encoder.layer._READERS", {})
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n: None if n == module else find(n))
    with pytest.raises(LatentCorefError, match=rf"needs {module}.*\[{extra}\]"):
        minilm.encode(minilm.encoder(int8=int8), parser("Mia left."))


def test_an_unreachable_hub_is_named(folder, monkeypatch):
    def refuse(*arguments, **settings):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    assert opened().place == minilm.NAME
    with pytest.raises(LatentCorefError, match=r"Cannot get .* hub .*LATENTCOREF_ENCODER"):
        opened(name="never/downloaded")


def test_another_encoder_is_refused(own):
    with pytest.raises(LatentCorefError, match=rf"fingerprint {minilm.BLOCK['fingerprint']}, but"):
        opened(fingerprint="0123")


@pytest.mark.parametrize("change", [{"layers": [7]}, {"heads": 13}, {"width": 768}])
def test_a_config_that_does_not_fit_the_encoder_is_refused(own, change):
    with pytest.raises(LatentCorefError, match="6 layers, 12 heads and a width of 384"):
        opened(**change)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_or_missing_file_is_named(own, name):
    with (own / name).open("rb") as file:
        start = file.read(200)
    for data in (start, b"", b"[]"):
        overwrite(own / name, data)
        with pytest.raises(LatentCorefError, match="are damaged"):
            opened()
    (own / name).unlink()
    with pytest.raises(LatentCorefError, match=f"has no {name}"):
        opened()


def test_another_architecture_is_refused(own):
    overwrite(own / "config.json", json.dumps({"model_type": "t5"}).encode())
    with pytest.raises(LatentCorefError, match='a "t5" model'):
        opened()


@pytest.mark.parametrize(
    "change",
    [
        {"layers": []},
        {"layers": [0]},
        {"attention_layers": [1, 1]},
        {"name": ""},
        {"learn": True},
        {"adapted_layers": [3]},
    ],
)
def test_unfit_arguments_are_refused(change):
    with pytest.raises(LatentCorefError, match=r"Encoder\.v1"):
        minilm.encoder(**change)


def test_the_hub_is_asked_for_the_pinned_revision_and_the_user_is_told(folder, monkeypatch, capsys):
    asked = []

    def download(name, file, revision):
        asked.append(revision)
        return folder / file

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    opened(revision="0" * 40)
    assert asked == ["0" * 40] * 3
    assert f"Downloading model.safetensors of {minilm.NAME}" in capsys.readouterr().err


def test_loading_prints_nothing(folder, parser, capfd):
    minilm.encode(minilm.encoder(layers=[2], attention_layers=[]), parser("Mia left."))
    assert capfd.readouterr() == ("", "")
