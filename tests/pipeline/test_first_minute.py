"""A fresh install answers without the compiler, and a warmed one never needs it."""

import os
import subprocess
import sys

import pytest
from spacy.tokens import DocBin

from spacy_latentcoref.pipeline.warming import warm_up
from spacy_latentcoref.util import jit
from spacy_latentcoref.util.loops import cache
from tests.pipeline.plain import MIA, TEXT, TEXTS, output
from tests.pipeline.test_pinned import MODELS, PINNED, pipeline

THREE_LINES = f"""
import sys, spacy
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("latent_coref")
doc = nlp({TEXT!r})
print([span.text for span in doc.spans["coref_clusters_1"]], "numba" in sys.modules)
"""


def test_without_a_cache_the_first_result_does_not_even_import_numba(tmp_path):
    env = os.environ | {cache.VARIABLE: str(tmp_path), jit.VARIABLE: ""}
    result = subprocess.run([sys.executable, "-c", THREE_LINES], env=env, capture_output=True)
    assert (result.stdout.decode().strip(), result.stderr) == (f"{MIA} False", b"")
    assert not list(tmp_path.iterdir())


def resolved(nlp, mode):
    docs = DocBin().from_disk(PINNED / f"{nlp.lang}.spacy").get_docs(nlp.vocab)
    with jit.compiling(mode):
        return [group for doc in nlp.pipe(docs) for group in output(doc).values()]


@pytest.mark.parametrize("name", [name for name in ["en", *MODELS] if name != "fine-tuned"])
def test_plain_and_compiled_loops_give_the_same_clusters(name, monkeypatch):
    monkeypatch.setattr(jit.usage, "plain_seconds", 0)
    nlp = pipeline(name)
    compiled = resolved(nlp, "always")
    assert jit.usage.plain_seconds == 0
    plain = resolved(nlp, "never")
    assert jit.usage.plain_seconds > 0
    assert len(plain) > 20
    for (ranges, attrs), (expected_ranges, expected) in zip(plain, compiled, strict=True):
        assert (ranges, attrs["antecedents"]) == (expected_ranges, expected["antecedents"])
        assert attrs["probabilities"] == pytest.approx(expected["probabilities"], abs=1e-3)


def test_after_warming_up_no_text_needs_another_loop(nlp, monkeypatch):
    monkeypatch.setattr(jit, "usage", jit.Usage())
    warmed = warm_up(nlp)
    with jit.compiling("always"):
        pinned = DocBin().from_disk(PINNED / "en.spacy").get_docs(nlp.vocab)
        for doc in nlp.pipe([*TEXTS, *(doc.text for doc in pinned)]):
            doc._.coref.resolve()
    assert jit.usage.entries == warmed
