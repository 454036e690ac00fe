"""Moves the edges of mentions that the parser cut in the wrong place.

A small network scores each word near a mention's head as its first word, and as its last.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from spacy_latentcoref.encoder.edges import BITS, SIDES, Edges
from spacy_latentcoref.encoder.encoding import Encoding, Selection
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.syntax.tokens import Tokens

Parameters = dict[str, np.ndarray]
_WIDTH = 48
# Mentions scored at a time, and the fewest decisions in a step of training.
_SCORED, _LEARNT = 2_000, 100


@dataclass
class Choices:
    """The options of some mentions. Each mention has two decisions, whose options are together."""

    states: np.ndarray  # of the words that the options involve
    words: np.ndarray  # (options, 3) rows of `states`: the head, the edge and the word outside
    side: np.ndarray
    ids: np.ndarray
    attention: np.ndarray
    is_parsed: np.ndarray
    opens: np.ndarray  # flags each decision's first option
    right: np.ndarray  # in training

    @classmethod
    def of(cls, edges: Edges, encoding: Encoding, right: np.ndarray) -> "Choices":
        used, words = np.unique(edges.words, return_inverse=True)
        opens = np.diff(edges.decision, prepend=-1) != 0
        features = edges.side, edges.ids, edges.attention, edges.is_parsed
        return cls(encoding.states[used], words.reshape(-1, 3), *features, opens, right)

    @classmethod
    def joined(cls, several: list["Choices"]) -> "Choices":
        firsts = np.cumsum([0, *(len(own.states) for own in several)])
        moved = [replace(own, words=own.words + firsts[k]) for k, own in enumerate(several)]
        return cls(*map(np.concatenate, zip(*(vars(own).values() for own in moved), strict=True)))


def shapes(selection: Selection, width: int) -> dict[str, tuple[int, ...]]:
    """The start and the end each have a hidden layer of their own."""
    sides = len(SIDES)
    return {
        "states": (len(selection.layers) * width, 3 * sides * _WIDTH),
        "attention": (4 * len(selection.heads), sides * _WIDTH),
        "table": (1 << BITS, _WIDTH),
        "output": (_WIDTH, sides),
    }


def best_ranges(
    parameters: Parameters, tokens: Tokens, spans: Candidates, encoding: Encoding, fixed: np.ndarray
) -> np.ndarray:
    """Each mention's start and end. No two mentions get the same."""
    from spacy_latentcoref.encoder.edge_network import scores

    parsed = np.stack([spans.start, spans.end], axis=1)
    ranges, free = parsed.copy(), np.flatnonzero(~fixed)
    for first in range(0, len(free), _SCORED):
        rows = free[first : first + _SCORED]
        edges = Edges.of(tokens, spans.take(rows), encoding)
        if len(edges):
            scored = scores(parameters, Choices.of(edges, encoding, edges.is_parsed))
            order = np.lexsort((-scored, edges.decision))
            best = edges.take(order[np.diff(edges.decision, prepend=-1) != 0])
            ranges[rows[best.mention], best.side] = best.bound
    while True:
        _, owner, counts = np.unique(ranges, axis=0, return_inverse=True, return_counts=True)
        clashes = (counts[owner.ravel()] > 1) & (ranges != parsed).any(axis=1)
        if not clashes.any():
            return ranges
        ranges[clashes] = parsed[clashes]


def lesson(
    tokens: Tokens, spans: Candidates, encoding: Encoding, gold: np.ndarray
) -> Choices | None:
    """The decisions whose right answer, by the mentions' `gold` ranges, is among their options."""
    edges = Edges.of(tokens, spans, encoding)
    right = edges.bound == gold[edges.mention, edges.side]
    kept = np.isin(edges.decision, edges.decision[right])
    return Choices.of(edges.take(kept), encoding, right[kept]) if kept.any() else None


def in_batches(lessons: Iterable[Choices]) -> Iterator[Choices]:
    batch, size = [], 0
    for own in lessons:
        batch.append(own)
        size += own.opens.sum()
        if size >= _LEARNT:
            yield Choices.joined(batch)
            batch, size = [], 0
    if batch:
        yield Choices.joined(batch)
