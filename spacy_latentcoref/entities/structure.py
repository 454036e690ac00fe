"""The entity-mention model (Martschat and Strube 2015, section 7).

Left to right, each mention takes a hyperedge to one of the partial entities built so far, or
starts a new one. A hyperedge scores as its best arc, which is latent, plus its features of the
whole entity. Only the few entities with the best arcs compete, so the cost is linear.

Each decision changes the search space of the later ones. So training decodes with the current
weights, mistakes and all, and learns the best decision in each state that it reaches.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from spacy_latentcoref.entities import search
from spacy_latentcoref.structures.arcs import Arcs, Links, ScoredArcs
from spacy_latentcoref.structures.structure import Problem, Structure

_NO_LABELS = np.zeros(0, dtype=np.int8)


@dataclass(frozen=True)
class EntityMention(Structure):
    width: int  # the entities that compete for a mention
    recurring: int  # a name that occurs this often keeps to one entity; at 0 no rule applies

    def problems(
        self, mentions: np.ndarray, arcs: Arcs, labels: np.ndarray, score: Callable[[], ScoredArcs]
    ) -> Iterator[Problem]:
        # The arcs pick the competitors, so they also learn to rank by themselves.
        yield from super().problems(mentions, arcs, labels, score)
        built = search.Built.start(mentions)
        options = self._advance(built, score(), labels, Links.empty(len(mentions)))
        used = np.arange(options.arcs.shape[1]) < options.counts[:, None]
        chosen, offsets = options.arcs[used], np.concatenate([[0], options.counts.cumsum()])
        problem = self.problem(Arcs(0, offsets, arcs.antecedent[chosen]), options.labels[used])
        problem.entity_features = options.features[used][problem.options]
        problem.options = chosen[problem.options]
        yield problem

    def decode(
        self, mentions: np.ndarray, runs: Iterable[ScoredArcs], vetoes: search.Vetoes | None = None
    ) -> Links:
        built = search.Built.start(mentions, vetoes)
        links = Links.empty(len(mentions))
        for run in runs:
            self._advance(built, run, _NO_LABELS, links)
        return links

    def _advance(
        self, built: search.Built, run: ScoredArcs, labels: np.ndarray, links: Links
    ) -> search.Options:
        assert run.hyperedges is not None
        steps = search.steps(built, run, labels, links, self.width, run.hyperedges.features)
        run.hyperedges.walk(*steps)
        return steps[2]
