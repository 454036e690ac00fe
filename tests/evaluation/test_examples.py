import pickle
import re

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_latentcoref.evaluation import registered  # noqa: F401

VOCAB = spacy.blank("en").vocab
scorer = spacy.registry.scorers.get("latentcoref.Scorer.v1")()


def make(words, clusters, prefix="coref_clusters"):
    doc = Doc(VOCAB, words=words.split("|"))
    for number, cluster in enumerate(clusters, 1):
        doc.spans[f"{prefix}_{number}"] = [doc[start:end] for start, end in cluster]
    return doc


GOLD = make("Jean-Luc|said|he|lost|his|key", [[(0, 1), (2, 3), (4, 5)]])


def test_scores_have_spacys_flat_names():
    predicted = make("Jean-Luc|said|he|lost|his|key", [[(0, 1), (2, 3)]])
    result = scorer(iter([Example(predicted, GOLD)]), getter=None)
    assert (result["coref_muc_r"], result["coref_muc_p"]) == (0.5, 1)
    assert result["coref_ceafe_f"] == pytest.approx(0.8)
    assert result["coref_conll_f"] == pytest.approx((2 / 3 + 8 / 13 + 0.8) / 3)


def test_other_tokens_and_another_prefix():
    predicted = make("\n|Jean|-|Luc|said|\n|he|lost|his|key", [[(1, 4), (5, 7), (8, 9)]], "mine")
    assert scorer([Example(predicted, GOLD)], prefix="mine")["coref_conll_f"] == 1
    assert scorer([Example(predicted, GOLD)])["coref_conll_f"] == 0


def test_unannotated_references_have_no_score():
    bare = make("Jean-Luc|said|he|lost|his|key", [])
    assert set(scorer([Example(GOLD, bare)]).values()) == {None}


def test_spacy_evaluate_shows_the_scores(tmp_path, capsys):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("latent_coref")
    nlp.to_disk(tmp_path / "model")
    DocBin(docs=[make("Mia|said|she|left", [[(0, 1), (2, 3)]])]).to_disk(tmp_path / "gold.spacy")
    evaluate(str(tmp_path / "model"), tmp_path / "gold.spacy", silent=False)
    assert re.search(r"coref conll +100.00 +100.00 +100.00", capsys.readouterr().out)


def test_the_table_of_a_span_categorizer_is_left_to_it():
    predicted = GOLD.copy()
    predicted.spans["sc"] = []
    tables = [key for key in scorer([Example(predicted, GOLD)]) if key.startswith("spans_")]
    assert tables == ["spans_coref_clusters_per_type"]


@pytest.mark.parametrize("factory", ["latent_coref", "kernel_mentions"])
def test_a_pipeline_with_universal_tags_alone_lacks_nothing(factory):
    nlp = spacy.blank("nb")
    for name in ("morphologizer", "parser", factory):
        nlp.add_pipe(name)
    assert nlp.analyze_pipes()["problems"][factory] == []


def test_the_scorer_survives_pickling():
    assert pickle.loads(pickle.dumps(scorer))([Example(GOLD, GOLD)])["coref_lea_f"] == 1
