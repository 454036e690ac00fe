"""Clusters as plain data."""

from typing import Any

from spacy.tokens import Span

from spacy_latentcoref.entities.record.clusters import Cluster
from spacy_latentcoref.keys import ENTITY_ID
from spacy_latentcoref.output.quotations import Quotation

JSON_FORMAT = 1


def clusters_to_json(
    text: str, clusters: list[Cluster], quotations: list[Quotation]
) -> dict[str, Any]:
    return {
        "format": JSON_FORMAT,
        "text": text,
        "clusters": [_cluster(cluster, text) for cluster in clusters],
        "quotations": [_quotation(quotation, text) for quotation in quotations],
    }


def _cluster(cluster: Cluster, text: str) -> dict[str, Any]:
    index = {mention: i for i, mention in enumerate(cluster)}
    mentions = [
        {
            **_place(mention.span, text),
            "head": mention.head.i,
            "type": mention.type,
            "antecedent": None if mention.antecedent is None else index[mention.antecedent],
            "probability": mention.probability,
            "alternatives": [
                {**_place(other.span, text), "probability": other.probability}
                for other in mention.alternatives
            ],
        }
        for mention in cluster
    ]
    return {
        "id": cluster.id,
        "name": cluster.name,
        "type": cluster.type,
        "gender": cluster.gender,
        "aliases": cluster.aliases,
        "members": [member.id for member in cluster.members],
        "mentions": mentions,
    } | ({ENTITY_ID: cluster.entity_id} if cluster.entity_id else {})


def _quotation(quotation: Quotation, text: str) -> dict[str, Any]:
    def party(cluster: Cluster | None) -> dict[str, Any] | None:
        return None if cluster is None else {"id": cluster.id, "name": cluster.name}

    parties = {"speaker": party(quotation.speaker), "addressee": party(quotation.addressee)}
    return _place(quotation.span, text) | parties


def _place(span: Span, text: str) -> dict[str, Any]:
    return {
        "text": text[span.start_char : span.end_char],
        "start_char": span.start_char,
        "end_char": span.end_char,
        "start_token": span.start,
        "end_token": span.end,
    }
