"""A teacher's beliefs as labels: for each mention, the likeliest entities and their shares."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from spacy_latentcoref import keys
from spacy_latentcoref.corpora.hosted import mention_at, type_of
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.scorers.instance import Labelling
from spacy_latentcoref.model.training.labels import TAUGHT, matched, meta_of, typed_ranges
from spacy_latentcoref.structures.arcs import DUMMY, RIGHT, UNKNOWN, WRONG, Arcs, Links
from spacy_latentcoref.syntax.forest import Forest

_NEW, _NONE = -1, -2  # in place of an entity's number
_OUTCOMES, _LEAST_SHARE = 3, 0.01


def teach(teacher: CorefModel, docs: Sequence[Doc]) -> None:
    """Write the teacher's clusters as the Docs' gold, and its doubts beside them."""
    with teacher.prepared(docs):
        for doc in docs:
            mentions = teacher.find_mentions(doc, Hints())
            links, entity = teacher.link(mentions), np.zeros(len(mentions), np.int64)
            ranges, entities = teacher.ranges(mentions) if len(mentions) else [], links.entities()
            types = list(map(type_of, typed_ranges(mentions)))
            for number, own in enumerate(entities):
                entity[own] = number
            for number, own in enumerate((own for own in entities if len(own) > 1), 1):
                key = f"{keys.CLUSTER_PREFIX}_{number}"
                doc.spans[key] = [Span(doc, *ranges[m]) for m in own]
                if any(types[m] for m in own):
                    doc.spans[key].attrs["types"] = [types[m] for m in own]
            outcomes, shares = _beliefs(links, entity, teacher.calibration.temperature)
            taught = {
                "ranges": mentions.spans.ranges(),
                "types": types,
                "entities": entity.tolist(),
                "outcomes": outcomes.tolist(),
                "shares": shares.round(3).tolist(),
            }
            doc.user_data[keys.DOCUMENT] = {"format": 1, "meta": {TAUGHT: taught}}


def _beliefs(links: Links, entity: np.ndarray, temperature: float) -> tuple[np.ndarray, np.ndarray]:
    """Both are (mentions, outcomes), the likeliest first."""
    others = np.column_stack([links.antecedent, links.alternatives])
    outcomes = np.column_stack([np.full(len(entity), _NEW), entity[others]])
    scores = links.scores.astype(np.float64) / temperature
    scores[:, 1:][others == DUMMY] = -np.inf
    shares = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    order = np.argsort(-shares, axis=1, kind="stable")[:, :_OUTCOMES]
    return np.take_along_axis(outcomes, order, 1), np.take_along_axis(shares, order, 1)


class Beliefs:
    """A teacher's, about a student's mentions. One that the teacher did not find starts anew."""

    def __init__(self, mentions: Mentions, forest: Forest) -> None:
        taught: dict[str, Any] = meta_of(mentions.doc)[TAUGHT]
        typed = zip_longest(taught["ranges"], taught.get("types", ()))
        rows = matched(mentions, forest, [[mention_at(a, b, own)] for (a, b), own in typed])
        # The row -1 is for those.
        self.entity = np.array([*taught["entities"], _NONE])[rows]
        self.outcomes = np.array([*taught["outcomes"], [_NEW] * _OUTCOMES])[rows]
        self.shares = np.array([*taught["shares"], np.eye(_OUTCOMES)[0]], np.float32)[rows]

    def labellings(self, rows: np.ndarray, arcs: Arcs) -> list[Labelling]:
        """Their weighted losses add up to the cross-entropy with the teacher's distribution."""
        entity = np.where(arcs.antecedent == DUMMY, _NEW, self.entity[rows][arcs.antecedent])
        found = []
        for outcome, share in zip(self.outcomes[rows].T, self.shares[rows].T, strict=True):
            labels = np.where(entity == outcome[arcs.anaphor], RIGHT, WRONG).astype(np.int8)
            labels[(share < _LEAST_SHARE)[arcs.anaphor]] = UNKNOWN
            found.append(Labelling(labels, share))
        return found
