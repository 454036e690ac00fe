from contextlib import closing

import pytest

from spacy_latentcoref.cli.batch import progress
from spacy_latentcoref.cli.batch.sources import find_sources
from spacy_latentcoref.text.documents.long import resolve_long


@pytest.fixture
def start(tmp_path, monkeypatch, records):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    (tmp_path / "a.jsonl").write_text(records(range(6)))
    (tmp_path / "b.txt").touch()
    sources = find_sources([tmp_path])
    return lambda show, printed: closing(progress.Progress(sources, show, printed))


def test_the_bar_knows_the_number_of_documents(start, capsys):
    with start(show=True, printed=False):
        assert "0/7" in capsys.readouterr().err


@pytest.mark.parametrize("show", [True, False])
def test_a_long_text_has_a_bar_of_its_own(start, capsys, nlp, show):
    with start(show, printed=True) as bars:
        resolve_long(nlp, "Mia left. " * 19 + "Anna left.", piece_length=100, progress=bars.piece)
    shown = capsys.readouterr().err
    assert ("/200" in shown, "documents" in shown) == (show, False)
