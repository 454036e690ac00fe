"""Fit the confidence of multilingual weights, and a threshold for each language, on the passages
that were held out of training: `python -m scripts.multilingual.calibration ASSETS WEIGHTS`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.tokens import Doc

from scripts.labelling.corpus import is_held_out
from scripts.multilingual.corpora import LANGUAGES, labelled
from scripts.multilingual.parsing import documents_of
from spacy_latentcoref import keys
from spacy_latentcoref.cli.training import precise_threshold
from spacy_latentcoref.corpora.docs import to_doc
from spacy_latentcoref.model.training.labels import Use
from spacy_latentcoref.model.training.tuning import Development
from spacy_latentcoref.weights import finder as weights

_MOST = 140  # passages of a language
_PRECISION, _OWN_PRECISIONS = 0.91, {"de": 0.93}


def held_out(assets: Path, lang: str) -> list[Doc]:
    """Written texts are easier than real ones, so they would set the threshold too low."""
    nlp, sources = spacy.blank(lang), labelled(assets, lang, written=False)
    records = [own for _, records in sources for own in records if is_held_out(own)][:_MOST]
    docs = [to_doc(own, nlp.vocab, annotations=False) for own in documents_of(records, nlp)]
    for doc in docs:
        doc.user_data[keys.DOCUMENT]["use"] = asdict(Use(partial=True))
    return docs


def main(assets: Path, pretrained: str) -> None:
    component: Any = spacy.blank("xx").add_pipe("latent_coref", config={"pretrained": pretrained})
    docs = [doc for lang in LANGUAGES for doc in held_out(assets, lang)]
    model = component.resolver
    development = Development(model, docs, component.prefix)
    development.calibrate()
    development.fit_reliability()
    thresholds = model.reliability.thresholds
    for lang in LANGUAGES:
        own = [mentions for mentions in development.mentions if mentions.doc.lang_ == lang]
        thresholds[lang] = precise_threshold(component, own, _OWN_PRECISIONS.get(lang, _PRECISION))
        print(f"{lang}: threshold {thresholds[lang]}, from {len(own)} passages")
    # Nothing is known of another language, so it gets the strictest.
    model.reliability.threshold = max(thresholds.values())
    model.to_bundle().write(weights.find(pretrained, "xx"))


if __name__ == "__main__":
    typer.run(main)
