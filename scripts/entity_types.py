"""Trains the model of English entities' types, and scores it on predicted clusters.

A cluster's right type is that of most of its mentions: by the gold mention with the same head in
GUM and LitBank, and by its name in `work`, whose labels are in assets/types.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import srsly
from scipy.sparse import diags, vstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from spacy.tokens import Doc

from scripts import type_litbank
from scripts.project import corpora
from scripts.project.settings import Settings
from spacy_latentcoref.corpora.docs import add_gold
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import read
from spacy_latentcoref.entities.record import types
from spacy_latentcoref.entities.record.clusters import Cluster
from spacy_latentcoref.evaluation.predictions import predict
from spacy_latentcoref.output.view import CorefView
from spacy_latentcoref.pipeline.loading import load_pipeline
from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.weights.finder import PACKAGED

LABELS = Path(__file__).parents[1] / "assets/types"
GOLD = "gold"
_MAIN_TYPES = ("person", "organisation", "place")
_LEAST_EXAMPLES = 3
_REGULARISATION = 10
# The weight of an entity without a name.
_NOUNS = 0.5
# Of so many such entities one is enough.
_NOUNS_LEFT_OUT = 6
# The weights of an example as it is, without entities, and without a parse as well.
_VARIANTS = {(): 1.0, types.RECOGNISED: 0.2, (*types.RECOGNISED, *types.PARSED): 0.2}


class Example(NamedTuple):
    type: str | None
    found: str | None  # by the packaged model
    name: str | None  # if it is a proper one
    size: int
    evidence: list[tuple[list[types.Clue], float]]


def _example(cluster: Cluster, kind: str | None) -> Example:
    """A list such as "Ida and Bo" is not one named entity."""
    own = cluster.representative
    is_named = (
        cluster.aliases
        and own
        and not any(t.i < own.span.end for t in own.head.conjuncts if t.i > own.head.i)
    )
    name = cluster.name if is_named else None
    return Example(kind, cluster.type, name, len(cluster), types.evidence(cluster))


def by_heads(docs: Iterable[Doc], gold_too: bool = False) -> Iterator[Example]:
    """`gold_too` adds the corpus's own named entities, of which the detector drops some."""
    for doc in docs:
        gold = CorefView(doc, GOLD)
        # Of a head's mentions, the shortest comes last.
        at = {m.head.i: m.cluster.type for m in gold.mentions if m.span.label}
        for cluster in [*CorefView(doc), *(own for own in gold if gold_too and own.aliases)]:
            said = [mention for mention in cluster if not mention.is_pronoun] or cluster.mentions
            found = Counter(at[mention.head.i] for mention in said if mention.head.i in at)
            if found:
                yield _example(cluster, found.most_common(1)[0][0])


def by_names(docs: Iterable[Doc], split: str) -> Iterator[Example]:
    listed = json.loads((LABELS / f"{split}.json").read_text("utf-8"))
    labels = {name: types.TYPE_OF_LABEL.get(kind, kind) for kind in listed for name in listed[kind]}
    for doc in docs:
        for cluster in CorefView(doc):
            name = (cluster.name or "").removeprefix("the ")
            if cluster.aliases and name in labels:
                yield _example(cluster, labels[name])


def fit(examples: list[Example]) -> Bundle:
    """Logistic regression. An example is the weighted sum of its clues' features."""
    rows = [Counter[types.Clue]() for _ in examples]
    for row, example in zip(rows, examples, strict=True):
        for clues, share in example.evidence:
            for clue in clues:
                row[clue] += share  # type: ignore[assignment]
    of_examples, of_clues = DictVectorizer(sort=False), DictVectorizer()
    shares = of_examples.fit_transform(rows)
    clues = of_examples.feature_names_
    features = of_clues.fit_transform(types.features(clue, "en") for clue in clues)
    kept = np.flatnonzero((shares @ features).getnnz(axis=0) >= _LEAST_EXAMPLES)
    variants = [diags([float(clue[0] not in out) for clue in clues]) for out in _VARIANTS]
    table = vstack([shares @ own @ features[:, kept] for own in variants])
    # A name that comes again teaches less each time.
    counts = Counter(own.name for own in examples)
    weights = np.outer(
        [*_VARIANTS.values()],
        [counts[own.name] ** -0.5 if own.name else _NOUNS for own in examples],
    )
    answers = [types.TYPES.index(own.type) for own in examples] * len(variants)
    model = LogisticRegression(C=1 / _REGULARISATION, fit_intercept=False, max_iter=1000, tol=1e-5)
    model.fit(table, answers, weights.ravel())
    names = of_clues.get_feature_names_out()[kept].tolist()
    return Bundle({"features": names}, {"weights": model.coef_.T.astype(np.float16)})


def scores(examples: Iterable[Example]) -> str:
    named = [(own.type, own.found) for own in examples if own.name]
    main = [right == found for right, found in named if right in _MAIN_TYPES]
    others = [found in _MAIN_TYPES for right, found in named if right not in _MAIN_TYPES]
    return (
        f"{np.mean(main):.1%} of {len(main)} named people, organisations and places have the right "
        f"type, and {np.mean(others):.1%} of {len(others)} other names get one of those types."
    )


def train(settings: Settings) -> None:
    nlp = load_pipeline(settings.pipeline, "en_fast", singletons=True)
    books = corpora.LITBANK.files(settings, "train")
    litbank = (type_litbank.typed(settings.assets / "litbank", file.stem) for file in books)
    examples = [
        *by_heads(_resolved(nlp, _gum(settings, corpora.ONTOGUM_COMMERCIAL, "train")), True),
        *by_heads(_resolved(nlp, litbank)),
        *by_names(nlp.pipe(_work(settings, "train")), "train"),
    ]
    named, others = ([own for own in examples if bool(own.name) == has] for has in (True, False))
    fit(named + others[::_NOUNS_LEFT_OUT]).write(PACKAGED / "en/types.npz")
    types.forget_weights()


def report(settings: Settings) -> None:
    nlp = load_pipeline(settings.pipeline, settings.pretrained, singletons=True)
    found = {
        f"GUM {settings.split}": by_heads(
            _resolved(nlp, _gum(settings, corpora.ONTOGUM, settings.split))
        ),
        "work dev": by_names(nlp.pipe(_work(settings, "dev")), "dev"),
    }
    for corpus, examples in ((name, list(own)) for name, own in found.items()):
        print(f"{corpus}: {scores(own for own in examples if own.size > 1)}")
        print(f"With those mentioned once: {scores(examples)}")


def _gum(settings: Settings, corpus: corpora.Corpus, split: str) -> Iterator[Document]:
    """OntoGUM's documents in GUM's own scheme, which has a type for every mention."""
    for file in corpus.files(settings, split):
        yield from read(settings.assets / "gum/dep" / file.name, skip_defects=True)


def _work(settings: Settings, split: str) -> Iterator[str]:
    return (
        own["text"]
        for file in corpora.WORK.files(settings, split)
        for own in srsly.read_jsonl(file)
    )


def _resolved(nlp: Language, documents: Iterable[Document]) -> Iterator[Doc]:
    documents = list(documents)
    for document, doc in zip(documents, predict(nlp, documents), strict=True):
        add_gold(doc, document, GOLD)
        yield doc
