"""What counts in a score. The command line reads this module at start, so it imports little."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

TRIALS = 9999  # of the randomization test
# What a pipeline gets of a corpus document, as `latentcoref evaluate --help` explains.
Given = Literal["tokens", "text", "annotations", "parsed"]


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
