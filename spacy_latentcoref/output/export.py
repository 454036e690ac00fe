"""Clusters as plain data."""

from typing import Any

from spacy.tokens import Span

from spacy_latentcoref.output.clusters import Cluster

JSON_FORMAT = 1


def clusters_to_json(text: str, clusters: list[Cluster]) -> dict[str, Any]:
    return {"format": JSON_FORMAT, "text": text, "clusters": [_cluster(c) for c in clusters]}


def _cluster(cluster: Cluster) -> dict[str, Any]:
    index = {mention: i for i, mention in enumerate(cluster)}
    mentions = [
        {
            **_place(mention.span),
            "head": mention.head.i,
            "type": mention.type,
            "antecedent": None if mention.antecedent is None else index[mention.antecedent],
            "probability": mention.probability,
            "alternatives": [
                {**_place(other.span), "probability": other.probability}
                for other in mention.alternatives
            ],
        }
        for mention in cluster
    ]
    return {"id": cluster.id, "name": cluster.name, "mentions": mentions}


def _place(span: Span) -> dict[str, Any]:
    return {
        "text": span.text,
        "start_char": span.start_char,
        "end_char": span.end_char,
        "start_token": span.start,
        "end_token": span.end,
    }
