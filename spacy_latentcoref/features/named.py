"""Features by name. Weights record those that they learnt from, and get exactly those on loading.

A feature never changes its meaning. To mend one, add the mended one under a new name and mark the
old one `retired`: older weights still get it, and new training leaves it out.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from spacy_latentcoref.errors import LatentCorefError

# The size of a feature whose values are unbounded, and share the rows of one table by hashing.
HASHED = 0


class Feature(NamedTuple):
    name: str
    size: int  # its values are from 0 to one less than this
    meaning: str
    retired: bool = False


class Catalogue:
    """All the features of one kind that this release computes."""

    def __init__(self, *features: Feature) -> None:
        self.features = features
        # Compiled code writes each value to the field of its name.
        self.dtype = np.dtype([(feature.name, np.int64) for feature in features])

    def current(self, among: Iterable[Feature] | None = None) -> "Selection":
        """What new training uses."""
        wanted = self.features if among is None else among
        return Selection(self, [feature for feature in wanted if not feature.retired])

    def recorded(self, record: Iterable[Sequence[Any]]) -> "Selection":
        known = {(feature.name, feature.size): feature for feature in self.features}
        for name, size in record:
            if (name, size) not in known:
                raise LatentCorefError(
                    f'They use the feature "{name}" of size {size}, which this release does not '
                    "have. Upgrade spacy-latentcoref."
                )
        return Selection(self, [known[name, size] for name, size in record])

    def blank(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The same memory twice: as records to write by name, and as (count, features)."""
        values = np.zeros((count, len(self.features)), np.int64)
        return values.ravel().view(self.dtype), values


class Selection:
    """The features of a catalogue that some weights use, in the order of the weights' rows."""

    def __init__(self, catalogue: Catalogue, features: Sequence[Feature]) -> None:
        self.catalogue, self.features = catalogue, features
        self.columns = np.array(list(map(catalogue.features.index, features)), np.int64)
        ends = np.cumsum([0, *(feature.size for feature in features)], dtype=np.int64)
        self.offsets, self.rows = ends[:-1], int(ends[-1])

    def __len__(self) -> int:
        return len(self.features)

    def record(self) -> list[list[Any]]:
        return [[feature.name, feature.size] for feature in self.features]
