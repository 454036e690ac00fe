"""Small random problems, and plain readings of the arrays."""

from itertools import pairwise

import numpy as np
from hypothesis import strategies as st
from spacy.util import registry

from spacy_latentcoref import factories  # noqa: F401
from spacy_latentcoref.entities.hyperedges import CATALOGUE
from spacy_latentcoref.features.antecedents import AllPairs
from spacy_latentcoref.mentions.codes import N_FORMS
from spacy_latentcoref.mentions.table import RECORD
from spacy_latentcoref.model.scorers.entity_layer import Hyperedges
from spacy_latentcoref.structures.arcs import Arcs, ScoredArcs

generators = st.integers(0, 10_000).map(np.random.default_rng)


def part(name, **settings):
    return registry.misc.get(f"latentcoref.{name}.v1")(**settings)


def all_arcs(n):
    return next(AllPairs()(np.zeros(n), whole=True))


def arcs_by_anaphor(arcs):
    return [range(low, high) for low, high in pairwise(arcs.offsets)]


def cut(arcs, first, last):
    """The arcs of some anaphors as a run of their own, and where they are among all arcs."""
    rows = slice(arcs.offsets[first], arcs.offsets[last])
    return Arcs(first, arcs.offsets[first : last + 1] - rows.start, arcs.antecedent[rows]), rows


def random_records(random, n):
    table = np.zeros(n, dtype=RECORD)
    table["start"] = table["head"] = 2 * np.arange(n)
    table["end"] = table["start"] + random.integers(1, 5, n)
    table["sentence"] = np.sort(random.integers(0, 1 + n // 2, n))
    sizes = {"form": N_FORMS, "gender": 5, "function": 8, "pronoun_kind": 6, "animacy": 3}
    sizes |= dict.fromkeys("type person number gender_strength turn turn_kind governor".split(), 4)
    sizes |= dict.fromkeys("string short_string head_word head_lemma referent".split(), 6)
    sizes |= dict.fromkeys("first_name last_name words name_words".split(), 8)
    for name, size in sizes.items():
        table[name] = random.integers(0, size, n)
    return table


def scored(arcs, scores, dummy_bias=0.0, table=None, output=(), context=None):
    """Scored arcs, with an entity layer that adds nothing unless it is given weights."""
    features = CATALOGUE.current()
    table = np.zeros((features.rows, 1), np.float32) if table is None else table
    context = np.zeros((len(arcs), 0), np.float32) if context is None else context
    layer = Hyperedges(features, table, np.array(output, np.float32), context)
    return ScoredArcs(arcs, np.asarray(scores, np.float32), layer, dummy_bias)
