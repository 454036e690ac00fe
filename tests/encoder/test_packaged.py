"""The packaged weights en_accurate."""

import pytest
import spacy

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.model import recipe
from spacy_latentcoref.weights import finder as weights
from tests.training import small


@pytest.fixture(scope="module")
def bundle():
    return weights.read(weights.find("en_accurate", "en"))


def component():
    return spacy.blank("en").add_pipe("latent_coref", config={"pretrained": "en_accurate"})


def test_they_are_small_and_made_by_the_projects_config(bundle):
    files = (weights.PACKAGED / "en_accurate").iterdir()
    assert sum(file.stat().st_size for file in files) < 15e6
    config = spacy.util.load_config(small.CONFIGS / "stages/adapters.cfg", interpolate=True)
    wanted = recipe.complete(config["initialize"]["components"]["latent_coref"])
    wanted["encoder"]["learn"] = False
    assert all(bundle.meta["recipe"][part] == wanted[part] for part in ("detector", "encoder"))


def test_they_refuse_another_encoder(folder, parser, monkeypatch):
    monkeypatch.setenv("LATENTCOREF_ENCODER", str(folder))
    with pytest.raises(LatentCorefError, match="this resolver is for FacebookAI/roberta-base"):
        component()(parser("Mia lost her key."))


def test_they_resolve(folder, parser):
    doc = component()(parser("Mia lost her key. She found it later."))
    found = [[span.text for span in spans] for spans in doc.spans.values()]
    assert found == [["Mia", "her", "She"], ["her key", "it"]]
