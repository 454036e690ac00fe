import pytest

from tests.encoder import minilm


@pytest.fixture(autouse=True)
def no_user_settings(monkeypatch):
    for name in ("LATENTCOREF_ENCODER", "LATENTCOREF_CACHE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def folder():
    return minilm.folder()


@pytest.fixture(scope="session")
def encoder(folder):
    return minilm.encoder()
