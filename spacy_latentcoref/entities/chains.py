"""Links as rules make and revise them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_latentcoref.structures.arcs import DUMMY, Links

Pair = tuple[int, int]


class Ruling(NamedTuple):
    """A link that a rule made."""

    rule: str
    probability: float


SURE = Ruling("", 1.0)


class Members(NamedTuple):
    """A mention of each entity that a plural stands for."""

    mentions: tuple[int, ...]
    ruling: Ruling


@dataclass
class Revised(Links):
    """The scores are the decoder's, and say nothing of a link in `rulings`."""

    rulings: dict[int, Ruling] = field(default_factory=dict)
    members: dict[int, Members] = field(default_factory=dict)  # by a plural's first mention


@dataclass
class Chains:
    """Each mention's antecedent, which comes before it, and the probability of that link."""

    antecedent: list[int]
    probability: list[float]
    # The decoder's runners-up: a mention, an earlier one, and the probability of their link.
    rivals: list[tuple[int, int, float]] = field(default_factory=list)
    rulings: dict[int, Ruling] = field(default_factory=dict)
    members: dict[int, Members] = field(default_factory=dict)
    ruling: Ruling = SURE  # of the rule that is at work

    def link(self, mention: int, antecedent: int, ruling: Ruling | None = None) -> None:
        """A link that the user's hints demand stays as it is."""
        if self.rulings.get(mention) is not SURE:
            self.antecedent[mention], self.rulings[mention] = antecedent, ruling or self.ruling
            self.probability[mention] = self.rulings[mention].probability
            self.members.pop(mention, None)

    def cut(self, mention: int) -> None:
        self.link(mention, DUMMY)

    def remove(self, mentions: set[int]) -> None:
        """Leave these mentions alone. The rest of each entity stays together."""
        # For a removed mention: the one that takes its place, and the probability of the way there.
        heirs: dict[int, tuple[int, float]] = {}
        first_staying: dict[int, int] = {}
        for j, i in enumerate(self.antecedent if mentions else ()):
            heir, way = heirs.get(i, (i, 1.0))
            way *= self.probability[j]
            if j in mentions:
                heirs[j] = (j, 1.0) if i == DUMMY else (heir, way)
                self.cut(j)
            elif heir in mentions and first_staying.setdefault(heir, j) == j:
                self.cut(j)
            elif i in mentions:
                self.link(j, first_staying.get(heir, heir), Ruling("", round(way, 4)))

    def roots(self) -> list[int]:
        """The first mention of each mention's entity."""
        roots: list[int] = []
        for mention, antecedent in enumerate(self.antecedent):
            roots.append(mention if antecedent == DUMMY else roots[antecedent])
        return roots


class Partition:
    """Disjoint sets of mentions, each known by its first. No set gets both of a pair in `apart`,
    nor two different `aliases`, which are given by mention."""

    def __init__(self, aliases: Iterable[Pair], apart: Iterable[Pair] = ()) -> None:
        self.aliases, self._earlier = dict(aliases), dict[int, int]()
        self._rivals: dict[int, list[int]] = defaultdict(list)
        for i, j in apart:
            self._rivals[i].append(j)
            self._rivals[j].append(i)

    def first(self, mention: int) -> int:
        earlier = self._earlier
        while (step := earlier.get(mention, mention)) != mention:
            earlier[mention] = earlier.get(step, step)
            mention = step
        return mention

    def join(self, one: int, other: int) -> Pair | None:
        """The first mentions of the two sets, in order. None if they are one, or cannot be."""
        first, second = sorted((self.first(one), self.first(other)))
        small, large = sorted((first, second), key=lambda own: len(self._rivals[own]))
        aliases = {self.aliases[own] for own in (first, second) if own in self.aliases}
        if first == second or len(aliases) > 1 or large in map(self.first, self._rivals[small]):
            return None
        self._rivals[large] += self._rivals[small]
        self._earlier[second], self._rivals[first] = first, self._rivals[large]
        self.aliases.update((first, alias) for alias in aliases)
        return first, second
