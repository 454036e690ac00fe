"""What a feature set gives to a scorer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY, Arcs

if TYPE_CHECKING:
    from spacy_latentcoref.detector.classifier import Analysis
    from spacy_latentcoref.mentions.candidates import Candidates


@dataclass
class Features:
    """One row per mention, or per arc. Scorers ignore the rows of dummy arcs."""

    ids: np.ndarray  # int32 rows of a weight table
    vectors: np.ndarray  # float32; may have no columns

    @classmethod
    def of_ids(cls, ids: np.ndarray) -> "Features":
        return cls(ids, np.zeros((len(ids), 0), dtype=np.float32))


@dataclass
class ScorerInput:
    mentions: Features
    arcs: Arcs
    of_arcs: Features
    # Shared by all runs of arcs of a document, for what a scorer computes once per mention.
    cache: dict[str, Any]


class FeatureSet:
    """A subclass gives `for_arcs`, and may describe single mentions too."""

    # Stored with the weights. Any change to the features' meaning needs a new version.
    version = 1
    arc_rows = 1 << 22
    arc_dimensions = 0
    mention_rows = 1
    mention_dimensions = 0
    # The most Docs that it is worth preparing at once.
    batch_size = 1

    @contextmanager
    def prepared(self, docs: Sequence[Doc]) -> Iterator[None]:
        """Surrounds the work on a batch of Docs, for what is quicker to compute for all at once."""
        yield

    def start_training(self) -> None:
        """From now on the same Docs come again and again."""

    def fit_spans(self, analyses: Iterable["Analysis"], prefix: str) -> None:
        """Learn `revise_spans` from Docs with gold clusters, and the mentions found in them."""

    def revise_spans(
        self, mentions: Mentions, describe: Callable[["Candidates", np.ndarray], Mentions]
    ) -> Mentions:
        """A feature set that knows better than the parser may `describe` other spans."""
        return mentions

    def learnt(self) -> dict[str, np.ndarray]:
        """What `fit_spans` learnt. It is stored with the weights, and given back to `restore`."""
        return {}

    def restore(self, learnt: dict[str, np.ndarray]) -> None:
        raise ValueError(f"{type(self).__name__} learns nothing")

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
