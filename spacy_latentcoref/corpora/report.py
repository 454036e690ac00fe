"""What a reader skipped, and what a format or a tokenisation could not hold."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from spacy_latentcoref.errors import LatentCorefWarning


@dataclass
class Report:
    """A count for each kind of thing that was left out, and the place of its first case."""

    counts: Counter[str] = field(default_factory=Counter)
    first_places: dict[str, str] = field(default_factory=dict)
    remedies: dict[str, str] = field(default_factory=dict)

    def add(self, kind: str, place: str, count: int = 1, remedy: str = "") -> None:
        if count:
            self.counts[kind] += count
            self.first_places.setdefault(kind, place)
            self.remedies[kind] = remedy and f". {remedy}"

    def lines(self) -> list[str]:
        return [
            f"Left out {kind}: {count:,} (first in {self.first_places[kind]}){self.remedies[kind]}"
            for kind, count in self.counts.items()
        ]

    def __str__(self) -> str:
        return "\n".join(self.lines())


@contextmanager
def reporting(report: Report | None) -> Iterator[Report]:
    """The caller's report. A caller that gave none gets a warning instead, if anything was lost."""
    own = Report()
    yield own if report is None else report
    if own.counts:
        warnings.warn(str(own), LatentCorefWarning, stacklevel=4)
