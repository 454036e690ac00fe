import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.util import registry

from spacy_latentcoref.detector import registered  # noqa: F401
from spacy_latentcoref.detector.classifier import Analysis, KernelDetector
from spacy_latentcoref.detector.detector import AllNP, detect
from spacy_latentcoref.detector.folds import fit_out_of_fold, score_candidates
from spacy_latentcoref.detector.gold import detection_scores, gold_mentions
from spacy_latentcoref.detector.induction import induce_pronouns
from spacy_latentcoref.detector.vectors import FEATURES, vectors_of
from spacy_latentcoref.errors import LatentCorefError, WeightsError
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.mentions.properties import basic_properties
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.syntax.treebank import CorpusTrees
from spacy_latentcoref.util.storage import Bundle
from tests.mentions.bracketed import EARTHQUAKE, VOCAB, toy_corpus, treebank_doc

TREES = CorpusTrees()


def block(name, **settings):
    return {"@misc": f"latentcoref.{name}.v1", **settings}


def build(name, **settings):
    return registry.resolve({"detector": block(name, **settings)})["detector"]


def found(detector, doc):
    return set(detect(doc, detector, TREES)[0].ranges())


def margins(detector, doc):
    return score_candidates(detector, [doc], TREES)[0].margins.tolist()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"pruning": block("NoPruning"), "kernel": block("TreeKernel")},
        {"pruning": block("UpDownPruning", u=1, d=3), "features": "paper", "heads": "first"},
        {"pruning": block("RadialPruning", n=3), "kernel": block("TreeVectorKernel", degree=1)},
        {"kernel": block("VectorKernel"), "pronouns": "induced", "labels": ["NP"]},
    ],
)
def test_every_representation_learns_and_is_stored(settings):
    *train, new = toy_corpus()
    detector = build("KernelDetector", c=10, j=1, threshold=0, **settings).fit(train, TREES)
    assert found(detector, new) == gold_mentions(new)
    restored = KernelDetector.from_bundle(Bundle.from_bytes(detector.to_bundle().to_bytes()))
    assert restored == detector
    assert restored.tree_source == block("CorpusTrees")
    assert margins(restored, new) == margins(detector, new)


def test_the_baselines_on_the_papers_sentence():
    doc = treebank_doc(EARTHQUAKE)
    doc.spans["coref_clusters_1"] = [doc[0:4], doc[4:5]]
    assert found(build("AllNP", labels=["NP"]), doc) == {(0, 4), (0, 2), (3, 4), (5, 7)}
    assert found(build("GoldNP", labels=["NP"]), doc) == {(0, 4)}
    assert found(build("AllNP", labels=["PP", "VBZ"]), doc) == {(2, 4), (4, 5)}


def test_scores():
    scores = detection_scores([({(0, 1), (1, 2)}, {(0, 1)}), ({(0, 1)}, {(2, 3)})])
    assert scores == pytest.approx({"recall": 1 / 3, "precision": 1 / 2, "f1": 0.4})


def test_vectors():
    doc = treebank_doc(
        "(S (NP (DT The) (NNS dogs)) (VP (VBD saw) (NP (PRP her))))"
        "(S (NP (NNP Mia)) (VP (VBD fed) (NP (DT the) (NNS dogs)) (NP (JJ old) (NNS dogs))))"
    )
    item = Analysis.of(doc, TREES, ["NP"])
    properties = basic_properties(item.tokens, item.candidates, get_profile("en"))

    def described(features, window=None):
        rows = vectors_of(item.tokens, item.candidates, properties, features, window)
        return [{k: v for k, v in zip(FEATURES[features], row, strict=True) if v} for row in rows]

    the_dogs = {"definite": 1, "plural": 1, "nominal": 1, "same surface": 0.5}
    assert len(FEATURES["paper"]) == 10
    assert described("paper") == [
        the_dogs,
        {"feminine": 1, "singular": 1, "pronoun": 1},
        {"singular": 1, "name": 1},
        the_dogs,
        {"plural": 1, "nominal": 1},
    ]
    extended = described("extended")
    assert extended[4]["same head word"] == pytest.approx(2 / 3)
    assert ["head word seen before" in row for row in extended] == [0, 0, 0, 1, 1]
    assert ["subject" in row for row in extended] == [1, 0, 1, 0, 0]
    assert "same surface" not in described("extended", window=4)[0]


def test_pronouns_are_induced_by_majority():
    doc = Doc(
        VOCAB,
        words=["Ho", "ho", "ho", "sin", "det", "det", "det"],
        pos=["PRON"] * 5 + ["DET"] * 2,
        morphs=["Gender=Fem|Number=Sing|Case=Nom"] * 2 + ["Number=Plur", "Poss=Yes", "", "", ""],
    )
    assert induce_pronouns([Tokens.from_doc(doc)]) == [
        {"features": "Gender=Fem|Number=Sing", "personal": "ho"},
        {"features": "", "possessive": "sin"},
    ]


def test_an_induced_pronoun_gets_no_value_that_a_profile_refuses():
    morph = "Gender=Fem,Masc|Number=Sing|Number[psor]=Plur|Person=3"
    doc = Doc(VOCAB, words=["s/he"], pos=["PRON"], morphs=[morph])
    assert induce_pronouns([Tokens.from_doc(doc)])[0]["features"] == "Number=Sing|Person=3"


def test_held_out_margins_do_not_depend_on_their_own_documents_labels():
    def run(docs):
        detector = KernelDetector(c=10)
        return detector, [item.margins.tolist() for item in fit_out_of_fold(detector, docs, TREES)]

    docs = toy_corpus()
    detector, before = run(docs)
    assert margins(detector, docs[0]) == margins(KernelDetector(c=10).fit(docs, TREES), docs[0])
    docs[2].spans["coref_clusters_1"] = [docs[2][3:5], docs[2][8:10]]
    _, after = run(docs)
    assert [len(row) for row in after] == [12] * 6
    assert after[2] == before[2]
    assert after[1] != before[1]


def test_a_split_returns_only_what_the_detector_did_not_see():
    docs, detector = toy_corpus(), KernelDetector()
    rest = fit_out_of_fold(detector, docs, TREES, split=1 / 3)
    seen = [doc for doc in docs if not any(doc is item.doc for item in rest)]
    assert len(seen) == 2
    assert rest[0].margins.tolist() == margins(KernelDetector().fit(seen, TREES), rest[0].doc)


def test_folds_of_one_document_empty_documents_and_baselines():
    docs = [Doc(VOCAB), *toy_corpus(1)]
    empty, only = fit_out_of_fold(KernelDetector(c=10, j=1), docs, TREES)
    assert len(empty.margins) == 0
    assert set(only.candidates.take(only.margins > 0).ranges()) == gold_mentions(docs[1])
    assert fit_out_of_fold(AllNP(), docs, TREES)[1].margins.tolist() == [1] * 12


def test_a_corpus_with_all_its_mentions_in_one_fold_is_too_small():
    with pytest.raises(LatentCorefError, match="too small to train from nothing"):
        fit_out_of_fold(KernelDetector(), [*toy_corpus(1), treebank_doc(EARTHQUAKE)], TREES)


def test_max_examples_samples():
    detector = KernelDetector(max_examples=10).fit(toy_corpus(), TREES)
    assert 0 < len(detector.machine.support) <= 10


def test_bad_training_data_leaves_the_detector_as_it_was():
    detector, doc = KernelDetector().fit(toy_corpus(), TREES), treebank_doc(EARTHQUAKE)
    before = margins(detector, doc)
    german = treebank_doc(EARTHQUAKE, spacy.blank("de").vocab)
    for docs, message in [
        ([doc], "both classes"),
        ([Doc(VOCAB)], "both classes"),
        ([], "got 0 Docs"),
        ([doc, german], "one language"),
    ]:
        with pytest.raises(LatentCorefError, match=message):
            detector.fit(docs, TREES)
    assert margins(detector, doc) == before


@pytest.mark.parametrize("settings", [{"c": 0}, {"j": -1}, {"heads": "x"}, {"threshold": np.nan}])
def test_bad_settings(settings):
    with pytest.raises(LatentCorefError, match=f"detector's {next(iter(settings))} must"):
        KernelDetector(**settings)


@pytest.mark.parametrize("settings", [{"folds": 1}, {"split": 1.0}])
def test_bad_folds(settings):
    with pytest.raises(LatentCorefError, match=next(iter(settings))):
        fit_out_of_fold(KernelDetector(), toy_corpus(), TREES, **settings)


def test_unfit_bundles():
    bundle = KernelDetector().fit(toy_corpus(), TREES).to_bundle()
    with pytest.raises(WeightsError, match="version 99"):
        KernelDetector.from_bundle(Bundle(bundle.meta | {"version": 99}, bundle.arrays))
    for damaged in (
        Bundle(bundle.meta),
        Bundle(bundle.meta | {"features": "paper"}, bundle.arrays),
    ):
        with pytest.raises(WeightsError, match="in here are damaged"):
            KernelDetector.from_bundle(damaged, "here")
