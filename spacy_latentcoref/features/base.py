"""What a feature set gives to a scorer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.features.named import Selection
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY, Arcs


@dataclass
class Features:
    """One row per mention, or per arc. Scorers ignore the rows of dummy arcs."""

    ids: np.ndarray  # int32 rows of a weight table
    vectors: np.ndarray  # float32; may have no columns

    @classmethod
    def of_ids(cls, ids: np.ndarray) -> "Features":
        return cls(ids, np.zeros((len(ids), 0), dtype=np.float32))

    def take(self, rows: np.ndarray | slice) -> "Features":
        return Features(self.ids[rows], self.vectors[rows])


@dataclass
class ScorerInput:
    mentions: Features
    arcs: Arcs
    of_arcs: Features
    # In prediction, shared by all runs of a document's arcs, for what is computed once per mention.
    cache: dict[str, Any] = field(default_factory=dict)
    source: Mentions | None = None  # for an encoder, which reads the words
    # Where there are several runs: for each mention, the last anaphor that has an arc to it.
    last_uses: Callable[[], np.ndarray] = lambda: np.zeros(0, np.int64)


class FeatureSet:
    """A subclass gives `for_arcs`, and may describe single mentions too."""

    # For features that have no names: weights of another version are refused.
    version = 1
    # The named features that are computed, by their kind.
    used: Mapping[str, Selection] = {}
    arc_rows = 1 << 22
    arc_dimensions = 0
    mention_rows = 1
    mention_dimensions = 0

    def use(self, record: Mapping[str, Any]) -> None:
        """From now on compute the features that some weights record."""
        self.used = {kind: own.catalogue.recorded(record[kind]) for kind, own in self.used.items()}

    def for_mentions(self, mentions: Mentions) -> Features:
        return Features.of_ids(np.zeros((len(mentions), 0), dtype=np.int32))

    def for_arcs(self, mentions: Mentions, arcs: Arcs) -> Features:
        raise NotImplementedError

    def check(self, inputs: ScorerInput) -> None:
        """A subclass may be a user's own, and the compiled learners index without bounds checks."""
        ids, arcs = inputs.of_arcs.ids, inputs.arcs
        if ids.dtype == np.int32 and ids.ndim == 2 and len(ids) == len(arcs):
            # As unsigned numbers, negative ids are too large.
            highest = ids.view(np.uint32).max(axis=1, initial=0)
            if (highest[arcs.antecedent != DUMMY] < self.arc_rows).all():
                return
        raise LatentCorefError(
            f"{type(self).__name__} must give each arc one row of int32 ids from 0 to "
            f"{self.arc_rows - 1}. See docs/extending.md."
        )
