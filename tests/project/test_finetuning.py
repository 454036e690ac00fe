import json
from dataclasses import replace
from pathlib import Path

import pytest

from scripts.project import corpora
from spacy_latentcoref.corpora.formats import Report, write


@pytest.fixture
def litbank(project):
    """Sample texts in LitBank's layout."""
    documents = corpora.SMALL_SAMPLE.read([], "train", Report())
    folds = project / "assets/litbank-splits/data/litbank_tenfold_splits/0"
    folds.mkdir(parents=True)
    for split, size in (("train", 12), ("test", 4)):
        names = [f"{split}_{number}_brat" for number in range(size)]
        (folds / f"{split}.ids").write_text("".join(f"{name}.tsv\n" for name in names))
        for name in names:
            path = project / f"assets/litbank/coref/conll/{name}.conll"
            write([replace(next(documents), name=name)], path, report=Report())


def test_each_size_is_trained_from_weights_and_from_nothing(litbank, step):
    printed = step("finetune-litbank", "documents=10", "epochs=1")
    assert "CoNLL F1 on LitBank fold 0, test" in printed
    assert printed.count("$ latentcoref train corpus/litbank/train-10 ") == 2
    assert len(list(corpora.read("corpus/litbank/train-10"))) == 10
    runs = json.loads(Path("metrics/litbank/finetuning-test.json").read_text())["runs"]
    rows = [(run["start"], run["documents"]) for run in runs]
    assert rows == [("en", 0), ("nothing", 10), ("en", 10)]
    assert runs[2]["no_singletons"]["conll"] > 0.5


def test_more_documents_than_there_are_is_an_error(litbank, step):
    assert "from 1 to 12" in step("finetune-litbank", fails=True)


def test_an_empty_list_of_documents_is_an_error(litbank, step):
    Path("assets/litbank-splits/data/litbank_tenfold_splits/0/train.ids").write_text("\n")
    assert "train.ids: No document is listed" in step("convert", "corpus=litbank", fails=True)
