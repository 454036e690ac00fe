import pytest

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.loading import load_pipeline


def test_a_saved_resolver_is_used_and_takes_new_settings(tmp_path):
    saved = load_pipeline("en_core_web_sm", prefix="chain", singletons=None)
    saved.rename_pipe("latent_coref", "mine")
    saved.to_disk(tmp_path)
    nlp = load_pipeline(tmp_path, singletons=True, genders={"J. R.": "masculine"})
    assert nlp.pipe_names == saved.pipe_names
    assert nlp.get_pipe_config("mine")["genders"] == {"J. R.": "masculine"}
    doc = nlp("Mia lost her key.")
    assert [span.text for span in doc.spans["chain_1"]] == ["Mia", "her"]
    assert [span.text for span in doc.spans["chain_2"]] == ["her key"]
    with pytest.raises(LatentCorefError, match="no_such_weights"):
        load_pipeline(tmp_path, "no_such_weights")("Mia lost her key.")
