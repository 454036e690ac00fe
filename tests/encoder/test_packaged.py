"""The packaged weights en_accurate."""

import subprocess

import pytest
import spacy

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.model import recipe
from spacy_latentcoref.weights import finder as weights
from tests.training import small


@pytest.fixture(scope="module")
def bundle():
    return weights.read(weights.find("en_accurate", "en"))


def component(pretrained="en_accurate"):
    return spacy.blank("en").add_pipe("latent_coref", config={"pretrained": pretrained})


def test_they_are_small_and_made_by_the_projects_config(bundle):
    files = (weights.PACKAGED / "en_accurate").iterdir()
    assert sum(file.stat().st_size for file in files) < 15e6
    config = spacy.util.load_config(small.CONFIGS / "stages/roles.cfg", interpolate=True)
    wanted = recipe.complete(config["initialize"]["components"]["latent_coref"])
    wanted["encoder"]["learn"] = False
    stored = recipe.complete(bundle.meta["recipe"])
    assert all(stored[part] == wanted[part] for part in ("detector", "encoder"))


def test_they_refuse_another_encoder(folder, parser, monkeypatch, tmp_path):
    monkeypatch.setenv("LATENTCOREF_CACHE", str(tmp_path))
    monkeypatch.setattr("spacy_latentcoref.model.encoder.layer._READERS", {})
    monkeypatch.setenv("LATENTCOREF_ENCODER", str(folder))
    with pytest.raises(LatentCorefError, match="this resolver is for FacebookAI/roberta-base"):
        component()(parser("Mia lost her key."))


def test_they_resolve(folder, parser):
    doc = component()(parser("Mia lost her key. She found it later."))
    found = [[span.text for span in spans] for spans in doc.spans.values()]
    assert found == [["Mia", "her", "She"], ["her key", "it"]]


def test_the_first_releases_ensemble_opens_resolves_and_is_saved_again(folder, parser, tmp_path):
    """Those weights are too large to keep a copy of."""
    name = "bef02dd:spacy_latentcoref/weights/en_accurate/resolver.npz"
    shown = subprocess.run(["git", "show", name], cwd=small.CONFIGS, capture_output=True)
    if shown.returncode:
        pytest.skip("needs the repository's history")
    (tmp_path / "resolver.npz").write_bytes(shown.stdout)
    released = component(str(tmp_path))
    for resolver in (released, component().from_bytes(released.to_bytes())):
        doc = resolver(parser("Mia lost her key. She found it later."))
        assert doc._.coref.resolve().text == "Mia lost Mia's key. Mia found Mia's key later."
