"""From the scores of a link and its rivals to the probability that the link is right."""

from dataclasses import dataclass, field

import numpy as np

from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.structures.arcs import N_ALTERNATIVES, Links

# Scores this far apart are all as good as certain.
_SURE = 12.0
# A longer span is more often cut in the wrong place.
_LONG_SPAN = 5
_DUMMY_AND_RIVALS = np.array([0, *range(2, 2 + N_ALTERNATIVES)])
_UNFITTED = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@dataclass
class Calibration:
    """Logistic regression on the link's log odds against its rivals, and on its mention types."""

    temperature: float = 1.0
    coefficients: list[float] = field(default_factory=lambda: list(_UNFITTED))

    def __post_init__(self) -> None:
        coefficients = np.array(self.coefficients, dtype=np.float64)
        if not self.temperature > 0 or coefficients.shape != (len(_UNFITTED),):
            raise ValueError(f"the calibration is {self}")

    @property
    def is_fitted(self) -> bool:
        return tuple(self.coefficients) != _UNFITTED

    def inputs(self, mentions: np.ndarray, links: Links) -> np.ndarray:
        scores = links.scores / self.temperature
        against = np.logaddexp.reduce(scores[:, 2:], axis=1)
        odds = np.clip(scores[:, 1] - np.logaddexp(against, scores[:, 0]), -_SURE, _SURE)
        long = mentions["end"] - mentions["start"] >= _LONG_SPAN
        pronoun = mentions["type"] == PRONOUN
        columns = [
            odds,
            odds * pronoun,
            np.ones(len(odds)),
            pronoun,
            mentions["type"] == NAME,
            pronoun[links.antecedent],
            long,
            long[links.antecedent],
        ]
        return np.array(columns, dtype=np.float64).T

    def __call__(self, mentions: np.ndarray, links: Links) -> tuple[np.ndarray, np.ndarray]:
        """The probability of each link, and of its rivals, which share the rest with the dummy."""
        logit = (self.inputs(mentions, links) * self.coefficients).sum(axis=1)
        probability = 1 / (1 + np.exp(-logit))
        others = links.scores.take(_DUMMY_AND_RIVALS, axis=1) / self.temperature
        shares = np.exp(others - np.logaddexp.reduce(others, axis=1)[:, None])
        return probability, shares[:, 1:] * (1 - probability[:, None])

    def fit(self, inputs: np.ndarray, right: np.ndarray) -> None:
        """Too few links of either outcome leave the calibration as it is."""
        from sklearn.linear_model import LogisticRegression

        if min(right.sum(), (~right).sum()) >= 20:
            regression = LogisticRegression(fit_intercept=False, max_iter=500).fit(inputs, right)
            self.coefficients = regression.coef_[0].tolist()
