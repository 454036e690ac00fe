"""Compile the loops of inference and training once, so that no test worker has to."""

from pathlib import Path
from tempfile import TemporaryDirectory

import spacy

from scripts.setup.demo import TEXT
from spacy_latentcoref.cli import training as loop
from spacy_latentcoref.corpora.docbin import write_docs
from spacy_latentcoref.pipeline.warming import warm_up
from spacy_latentcoref.util import jit

# One of each scorer.
_CONFIGS = ("default", "ranking_latent")


def main() -> None:
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("latent_coref")
    warm_up(nlp)
    docs = list(nlp.pipe([f"It was day {number}. {TEXT}" for number in range(10)]))
    with TemporaryDirectory() as corpus, jit.compiling("always"):
        write_docs(docs, corpus)
        overrides = {"paths.train": corpus, "paths.dev": corpus, "training.max_epochs": 1}
        for name in _CONFIGS:
            loop.train(spacy.util.load_config(Path("configs") / f"{name}.cfg", overrides))


if __name__ == "__main__":
    main()
