import pytest

from spacy_latentcoref.cli import warm_up
from spacy_latentcoref.pipeline import warming
from spacy_latentcoref.util import jit
from spacy_latentcoref.util.loops import cache


@pytest.fixture(autouse=True)
def _shared_pipeline(nlp, monkeypatch):
    monkeypatch.setattr(jit, "usage", jit.Usage())
    monkeypatch.setattr(warm_up, "load_pipeline", lambda *_: nlp)


def test_its_work_serves_a_user_with_no_cache(latentcoref, nlp, monkeypatch, tmp_path):
    monkeypatch.delenv(cache.VARIABLE, raising=False)
    monkeypatch.setattr(cache, "BESIDE_PACKAGE", tmp_path / "package")
    assert str(tmp_path / "package") in latentcoref("warm-up").stdout
    monkeypatch.setattr(cache, "roots", lambda: [tmp_path / "no home", tmp_path / "package"])
    monkeypatch.setattr(jit, "usage", jit.Usage())
    assert nlp("Mia lost her key.")._.coref.clusters
    assert (jit.usage.plain_seconds, jit.usage.compiled) == (0, 0)


def test_it_warns_if_only_this_user_will_find_the_code(latentcoref, monkeypatch, tmp_path):
    monkeypatch.delenv(cache.VARIABLE, raising=False)
    (tmp_path / "file").write_text("")
    monkeypatch.setattr(cache, "BESIDE_PACKAGE", tmp_path / "file" / "package")
    assert "other users will not find" in latentcoref("warm-up").stderr


def test_it_fails_if_the_code_cannot_be_kept(latentcoref, monkeypatch):
    monkeypatch.setattr(warming, "warm_up", lambda nlp: [None])
    assert cache.VARIABLE in latentcoref("warm-up", code=1).stderr
