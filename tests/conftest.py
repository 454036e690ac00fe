import os
from functools import partial
from pathlib import Path

import pytest
import spacy
from hypothesis import HealthCheck, settings
from srsly import msgpack

import spacy_latentcoref.factories  # noqa: F401  (registers the parts)
from tests.real_corpora import find_corpus

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _quick_span_groups():
    """srsly scans all entry points for each span group that it packs or unpacks, which would be
    most of the time of a test that stores Docs. No test adds one, so one scan is enough."""
    with pytest.MonkeyPatch.context() as patch:
        for codecs in (msgpack.msgpack_encoders, msgpack.msgpack_decoders):
            patch.setattr(codecs, "get_all", codecs.get_all().copy)
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of open corpora and test cases beside the checkout."""
    if not (SHARED / "corpora").is_dir():
        pytest.skip("needs the corpora and cases in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """`corpus("gum")` gives that corpus's folder, or skips the test."""
    unpacked = Path(os.environ.get("LATENTCOREF_ASSETS") or tmp_path_factory.mktemp("corpora"))
    return partial(find_corpus, unpacked=unpacked, fetched=ROOT / "assets", shared=SHARED)


@pytest.fixture(scope="session")
def parser():
    """`en_core_web_sm` alone. Tests share it, so they add no component to it."""
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def nlp():
    """`en_core_web_sm` with the packaged resolver."""
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("latent_coref")
    return pipeline
