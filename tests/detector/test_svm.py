import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from spacy_latentcoref.detector import svm
from spacy_latentcoref.detector.kernel import MergedTrees, Productions
from spacy_latentcoref.detector.machine import Kernel, Machine
from spacy_latentcoref.errors import LatentCorefError
from tests.mentions.bracketed import as_trees

KERNELS = [
    Kernel(),
    Kernel(0.9, 2.0, 0.5, degree=1),
    Kernel(vector_weight=0),
    Kernel(tree_weight=0),
]


def examples(n, seed):
    """Narrow and wide trees, so that both ways of storing and of fitting them are used."""
    random = np.random.default_rng(seed)
    words = [random.choice(list("abc"), random.choice([1, 2, 3, 9, 13])) for _ in range(n)]
    nested = [("S", ("C", *[("N", (word,)) for word in row]), ("V",)) for row in words]
    vectors = random.random((n, 4)) * (random.random((n, 4)) < 0.6)
    noise = random.normal(0, 0.3, n)
    labels = np.array([row[0] == "a" for row in words]) + vectors[:, 0] + noise > 0.8
    return as_trees(nested), vectors, labels


def gram(kernel, rows, columns):
    trees = MergedTrees(Productions(columns[0], kernel.decay))
    a, b = (np.column_stack([np.ones(len(part[1])), part[1]]) for part in (rows, columns))
    cosines = a @ b.T / np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))
    on_trees = trees.compare(Productions(rows[0], kernel.decay))
    return kernel.tree_weight * on_trees + kernel.vector_weight * cosines**kernel.degree


@pytest.mark.parametrize("kernel", KERNELS[:3])
def test_margins_equal_those_of_libsvm(kernel, monkeypatch):
    monkeypatch.setattr(svm, "_MAX_FACTORED_TREES", 0)
    train, new = examples(200, 0), examples(80, 1)
    machine = svm.fit_machine(*train, kernel, c=2.0, j=3.0)
    reference = SVC(kernel="precomputed", C=2.0, class_weight={0: 1, 1: 3}, tol=1e-3)
    reference.fit(gram(kernel, train, train), train[2].astype(int))
    expected = reference.decision_function(gram(kernel, new, train))
    assert machine.margins(*new[:2]) == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize("kernel", KERNELS)
def test_margins_equal_those_of_liblinear(kernel, monkeypatch):
    seen = {}

    class Recorded(LinearSVC):
        def fit(self, features, labels):
            seen["margins"] = super().fit(features, labels).decision_function(features)
            seen["coefficients"] = self.coef_[0, -len(labels) :] / svm._TRACER
            return self

    monkeypatch.setattr(svm, "LinearSVC", Recorded)
    train, new = examples(200, 0), examples(80, 1)
    machine = svm.fit_machine(*train, kernel, c=2.0, j=3.0)
    assert machine.margins(*train[:2]) == pytest.approx(seen["margins"], abs=1e-5)
    one_by_one = gram(kernel, new, train) @ seen["coefficients"] + machine.bias
    assert machine.margins(*new[:2]) == pytest.approx(one_by_one, abs=1e-5)
    bounds = np.where(train[2], seen["coefficients"] / 3, -seen["coefficients"])
    assert (bounds.min(), bounds.max()) == pytest.approx((0, 2), abs=1e-6)


def test_j_buys_recall():
    train, (trees, vectors, labels) = examples(300, 0), examples(300, 1)
    found = [
        (svm.fit_machine(*train, Kernel(), c=0.1, j=j).margins(trees, vectors)[labels] > 0).mean()
        for j in (0.3, 1, 10)
    ]
    assert found[0] < found[1] < found[2]


@pytest.mark.parametrize("label", [False, True])
def test_one_class_is_an_error(label):
    trees, vectors, _ = examples(5, 0)
    with pytest.raises(LatentCorefError, match=f"both classes, but {5 * label} of the 5"):
        svm.fit_machine(trees, vectors, np.full(5, label), Kernel(), c=1, j=1)


def test_too_large_a_gram_matrix_is_an_error(monkeypatch):
    monkeypatch.setattr(svm, "_MAX_FACTORED_TREES", 0)
    monkeypatch.setattr(svm, "_MAX_GRAM_TREES", 10)
    with pytest.raises(LatentCorefError, match="max_examples"):
        svm.fit_machine(*examples(50, 0), Kernel(), c=1, j=1)


def test_arrays_keep_the_margins_and_damage_is_found():
    train = examples(100, 0)
    machine = svm.fit_machine(*train, Kernel(), c=1, j=1)
    arrays = machine.to_arrays()
    restored = Machine.from_arrays(Kernel(), arrays)
    assert restored.margins(*train[:2]).tolist() == machine.margins(*train[:2]).tolist()
    for name, damage in [
        ("node_arities", arrays["node_arities"][::-1]),
        ("node_arities", arrays["node_arities"] + 1),
        ("tree_sizes", arrays["tree_sizes"][1:]),
        ("coefficients", arrays["coefficients"][1:]),
        ("bias", np.array(np.nan)),
    ]:
        with pytest.raises(ValueError, match=r"malformed|not a number"):
            Machine.from_arrays(Kernel(), arrays | {name: damage})


@pytest.mark.parametrize(
    "settings",
    [{"decay": 0}, {"decay": 2}, {"degree": 3}, {"tree_weight": 0, "vector_weight": 0}],
)
def test_bad_kernels(settings):
    with pytest.raises(LatentCorefError, match=next(iter(settings))):
        Kernel(**settings)
