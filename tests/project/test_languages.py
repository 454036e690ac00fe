"""The workflow in another language, on a few texts of our own in the layout of GerDraCor."""

import json
from pathlib import Path

import pytest
import spacy

from scripts.languages import corpora, texts

pytestmark = pytest.mark.skipif(
    not spacy.util.is_package("de_core_news_md"), reason="needs de_core_news_md"
)

NAMES = ["Anna", "Lena", "Maria", "Klara", "Emma"]


def conll(name, number):
    rows = [
        [(NAMES[number % 5], "NE", "(1)"), ("kauft", "VVFIN", "-"), ("Brot", "NN", "-")],
        [("Sie", "PPER", "(1)"), ("hat", "VAFIN", "-"), ("Hunger", "NN", "-")],
    ]
    lines = [f"#begin document ({name}); part 0"]
    for sentence in rows:
        bits = ["(TOP(S(NP*)", "*", "(NP*)", "*))"]
        for index, (word, tag, chain) in enumerate([*sentence, (".", "$.", "-")]):
            lines.append(f"{name} 0 {index} {word} {tag} {bits[index]} - - - - * {chain}")
        lines.append("")
    return "\n".join([*lines, "#end document", ""])


@pytest.fixture
def plays(project, monkeypatch):
    folder = project / "assets" / corpora.CORPORA["de"].path
    folder.mkdir(parents=True)
    for split, size in (("train", 10), ("dev", 2), ("test", 3)):
        names = [f"{split}{number}" for number in range(size)]
        (project / f"assets/gerdracor-{split}.txt").write_text("\n".join(names))
        for number, name in enumerate(names):
            (folder / f"{name}.conll").write_text(conll(name, number))
    monkeypatch.setattr(corpora, "SPLITS", project / "assets")
    monkeypatch.setattr(texts, "training_docs", lambda lang, nlp: [nlp("Es regnet.")])


def test_a_variable_selects_the_corpus_the_parser_and_the_config(plays, step):
    variables = ("language=de", "epochs=3", "train_on_dev=true")
    printed = "".join(step(name, *variables) for name in ("convert", "parse", "fit", "evaluate"))
    assert "--model de_core_news_md --config configs/languages/de.cfg" in printed
    assert "CoNLL F1, de test: baseline" in printed
    assert json.loads(Path("metrics/de-default/test.json").read_text())["conll"] > 0.9
    doc = spacy.load("training/de-default")("Lena kauft Brot. Sie hat Hunger.")
    assert [mention.text for mention in doc.spans["coref_clusters_1"]] == ["Lena", "Sie"]


def test_an_experiment_gets_the_corpus_with_its_own_trees(plays, step):
    printed = step("experiment", "experiment=coverage", "language=de")
    assert "coverage corpus/de/trees/train.spacy corpus/de/trees/dev.spacy" in printed
    assert "corpus" in Path("metrics/de-trees/coverage.json").read_text()
