"""A corpus that trains in a moment, from the project's sample texts."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import spacy
from spacy.tokens import DocBin

from scripts.expand_sample import SAMPLE, build
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.evaluation.metrics import Scores
from spacy_latentcoref.languages.lexicon import DIMENSIONS, FEMININE, MASCULINE, Lexicon
from spacy_latentcoref.util.symbols import symbols

CONFIGS = Path(__file__).parents[2] / "configs"
PART = "initialize.components.latent_coref"
# For tests in which the trained detector plays no part.
ALL_NP = {"@misc": "latentcoref.AllNP.v1"}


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


@cache
def _folder():
    return TemporaryDirectory(prefix="latentcoref-tests-")


@cache
def corpus(parser, split="train"):
    return write(gold(parser, split), Path(_folder().name) / f"{split}.spacy")


@cache
def lexicon():
    """Of four words, since packing the real one takes longer than the training."""
    columns = {
        "natural_gender": np.array([FEMININE, MASCULINE, FEMININE, MASCULINE]),
        "vector_row": np.array([1, 2, 1, 2]),
    }
    words = symbols(["woman", "man", "sister", "brother"])
    path = Path(_folder().name) / "lexicon.npz"
    Lexicon.from_columns(words, columns, 127 * np.eye(2, DIMENSIONS)).to_bundle().write(path)
    return str(path)


def config(variant, train, **overrides):
    """One of the project's configs, with small tables of weights and few epochs."""
    loaded = spacy.util.load_config(CONFIGS / f"{variant}.cfg")
    parts = loaded["initialize"]["components"]["latent_coref"]
    parts["lexicon"] = lexicon()
    features = parts.setdefault("features", {"@misc": "latentcoref.RichFeatures.v1"})
    if "PaperFeatures" in features["@misc"]:
        features["bits"] = 14
    if "RichFeatures" in features["@misc"]:
        features["bits"] = 9
        widths = {"mention_width": 8, "arc_width": 8, "context_width": 8, "learn_rate": 0.03}
        parts["scorer"] = {"@architectures": "latentcoref.NetworkScorer.v1", **widths}
    overrides = {"paths.train": str(train), "training.max_epochs": 4, **overrides}
    return spacy.util.load_config_from_str(loaded.to_str(interpolate=False), overrides=overrides)


@cache
def tiny(parser, variant):
    """A trained pipeline that tests share, and so leave as it is."""
    return loop.train(config(variant, corpus(parser)))


def conll(component, docs):
    scores = Scores()
    for doc in docs:
        scores.add(clusters_of(doc), clusters_of(component(doc.copy()), component.prefix))
    return scores.as_dict()["conll"]
