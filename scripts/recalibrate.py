"""Fit the confidence of packaged weights again, and leave their arrays as they are.

Rules that change links change what a score is worth, long before they are worth new weights.
"""

from dataclasses import asdict
from pathlib import Path

import spacy
import typer

from spacy_latentcoref.cli.training import calibrate
from spacy_latentcoref.model.coref import CorefModel
from spacy_latentcoref.model.training.corpus import Corpus
from spacy_latentcoref.model.training.tuning import Development
from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.weights import finder


def main(name: str, config: Path, dev: Path, precision: float) -> None:
    """`config` names the further development corpora."""
    file = finder.find(name, "en")
    settings = spacy.util.load_config(config, interpolate=True)["corpora"]["dev"]
    nlp = spacy.blank("en")
    component = nlp.add_pipe("latent_coref", config={"pretrained": name})
    model, docs = component.resolver, Corpus(dev, settings.get("extra", {})).docs(nlp.vocab)
    calibrate(component, Development(model, docs, component.prefix), precision)
    store_confidence(model, file)
    print(f"{name}: resolve() has the threshold {model.reliability.threshold}.")


def store_confidence(model: CorefModel, file: Path) -> None:
    bundle = Bundle.read(file)
    bundle.meta["calibration"] = asdict(model.calibration)
    bundle.meta["reliability"] = asdict(model.reliability)
    bundle.write(file)


if __name__ == "__main__":
    typer.run(main)
