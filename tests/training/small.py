"""A corpus that trains in a moment, from the project's sample texts."""

from functools import cache
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from scripts.expand_sample import SAMPLE, build
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.evaluation.metrics import Scores

CONFIGS = Path(__file__).parents[2] / "configs"
PART = "initialize.components.latent_coref"


@cache
def records(split):
    short = [record for record in build(SAMPLE, copies=1)[split] if len(record["text"]) < 200]
    return short[:60]


def annotated(make_doc, record, prefix="coref_clusters"):
    doc = make_doc(record["text"])
    for number, cluster in enumerate(record["clusters"], 1):
        doc.spans[f"{prefix}_{number}"] = [doc.char_span(*mention) for mention in cluster]
    return doc


_stored = {}


def gold(parser, split="train"):
    """New copies of the parsed Docs with their clusters."""
    if split not in _stored:
        _stored[split] = DocBin(docs=[annotated(parser, record) for record in records(split)])
    return list(_stored[split].get_docs(parser.vocab))


def write(docs, path):
    DocBin(docs=docs, store_user_data=True).to_disk(path)
    return str(path)


def config(variant, train, **overrides):
    """One of the project's configs, with a small table of weights and few epochs."""
    loaded = spacy.util.load_config(CONFIGS / f"{variant}.cfg")
    features = loaded["initialize"]["components"]["latent_coref"].get("features", {})
    if "PaperFeatures" in features.get("@misc", ""):
        features["bits"] = 16
    overrides = {"paths.train": str(train), "training.max_epochs": 3, **overrides}
    return spacy.util.load_config_from_str(loaded.to_str(interpolate=False), overrides=overrides)


def conll(component, docs):
    scores = Scores()
    for doc in docs:
        scores.add(clusters_of(doc), clusters_of(component(doc.copy()), component.prefix))
    return scores.as_dict()["conll"]
