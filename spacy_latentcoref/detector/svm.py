"""Fitting the support vector machine with scikit-learn. Only training imports this module.

Pruned trees have few fragments, so the kernel is written out as exact explicit features and
liblinear fits them in linear time. The few trees with too many fragments to list get the rest of
their coordinates from a factor of their own small Gram matrix. Where most trees are that large,
as without pruning, libsvm fits the whole Gram matrix.
"""

import numpy as np
from scipy import linalg, sparse
from sklearn.svm import SVC, LinearSVC

from spacy_latentcoref.detector.fragments import FragmentIndex, Fragments
from spacy_latentcoref.detector.kernel import MergedTrees, Productions, Trees
from spacy_latentcoref.detector.machine import Kernel, Machine
from spacy_latentcoref.errors import LatentCorefError

_MAX_LISTED_FRAGMENTS = 2048
_MAX_LISTED_TOTAL = 20_000_000
_MAX_FACTORED_TREES = 4000
_MAX_GRAM_TREES = 20_000  # 3.2 GB
# liblinear does not give its dual coefficients, so each example has one tiny feature of its own,
# whose weight is its coefficient times this. It adds 1e-10 to the diagonal of the Gram matrix.
_TRACER = 1e-5


def fit_machine(
    trees: Trees, vectors: np.ndarray, labels: np.ndarray, kernel: Kernel, *, c: float, j: float
) -> Machine:
    """`c` is the cost of an error, and an error on a mention costs `j` times as much."""
    n_mentions = int(labels.sum())
    if n_mentions in (0, len(labels)):
        raise LatentCorefError(
            f"The mention detector needs examples of both classes, but {n_mentions} of the "
            f"{len(labels)} training candidates are gold mentions. Check that the training Docs "
            "have gold clusters and a parse, or train on more of them."
        )
    vector_map = vector_features(vectors, kernel)
    options = {"C": c, "class_weight": {0: 1.0, 1: j}}
    tree_map = tree_features(trees, kernel)
    if tree_map is None:
        svm = SVC(kernel="precomputed", cache_size=100, **options)
        svm.fit(_gram_matrix(trees, vector_map, kernel), labels.astype(int))
        coefficients = np.zeros(len(labels))
        coefficients[svm.support_] = svm.dual_coef_[0]
    else:
        tracers = sparse.identity(len(labels), format="csr") * _TRACER
        svm = LinearSVC(
            loss="hinge", dual=True, tol=0.01, max_iter=10**5, random_state=0, **options
        )
        svm.fit(sparse.hstack([tree_map, vector_map, tracers], format="csr"), labels.astype(int))
        coefficients = svm.coef_[0, -len(labels) :] / _TRACER
    form = np.zeros((vectors.shape[1] + 1,) * 2)
    rows, columns, factors = _monomials(vectors.shape[1], kernel)
    form[rows, columns] = (vector_map.T @ coefficients) * factors
    support, summed = _distinct_support(trees, coefficients * kernel.tree_weight, kernel.decay)
    return Machine(kernel, support, summed, form, float(svm.intercept_[0]))


def tree_features(trees: Trees, kernel: Kernel) -> sparse.csr_matrix | None:
    """Rows whose dot products are the tree kernel, or None if too many trees are large."""
    if not kernel.tree_weight:
        return sparse.csr_matrix((len(trees), 0))
    counts = Productions(trees, kernel.decay).n_fragments
    order = np.argsort(counts, kind="stable")
    counts = counts[order]
    n_small = int(
        ((counts <= _MAX_LISTED_FRAGMENTS) & (counts.cumsum() <= _MAX_LISTED_TOTAL)).sum()
    )
    if len(trees) - n_small > _MAX_FACTORED_TREES:
        return None
    small = Productions(trees.take(order[:n_small]), kernel.decay)
    large = Productions(trees.take(order[n_small:]), kernel.decay)
    index, listed = FragmentIndex.build(small)
    small_rows = _matrix(listed, small.scale, len(index))
    large_rows = _matrix(index.find(large), large.scale, len(index))
    rest = MergedTrees(large).compare(large) - (large_rows @ large_rows.T).toarray()
    rest[np.diag_indices_from(rest)] += _TRACER**2
    rest[np.abs(rest) < 1e-14] = 0  # rounding errors, which would make the factor dense
    factor = sparse.csr_matrix(linalg.cholesky(rest, lower=True) if len(large) else rest)
    features = sparse.bmat([[small_rows, None], [large_rows, factor]], format="csr")
    return features[np.argsort(order)] * kernel.tree_weight**0.5


def vector_features(vectors: np.ndarray, kernel: Kernel) -> sparse.csr_matrix:
    """Rows whose dot products are the vector kernel."""
    extended = np.column_stack([np.ones(len(vectors)), vectors])
    scale = (extended**2).sum(axis=1) ** (-kernel.degree / 2)
    rows, columns, factors = _monomials(vectors.shape[1], kernel)
    by_column = sparse.csc_matrix(extended)
    products = by_column[:, rows].multiply(by_column[:, columns])
    return sparse.csr_matrix(sparse.diags(scale) @ products @ sparse.diags(factors))


def _monomials(n_features: int, kernel: Kernel) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The terms of the polynomial in (1, x): the indices of two factors, and a constant."""
    rows, columns = np.triu_indices(n_features + 1)
    if kernel.degree == 1:
        rows, columns = rows[: n_features + 1], columns[: n_features + 1]
    return (
        rows,
        columns,
        np.sqrt(np.where(rows == columns, 1, kernel.degree) * kernel.vector_weight),
    )


def _matrix(fragments: Fragments, scale: np.ndarray, width: int) -> sparse.csr_matrix:
    values = fragments.values * np.repeat(scale, np.diff(fragments.offsets))
    matrix = sparse.csr_matrix((values, fragments.slots, fragments.offsets), (len(scale), width))
    matrix.sum_duplicates()
    return matrix


def _gram_matrix(trees: Trees, vector_map: sparse.csr_matrix, kernel: Kernel) -> np.ndarray:
    if len(trees) > _MAX_GRAM_TREES:
        raise LatentCorefError(
            f"Trees this large need a Gram matrix, which for {len(trees):,} candidates would take "
            f"{len(trees) ** 2 * 8e-9:.1f} GB. Prune harder, or set the detector's max_examples "
            f"to {_MAX_GRAM_TREES} or less."
        )
    productions = Productions(trees, kernel.decay)
    gram = MergedTrees(productions).compare(productions)
    gram *= kernel.tree_weight
    if kernel.vector_weight:
        dense = vector_map[:, np.unique(vector_map.indices)].toarray()
        for low in range(0, len(gram), 256):
            gram[low : low + 256] += dense[low : low + 256] @ dense.T
    return gram


def _distinct_support(
    trees: Trees, coefficients: np.ndarray, decay: float
) -> tuple[Trees, np.ndarray]:
    roots = Productions(trees, decay).subtree[trees.offsets[:-1]]
    _, first, inverse = np.unique(roots, return_index=True, return_inverse=True)
    summed = np.bincount(inverse, coefficients)
    kept = np.flatnonzero(np.abs(summed) > 1e-9)
    kept = kept[np.argsort(first[kept])]
    # Rounded as they are stored, so that saving changes no margin.
    return trees.take(first[kept]), summed[kept].astype(np.float32).astype(np.float64)
