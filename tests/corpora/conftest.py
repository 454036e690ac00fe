from pathlib import Path

import pytest

from spacy_latentcoref.corpora.formats import read


@pytest.fixture(scope="session")
def samples():
    """One short text of our own in each format."""
    return Path(__file__).parent / "samples"


@pytest.fixture
def load(tmp_path):
    """`load(name, text)` reads the documents of a file with that text."""

    def load(name, text, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read(tmp_path / name, **options))

    return load


@pytest.fixture(scope="session")
def strings():
    """A document's clusters as the words of their mentions."""
    return lambda d: [[" ".join(d.words[a:b]) for a, b in cluster] for cluster in d.clusters]
