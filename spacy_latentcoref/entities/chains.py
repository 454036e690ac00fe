"""Decoded links as plain lists, which rules can revise."""

from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_latentcoref.structures.arcs import DUMMY


class Choice(NamedTuple):
    mention: int
    antecedents: tuple[int, ...]
    probability: float


@dataclass
class Chains:
    """Each mention's antecedent, which comes before it, and the probability of that link."""

    antecedent: list[int]
    probability: list[float]
    # For the first mention of a plural: a mention of each entity that it stands for.
    members: dict[int, Choice] = field(default_factory=dict)

    def roots(self) -> list[int]:
        """The first mention of each mention's entity."""
        roots: list[int] = []
        for mention, antecedent in enumerate(self.antecedent):
            roots.append(mention if antecedent == DUMMY else roots[antecedent])
        return roots
