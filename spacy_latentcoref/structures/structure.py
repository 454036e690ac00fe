"""A model variant: a search space, substructures, a constraint on the gold structure, a cost."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.structures import parts
from spacy_latentcoref.structures.arcs import N_ALTERNATIVES, UNKNOWN, Arcs, Links, ScoredArcs
from spacy_latentcoref.structures.parts import Decisions


@dataclass
class Problem:
    """What a learner sees of one document."""

    options: np.ndarray  # the arc behind each option
    offsets: np.ndarray  # of each decision's options
    substructures: np.ndarray  # offsets into the decisions
    right: np.ndarray  # for each option: consistent with the annotation
    permitted: np.ndarray  # for each option: open to the constrained gold structure
    cost: np.ndarray  # for each option; -inf where the annotation is silent
    entity_features: np.ndarray  # (options, features); no columns in a pairwise structure


@dataclass(frozen=True)
class Structure:
    """The variants whose features factor over arcs, so that greedy search is exact."""

    search_space: Callable[[Arcs, np.ndarray], Decisions]
    substructures: Callable[[Decisions], np.ndarray]
    constraint: Callable[[Decisions], np.ndarray]
    cost: Callable[[Arcs, np.ndarray], np.ndarray]
    clustering: Callable[[Arcs, np.ndarray], np.ndarray]

    def problems(
        self,
        mentions: np.ndarray,
        arcs: Arcs,
        labels: np.ndarray,
        score: Callable[[], ScoredArcs],
    ) -> Iterator[Problem]:
        """What to learn from a document. `score` scores its arcs with the current weights."""
        yield self.problem(arcs, labels)

    def problem(self, arcs: Arcs, labels: np.ndarray) -> Problem:
        decisions = self.search_space(arcs, labels)
        # Any part may be a user's own, and the compiled learners index without bounds checks.
        options = np.ascontiguousarray(decisions.options, dtype=np.int64)
        if options.ndim != 1 or ((options < 0) | (options >= len(arcs))).any():
            raise _unfit("search space", "options that are indices of arcs")
        offsets = _offsets(decisions.offsets, len(options), "search space")
        if (offsets[1:] == offsets[:-1]).any():
            raise _unfit("search space", "each decision at least one option")
        right = _one_each(decisions.right, len(options), bool, "search space")
        permitted = _one_each(self.constraint(decisions), len(options), bool, "constraint")
        cost = _one_each(self.cost(arcs, labels), len(arcs), np.float32, "cost")
        cost = np.where(labels == UNKNOWN, -np.inf, cost)[options]
        return Problem(
            options,
            offsets,
            _offsets(self.substructures(decisions), len(decisions), "split into substructures"),
            right,
            permitted & right,
            # A pair's label "-" can be right where the dummy arc that stands for it is not.
            np.where(right, 0, cost).astype(np.float32),
            np.zeros((len(options), 0), dtype=np.int32),
        )

    def decode(self, mentions: np.ndarray, runs: Iterable[ScoredArcs]) -> Links:
        links = Links.empty(len(mentions))
        for run in runs:
            arcs = run.arcs
            rows = arcs.rows
            biased = run.scores.copy()
            biased[arcs.dummies] += run.dummy_bias
            chosen = _one_each(self.clustering(arcs, biased), arcs.n_anaphors, int, "clustering")
            if ((chosen < arcs.dummies) | (chosen >= arcs.offsets[1:])).any():
                raise _unfit("clustering", "each anaphor one of its own arcs")
            links.antecedent[rows] = arcs.antecedent[chosen]
            links.scores[rows, 0] = run.scores[arcs.dummies]
            links.scores[rows, 1] = run.scores[chosen]
            rest = run.scores.copy()
            rest[arcs.dummies] = rest[chosen] = -np.inf
            for rank in range(N_ALTERNATIVES):
                best = np.maximum.reduceat(rest, arcs.dummies)
                rival = arcs.first_flagged(rest == best[arcs.owner])
                links.alternatives[rows, rank] = arcs.antecedent[rival]
                links.scores[rows, 2 + rank] = best
                rest[rival] = -np.inf
        return links


def latent_ranking(
    search_space: Callable | None = None,
    substructures: Callable | None = None,
    constraint: Callable | None = None,
    cost: Callable | None = None,
    clustering: Callable | None = None,
) -> Structure:
    """Ranking with latent antecedents, but for the parts that are given."""
    return Structure(
        search_space or parts.one_antecedent_each,
        substructures or parts.each_decision,
        constraint or parts.any_antecedent,
        cost or parts.PairCost(100.0),
        clustering or parts.best_first,
    )


def _one_each(values: np.ndarray, count: int, dtype: type, part: str) -> np.ndarray:
    if np.shape(values) != (count,):
        raise _unfit(part, f"an array of shape ({count},) here, not {np.shape(values)}")
    return np.ascontiguousarray(values, dtype=dtype)


def _offsets(values: np.ndarray, total: int, part: str) -> np.ndarray:
    offsets = np.ascontiguousarray(values, dtype=np.int64)
    ends = offsets[:1].tolist(), offsets[-1:].tolist()
    if ends != ([0], [total]) or (offsets[1:] < offsets[:-1]).any():
        raise _unfit(part, f"offsets that rise from 0 to {total} here")
    return offsets


def _unfit(part: str, wanted: str) -> LatentCorefError:
    return LatentCorefError(f"The structure's {part} must give {wanted}. See docs/extending.md.")
