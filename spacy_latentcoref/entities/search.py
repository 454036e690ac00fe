"""The steps by which the entity-mention structure decides one mention after another.

A scorer takes each mention of a run through `propose` and `describe`, writes the totals of its
options, and calls `decide`. So the search knows nothing of how a hyperedge is scored.
"""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from spacy_latentcoref.entities import hyperedges, impossible, records
from spacy_latentcoref.entities.constraints import contradicts_hints
from spacy_latentcoref.features.named import Selection
from spacy_latentcoref.structures.arcs import (
    DUMMY,
    RIGHT,
    UNKNOWN,
    WRONG,
    Links,
    ScoredArcs,
)
from spacy_latentcoref.util.jit import jit


class Vetoes(NamedTuple):
    """The rules that work during decoding."""

    other_name: bool
    other_sex: bool
    one_person: bool
    # Mention `j` joins the entity of none of `apart[offsets[j] : offsets[j + 1]]`.
    offsets: np.ndarray
    apart: np.ndarray

    @classmethod
    def of(cls, n_mentions: int, rules: Container, pairs: list[tuple[int, int]]) -> "Vetoes":
        """`rules` are the functions that apply, and `pairs` cannot be one entity."""
        tests = impossible.is_other_name, impossible.is_other_sex, impossible.is_one_person
        earlier, later = np.sort(np.array(pairs, np.int64).reshape(-1, 2)).T
        order = later.argsort()
        offsets = later[order].searchsorted(np.arange(n_mentions + 1))
        return cls._make((*(test in rules for test in tests), offsets, earlier[order]))


class Built(NamedTuple):
    """The entities so far, for a whole document."""

    mentions: np.ndarray
    entities: np.ndarray  # an entity's record is at the index of its first mention
    entity_of: np.ndarray
    earlier: np.ndarray  # each mention's predecessor in its entity
    vetoes: Vetoes

    @classmethod
    def start(cls, mentions: np.ndarray, vetoes: Vetoes | None = None) -> "Built":
        vetoes = vetoes or Vetoes.of(len(mentions), (), [])
        entities = np.zeros(len(mentions), dtype=records.ENTITY)
        entity_of, earlier = np.full((2, len(mentions)), -1)
        return cls(mentions, entities, entity_of, earlier, vetoes)


class Run(NamedTuple):
    """The scored arcs of some consecutive mentions."""

    first: int
    offsets: np.ndarray
    antecedent: np.ndarray
    scores: np.ndarray
    dummy_bias: float
    labels: np.ndarray  # empty outside training


class Options(NamedTuple):
    """For each mention of a run: its dummy arc, the best arc into each competing entity, and in
    training a right arc if none of those is right."""

    arcs: np.ndarray  # (mentions, width + 2)
    competing: np.ndarray
    counts: np.ndarray  # with the arc added in training
    labels: np.ndarray
    features: np.ndarray  # (mentions, width + 2, features): rows of the scorer's table


class Chosen(NamedTuple):
    """The arrays of `Links`."""

    antecedent: np.ndarray
    alternatives: np.ndarray
    scores: np.ndarray


class Wanted(NamedTuple):
    """The features that a scorer uses, and room to compute them in."""

    records: np.ndarray
    values: np.ndarray
    columns: np.ndarray
    offsets: np.ndarray


def steps(
    built: Built, scored: ScoredArcs, labels: np.ndarray, links: Links, width: int, used: Selection
) -> tuple[Built, Run, Options, Wanted, Chosen]:
    """What the steps below take, for one run."""
    arcs = scored.arcs
    shape = (arcs.n_anaphors, width + 2)
    counts = np.empty((2, arcs.n_anaphors), np.int64)
    features = np.empty((*shape, len(used)), np.int32)
    return (
        built,
        Run(arcs.first, arcs.offsets, arcs.antecedent, scored.scores, scored.dummy_bias, labels),
        Options(
            np.empty(shape, np.int64), counts[0], counts[1], np.empty(shape, np.int8), features
        ),
        Wanted(*used.catalogue.blank(1), used.columns, used.offsets),
        Chosen(links.antecedent, links.alternatives, links.scores),
    )


@jit
def propose(built: Built, run: Run, options: Options, k: int) -> None:
    """The best arc into each of the best entities that mention `k` may join, in order of score."""
    j, low, high, scores = run.first + k, run.offsets[k], run.offsets[k + 1], run.scores
    entity_of, own, width = built.entity_of, options.arcs[k], options.arcs.shape[1] - 2
    own[0], count = low, 1
    for arc in range(low + 1, high):
        if scores[arc] == -np.inf or (count > width and scores[arc] <= scores[own[width]]):
            continue
        entity = entity_of[run.antecedent[arc]]
        place = 1
        while place < count and entity_of[run.antecedent[own[place]]] != entity:
            place += 1
        if place < count and scores[arc] <= scores[own[place]]:
            continue
        if place == count and _is_vetoed(built, j, entity):
            continue
        place = min(place, width)
        count = max(count, place + 1)
        while place > 1 and scores[arc] > scores[own[place - 1]]:
            own[place] = own[place - 1]
            place -= 1
        own[place] = arc
    options.competing[k] = options.counts[k] = count
    if len(run.labels):
        _label(entity_of, run, options, k)


@jit
def _is_vetoed(built: Built, j: int, first: int) -> bool:
    """Whether mention `j` cannot join the entity that starts with mention `first`."""
    table, entity, vetoes = built.mentions, built.entities[first], built.vetoes
    if contradicts_hints(table[j], entity):
        return True
    if table[j].alias and table[j].alias == entity.alias:
        return False
    for k in range(vetoes.offsets[j], vetoes.offsets[j + 1]):
        if built.entity_of[vetoes.apart[k]] == first:
            return True
    if vetoes.other_name and impossible.is_other_name(table[j], entity):
        return True
    if vetoes.other_sex and impossible.is_other_sex(table, j, entity):
        return True
    return vetoes.one_person and impossible.is_one_person(table, built.entity_of, j, entity)


@jit
def _label(entity_of: np.ndarray, run: Run, options: Options, k: int) -> None:
    """An entity is right if any arc into it is."""
    low, count, own, out = run.offsets[k], options.counts[k], options.arcs[k], options.labels[k]
    out[0], missed, found = run.labels[low], -1, run.labels[low] == RIGHT
    for place in range(1, count):
        out[place] = UNKNOWN
    for arc in range(low + 1, run.offsets[k + 1]):
        label = run.labels[arc]
        if label == RIGHT and (missed < 0 or run.scores[arc] > run.scores[missed]):
            missed = arc
        for place in range(1, count):
            if entity_of[run.antecedent[own[place]]] == entity_of[run.antecedent[arc]]:
                if label == RIGHT:
                    out[place], found = RIGHT, True
                elif label == WRONG and out[place] != RIGHT:
                    out[place] = WRONG
    if not found and missed >= 0:
        own[count], out[count], options.counts[k] = missed, RIGHT, count + 1


@jit
def describe(built: Built, run: Run, options: Options, wanted: Wanted, k: int) -> None:
    j, ids, width = run.first + k, options.features[k], options.arcs.shape[1] - 2
    own_class = hyperedges.CLASS_OF_FORM[built.mentions[j].form]
    for f in range(len(wanted.columns)):
        ids[0, f] = wanted.offsets[f] + hyperedges.NEW_ENTITY * hyperedges.BLOCK + own_class
    for place in range(1, options.counts[k]):
        i = run.antecedent[options.arcs[k, place]]
        entity, rank = built.entities[built.entity_of[i]], min(place, width) - 1
        hyperedges.describe(built.mentions, built.earlier, j, i, entity, rank, wanted.records[0])
        for f in range(len(wanted.columns)):
            value = wanted.values[0, wanted.columns[f]]
            ids[place, f] = wanted.offsets[f] + own_class * hyperedges.BLOCK + value


@jit
def decide(
    built: Built, run: Run, options: Options, totals: np.ndarray, chosen: Chosen, k: int
) -> None:
    """Take the option with the best total, note its rivals, and put the mention in its entity."""
    j, own, competing = run.first + k, options.arcs[k], options.competing[k]
    scores, rivals, rank = chosen.scores[j], chosen.alternatives[j], 0
    scores[0] = totals[0]
    for turn in range(competing - 1):
        best = 1
        for place in range(2, competing):
            if totals[place] > totals[best]:
                best = place
        if turn == 0 and float(totals[best]) > float(totals[0]) + run.dummy_bias:
            chosen.antecedent[j], scores[1] = run.antecedent[own[best]], totals[best]
        elif rank < len(rivals):
            rivals[rank], scores[2 + rank] = run.antecedent[own[best]], totals[best]
            rank += 1
        totals[best] = -np.inf
    _join(built, j, chosen.antecedent[j])


@jit
def _join(built: Built, j: int, antecedent: int) -> None:
    built.entity_of[j] = j if antecedent == DUMMY else built.entity_of[antecedent]
    mention, entity, gap = built.mentions[j], built.entities[built.entity_of[j]], 0
    if entity.size:
        built.earlier[j] = entity.last
        gap = max(mention.sentence - built.mentions[entity.last].sentence, 0)
    records.add_member(entity, j, mention, gap)
    impossible.add_member(entity, built.mentions, j)
