"""From links between mentions to span groups on a Doc."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from spacy_latentcoref.keys import ATTRS_FORMAT
from spacy_latentcoref.mentions.properties import TYPE_NAMES
from spacy_latentcoref.scorers.confidence import Calibration
from spacy_latentcoref.structures.arcs import DUMMY, Links

# A runner-up below this is not worth storing.
_LEAST_ALTERNATIVE = 0.005


@dataclass
class Prediction:
    """One entity: its mentions' token ranges, and the attrs of its span group."""

    ranges: list[tuple[int, int]]
    attrs: dict[str, Any]


def predictions_of(
    mentions: np.ndarray, links: Links, calibration: Calibration, threshold: float, singletons: bool
) -> list[Prediction]:
    if not len(mentions) or (not singletons and links.antecedent.max() == DUMMY):
        return []
    link_probability, rival_probability = calibration(mentions, links)
    linked = (links.antecedent != DUMMY) & (link_probability >= threshold)
    links = replace(links, antecedent=np.where(linked, links.antecedent, DUMMY))
    ranges = list(zip(mentions["start"].tolist(), mentions["end"].tolist(), strict=True))
    heads, types = (mentions["head"] - mentions["start"]).tolist(), mentions["type"].tolist()
    antecedent, probability = links.antecedent.tolist(), link_probability.round(4).tolist()
    alternatives: dict[int, list[list[float]]] = {}
    rivals = (rival_probability >= _LEAST_ALTERNATIVE) & linked[:, None]
    for mention, rival, share in zip(
        rivals.nonzero()[0].tolist(),
        links.alternatives[rivals].tolist(),
        rival_probability[rivals].round(4).tolist(),
        strict=True,
    ):
        alternatives.setdefault(mention, []).append([*ranges[rival], share])

    predictions = []
    for members in links.entities():
        if len(members) == 1 and not singletons:
            continue
        place = {mention: index for index, mention in enumerate(members)}
        attrs = {
            "format": ATTRS_FORMAT,
            "heads": [heads[m] for m in members],
            "types": [TYPE_NAMES[types[m]] for m in members],
            "antecedents": [place.get(antecedent[m], -1) for m in members],
            "probabilities": [None, *(probability[m] for m in members[1:])],
            "alternatives": [alternatives.get(m, []) for m in members],
        }
        predictions.append(Prediction([ranges[m] for m in members], attrs))
    return predictions


def write_clusters(doc: Doc, predictions: list[Prediction], prefix: str) -> None:
    for key in list(doc.spans):
        if re.fullmatch(rf"{re.escape(prefix)}_[0-9]+", key):
            del doc.spans[key]
    for number, prediction in enumerate(predictions, 1):
        key = f"{prefix}_{number}"
        spans = [Span(doc, start, end) for start, end in prediction.ranges]
        doc.spans[key] = SpanGroup(doc, name=key, attrs=prediction.attrs, spans=spans)
