"""Run in a new interpreter, on the folder that test_determinism.py has filled."""

import json
import multiprocessing
import os
import sys
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from tests.pipeline.plain import alone, output


def main(folder):
    from spacy_latentcoref.cli import training as loop

    multiprocessing.set_start_method("spawn")
    os.environ["PYTHONHASHSEED"] = "2"  # for the workers
    nlp, stored = alone(), DocBin().from_disk(folder / "docs.spacy")
    found = {
        name: [
            output(doc) for doc in nlp.pipe(stored.get_docs(nlp.vocab), n_process=n, batch_size=8)
        ]
        for name, n in (("spawned", 2), ("here", 1))
    }
    (folder / "found.json").write_text(json.dumps(found))
    trained = loop.train(spacy.util.load_config(folder / "config.cfg"))
    trained.get_pipe("latent_coref").to_disk(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
