"""Training from a spaCy config, on a corpus that is streamed rather than held in memory."""

import configparser
import json
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import validate_init_settings
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config, registry
from thinc.api import Config

from spacy_latentcoref.corpora.docs import from_doc
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.pronouns import has_pronoun_labels
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.annotations import write_clusters
from spacy_latentcoref.model.training.checkpoint import Checkpoint
from spacy_latentcoref.model.training.corpus import Corpus
from spacy_latentcoref.model.training.examples import docs_of, has_gold
from spacy_latentcoref.model.training.labels import meta_of
from spacy_latentcoref.model.training.tuning import Development
from spacy_latentcoref.output.audit import threshold_for
from spacy_latentcoref.pipeline.resolver import LatentCoref
from spacy_latentcoref.weights import finder as weights

NAME = "latent_coref"
Progress = Callable[[Iterable[list[Doc]], int], Iterable[list[Doc]]]


def train(
    config: Config,
    *,
    tune_bias: bool = True,
    precision: float | None = None,
    checkpoint: Path | None = None,
    progress: Progress = lambda batches, epoch: batches,
    report: Callable[[int, float, float | None], None] = lambda epoch, loss, score: None,
) -> Language:
    """A pipeline of the trained resolver alone, after `training.max_epochs` epochs.

    With a development corpus, `report` gets its CoNLL score after each epoch, and at the end the
    confidence is calibrated on it. With a `precision`, so is the threshold of `resolve()`.
    """
    nlp, corpus, dev = prepare(config)
    settings = nlp.config.interpolate()
    component: Any = nlp.get_pipe(NAME)
    if dev.path and not any(has_gold(doc, component.prefix) for doc in dev.docs(nlp.vocab)):
        raise LatentCorefError(
            "The development corpus has no gold clusters. Give an annotated one, or none."
        )
    labelled = ("pronouns" in meta_of(doc) for doc in dev.docs(nlp.vocab)) if dev.path else ()
    if precision is not None and not (dev.path and (nlp.lang == "en" or any(labelled))):
        raise LatentCorefError(
            "--precision is measured on English pronouns or labelled anaphors in --dev. Give that."
        )
    nlp.initialize(lambda: _examples(corpus.docs(nlp.vocab)))
    development = None
    if dev.path:
        docs = docs_of(_examples(dev.docs(nlp.vocab)), component.prefix)
        development = Development(component.resolver, docs, component.prefix)

    saved = None
    if checkpoint is not None:
        resolver = component.resolver
        own = json.dumps([resolver.recipe, resolver.parts.used_features()], sort_keys=True)
        saved = Checkpoint(checkpoint, component.trainer.learner, own)

    shuffler = random.Random(settings["system"]["seed"])
    for epoch in range(1, settings["training"]["max_epochs"] + 1):
        losses: dict[str, float] = {}
        for batch in progress(corpus.batches(nlp.vocab, shuffler), epoch):
            if saved and saved.has_seen(batch):
                continue
            component.update(_examples(batch), losses=losses)
            if saved:
                saved.save()
        if saved and saved.is_behind and epoch < settings["training"]["max_epochs"]:
            continue
        if saved:
            saved.save(now=True)
            component.trainer.has_learnt()
        component.publish()
        if epoch == settings["training"]["max_epochs"]:
            component.finish_training()
        if development:
            development.after_updates()
        report(epoch, losses.get(NAME, 0.0), development.conll() if development else None)
    if development:
        if tune_bias:
            development.tune_bias()
        calibrate(component, development, precision)
    return nlp


def calibrate(component: LatentCoref, development: Development, precision: float | None) -> None:
    """Docs whose pronouns are all labelled choose the threshold, if there are any."""
    model, threshold = development.model, development.model.reliability.threshold
    development.calibrate()
    development.fit_reliability()
    if precision is not None:
        found = [own for own in development.mentions if has_pronoun_labels(meta_of(own.doc))]
        threshold = precise_threshold(component, found or development.mentions, precision)
    model.reliability.threshold = threshold


def precise_threshold(component: LatentCoref, found: Sequence[Mentions], precision: float) -> float:
    """The lowest at which resolved text is so precise, on the mentions of Docs with gold."""
    keys, docs = [from_doc(own.doc, component.prefix) for own in found], []
    for mentions in found:
        docs.append(mentions.doc.copy())
        write_clusters(docs[-1], component.clusters_of(mentions), component.prefix)
    return threshold_for(precision, keys, docs, component.prefix)


def prepare(config: Config) -> tuple[Language, Corpus, Corpus]:
    """The untrained pipeline and its two corpora. Any fault in the config shows here."""
    try:
        nlp = load_model_from_config(config, auto_fill=True)
        settings = nlp.config.interpolate()
        epochs = settings["training"]["max_epochs"]
        if nlp.component_names != [NAME] or not isinstance(epochs, int) or epochs < 1:
            raise LatentCorefError(
                f'The config needs nlp.pipeline = ["{NAME}"] and a training.max_epochs of 1 or '
                "more. Start from one of the project's files in configs/, or train other "
                "components with `spacy train`."
            )
        component = nlp.get_pipe(NAME)
        assert isinstance(component, LatentCoref)
        if component.pretrained is not None:
            weights.find(component.pretrained, component.language)
        blocks = registry.resolve(settings["initialize"]["components"].get(NAME, {}))
        validate_init_settings(component.initialize, blocks, section="components", name=NAME)
        return nlp, _corpus(settings["corpora"]["train"]), _corpus(settings["corpora"]["dev"])
    except LatentCorefError:
        raise
    except (ValueError, TypeError, KeyError, configparser.Error) as error:
        raise LatentCorefError(f"Cannot use the config: {str(error).strip()}") from error


def _examples(docs: Iterable[Doc]) -> Iterator[Example]:
    return (Example(doc, doc) for doc in docs)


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
