"""The confidence of links and the threshold of resolved text, fitted on held-out modern text."""

from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import get_lang_class

from scripts.labelling.choose import OLD_GENRES
from scripts.languages.corpora import vocab_of
from scripts.recalibrate import store_confidence
from spacy_latentcoref.cli.training import NAME, precise_threshold
from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.corpora.docs import from_doc
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.evaluation.rewriting import rewriting_scores
from spacy_latentcoref.model.training.labels import Use
from spacy_latentcoref.model.training.tuning import Development
from spacy_latentcoref.output.audit import judged
from spacy_latentcoref.pipeline.resolver import LatentCoref
from spacy_latentcoref.weights import finder as weights

CALIBRATED = ("zh", "es", "fr", "de", "nl", "nb", "xx")
# Of the names written on the held-out passages. Many of those were chosen for being hard.
_PRECISION = 0.86


def judged_on(lang: str) -> tuple[str, ...]:
    """The neutral weights are judged on languages that they never saw."""
    return ("zh", "es", "fr") if lang == "xx" else (lang,)


def component_of(lang: str, pretrained: str) -> LatentCoref:
    nlp = get_lang_class(lang)(create_tokenizer=lambda nlp: None)
    component: Any = nlp.add_pipe(NAME, config={"pretrained": pretrained})
    return component


def passages(root: Path, lang: str, part: str) -> list[Doc]:
    """`part` is "held-out", whose modern passages choose, or "scored", which is only reported."""
    if lang == "xx":
        return [doc for own in judged_on(lang) for doc in passages(root, own, part)]
    if not (path := root / lang / part).is_dir():
        message = f"It is missing. Run `python -m scripts.languages prepare-modern {lang}`."
        raise InputError(message, path)
    docs = map(Use(partial=True).mark, read_docs(path, vocab_of(lang)))
    return [doc for doc in docs if part == "scored" or from_doc(doc).genre not in OLD_GENRES]


def calibrate(component: LatentCoref, docs: list[Doc]) -> None:
    """Weights that no whole corpus has calibrated get their links' probabilities here too."""
    model = component.resolver
    development = Development(model, docs, component.prefix)
    if not model.calibration.is_fitted:
        development.calibrate()
    development.fit_reliability()
    model.reliability.threshold = precise_threshold(component, development.mentions, _PRECISION)


def recalibrate(lang: str, root: Path, pretrained: str) -> float | None:
    """In the weights' own file, whose arrays stay as they are. Gives the threshold."""
    component, file = component_of(lang, pretrained), weights.find(pretrained, lang)
    calibrate(component, passages(root, lang, "held-out"))
    store_confidence(component.resolver, file)
    return component.resolver.reliability.threshold


def scores(lang: str, root: Path, pretrained: str) -> dict[str, Any]:
    """The precision and recall of the names written, on documents that chose nothing."""
    component, docs = component_of(lang, pretrained), passages(root, lang, "scored")
    keys = list(map(from_doc, docs))
    found = rewriting_scores(list(judged(keys, map(component, docs), component.prefix)), False)
    return {key: found[key] for key in ("precision", "recall", "replaced", "named")}
