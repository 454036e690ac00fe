"""From links between mentions to span groups on a Doc."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from spacy_latentcoref.entities.chains import Revised
from spacy_latentcoref.entities.record.deciding import store_records
from spacy_latentcoref.keys import ATTRS_FORMAT
from spacy_latentcoref.mentions.hints import GENDERS, Hints
from spacy_latentcoref.mentions.properties import type_names
from spacy_latentcoref.model.scorers.confidence import Calibration
from spacy_latentcoref.model.scorers.reliability import Reliability
from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.text.documents.stamp import stamp

# A runner-up below this is not worth storing.
_LEAST_ALTERNATIVE = 0.005


@dataclass
class Prediction:
    """One entity: its mentions' token ranges, and the attrs of its span group."""

    ranges: list[tuple[int, int]]
    attrs: dict[str, Any]


def predictions_of(
    mentions: np.ndarray,
    links: Revised,
    calibration: Calibration,
    reliability: Reliability,
    threshold: float,
    singletons: bool,
    ranges_for: Callable[[list[int]], list[tuple[int, int]]] | None = None,
) -> list[Prediction]:
    """Where the mentions' ranges are not the table's, `ranges_for` gives them, and is told which
    are wanted."""
    is_bare = not (singletons or links.members or (links.antecedent != DUMMY).any())
    if is_bare or not len(mentions):
        return []
    link_probability, rival_probability = calibration(mentions, links)
    confidences = link_probability
    if reliability.coefficients:
        confidences = reliability(mentions, links, calibration.temperature)
    probability, confidence = link_probability.round(4).tolist(), confidences.round(4).tolist()
    for j, ruling in links.rulings.items():
        probability[j] = confidence[j] = ruling.probability
        rival_probability[j] = 0
    linked = (links.antecedent != DUMMY) & (np.array(probability) >= threshold)
    rivals = (rival_probability >= _LEAST_ALTERNATIVE) & linked[:, None]
    links = replace(links, antecedent=np.where(linked, links.antecedent, DUMMY))
    ranges = list(zip(mentions["start"].tolist(), mentions["end"].tolist(), strict=True))
    plurals = {j: own for j, own in links.members.items() if own.ruling.probability >= threshold}
    # A plural and its members are written even if each is mentioned once.
    needed = {m for j, own in plurals.items() for m in (j, *own.mentions)}
    entities = [own for own in links.entities() if singletons or len(own) > 1 or own[0] in needed]
    wanted = [*chain.from_iterable(entities), *links.alternatives[rivals].tolist()]
    if ranges_for and wanted and (moved := ranges_for(wanted)) != ranges:
        ranges = _in_order(moved, ranges, entities)
        entities.sort(key=lambda own: _place(ranges[own[0]]))
    heads, types = mentions["head"].tolist(), type_names(mentions)
    antecedent = links.antecedent.tolist()
    alternatives: dict[int, list[list[float]]] = {}
    for mention, rival, share in zip(
        rivals.nonzero()[0].tolist(),
        links.alternatives[rivals].tolist(),
        rival_probability[rivals].round(4).tolist(),
        strict=True,
    ):
        alternatives.setdefault(mention, []).append([*ranges[rival], share])

    numbers = {m: n for n, own in enumerate(entities, 1) for m in own} if plurals else {}
    predictions, hinted = [], mentions["hinted_gender"].tolist()
    for own in entities:
        place = {mention: index for index, mention in enumerate(own)}
        attrs = {
            "format": ATTRS_FORMAT,
            "heads": [heads[m] - ranges[m][0] for m in own],
            "types": [types[m] for m in own],
            "antecedents": [place.get(antecedent[m], -1) for m in own],
            "probabilities": [None, *(probability[m] for m in own[1:])],
            "alternatives": [alternatives.get(m, []) for m in own],
        }
        if reliability.coefficients:
            attrs["confidences"] = [None, *(confidence[m] for m in own[1:])]
        if reliability.threshold is not None:
            attrs["threshold"] = reliability.threshold
        if gender := next(filter(None, (hinted[m] for m in own)), 0):
            attrs["gender"] = next(name for name, value in GENDERS.items() if value == gender)
        if plural := plurals.get(own[0]):
            attrs["members"] = [numbers[m] for m in plural.mentions]
            attrs["members_probability"] = plural.ruling.probability
        predictions.append(Prediction([ranges[m] for m in own], attrs))
    return predictions


def _in_order(
    moved: list[tuple[int, int]], parsed: list[tuple[int, int]], entities: list[list[int]]
) -> list[tuple[int, int]]:
    """Two mentions of an entity that would change places keep the parser's ranges."""
    ranges = list(moved)
    for own in entities:
        while crossed := [p for p in pairwise(own) if _place(ranges[p[0]]) > _place(ranges[p[1]])]:
            for mention in chain.from_iterable(crossed):
                ranges[mention] = parsed[mention]
    return ranges


def _place(span: tuple[int, int]) -> tuple[int, int]:
    return span[0], -span[1]


def add_hinted_names(predictions: list[Prediction], mentions: np.ndarray, hints: Hints) -> None:
    """The first entry of an `aliases` hint is its entity's name."""
    hinted = mentions[mentions["alias"] > 0][["start", "end", "alias"]].tolist()
    names = {(start, end): hints.first_name(alias) for start, end, alias in hinted}
    for prediction in predictions if names else ():
        if name := next(filter(None, map(names.get, prediction.ranges)), None):
            prediction.attrs["name"] = name


def write_clusters(doc: Doc, predictions: list[Prediction], prefix: str) -> None:
    for key in list(doc.spans):
        if re.fullmatch(rf"{re.escape(prefix)}_[0-9]+", key):
            del doc.spans[key]
    for number, prediction in enumerate(predictions, 1):
        key = f"{prefix}_{number}"
        spans = [Span(doc, start, end) for start, end in prediction.ranges]
        if number == len(predictions):
            stamp(spans[-1])
        doc.spans[key] = SpanGroup(doc, name=key, attrs=prediction.attrs, spans=spans)
    if predictions:
        store_records(doc, prefix)
