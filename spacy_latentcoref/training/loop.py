"""Training from a spaCy config, on a corpus that is streamed rather than held in memory."""

import random
from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config, registry
from thinc.api import Config

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.resolver import LatentCoref
from spacy_latentcoref.training.corpus import Corpus
from spacy_latentcoref.training.tuning import Development

NAME = "latent_coref"
Progress = Callable[[Iterable[list[Doc]], int], Iterable[list[Doc]]]


def train(
    config: Config,
    *,
    tune_bias: bool = True,
    progress: Progress = lambda batches, epoch: batches,
    report: Callable[[int, float, float | None], None] = lambda epoch, loss, score: None,
) -> Language:
    """A pipeline of the trained resolver alone, after `training.max_epochs` epochs.

    With a development corpus, `report` gets its CoNLL score after each epoch, and at the end the
    confidence is calibrated on it.
    """
    nlp = load_model_from_config(config, auto_fill=True)
    settings = nlp.config.interpolate()
    if NAME not in nlp.pipe_names or settings["training"]["max_epochs"] < 1:
        raise LatentCorefError(
            f'The config needs "{NAME}" in nlp.pipeline and a training.max_epochs of 1 or more. '
            "Start from one of the project's files in configs/."
        )
    component: Any = nlp.get_pipe(NAME)
    assert isinstance(component, LatentCoref)
    corpus, dev = (_corpus(settings["corpora"][name]) for name in ("train", "dev"))
    nlp.initialize(lambda: (Example(doc, doc) for doc in corpus.docs(nlp.vocab)))
    development = None
    if dev.path:
        development = Development(component.resolver, dev.docs(nlp.vocab), component.prefix)

    shuffler = random.Random(settings["system"]["seed"])
    for epoch in range(1, settings["training"]["max_epochs"] + 1):
        losses: dict[str, float] = {}
        for batch in progress(corpus.batches(nlp.vocab, shuffler), epoch):
            component.update([Example(doc, doc) for doc in batch], losses=losses)
        component.publish()
        report(epoch, losses.get(NAME, 0.0), development.conll() if development else None)
    if development:
        if tune_bias:
            development.tune_bias()
        development.calibrate()
    return nlp


def _corpus(block: dict[str, Any]) -> Corpus:
    corpus = registry.resolve({"corpus": block})["corpus"]
    if not isinstance(corpus, Corpus):
        raise LatentCorefError(
            'This command reads corpora with @readers = "latentcoref.Corpus.v1". Use that under '
            "[corpora], or train with `spacy train`."
        )
    return corpus


def assemble(parser: Language, trained: Language) -> Language:
    """Put the trained resolver at the end of the pipeline that parsed its corpus."""
    for name in list(parser.component_names):
        if parser.get_pipe_meta(name).factory in (NAME, "kernel_mentions"):
            parser.remove_pipe(name)
    settings = trained.config.interpolate()["components"][NAME]
    kept = {key: value for key, value in settings.items() if key not in ("factory", "pretrained")}
    added: Any = parser.add_pipe(NAME, config=kept)
    added.from_bytes(trained.get_pipe(NAME).to_bytes())  # type: ignore[attr-defined]
    return parser
