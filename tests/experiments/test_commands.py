import json

import pytest
from spacy.tokens import Doc

from scripts import experiments
from scripts.experiments import simulation, tuning
from scripts.experiments.__main__ import app
from spacy_latentcoref.corpora.docbin import read_docs, write_docs
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.detector.classifier import KernelDetector
from spacy_latentcoref.features.antecedents import Bounded


def test_the_docstring_lists_every_command():
    names = {command.name or command.callback.__name__ for command in app.registered_commands}
    lines = (line.split() for line in experiments.__doc__.splitlines())
    assert {words[0] for words in lines if words[1:2] == ["TRAIN"]} == names


def test_variants(run, splits):
    result, printed = run("variants", *splits, "--epochs", 2)
    assert all(f"Table 2015.{number}" in printed for number in (1, 2, 3, 4))
    assert list(result["test"]["scores"]) == ["pair", "ranking_closest", "ranking_latent", "trees"]
    latent = result["dev"]["scores"]["ranking_latent"]
    assert latent["conll"] > 0.3
    # The links that a spanning tree lacks are just what MUC's recall counts.
    missed = result["errors"]["Ranking: Latent"]["overview"]["recall"]
    assert 1 - missed["errors"] / missed["max"] == pytest.approx(latent["muc"]["recall"])

    more, _ = run("variants", *splits, "--epochs", 2, "--train-on-dev")
    assert more["dev"] == result["dev"]
    assert more["test"]["scores"] != result["test"]["scores"]


def test_exhaustive_variants_have_no_detector_and_no_window(run, splits, monkeypatch):
    monkeypatch.setattr(KernelDetector, "margins", lambda *_: pytest.fail("the detector ran"))
    monkeypatch.setattr(Bounded, "__call__", lambda *_, **__: pytest.fail("a window was used"))
    result, _ = run("variants", *splits[:2], "--epochs", 1, "--exhaustive")
    assert result["dev"]["scores"]["ranking_latent"]["conll"] > 0.3


def test_lambda_reaches_the_learner(run, splits):
    result, _ = run("lambda", *splits[:2], "--values", "0,300", "--epochs", 1)
    without, with_cost = result["dev"]
    assert (without["lambda"], with_cost["lambda"]) == (0, 300)
    assert without["ranking_latent"] != with_cost["ranking_latent"]


def test_coverage(run, splits, parser):
    result, _ = run("coverage", *splits[:2])
    covered = sum(
        len({m for c in clusters_of(doc) for m in c} & {(s.start, s.end) for s in doc.noun_chunks})
        for doc in read_docs(splits[1], parser.vocab)
    )
    assert result["trees"] == "corpus"
    assert result["phrases"]["dev"]["covered"] == covered < result["all"]["dev"]["covered"]


def test_representations(run, splits):
    result, _ = run("representations", *splits[:2], "--unpruned", 150)
    every, *trained = result["dev"]
    assert every["recall"] == 1
    assert [row["examples"] for row in trained if row["pruning"] == "-"] == [150]
    assert trained[-1]["precision"] > every["precision"]


def test_the_tuned_parameters_give_the_tuned_score(run, splits, tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "GRID", {"j": (0.1, 8.0), "s": (0.25,)})
    tuned, _ = run("tune", *splits[:2])
    result, printed = run("end-to-end", *splits, "--tuned", tmp_path / "tune.json")
    assert len(tuned["dev"]) == 4
    assert result["parameters"] == tuned["best"]
    assert result["dev"]["TK-MD"]["Soon"]["conll"] == max(row["conll"] for row in tuned["dev"])
    assert list(result["test"]) == ["all-NP", "TK-MD", "gold-NP"]
    assert result["test"]["gold-NP"]["Soon"]["mentions"]["precision"] == 1
    assert all(f"Table 2013.{number}" in printed for number in (6, 7, 8))


def test_another_language_gets_the_english_detector(run, splits, parser, tmp_path):
    write_docs(list(read_docs(splits[1], parser.vocab))[:1], tmp_path / "one.spacy")
    result, _ = run("end-to-end", splits[0], tmp_path / "one.spacy", "--lang", "nl")
    assert list(result["dev"]) == ["all-NP", "English MD", "TK-MD", "gold-NP"]
    assert result["dev"]["English MD"]["Soon"]["t_test"] is None


def test_simulation(run, splits, tmp_path, monkeypatch):
    pytest.importorskip("matplotlib", reason="needs matplotlib")
    monkeypatch.setattr(simulation, "PRECISIONS", (0.01, 1.0))
    result, _ = run("simulation", *splits[:2])
    assert [point["precision"] for point in result["dev"]] == [1.0] * 4
    assert result["dev"][0]["conll"] > result["dev"][-1]["conll"]
    assert (tmp_path / "simulation.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("command", "rows"),
    [("detector", ["all candidates", "kernel detector"]), ("sources", ["dependency", "corpus"])],
)
def test_the_packages_choices(run, splits, command, rows):
    result, _ = run(command, *splits[:2], "--config", "ranking_latent", "--epochs", 1)
    assert list(result["dev"]["ranking_latent"]) == rows
    first, second = (row["conll"] for row in result["dev"]["ranking_latent"].values())
    assert first != second


def test_resources(run, splits):
    result, printed = run("resources", splits[0], "--config", "soon")
    assert f"{result['peak_megabytes']:.0f}" in printed
    assert result["peak_megabytes"] > 50


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("coverage", ["--trees", "benepar"], "no tree source 'benepar'"),
        ("coverage", ["--lang", "klingon"], "no language 'klingon'"),
        ("lambda", ["--values", "10,-1"], "numbers of 0 or more"),
        ("detector", ["--config", "latent"], "ranking_latent"),
    ],
)
def test_bad_options(run, splits, command, options, message):
    assert message in run(command, *splits[:2], *options, fails=True)


def test_bad_files(run, splits, parser, tmp_path):
    plain, other = tmp_path / "plain.spacy", tmp_path / "other.json"
    assert "plain.spacy" in run("coverage", splits[0], plain, fails=True)
    write_docs([Doc(parser.vocab, words=["Hello"])], plain)
    assert "no gold clusters" in run("coverage", splits[0], plain, fails=True)
    other.write_text(json.dumps({"best": {"pruning": "n=9"}}))
    assert "tune.json" in run("end-to-end", *splits, "--tuned", other, fails=True)
