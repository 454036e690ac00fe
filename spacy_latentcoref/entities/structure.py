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

from spacy_latentcoref.entities import names
from spacy_latentcoref.entities import records as entities
from spacy_latentcoref.mentions.properties import NAME
from spacy_latentcoref.mentions.table import HE, SHE
from spacy_latentcoref.structures.arcs import (
    DUMMY,
    LAST_RESORT,
    RIGHT,
    UNKNOWN,
    WRONG,
    Arcs,
    Links,
    ScoredArcs,
)
from spacy_latentcoref.structures.structure import EntityWeights, Problem, Structure
from spacy_latentcoref.util.jit import jit, jit_vectorised


@dataclass(frozen=True)
class EntityMention(Structure):
    width: int  # the entities that compete for a mention
    recurring: int  # in decoding, a name that occurs this often keeps to one entity; 0 for never

    def problems(
        self,
        mentions: np.ndarray,
        arcs: Arcs,
        labels: np.ndarray,
        score: Callable[[], tuple[ScoredArcs, EntityWeights]],
    ) -> Iterator[Problem]:
        # The arcs pick the competitors, so they also learn to rank by themselves.
        yield from super().problems(mentions, arcs, labels, score)
        search = _Search(mentions, self.width, 0)
        options, counts, option_labels, features = search.advance(*score(), labels)
        used = np.arange(options.shape[1]) < counts[:, None]
        options, option_labels = options[used], option_labels[used]
        as_arcs = Arcs(0, np.concatenate([[0], counts.cumsum()]), arcs.antecedent[options])
        problem = self.problem(as_arcs, option_labels)
        problem.entity_features = features[used][problem.options]
        problem.options = options[problem.options]
        yield problem

    def decode(
        self, mentions: np.ndarray, runs: Iterable[ScoredArcs], weights: EntityWeights
    ) -> Links:
        search = _Search(mentions, self.width, self.recurring)
        for run in runs:
            search.advance(run, weights, np.zeros(0, dtype=np.int8))
        return search.links


class _Search:
    def __init__(self, mentions: np.ndarray, width: int, recurring: int) -> None:
        self.mentions, self.width = mentions, width
        self.names = names.recurring_names(mentions, recurring)
        self.links = Links.empty(len(mentions))
        # An entity's record is at the index of its first mention.
        self.entities = np.zeros(len(mentions), dtype=entities.ENTITY)
        self.entity_of, self.earlier = np.full((2, len(mentions)), -1)

    def advance(
        self, run: ScoredArcs, weights: EntityWeights, labels: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Decide a run of mentions; give each one's options, their count, labels and features."""
        arcs, links = run.arcs, self.links
        shape = (arcs.n_anaphors, self.width + 2)
        options, counts = np.empty(shape, np.int64), np.empty(arcs.n_anaphors, np.int64)
        option_labels = np.empty(shape, np.int8)
        features = np.empty((*shape, entities.N_FEATURES), np.int32)
        _advance(
            self.mentions,
            self.names,
            self.entities,
            self.entity_of,
            self.earlier,
            arcs.first,
            arcs.offsets,
            arcs.antecedent,
            run.scores,
            run.context,
            labels,
            weights.table,
            weights.output,
            run.dummy_bias,
            options,
            counts,
            option_labels,
            features,
            links.antecedent,
            links.alternatives,
            links.scores,
        )
        return options, counts, option_labels, features


@jit_vectorised
def _score(
    ids: np.ndarray, context: np.ndarray, table: np.ndarray, output: np.ndarray, hidden: np.ndarray
) -> float:
    for unit in range(len(hidden)):
        hidden[unit] = context[unit] if len(output) else 0
    for row in ids:
        for unit in range(len(hidden)):
            hidden[unit] += table[row, unit]
    if len(output) == 0:
        return hidden[0]
    total = np.float32(0)
    for unit in range(len(hidden)):
        total += max(hidden[unit], np.float32(0)) * output[unit]
    return total  # type: ignore[return-value]  # float32, which the caller's sums rely on


@jit
def _best_arc(scores: np.ndarray, low: int, high: int) -> int:
    # Loading code that calls `argmax` makes numba import SciPy, which slows the first result.
    best = low
    for arc in range(low + 1, high):
        if scores[arc] > scores[best]:
            best = arc
    return best


@jit
def _advance(
    mentions: np.ndarray,
    name_facts: np.ndarray,
    records: np.ndarray,
    entity_of: np.ndarray,
    earlier: np.ndarray,
    first: int,
    offsets: np.ndarray,
    antecedent: np.ndarray,
    scores: np.ndarray,
    context: np.ndarray,
    labels: np.ndarray,
    table: np.ndarray,
    output: np.ndarray,
    dummy_bias: float,
    options: np.ndarray,
    counts: np.ndarray,
    option_labels: np.ndarray,
    features: np.ndarray,
    chosen: np.ndarray,
    alternatives: np.ndarray,
    link_scores: np.ndarray,
) -> None:
    width = options.shape[1] - 2
    totals = np.empty(width + 2, np.float32)
    hidden = np.empty(table.shape[1], np.float32)
    for k in range(len(counts)):
        j, low, high = first + k, offsets[k], offsets[k + 1]
        mention, own = mentions[j], options[k]
        own[0], count = low, 1
        facts, bound = name_facts[j], -1
        if facts[names.NAMESAKE] >= 0 and not mention.alias:
            bound = entity_of[facts[names.NAMESAKE]]
            bound = -1 if entities.contradicts_hints(mention, records[bound]) else bound
        if HE <= mention.form <= SHE:
            # A pronoun votes even where it is then ruled out, so that early errors do not last.
            favoured = antecedent[_best_arc(scores, low, high)]
            if favoured != DUMMY and mentions[favoured].type == NAME:
                names.add_vote(records[entity_of[favoured]], mention)
        # The best arc into each of the best entities, in order of score.
        for arc in range(low + 1, high):
            if scores[arc] == -np.inf or (count > width and scores[arc] <= scores[own[width]]):
                continue
            entity = entity_of[antecedent[arc]]
            if entities.contradicts_hints(mention, records[entity]):
                continue
            if entity != bound and (
                bound >= 0 or names.is_someone_else(mention, facts, records[entity])
            ):
                continue
            place = 1
            while place < count and entity_of[antecedent[own[place]]] != entity:
                place += 1
            if place < count and scores[arc] <= scores[own[place]]:
                continue
            place = min(place, width)
            count = max(count, place + 1)
            while place > 1 and scores[arc] > scores[own[place - 1]]:
                own[place] = own[place - 1]
                place -= 1
            own[place] = arc
        competing = count

        if len(labels):
            option_labels[k, 0] = labels[low]
            missed, found = -1, labels[low] == RIGHT
            for place in range(1, count):
                option_labels[k, place] = UNKNOWN
            for arc in range(low + 1, high):
                if labels[arc] == RIGHT and (missed < 0 or scores[arc] > scores[missed]):
                    missed = arc
                for place in range(1, count):
                    if entity_of[antecedent[own[place]]] == entity_of[antecedent[arc]]:
                        if labels[arc] == RIGHT:
                            option_labels[k, place], found = RIGHT, True
                        elif labels[arc] == WRONG and option_labels[k, place] != RIGHT:
                            option_labels[k, place] = WRONG
            if not found and missed >= 0:
                own[count], option_labels[k, count] = missed, RIGHT
                count += 1
        counts[k] = count

        entities.describe_new_entity(mention, features[k, 0])
        for place in range(count):
            arc, ids = own[place], features[k, place]
            if place:
                i = antecedent[arc]
                rank = min(place, width) - 1
                entities.describe_hyperedge(
                    mentions, earlier, j, i, records[entity_of[i]], rank, ids
                )
            totals[place] = scores[arc] + _score(ids, context[arc], table, output, hidden)

        link_scores[j, 0] = totals[0]
        rival = 0
        for turn in range(competing - 1):
            best = 1
            for place in range(2, competing):
                if totals[place] > totals[best]:
                    best = place
            if turn == 0 and totals[best] > totals[0] + dummy_bias:
                chosen[j], link_scores[j, 1] = antecedent[own[best]], totals[best]
            elif rival < alternatives.shape[1]:
                alternatives[j, rival] = antecedent[own[best]]
                link_scores[j, 2 + rival] = totals[best]
                rival += 1
            totals[best] = -np.inf
        if bound >= 0 and chosen[j] == DUMMY:
            chosen[j], alternatives[j] = facts[names.NAMESAKE], DUMMY
            link_scores[j, 0], link_scores[j, 1], link_scores[j, 2:] = LAST_RESORT, 0, -np.inf

        entity = entity_of[j] = j if chosen[j] == DUMMY else entity_of[chosen[j]]
        record, gap = records[entity], 0
        if record.size:
            earlier[j], gap = record.last, mention.sentence - mentions[record.last].sentence
        entities.add_member(record, j, mention, max(gap, 0))
        names.add_name(record, mention, facts)
