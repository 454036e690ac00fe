"""Compiled loops use feature ids unchecked, and two features must not share a row."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_latentcoref.entities import hyperedges
from spacy_latentcoref.features import soon
from spacy_latentcoref.features.hashing import buckets
from spacy_latentcoref.structures.arcs import DUMMY, label_arcs
from spacy_latentcoref.util.hashing import bucket
from tests.features.described import described
from tests.structures.cases import all_arcs, generators, part, random_records, scored
from tests.syntax.parses import parses
from tests.training.small import records


def outside(ids, lows, highs):
    """The columns that have an id outside their range."""
    return ((ids < lows) | (ids >= highs)).any(axis=0).nonzero()[0].tolist()


def check_features(mentions):
    if not len(mentions):
        return
    arcs = all_arcs(len(mentions))
    linking = arcs.antecedent != DUMMY
    ids = part("RichFeatures").for_arcs(mentions, arcs).ids[linking]
    used = part("RichFeatures").used["arcs"]
    assert outside(ids, used.offsets, [*used.offsets[1:], used.rows]) == []
    sizes = [feature.size for feature in soon.CATALOGUE.features]
    assert outside(soon.table_values(mentions, arcs), 0, sizes) == []
    for features in (
        part("RichFeatures"),
        part("RichFeatures", lexical=False),
        part("InflectedFeatures"),
        part("PaperFeatures"),
    ):
        of_mentions, of_arcs = features.for_mentions(mentions), features.for_arcs(mentions, arcs)
        assert outside(of_mentions.ids, 0, features.mention_rows) == []
        assert outside(of_arcs.ids[linking], 0, features.arc_rows) == []
        assert of_mentions.vectors.shape == (len(mentions), features.mention_dimensions)
        assert np.isfinite(of_mentions.vectors).all()
    check_hyperedges(mentions.table, np.random.default_rng(0))


def check_hyperedges(table, random):
    arcs = all_arcs(len(table))
    run = scored(arcs, random.random(len(arcs), np.float32), dummy_bias=0.1)
    labels = label_arcs(arcs, random.integers(0, 3, len(table)))
    _, problem = part("EntityMention").problems(table, arcs, labels, lambda: run)
    # Each feature has a block of 32 rows for each class of anaphor, and one for a new entity.
    options = problem.options
    anaphor_class = hyperedges.CLASS_OF_FORM[table["form"][arcs.anaphor[options]]]
    block = np.where(arcs.antecedent[options] == DUMMY, hyperedges.NEW_ENTITY, anaphor_class)
    lows = run.hyperedges.features.offsets + 32 * block[:, None]
    assert outside(problem.entity_features, lows, lows + 32) == []


def test_on_running_text(parser):
    check_features(described(parser(" ".join(record["text"] for record in records("train")))))


@settings(max_examples=150)
@given(parses(30))
def test_on_any_parse(doc):
    check_features(described(doc))


@given(parses(30), st.data())
def test_on_supplied_spans_that_cross_one_another_and_sentences(doc, data):
    bounds = st.lists(st.integers(0, len(doc)), min_size=2, max_size=2, unique=True).map(sorted)
    check_features(described(doc, data.draw(st.lists(bounds, min_size=4, max_size=12))))


@given(generators)
def test_hyperedges_on_any_records(random):
    check_hyperedges(random_records(random, 60), random)


def test_the_two_bucketings_agree():
    counts = np.arange(-3, 400)
    assert buckets(counts).tolist() == [bucket(count) for count in counts]
    assert bucket(10**9) == 15
