"""A trained support vector machine over trees and vectors, and its fast, exact prediction."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from weakref import WeakValueDictionary

import numpy as np

from spacy_latentcoref.detector.fragments import MAX_ARITY, FragmentIndex
from spacy_latentcoref.detector.kernel import MergedTrees, Productions, Trees
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.util.jit import jit

# Support trees with more fragments than this are merged instead of being listed.
_MAX_LISTED_FRAGMENTS = 256


@dataclass(frozen=True)
class Kernel:
    """`tree_weight` * subset-tree kernel + `vector_weight` * (1 + x.y) ** `degree`.

    Each of the two is normalised, so that it is 1 between an example and itself.
    """

    decay: float = 0.4
    tree_weight: float = 1.0
    vector_weight: float = 1.0
    degree: int = 2

    def __post_init__(self) -> None:
        weights = (self.tree_weight, self.vector_weight)
        if not 0 < self.decay <= 1:
            raise LatentCorefError(f"The kernel's decay must be in (0, 1], not {self.decay}.")
        if self.degree not in (1, 2):
            raise LatentCorefError(f"The vector kernel's degree must be 1 or 2, not {self.degree}.")
        if not (min(weights) >= 0 and 0 < sum(weights) < np.inf):
            raise LatentCorefError(
                "The kernel's tree_weight and vector_weight must not be negative or both 0, "
                f"but are {weights}."
            )


@dataclass
class Machine:
    """margin = bias + sum of coefficient * K(support tree, tree) + the vector part.

    The vector part is a quadratic form in (1, x), into which all support vectors are summed.
    """

    kernel: Kernel
    support: Trees
    coefficients: np.ndarray  # (support trees,)
    form: np.ndarray  # (1 + features, 1 + features)
    bias: float

    def margins(self, trees: Trees, vectors: np.ndarray) -> np.ndarray:
        index, weights, merged = self._tables.index, self._tables.weights, self._tables.merged
        productions = Productions(trees, self.kernel.decay)
        found = index.find(productions)
        margins = merged.compare(productions).ravel()
        _add_explicit_parts(
            found.offsets,
            found.slots,
            weights,
            productions.scale,
            vectors,
            self.form,
            self.kernel.degree / 2,
            self.bias,
            margins,
        )
        return margins

    @cached_property
    def _tables(self) -> "_Tables":
        """They take longer to make than a model takes to load, so equal machines share them."""
        arrays = (*vars(self.support).values(), self.coefficients)
        key = self.kernel.decay, *(sha256(array.tobytes()).digest() for array in arrays)
        return _in_use.get(key) or _in_use.setdefault(key, _Tables(self))

    def to_arrays(self) -> dict[str, np.ndarray]:
        labels, label_ids = np.unique(self.support.label, return_inverse=True)
        return {
            "labels": labels,
            "node_labels": label_ids.astype(np.min_scalar_type(len(labels))),
            "node_arities": self.support.arity.astype(np.uint16),
            "tree_sizes": np.diff(self.support.offsets).astype(np.uint16),
            "coefficients": self.coefficients.astype(np.float32),
            "form": self.form,
            "bias": np.array(self.bias),
        }

    @classmethod
    def from_arrays(cls, kernel: Kernel, arrays: dict[str, np.ndarray]) -> "Machine":
        """Compiled loops check no bounds, so arrays that are not trees raise `ValueError` here."""
        sizes, arity = (arrays[name].astype(np.int64) for name in ("tree_sizes", "node_arities"))
        label = arrays["labels"].astype(np.int64)[arrays["node_labels"]]
        support = Trees(np.append(0, sizes.cumsum()), label, arity)
        coefficients, form = (arrays[name].astype(np.float64) for name in ("coefficients", "form"))
        bias = float(arrays["bias"])
        if not _are_trees(support) or coefficients.shape != sizes.shape:
            raise ValueError("the support trees are malformed")
        if not np.isfinite(coefficients.sum() + form.sum() + bias):
            raise ValueError("a coefficient is not a number")
        return cls(kernel, support, coefficients, np.ascontiguousarray(form), bias)


class _Tables:
    """The weight of each fragment of the small support trees, and the large trees merged."""

    def __init__(self, machine: Machine) -> None:
        support = Productions(machine.support, machine.kernel.decay, in_bulk=True)
        is_small = support.n_fragments <= _MAX_LISTED_FRAGMENTS
        small, large = np.flatnonzero(is_small), np.flatnonzero(~is_small)
        listed = support.take(small)
        self.index, found = FragmentIndex.build(listed)
        shares = np.repeat(machine.coefficients[small] * listed.scale, np.diff(found.offsets))
        weights = np.bincount(found.slots, shares * found.values**2, len(self.index))
        self.weights = weights.astype(np.float64, copy=False)
        self.merged = MergedTrees(support.take(large), machine.coefficients[large])


_in_use: WeakValueDictionary[tuple[object, ...], _Tables] = WeakValueDictionary()


def _are_trees(trees: Trees) -> bool:
    sizes = np.diff(trees.offsets)
    if not (trees.label.shape == trees.arity.shape == (trees.offsets[-1],) and (sizes > 0).all()):
        return False
    # A tree ends exactly where it runs out of children that are announced but not yet listed.
    waiting = (trees.arity - 1).cumsum() + np.repeat(np.arange(1, len(trees) + 1), sizes)
    in_range = ((trees.arity >= 0) & (trees.arity <= MAX_ARITY)).all()
    return bool(in_range) and np.array_equal(np.flatnonzero(waiting <= 0), trees.offsets[1:] - 1)


@jit
def _add_explicit_parts(
    offsets: np.ndarray,
    slots: np.ndarray,
    weights: np.ndarray,
    scale: np.ndarray,
    vectors: np.ndarray,
    form: np.ndarray,
    power: float,
    bias: float,
    margins: np.ndarray,
) -> None:
    for row in range(len(margins)):
        fragments = 0.0
        for i in range(offsets[row], offsets[row + 1]):
            fragments += weights[slots[i]]
        value, square = form[0, 0], 1.0
        for i in range(vectors.shape[1]):
            x = vectors[row, i]
            if x != 0.0:
                inner = form[0, i + 1]
                for j in range(i, vectors.shape[1]):
                    inner += form[i + 1, j + 1] * vectors[row, j]
                value += x * inner
                square += x * x
        margins[row] += bias + fragments * scale[row] + value / square**power
