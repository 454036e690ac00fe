"""The package's own choices, trained just as `latentcoref train` trains them."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scripts.experiments.corpus import Corpus, KeptTrees, has_trees
from scripts.experiments.end_to_end import against, marked
from scripts.experiments.report import Report
from scripts.experiments.resolvers import config_named
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.cli.benchmark.tools import peak_megabytes
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.evaluation.tables import Table
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.training.tuning import Development


@dataclass
class Training:
    train: Path
    dev: Path | None  # tunes the readiness to link
    lang: str
    seed: int
    epochs: int | None = None

    def run(self, name: str, blocks: Mapping[str, Any]) -> CorefModel:
        config = config_named(name)
        config["paths"].update(train=str(self.train), dev=self.dev and str(self.dev))
        config["nlp"]["lang"], config["system"]["seed"] = self.lang, self.seed
        config["training"]["max_epochs"] = self.epochs or config["training"]["max_epochs"]
        config["initialize"]["components"][loop.NAME].update(blocks)
        component: Any = loop.train(config).get_pipe(loop.NAME)
        return component.resolver


def detector_gain(corpus: Corpus, training: Training, configs: Iterable[str]) -> Report:
    trees = {"trees": corpus.trees.config}
    choices = {
        "all candidates": {**trees, "detector": {"@misc": "latentcoref.AllNP.v1"}},
        "kernel detector": trees,
    }
    return _compare("Mentions", choices, corpus, training, configs)


def tree_sources(
    corpus: Corpus, training: Training, configs: Iterable[str], benepar: str | None
) -> Report:
    """Each source that the corpus allows, with a detector trained on its trees."""
    names = ["dependency"] * corpus.train[0].has_annotation("DEP")
    names += ["corpus"] * has_trees(corpus.train) + [f"benepar:{benepar}"] * bool(benepar)
    choices = {name: {"trees": KeptTrees(name).config} for name in names or ["dependency"]}
    return _compare("Trees", choices, corpus, training, configs)


def _compare(
    subject: str,
    choices: Mapping[str, Mapping[str, Any]],
    corpus: Corpus,
    training: Training,
    configs: Iterable[str],
) -> Report:
    first = next(iter(choices))
    figures: dict[str, Any] = {split: {} for split in corpus.held_out}
    rows = []
    for config in configs:
        scores = {}
        for name, blocks in choices.items():
            tell(f"Training {config} with {subject.lower()}: {name}.")
            model = training.run(config, blocks)
            rows.append([config, name])
            for split, docs in corpus.held_out.items():
                scores[name, split] = Development(model, docs, CLUSTER_PREFIX).scores()
                result = against(scores[first, split], scores[name, split])
                figures[split].setdefault(config, {})[name] = result
                rows[-1].append(marked(result))
    header = ["Config", subject, *(f"{split} " for split in corpus.held_out)]
    return Report([Table(f"CoNLL F1 († better than {first})", header, rows)], figures)


def resources(training: Training, config: str) -> Report:
    """Of this whole process, so with the imports and the reading of the corpus."""
    training.run(config, {})
    seconds, megabytes = time.process_time(), peak_megabytes()
    rows = [[config, f"{seconds:.0f}", f"{megabytes:.0f}"]]
    table = Table("Training from parsed documents", ["Config", "CPU seconds", "Peak MB"], rows)
    return Report([table], {"config": config, "cpu_seconds": seconds, "peak_megabytes": megabytes})
