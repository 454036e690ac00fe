"""An encoder from the hub is built once, and then runs without torch, the hub or its files."""

import mmap
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from typer.testing import CliRunner

from spacy_latentcoref.cli import app
from spacy_latentcoref.model.encoder import built
from spacy_latentcoref.util.storage import Bundle
from tests.encoder import minilm
from tests.training import small

WITHOUT = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[2].split()))
import spacy
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("latent_coref", config={"pretrained": sys.argv[1]})
print(len(nlp("Mia lost her key.")))
"""


class Builder:
    def __init__(self):
        self.calls = 0

    def __call__(self):
        self.calls += 1
        return Bundle({"size": 8}, {"words": np.eye(4, dtype=np.int8), "graph": np.arange(9)})


def test_workers_that_start_together_build_once(tmp_path):
    build = Builder()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: built.kept_or_built(tmp_path / "own", build), range(4)))
    assert build.calls == 1
    assert all(np.array_equal(own.arrays["words"], np.eye(4)) for own in found)


def test_words_are_read_again_after_their_pages_were_given_back(tmp_path):
    words, ids = built.kept_or_built(tmp_path, Builder()).arrays["words"], np.array([2, 0, 2])
    assert isinstance(words.base, mmap.mmap)
    for own in (words, words, np.array(words)):
        assert np.array_equal(built.rows_of(own, ids), np.eye(4)[ids])


@pytest.mark.parametrize("name", ["words.npy", "encoder.npz"])
@pytest.mark.parametrize("kept", [0, 100, -3])
def test_a_file_that_was_cut_short_is_built_again(tmp_path, name, kept):
    build = Builder()
    built.kept_or_built(tmp_path, build)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:kept])
    assert built.kept_or_built(tmp_path, build).arrays["graph"].tolist() == list(range(9))
    assert build.calls == 2
    assert built.is_kept(tmp_path)


def test_an_interrupted_build_leaves_nothing_that_opens(tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(Bundle, "to_bytes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        built.kept_or_built(tmp_path, Builder())
    assert not built.is_kept(tmp_path)


def test_without_a_place_to_write_the_build_is_used_as_it_is(tmp_path):
    (tmp_path / "file").touch()
    assert built.kept_or_built(tmp_path / "file" / "own", Builder()).meta == {"size": 8}


def test_other_adapters_have_another_build(encoder):
    settings, first = encoder.attrs["encoder"].settings, np.zeros((2, 2))
    second = first.copy()
    second[0, 0] = 1
    assert built.folder_for(settings, {"a": first}) != built.folder_for(settings, {"a": second})


@pytest.fixture(scope="module")
def saved(folder, parser, tmp_path_factory):
    resolver = small.tiny(parser, "default").get_pipe("latent_coref").resolver
    path = tmp_path_factory.mktemp("weights") / "resolver.npz"
    resolver.with_blocks({"encoder": minilm.BLOCK | {"adapted_layers": [1]}}).to_bundle().write(
        path
    )
    return str(path)


def test_it_is_built_without_torch_and_then_needs_no_extra(saved, tmp_path):
    env = os.environ | {"LATENTCOREF_CACHE": str(tmp_path)}
    for absent in ("torch transformers", "torch transformers onnx safetensors huggingface_hub"):
        command = [sys.executable, "-c", WITHOUT, saved, absent]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.stdout == "5\n", done.stderr


def test_the_command_builds_it_or_says_why_not(saved, tmp_path, monkeypatch):
    def download(name, cache):
        monkeypatch.setenv("LATENTCOREF_CACHE", str(cache))
        return CliRunner().invoke(app, ["download", name])

    assert str(tmp_path) in download(saved, tmp_path).stdout
    (kept,) = (tmp_path / "encoders").iterdir()
    assert built.is_kept(kept)
    assert "cannot be stored" in download(saved, kept / "lock").stderr
    assert "need no download" in download("en_fast", tmp_path).stdout
