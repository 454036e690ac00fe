"""The credits and licences that go with a copy of packaged weights."""

from importlib.metadata import distribution
from pathlib import Path

from spacy_latentcoref.weights.finder import PACKAGED, packaged_names

# The name under which `spacy package` puts it into a wheel's metadata.
NOTICES = "LICENSES_SOURCES"
_RULE = f"\n\n{'=' * 100}\n\n"


def notices(language: str, pretrained: str | None, base: Path | None = None) -> str:
    """Of the weights that training started from, of the language's, whose lexicon even new
    weights have, and of the spaCy pipeline in the folder `base`."""
    files = sorted((PACKAGED / language).glob("*.md"))
    if pretrained in packaged_names():
        files += sorted((PACKAGED / str(pretrained)).glob("*.md"))
    elif pretrained:
        start = Path(pretrained).expanduser()
        files += [start / NOTICES, start.parent / NOTICES]  # a pipeline, or its component
    files += [base / "LICENSE", base / NOTICES] if base else []
    texts = [distribution("spacy-latentcoref").read_text("licenses/LICENSE") or ""]
    texts += [file.read_text("utf-8", "replace") for file in files if file.is_file()]
    sections = (section.strip() for text in texts for section in text.split(_RULE))
    return _RULE.join(dict.fromkeys(filter(None, sections))) + "\n"
