"""Decides an entity's name, aliases, type and gender, once.

The component stores them in `attrs["entity"]` of each cluster's span group. The view reads that,
and calls the same code for the groups that lack it.
"""

from spacy.tokens import Doc

from spacy_latentcoref.entities.record.clusters import Cluster, read_clusters
from spacy_latentcoref.entities.record.naming import Namer
from spacy_latentcoref.entities.record.traits import type_and_gender
from spacy_latentcoref.keys import RECORD
from spacy_latentcoref.text.facts import DocFacts


def store_records(doc: Doc, prefix: str) -> None:
    source = DocFacts(doc)
    clusters = read_clusters(source, prefix, links=False)
    complete(clusters, source)
    for cluster in clusters:
        doc.spans[f"{prefix}_{cluster.id}"].attrs[RECORD] = cluster.record


def complete(clusters: list[Cluster], source: DocFacts) -> None:
    """Give each cluster its record: the stored one, unless it rests on a group that has changed."""
    stored = {cluster.id for cluster in clusters if cluster.record}
    # "Mia's key" is out of date once the user has edited or deleted the group of "her".
    lacking = [c for c in clusters if not (c.record and stored.issuperset(c.record["includes"]))]
    for cluster in clusters:
        if record := cluster.record:
            cluster.name, cluster.aliases = record["name"], list(record["aliases"])
            cluster.type, cluster.gender = record["type"], record["gender"]
            place = record["representative"]
            cluster.representative = None if place is None else cluster[place]
        else:
            cluster.type, cluster.gender = type_and_gender(cluster, source.doc.lang_)
    if not lacking:
        return
    namer = Namer(source, clusters, threshold=0.0)
    for cluster in lacking:
        entity = namer.entities[cluster[0]]
        naming = namer.name(entity)
        cluster.name, cluster.representative = (
            (naming.name.text, naming.mention) if naming else (None, None)
        )
        cluster.aliases = namer.aliases(entity)
        cluster.record = {
            "name": cluster.name,
            "aliases": list(cluster.aliases),
            "type": cluster.type,
            "gender": cluster.gender,
            "representative": naming and cluster.mentions.index(naming.mention),
            "includes": sorted({own.cluster.id for own in naming.includes}) if naming else [],
        }
