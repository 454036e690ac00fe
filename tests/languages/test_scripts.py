from itertools import combinations

import pytest

from scripts.languages import anaphors, corpora, teaching, texts
from scripts.languages.__main__ import main
from scripts.languages.baseline import Baseline
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.model.training.labels import marks_of
from tests.languages.described import written


@pytest.mark.parametrize("lang", corpora.SHIPPED)
def test_no_play_or_novel_is_in_two_splits(lang):
    def works(split):
        path = corpora.SPLITS / f"{corpora.CORPORA[lang].name}-{split}.txt"
        return {name.partition("_Act")[0] for name in path.read_text("utf-8").split()}

    for one, other in combinations(map(works, ("train", "dev", "test")), 2):
        assert one and other and not one & other


@pytest.mark.parametrize(
    ("lang", "pronouns"),
    [("de", {"seinen", "ihren"}), ("nl", {"zijn", "haar"}), ("nb", {"sitt"})],
)
def test_the_training_texts_come_in_both_genders(lang, pronouns):
    copies = texts.labelled_texts(lang)[: texts.COPIES]
    assert {text[slice(*clusters[0][1])] for text, clusters in copies} == pronouns
    assert len({text for text, _ in copies}) > texts.COPIES / 2


def test_the_baseline_links_equal_heads_and_the_nearest_agreeing_pronoun():
    doc = written(
        "sl",
        "Ana/PROPN/1/nsubj/Gender=Fem|Number=Sing vidi/VERB/1/ROOT "
        "Petra/PROPN/1/obj/Gender=Masc|Number=Sing "
        "Ona/PRON/4/nsubj/Gender=Fem|Number=Sing|Person=3|PronType=Prs kliče/VERB/4/ROOT "
        "Petra/PROPN/4/obj/Gender=Masc|Number=Sing",
    )
    assert Baseline()(doc, Lexicon.empty()) == [[(0, 1), (3, 4)], [(2, 3), (5, 6)]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prepare", "sv", "assets"], "Choose from de, nl, nb"),
        (["prepare-trees", "nb", "assets"], "Choose from de, nl."),
        (["evaluate", "de"], "prepare de"),
        (["names", "fr"], "prepare-modern fr"),
    ],
)
def test_the_commands_say_what_is_missing(arguments, message, tmp_path, capsys):
    with pytest.raises(SystemExit, match="1"):
        main([*arguments, str(tmp_path)])
    assert message in capsys.readouterr().err


def test_whole_clusters_become_labelled_anaphors():
    doc = written(
        "nb",
        "Kari/PROPN/2/nsubj Lund/PROPN/0/flat:name sover/VERB/2/ROOT "
        "Hun/PRON/4/nsubj/Person=3|PronType=Prs drømmer/VERB/4/ROOT "
        "Det/PRON/6/expl/Person=3|PronType=Prs regner/VERB/6/ROOT",
    )
    doc.spans["coref_clusters_1"] = [doc[:2], doc[3:4]]
    labels = marks_of(anaphors.with_labelled_anaphors(doc))
    assert (labels.pronouns, labels.empty) == ({(3, 4)}, {5})


def test_a_teachers_phrase_is_made_whole():
    doc = written(
        "fr",
        "Le/DET/1/det maire/NOUN/4/nsubj de/ADP/3/case Lyon/PROPN/1/nmod rit/VERB/4/ROOT "
        "Il/PRON/6/nsubj part/VERB/6/ROOT",
    )
    doc.spans["coref_clusters_1"] = [doc[:2], doc[5:6]]
    found = teaching.with_whole_phrases(doc).spans["coref_clusters_1"]
    assert [span.text for span in found] == ["Le maire de Lyon", "Il"]
