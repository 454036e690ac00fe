"""Fine-tuning replaces the mention detector only where the new corpus trains a better one."""

import pytest
from spacy.tokens import Doc

from spacy_latentcoref.detector import folds
from spacy_latentcoref.detector.pretrained import load_detector
from spacy_latentcoref.syntax.sources import dependency_trees
from tests.training import small


@pytest.fixture
def small_corpora_count(monkeypatch):
    monkeypatch.setattr(folds, "_LEAST_TOKENS", 100)


def with_objects_only(parser):
    """A scheme that the packaged detector does not know."""
    docs = small.gold(parser)
    for doc in docs:
        doc.spans.clear()
        objects = [chunk for chunk in doc.noun_chunks if chunk.root.dep_ in ("pobj", "dobj")]
        doc.spans["coref_clusters_1"] = objects
    return docs


def better(docs):
    return folds.better_detector(load_detector("en"), docs, dependency_trees)


def test_another_scheme_gets_its_own_detector(parser, small_corpora_count):
    detector, analyses = better(with_objects_only(parser))
    assert detector.threshold == load_detector("en").threshold
    assert all(len(item.margins) == len(item.candidates) for item in analyses)


def test_the_same_scheme_keeps_the_detector(parser, small_corpora_count):
    assert better(small.gold(parser)) is None


def test_a_small_corpus_keeps_the_detector(parser):
    assert better(with_objects_only(parser)) is None


def test_a_corpus_with_too_few_mentions_keeps_the_detector(parser, small_corpora_count):
    first, *others = with_objects_only(parser)
    bare = [Doc(parser.vocab).from_bytes(doc.to_bytes(exclude=["spans"])) for doc in others]
    assert better([first, *bare]) is None
