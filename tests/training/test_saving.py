import json
from pathlib import Path

import pytest
import spacy
from spacy.cli.package import package
from typer.testing import CliRunner

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.cli import app
from spacy_latentcoref.cli.saving import check_output, save_pipeline
from tests.pipeline.plain import alone
from tests.training import small


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def saved(parser, tmp_path):
    save_pipeline(small.tiny(parser, "ranking_latent"), tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    return tmp_path


def test_a_save_replaces_the_pipeline_and_keeps_the_users_files(parser, saved):
    newer = small.tiny(parser, "default")
    save_pipeline(newer, saved)
    loaded = spacy.load(saved).get_pipe("latent_coref")
    assert loaded.to_bytes() == newer.get_pipe("latent_coref").to_bytes()
    assert (saved / "notes.txt").read_text() == "mine"
    assert not list(saved.glob(".*"))


def test_a_save_that_is_interrupted_at_any_step_leaves_the_earlier_pipeline(
    parser, saved, monkeypatch
):
    newer = alone()
    weights = small.tiny(parser, "default").get_pipe("latent_coref").to_bytes()
    newer.get_pipe("latent_coref").from_bytes(weights)
    newer.add_pipe("sentencizer")
    before, replace = contents(saved), Path.replace

    def replace_or_stop(self, target):
        if next(steps) == stop:
            raise KeyboardInterrupt
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", replace_or_stop)
    for stop in range(100):  # noqa: B007
        steps = iter(range(1000))
        try:
            save_pipeline(newer, saved)
            break
        except KeyboardInterrupt:
            assert contents(saved) == before
    assert stop >= 4
    assert spacy.load(saved).pipe_names == ["latent_coref", "sentencizer"]


def test_an_output_that_would_fail_or_do_harm_is_refused_before_training(saved):
    for fine in (saved, saved / "new" / "folder"):
        check_output(fine, overwrite=True)
    with pytest.raises(LatentCorefError, match="not a writable folder"):
        check_output(saved / "notes.txt" / "model")
    with pytest.raises(LatentCorefError, match="exists and is not a spaCy pipeline"):
        check_output(saved / "vocab")


def test_a_pipeline_is_replaced_only_on_request(saved):
    with pytest.raises(LatentCorefError, match=r"has a pipeline already.*--overwrite"):
        check_output(saved)


def test_a_fine_tuned_pipeline_is_packaged_under_its_own_name_with_the_licences(tmp_path):
    record = {"text": "Mia lost her key.", "clusters": [[[0, 3], [9, 12]]]}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    folder = tmp_path / "My-Tickets"
    arguments = ["train", f"{tmp_path}/a.jsonl", str(folder), "--pretrained", "en_fast"]
    for more, said in (([], "Wrote"), ([], "--overwrite"), (["--overwrite"], "Replaced")):
        assert said in CliRunner().invoke(app, [*arguments, "--epochs", "1", *more]).stderr
    package(folder, tmp_path, create_sdist=False)
    made = tmp_path / "en_my_tickets-0.1.0"
    meta = json.loads((made / "meta.json").read_text())
    assert (meta["author"], meta["sources"][0]["author"]) == ("", "Explosion")
    assert any(each.startswith("spacy-latentcoref") for each in meta["requirements"])
    notices = (made / "LICENSES_SOURCES").read_text("utf-8")
    for words in ("Apache License", "WordNet 3.0", "`en_fast`", "ExplosionAI", "OntoNotes 5"):
        assert words in notices
