"""Recall and precision errors as links, after Martschat and Strube (2015), section 6.

Recall errors are the edges of a gold entity's spanning tree that the system did not make.
Precision errors are the system's own links between mentions that do not corefer.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from spacy_latentcoref.corpora.chains import outer_first
from spacy_latentcoref.corpora.document import Range

NAME, NOUN, OTHER = "name", "noun", "other"
PRONOUN_CLASSES = ("I/you/we", "he/she", "it/they")
CLASSES = ("Both name", "Mixed", "Both noun", *PRONOUN_CLASSES, "Remaining")

# Gives NAME, NOUN, one of PRONOUN_CLASSES, or OTHER.
Kind = Callable[[Range], str]


class Link(NamedTuple):
    document: int  # counted from 0 in the order of adding
    anaphor: Range
    antecedent: Range
    link_class: str


@dataclass
class ErrorAnalysis:
    """Accumulates one system's documents. No mention may be in two clusters of one side."""

    documents: int = 0
    recall_errors: list[Link] = field(default_factory=list)
    precision_errors: list[Link] = field(default_factory=list)
    correct_links: Counter[str] = field(default_factory=Counter)
    # The recall errors of a system that joins nothing.
    upper_bound: Counter[str] = field(default_factory=Counter)
    # Links that the system did not record, and that went to the closest earlier mention instead.
    assumed_links: int = 0

    def add(
        self,
        key: Sequence[Sequence[Range]],
        response: Sequence[Sequence[Range]],
        kind: Kind,
        antecedents: Mapping[Range, Range] | None = None,
    ) -> None:
        """`antecedents` maps each anaphor to the antecedent that the system chose for it."""

        def link(anaphor: Range, antecedent: Range) -> Link:
            return Link(
                self.documents, anaphor, antecedent, _class(kind(anaphor), kind(antecedent))
            )

        antecedents = antecedents or {}
        in_key, in_response = entity_of(key), entity_of(response)
        for entity in key:
            self.recall_errors += [link(*edge) for edge in _missed(entity, in_response, kind)]
            self.upper_bound.update(link(*edge).link_class for edge in _missed(entity, {}, kind))
        for entity in response:
            for anaphor, antecedent in _own_tree(entity, antecedents):
                self.assumed_links += antecedents.get(anaphor) != antecedent
                made = link(anaphor, antecedent)
                if anaphor in in_key and in_key[anaphor] == in_key.get(antecedent):
                    self.correct_links[made.link_class] += 1
                else:
                    self.precision_errors.append(made)
        self.documents += 1

    def as_dict(self) -> dict[str, Any]:
        """This system's rows of the paper's Tables 2 ("overview"), 3 and 4."""
        missed = Counter(error.link_class for error in self.recall_errors)
        wrong = Counter(error.link_class for error in self.precision_errors)
        return {
            "overview": {
                "recall": {"errors": missed.total(), "max": self.upper_bound.total()},
                "precision": {"errors": wrong.total(), "max": (wrong + self.correct_links).total()},
            },
            "recall": {c: {"errors": missed[c], "max": self.upper_bound[c]} for c in CLASSES},
            "precision": {
                c: {"errors": wrong[c], "correct": self.correct_links[c]} for c in CLASSES
            },
        }


def entity_of(clusters: Sequence[Sequence[Range]]) -> dict[Range, int]:
    return {mention: index for index, cluster in enumerate(clusters) for mention in cluster}


def _missed(
    entity: Sequence[Range], in_response: Mapping[Range, int], kind: Kind
) -> Iterator[tuple[Range, Range]]:
    """The edges of the accessibility-based spanning tree that the response lacks."""
    reached: set[int] = set()
    closest_of_kind: dict[str, Range] = {}
    closest = None
    for mention in sorted(entity, key=outer_first):
        if closest is not None and in_response.get(mention) not in reached:
            if kind(mention) in (NAME, NOUN):
                yield mention, closest_of_kind.get(NAME) or closest_of_kind.get(NOUN) or closest
            else:
                yield mention, closest
        if mention in in_response:
            reached.add(in_response[mention])
        closest = closest_of_kind[kind(mention)] = mention


def _own_tree(
    entity: Sequence[Range], antecedents: Mapping[Range, Range]
) -> list[tuple[Range, Range]]:
    """The system's links, and links between neighbours where those leave the entity in pieces."""
    mentions = sorted(entity, key=outer_first)
    pieces = DisjointSet(mentions)
    own = [(m, antecedents[m]) for m in mentions if antecedents.get(m) in pieces]
    neighbours = [(later, earlier) for earlier, later in pairwise(mentions)]
    return [edge for edge in own + neighbours if pieces.merge(*edge)]


def _class(anaphor: str, antecedent: str) -> str:
    if anaphor in PRONOUN_CLASSES:
        return anaphor
    if {anaphor, antecedent} <= {NAME, NOUN}:
        return f"Both {anaphor}" if anaphor == antecedent else "Mixed"
    return "Remaining"
