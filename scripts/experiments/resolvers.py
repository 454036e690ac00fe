"""Training and scoring a resolver on mentions that are already found."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.util import load_config
from thinc.api import Config

from scripts.experiments.corpus import Corpus
from scripts.experiments.mentions import Described
from spacy_latentcoref.cli.training import NAME
from spacy_latentcoref.corpora.docs import clusters_of, from_doc
from spacy_latentcoref.corpora.document import Range
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.analysis import ErrorAnalysis
from spacy_latentcoref.evaluation.kinds import mention_kinds
from spacy_latentcoref.evaluation.metrics import Scores, scored_clusters
from spacy_latentcoref.features.base import ScorerInput
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model import recipe
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.scorers.instance import Instance
from spacy_latentcoref.model.scorers.parameters import set_parameters
from spacy_latentcoref.model.training.labels import labels_of
from spacy_latentcoref.structures.arcs import DUMMY

CONFIGS = Path(__file__).resolve().parents[2] / "configs"
# Features beyond this are computed again in each epoch.
_KEPT_BYTES = 1 << 30


def config_named(name: str) -> Config:
    """A file of configs/ by its name, or any other by its path."""
    for path in (CONFIGS / f"{name}.cfg", Path(name)):
        if path.is_file():
            return load_config(path)
    known = ", ".join(sorted(path.stem for path in CONFIGS.glob("*.cfg")))
    raise LatentCorefError(f"There is no config {name!r}. Give a path, or one of {known}.")


@dataclass(frozen=True)
class Variant:
    blocks: recipe.Blocks
    epochs: int

    @classmethod
    def named(cls, name: str, epochs: int | None = None) -> "Variant":
        config = config_named(name).interpolate()
        blocks = recipe.complete(config["initialize"]["components"][NAME])
        return cls(blocks, epochs or config["training"]["max_epochs"])

    def with_block(self, name: str, function: str, **settings: Any) -> "Variant":
        block = {"@misc": f"latentcoref.{function}.v1", **settings}
        return replace(self, blocks={**self.blocks, name: block})

    def with_lambda(self, weight: float) -> "Variant":
        """The mention pair model has no cost, and stays as it is."""
        structure = self.blocks["structure"]
        if not structure.get("cost"):
            return self
        structure = {**structure, "cost": {**structure["cost"], "weight": weight}}
        return replace(self, blocks={**self.blocks, "structure": structure})

    def parts(self) -> recipe.Parts:
        return recipe.build(self.blocks, "the experiment")

    def train(self, mentions: Described, corpus: Corpus) -> CorefModel:
        """The weights as they are learnt: nothing is tuned afterwards."""
        parts = self.parts()
        model = CorefModel(corpus.lang, self.blocks, parts, mentions.lexicon)
        learner = parts.scorer.attrs["learner"](parts.scorer, corpus.seed)
        shuffler, order = random.Random(corpus.seed), list(range(len(mentions.train)))
        kept: dict[int, Instance] = {}
        room = _KEPT_BYTES
        for _ in range(self.epochs):
            shuffler.shuffle(order)
            for index in order:
                instance = kept.get(index) or _instance(parts, *mentions.train[index])
                if index not in kept and (room := room - instance.inputs.of_arcs.ids.nbytes) > 0:
                    kept[index] = instance
                learner.update(parts.structure, [instance])
        set_parameters(parts.scorer, learner.averaged())
        return model

    def scores(self, mentions: Described, corpus: Corpus) -> dict[str, Scores]:
        """Train, and score each held-out split."""
        model = self.train(mentions, corpus)
        return {name: score(resolve(model, own)) for name, own in mentions.held_out.items()}


def _instance(parts: recipe.Parts, mentions: Mentions, entity: np.ndarray) -> Instance:
    arcs, features = next(parts.antecedents(mentions.table, whole=True)), parts.features
    inputs = ScorerInput(
        features.for_mentions(mentions), arcs, features.for_arcs(mentions, arcs), {}
    )
    return Instance(mentions.table, inputs, labels_of(mentions, entity, arcs))


@dataclass
class Resolved:
    mentions: Mentions
    key: list[list[Range]]
    response: list[list[Range]]
    antecedents: dict[Range, Range]


def resolve(model: CorefModel, documents: Iterable[Mentions]) -> Iterator[Resolved]:
    for mentions in documents:
        links, ranges = model.link(mentions), mentions.spans.ranges()
        entities = [[ranges[mention] for mention in entity] for entity in links.entities()]
        yield Resolved(
            mentions,
            scored_clusters(clusters_of(mentions.doc), keep_singletons=False),
            scored_clusters(entities, keep_singletons=False),
            {ranges[j]: ranges[i] for j, i in enumerate(links.antecedent.tolist()) if i != DUMMY},
        )


def score(documents: Iterable[Resolved]) -> Scores:
    scores = Scores()
    for document in documents:
        scores.add(document.key, document.response)
    return scores


def errors(documents: Iterable[Resolved], lang: str) -> ErrorAnalysis:
    analysis = ErrorAnalysis()
    for document in documents:
        kind = mention_kinds(from_doc(document.mentions.doc), lang)
        analysis.add(document.key, document.response, kind, document.antecedents)
    return analysis
