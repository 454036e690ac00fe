"""Finding a trained detector: the packaged ones, and those that users saved."""

from pathlib import Path

from spacy_latentcoref.detector.classifier import KernelDetector
from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.weights.finder import find_detector


def load_detector(lang: str, pretrained: str | Path | None = None) -> KernelDetector:
    """`pretrained` is the name of packaged weights or a folder; None is the language's default."""
    return detector_for(lang, *find_detector(pretrained, lang))


def detector_for(lang: str, bundle: Bundle, source: str) -> KernelDetector:
    detector = KernelDetector.from_bundle(bundle, source)
    if detector.language not in ("xx", lang):
        raise WeightsError(
            f"The mention detector in {source} is for the language {detector.language!r}, and this "
            f"pipeline's is {lang!r}. Use a pipeline of that language, or train a detector."
        )
    return detector
