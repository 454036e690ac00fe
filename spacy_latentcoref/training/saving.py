"""Saving a whole pipeline so that an interrupted save leaves the earlier one whole."""

from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language

from spacy_latentcoref.errors import LatentCorefError


def check_output(path: Path) -> None:
    if not path.exists() or (path / "config.cfg").is_file():
        return
    if not path.is_dir() or any(path.iterdir()):
        raise LatentCorefError(
            f"{path} exists and is not a spaCy pipeline. Give a new or empty folder."
        )


def save_pipeline(nlp: Language, path: Path) -> None:
    """Each file is replaced whole; files that are not the pipeline's stay."""
    path.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path, prefix=".partial-") as folder:
        nlp.to_disk(folder)
        for file in sorted(filter(Path.is_file, Path(folder).rglob("*"))):
            target = path / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
