from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.detector import fragments, svm
from spacy_latentcoref.detector.fragments import FragmentIndex
from spacy_latentcoref.detector.kernel import MergedTrees, Productions
from spacy_latentcoref.detector.machine import Kernel
from tests.mentions.bracketed import SMALL_TREES, as_trees

FORESTS = st.lists(SMALL_TREES, min_size=1, max_size=5)
DECAYS = st.sampled_from([0.1, 0.4, 1.0])


def rooted_fragments(node):
    """(fragment, number of productions) for each fragment that has this node as its root."""
    label, *children = node
    if not children:
        return []
    choices = [[((child[0],), 0), *rooted_fragments(child)] for child in children]
    return [
        ((label, *(part for part, _ in choice)), 1 + sum(size for _, size in choice))
        for choice in product(*choices)
    ]


def all_fragments(node):
    return sum(map(all_fragments, node[1:]), Counter(rooted_fragments(node)))


def brute_force_gram(nested, decay):
    counts = [all_fragments(tree) for tree in nested]
    gram = np.array(
        [
            [sum(n * b[key] * decay ** key[1] for key, n in a.items()) for b in counts]
            for a in counts
        ]
    )
    return gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))


def test_a_value_worked_by_hand():
    # Each has 6 fragments. They share (NP D N), (D the) and (NP (D the) N).
    trees = as_trees([("NP", ("D", ("the",)), ("N", (noun,))) for noun in ("cat", "dog")])
    productions = Productions(trees, 1.0)
    assert productions.n_fragments.tolist() == [6, 6]
    assert MergedTrees(productions).compare(productions) == pytest.approx(
        np.array([[1, 0.5], [0.5, 1]])
    )


@given(FORESTS, DECAYS)
def test_merged_trees_count_shared_fragments(nested, decay):
    productions = Productions(as_trees(nested), decay)
    expected = brute_force_gram(nested, decay)
    assert MergedTrees(productions).compare(productions) == pytest.approx(expected)
    weights = np.arange(len(nested)) - 1.5
    summed = MergedTrees(productions, weights).compare(productions)
    assert summed.ravel() == pytest.approx(expected @ weights)
    assert productions.n_fragments.tolist() == [all_fragments(t).total() for t in nested]


@given(FORESTS, DECAYS, st.sampled_from([0, 6, 2048]))
def test_the_explicit_map_is_exact_however_many_trees_are_listed(nested, decay, limit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(svm, "_MAX_LISTED_FRAGMENTS", limit)
        features = svm.tree_features(as_trees(nested), Kernel(decay))
    gram = (features @ features.T).toarray()
    assert gram == pytest.approx(brute_force_gram(nested, decay), abs=1e-8)


def test_a_tree_with_billions_of_fragments_finds_just_the_indexed_ones():
    wide = ("A", *[("B", (f"w{i}",)) for i in range(32)])
    index, _ = FragmentIndex.build(Productions(as_trees([("B", ("w3",)), ("B", ("x",))]), 1.0))
    productions = Productions(as_trees([wide]), 1.0)
    assert productions.n_fragments[0] == 2**32 + 32
    assert len(index.find(productions).slots) == 1


def test_the_index_and_its_output_grow():
    nested = [("A", *[("B", (f"w{i}.{k}",)) for i in range(10)]) for k in range(5)]
    productions = Productions(as_trees(nested), 1.0)
    index, listed = FragmentIndex.build(productions)
    assert len(set(listed.slots)) == 5 * (2**10 - 1 + 10) + 1
    assert sorted(index.find(productions).slots) == sorted(listed.slots)


@given(FORESTS, DECAYS)
def test_numpy_describes_trees_as_the_loop_does(nested, decay):
    trees, rows = as_trees(nested), np.arange(len(nested))[::-2]
    in_bulk = Productions(trees, decay, in_bulk=True).take(rows)
    for name, expected in vars(Productions(trees.take(rows), decay)).items():
        own = getattr(in_bulk, name)
        assert own == pytest.approx(expected) if name == "scale" else np.array_equal(own, expected)


@given(FORESTS, st.sampled_from([1, 7, 1000]))
def test_an_index_finds_in_each_tree_what_it_listed(nested, batch):
    productions = Productions(as_trees(nested), 0.4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fragments, "_BATCH", batch)
        index, listed = FragmentIndex.build(productions)

    def by_tree(found):
        pairs = np.split(np.column_stack([found.slots, found.values]), found.offsets[1:-1])
        return [sorted(own.tolist()) for own in pairs]

    assert by_tree(listed) == by_tree(index.find(productions))
