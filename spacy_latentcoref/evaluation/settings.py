"""What counts in a score. The command line reads this module at start, so it imports little."""

from dataclasses import dataclass
from enum import Enum

TRIALS = 9999  # of the randomization test


class Match(str, Enum):
    exact = "exact"
    head = "head"


@dataclass(frozen=True)
class Settings:
    keep_singletons: bool = False
    match: Match = Match.exact
    # Score only the entities of this type, such as "person".
    mention_type: str | None = None
    # Let a mention count in every entity that has it, as the CorefUD scorer does.
    keep_repeated: bool = False

    def __str__(self) -> str:
        parts = [
            f"{Match(self.match).value} match",
            "singletons kept" if self.keep_singletons else "no singletons",
        ]
        return ", ".join(parts + [f"only {self.mention_type} entities"] * bool(self.mention_type))


class Given(str, Enum):
    """What a pipeline gets of a corpus document."""

    tokens = "tokens"  # and speakers
    text = "text"
    annotations = "annotations"  # the pipeline adds only the layers that the corpus lacks
    parsed = "parsed"  # only the resolver runs
