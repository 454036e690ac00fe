"""Finding a trained detector: the packaged ones, and those that users saved."""

from pathlib import Path

from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.mentions.classifier import KernelDetector
from spacy_latentcoref.storage import Bundle

DETECTOR_FILE, _RESOLVER_FILE = "detector.npz", "resolver.npz"
_PACKAGED = Path(__file__).parents[1] / "weights"


def load_detector(lang: str, pretrained: str | Path | None = None) -> KernelDetector:
    """`pretrained` is the name of packaged weights or a folder; None is the language's default."""
    name = str(lang if pretrained is None else pretrained)
    packaged = sorted(path.parent.name for path in _PACKAGED.glob("*/*.npz"))
    if name in packaged:
        # Variants such as "en_accurate" may share their language's detector.
        folders = [_PACKAGED / name, _PACKAGED / name.partition("_")[0]]
    elif pretrained is None:
        folders = []
    else:
        given = Path(name).expanduser()
        folders = [given, given / "kernel_mentions", given / "latent_coref"]
    for folder in folders:
        if (folder / DETECTOR_FILE).is_file():
            path = folder / DETECTOR_FILE
            return detector_for(lang, Bundle.read(path), str(path))
        if (folder / _RESOLVER_FILE).is_file():
            path = folder / _RESOLVER_FILE
            if part := Bundle.read(path).parts.get("detector"):
                return detector_for(lang, part, str(path))
    if pretrained is None:
        raise WeightsError(
            f"No trained mention detector comes with this package for the language {lang!r}. "
            'Choose the language-neutral one with config={"pretrained": "xx"}, or train your own '
            "with `spacy train` and give its folder as `pretrained`."
        )
    raise WeightsError(
        f"Found no mention detector in {name!r}. Set `pretrained` to one of "
        f"{sorted(set(packaged))}, or to a folder that holds {DETECTOR_FILE} or {_RESOLVER_FILE}."
    )


def detector_for(lang: str, bundle: Bundle, source: str) -> KernelDetector:
    detector = KernelDetector.from_bundle(bundle, source)
    if detector.language not in ("xx", lang):
        raise WeightsError(
            f"The mention detector in {source} is for the language {detector.language!r}, and this "
            f"pipeline's is {lang!r}. Use a pipeline of that language, or train a detector."
        )
    return detector
