"""How likely a link is to join two mentions of one entity, whether or not their edges are right.

Resolved text depends on that alone, so these are the factors of a replacement's confidence.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.structures.arcs import LAST_RESORT, Links

_SURE = 12.0
_KINDS = ("person", "it", "they", "other_pronoun", "name", "noun", "attached", "dropped")
_KIND_OF_FORM = np.full(codes.N_FORMS, _KINDS.index("other_pronoun"))
_KIND_OF_FORM[: codes.OTHER_PRONOUN] = _KINDS.index("noun")
_KIND_OF_FORM[[codes.HE, codes.SHE, codes.IT, codes.THEY, codes.NAME_FORM]] = 0, 0, 1, 2, 4
_INPUTS = ("constant", "odds", "against_new", "to_pronoun", "to_name", "distance", "same_head")
# Fewer links of either outcome tell too little.
_LEAST_LINKS = 50


@dataclass
class Reliability:
    """For each kind of anaphor, a logistic regression on the link's odds and on its antecedent."""

    coefficients: dict[str, dict[str, float]] = field(default_factory=dict)
    # `resolve()` writes no name with a lower confidence, unless it is told otherwise.
    threshold: float | None = None
    thresholds: dict[str, float] = field(default_factory=dict)  # of languages with their own

    def __post_init__(self) -> None:
        # Weights without a tagger may lack the last two kinds, which they never meet.
        rows = [
            [self.coefficients[k][n] for n in _INPUTS] for k in _KINDS[: len(self.coefficients)]
        ]
        self._matrix = np.array(rows, dtype=np.float64)
        for threshold in (self.threshold, *self.thresholds.values()):
            if threshold is not None and not 0 <= threshold <= 1:
                raise ValueError(f"the threshold is {threshold}")

    def in_language(self, lang: str) -> "Reliability":
        return replace(self, threshold=self.thresholds[lang]) if lang in self.thresholds else self

    def __call__(self, mentions: np.ndarray, links: Links, temperature: float) -> np.ndarray:
        kinds, inputs = inputs_of(mentions, links, temperature)
        reliability = np.exp(-np.logaddexp(0, -(inputs * self._matrix[kinds]).sum(axis=1)))
        # A hint or a rule left no choice.
        return np.where(links.scores[:, 0] < LAST_RESORT / 2, 1.0, reliability)

    @classmethod
    def fit(cls, kinds: np.ndarray, inputs: np.ndarray, right: np.ndarray) -> "Reliability":
        """Each kind departs from what all share only as far as its own links show."""
        from sklearn.linear_model import LogisticRegression

        if min(right.sum(), (~right).sum()) < _LEAST_LINKS:
            return cls()
        own = (np.eye(len(_KINDS))[kinds][:, :, None] * inputs[:, None]).reshape(len(inputs), -1)
        regression = LogisticRegression(fit_intercept=False, max_iter=2000)
        found = regression.fit(np.hstack([inputs, own / 2]), right).coef_.reshape(-1, len(_INPUTS))
        rows = (found[0] + found[1:] / 2).round(4).tolist()
        return cls(
            {k: dict(zip(_INPUTS, row, strict=True)) for k, row in zip(_KINDS, rows, strict=True)}
        )


def inputs_of(
    mentions: np.ndarray, links: Links, temperature: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each mention's kind, and (mentions, inputs)."""
    scores, other = links.scores / temperature, links.antecedent
    rivals = np.logaddexp(np.logaddexp.reduce(scores[:, 2:], axis=1), scores[:, 0])
    types, lemmas, sentences = mentions["type"], mentions["head_lemma"], mentions["sentence"]
    inputs = np.empty((len(_INPUTS), len(mentions)))
    inputs[0] = 1
    inputs[1] = (scores[:, 1] - rivals).clip(-_SURE, _SURE)
    inputs[2] = (scores[:, 1] - scores[:, 0]).clip(-_SURE, _SURE)
    inputs[3], inputs[4] = types[other] == PRONOUN, types[other] == NAME
    inputs[5] = np.minimum(sentences - sentences[other], 3)
    inputs[6] = (lemmas == lemmas[other]) & ((types == NAME) | (types == NOMINAL))
    hosted = mentions["slot"] - codes.ATTACHED
    kinds = np.where(
        hosted >= 0, _KINDS.index("attached") + hosted, _KIND_OF_FORM[mentions["form"]]
    )
    return kinds, inputs.T
