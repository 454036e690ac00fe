"""The packaged resolver on small texts. These tests are about the command, not about accuracy."""

import json
from typing import get_args

import pytest
import spacy
from spacy.tokens import Doc

from spacy_latentcoref.cli import evaluate
from spacy_latentcoref.corpora import formats
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.links import get_links
from spacy_latentcoref.errors import LatentCorefWarning
from spacy_latentcoref.evaluation.predictions import as_responses, predict
from spacy_latentcoref.evaluation.settings import Given

TEXT = "Mia=(1) lost her=(1) well-worn key . She=(1) cried ."


@pytest.fixture
def loaded(nlp, monkeypatch):
    """Saves loading the same pipeline for every command."""
    monkeypatch.setattr(evaluate, "load_pipeline", lambda *_, **__: nlp)


@pytest.mark.parametrize("given", ["tokens", "text", "annotations"])
def test_written_predictions_score_as_the_command_did(cli, conll, loaded, tmp_path, given):
    key, output = conll("key.conll", {"a": TEXT}), tmp_path / "out.conll"
    result = cli.json("evaluate", key, "--given", given, "-o", output)
    assert result["muc"]["recall"] > 0
    del result["rewriting"]  # which needs the pipeline
    assert result == cli.json("score", key, output)


def test_a_parsed_corpus_needs_no_parser(cli, conll, tmp_path):
    key, parsed = conll("key.conll", {"a": TEXT}), tmp_path / "key.spacy"
    cli("parse", key, parsed)
    options = "--given", "parsed", "--model", "blank:en"
    assert cli.json("evaluate", parsed, *options) == cli.json("evaluate", key)
    assert "is not parsed" in cli.error("evaluate", key, *options)


def test_what_each_mode_gives_the_pipeline(nlp):
    key = Document(
        "a",
        ["Rain", "non-stop", "fell"],
        [[(0, 1), (2, 3)]],
        speakers=["Ann"] * 3,
        tags=["XX"] * 3,
        heads=[0, 0, 0],
        deps=["root", "dep", "dep"],
        constituents=[(0, 3, "S")],
    )
    seen = {}
    for given in get_args(Given):
        (doc,) = predict(nlp, [key], given)
        assert clusters_of(doc) != key.clusters
        seen[given] = (
            len(doc),
            doc[0].tag_ == "XX",
            {"speakers", "constituents"} & set(doc.spans),
        )
    assert seen == {
        "tokens": (3, False, {"speakers"}),
        "text": (5, False, set()),
        "annotations": (3, True, {"speakers", "constituents"}),
        "parsed": (3, True, {"speakers", "constituents"}),
    }


def test_mentions_and_links_move_to_the_keys_tokens():
    key = Document("a", ["Oslo-born", "Kim", "loves", "it"])
    doc = Doc(spacy.blank("en").vocab, words=["Oslo", "-", "born", "Kim", "loves", "it"])
    doc.spans["mine_1"] = [doc[0:1], doc[5:6]]
    doc.spans["mine_1"].attrs["antecedents"] = [-1, 0]
    with pytest.warns(LatentCorefWarning, match="1 predicted mention"):
        (response,) = as_responses([key], [doc], "mine")
    assert response.clusters == [[(0, 1), (3, 4)]]
    assert get_links(response) == {(3, 4): (0, 1)}


def test_gap_answers_score_as_the_command_did(cli, corpus, loaded, tmp_path):
    key, output = tmp_path / "gap.tsv", tmp_path / "answers.tsv"
    lines = (corpus("gap") / "gap-development.tsv").read_text("utf-8").splitlines()
    key.write_text("\n".join(lines[:21]), "utf-8")
    result = cli.json("evaluate", key, "-o", output)
    assert result["overall"]["examples"] == 20
    assert result["overall"]["f1"] > 0
    assert result == cli.json("score", key, output)
    assert "ends in .tsv" in cli.error("evaluate", key, "-o", tmp_path / "answers.conll")


def test_winobias_is_recognised(cli, corpus, loaded, tmp_path):
    folder = corpus("winobias") / "WinoBias/wino/data/conll_format"
    sample = [next(formats.read(path)) for path in sorted(folder.iterdir())]
    formats.write(sample, tmp_path / "sample.conll")
    result = cli.json("evaluate", tmp_path / "sample.conll")["winobias"]
    assert [result[t][side]["sentences"] for t in result for side in ("pro", "anti")] == [1] * 4


def test_behaviour_failures_are_printed(cli, loaded, tmp_path):
    path = tmp_path / "cases.jsonl"
    case = {
        "kind": "odd\x1b",
        "text": "Rain fell.",
        "same": [[[0, 4], [9, 10]]],
        "resolved": "Rain fell.",
    }
    path.write_text(json.dumps(case))
    lines = cli("evaluate", path).stdout.splitlines()
    assert lines[3].split() == ["odd\\x1b", "0/1", "-", "1/1"]
    assert lines[-1] == "Line 1, odd\\x1b: 'Rain' [0, 4] and '.' [9, 10] are not joined"


def test_the_corpus_is_never_overwritten(cli, conll):
    key = conll("key.conll", {"a": TEXT})
    assert "part of the input" in cli.error("evaluate", key, "-o", key)
    assert "part of the input" in cli.error("evaluate", key.parent, "-o", key)
