import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.detector.kernel import Productions
from spacy_latentcoref.detector.pruning import CANDIDATE, MAX_CHILDREN, Pruning
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.mentions.candidates import Candidates
from tests.mentions.bracketed import EARTHQUAKE, analysed, show


def prune(text, pruning, *ranges):
    _, tokens, forest = analysed(text)
    return pruning(tokens, forest, Candidates.from_ranges(ranges, tokens, forest))


@pytest.mark.parametrize(
    ("pruning", "span", "expected"),
    [
        (
            Pruning.none(),
            (0, 4),
            "(S (C-NP (NP (DT this) (NN type)) (PP (IN of) (NP (NN earthquake))))"
            " (VP (VBZ has) (NP (DT no) (NNS precursors))) (. .))",
        ),
        # The two trees of the paper's Figure 2, with and without a node above the sentence.
        (Pruning.up_down(2, 1), (0, 4), "(S (C-NP NP PP) VP .)"),
        (Pruning.radial(2), (0, 4), "(S (C-NP (NP DT NN) (PP IN NP)) VP .)"),
        (Pruning.radial(2), (0, 2), "(S (NP (C-NP (DT this) (NN type)) PP))"),
        (Pruning.radial(2), (3, 4), "(NP (PP IN (C-NP (NN earthquake))))"),
        (Pruning.radial(1), (5, 7), "(VP (C-NP DT NNS))"),
        (
            Pruning.radial(3),
            (5, 7),
            "(S NP (VP (VBZ has) (C-NP (DT no) (NNS precursors))) .)",
        ),
        (Pruning.up_down(0, 2), (5, 7), "(C-NP (DT no) (NNS precursors))"),
        (Pruning.up_down(2, 1), (3, 4), "(NP NP (PP IN (C-NP NN)))"),
        (Pruning.up_down(1, 2), (0, 2), "(NP (C-NP (DT this) (NN type)) (PP IN NP))"),
        # Spans that are no phrase.
        (Pruning.up_down(1, 2), (1, 2), "(NP (DT this) (C-NP (NN type)))"),
        (Pruning.up_down(1, 1), (4, 8), "(S NP (C-NP VP .))"),
        (Pruning.up_down(1, 3), (1, 3), "(NP (C-NP (NP (NN type)) (PP (IN of))))"),
    ],
)
def test_the_papers_sentence(pruning, span, expected):
    assert show(prune(EARTHQUAKE, pruning, span), 0) == expected


def test_the_papers_sentence_under_a_root():
    text = f"(TOP {EARTHQUAKE})"
    analysed("(ROOT (X x))")  # for the label's text
    assert show(prune(text, Pruning.up_down(2, 1), (0, 4)), 0) == "(ROOT (S (C-NP NP PP) VP .))"
    radial = show(prune(text, Pruning.radial(2), (0, 4)), 0)
    assert radial == "(ROOT (S (C-NP (NP DT NN) (PP IN NP)) VP .))"


@given(st.integers(0, 16), st.integers(1, 17), st.integers(1, 5))
def test_any_span_gets_one_candidate_node(start, length, n):
    text = f"{EARTHQUAKE} (UH oh) {EARTHQUAKE}"
    trees = prune(text, Pruning.radial(n), (start, min(start + length, 17)))
    assert (trees.label == CANDIDATE).sum() == 1
    assert trees.arity[trees.label == CANDIDATE] > 0
    assert trees.arity.sum() == len(trees.label) - 1


@pytest.mark.parametrize("pruning", [Pruning.radial(2), Pruning.none()])
def test_wide_and_deep_trees_give_bounded_examples(pruning):
    n = 1500
    wide = f"(NP {'(NP (NN a)) ' * n})"
    deep = f"{'(NP (NN a) ' * n}{')' * n}"
    for text, ranges in [(wide, [(i, i + 1) for i in range(0, n, 7)]), (deep, [(700, n)])]:
        trees = prune(text, pruning, (0, n), *ranges)
        assert trees.arity.max() <= MAX_CHILDREN + 1
        assert np.diff(trees.offsets).max() < 700
        assert (Productions(trees, 1.0).scale > 0).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda: Pruning.radial(0),
        lambda: Pruning.radial(-1),
        lambda: Pruning.radial(99),
        lambda: Pruning.up_down(1, -1),
    ],
)
def test_bad_prunings(make):
    with pytest.raises(LatentCorefError, match="u, d or n"):
        make()
