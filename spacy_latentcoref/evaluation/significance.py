"""Whether two systems differ by more than chance on the same documents."""

from dataclasses import asdict, dataclass

import numpy as np

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.metrics import Scores, f1
from spacy_latentcoref.evaluation.settings import TRIALS

LEVEL = 0.05
# Swapping none and swapping all always tie, so p is at least 2 / 2**documents.
FEWEST_DOCUMENTS = 6
_BLOCK = 1000  # trials held in memory at once
# Sums in another order must still tie with the observed difference.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Comparison:
    """The F1 of two systems, and the two-sided p-value of their difference."""

    first: float
    second: float
    p: float

    @property
    def difference(self) -> float:
        return self.second - self.first

    @property
    def significant(self) -> bool:
        return self.p < LEVEL

    def as_dict(self) -> dict[str, float | bool]:
        return {**asdict(self), "difference": self.difference, "significant": self.significant}


def randomization_test(
    first: Scores, second: Scores, metric: str = "conll", *, trials: int = TRIALS, seed: int = 0
) -> Comparison:
    """Approximate randomization (Noreen, 1989), as in Martschat and Strube (2015), section 5.4.

    Each trial swaps the two outputs of every document with probability one half. Where there are
    no more ways to swap than trials, all are tried, and the p-value is exact.
    """
    a, b = _paired_counts(first, second, fewest=1)
    if trials < 1:
        raise LatentCorefError(f"The test needs at least one trial, and got {trials}.")
    total_a, total_b, gain = a.sum(axis=0), b.sum(axis=0), b - a
    score_a, score_b = float(f1(total_a, metric)), float(f1(total_b, metric))
    exact = 2 ** len(a) <= trials
    trials = 2 ** len(a) if exact else trials
    random = np.random.default_rng(seed)
    as_large = 0
    for start in range(0, trials, _BLOCK):
        numbers = np.arange(start, min(start + _BLOCK, trials))
        if exact:
            swapped = (numbers[:, None] >> np.arange(len(a))) & 1
        else:
            swapped = random.integers(2, size=(len(numbers), len(a)))
        moved = np.tensordot(swapped.astype(float), gain, axes=1)
        differences = np.abs(f1(total_a + moved, metric) - f1(total_b - moved, metric))
        as_large += int((differences >= abs(score_b - score_a) - _ROUNDING).sum())
    p = as_large / trials if exact else (as_large + 1) / (trials + 1)
    return Comparison(score_a, score_b, p)


def paired_t_test(first: Scores, second: Scores, metric: str = "conll") -> Comparison:
    """The t-test on the F1 of individual documents of Uryupina and Moschitti (2013).

    The result holds the means over documents, which differ from the F1 of the whole corpus.
    """
    from scipy.stats import ttest_rel

    a, b = (f1(counts, metric) for counts in _paired_counts(first, second, fewest=2))
    if np.ptp(b - a) < _ROUNDING:  # SciPy gives NaN where the differences do not vary.
        p = float(abs(b[0] - a[0]) < _ROUNDING)
    else:
        p = float(ttest_rel(a, b).pvalue)
    return Comparison(float(a.mean()), float(b.mean()), p)


def _paired_counts(first: Scores, second: Scores, fewest: int) -> tuple[np.ndarray, np.ndarray]:
    a, b = first.counts, second.counts
    # The denominators of recall describe the key alone.
    if len(a) != len(b) or not np.array_equal(a[..., 1], b[..., 1]):
        raise LatentCorefError(
            "The two systems were not scored against the same key. Score both on the same "
            "documents, in the same order and with the same settings."
        )
    if len(a) < fewest:
        raise LatentCorefError(f"This test needs {fewest} or more documents, and got {len(a)}.")
    return a, b
