"""Saving a whole pipeline so that an interrupted save leaves the earlier one whole."""

import filecmp
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language

from spacy_latentcoref.errors import LatentCorefError

_PARTIAL = ".partial-"


def check_output(path: Path) -> None:
    """Refuse before training what would fail, or do harm, after it."""
    existing = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise LatentCorefError(
            f"Cannot write the pipeline to {path}, since {existing} is not a writable folder. "
            "Give another place."
        )
    is_pipeline = (path / "config.cfg").is_file() and (path / "meta.json").is_file()
    if not is_pipeline and any(not entry.name.startswith(_PARTIAL) for entry in path.glob("*")):
        raise LatentCorefError(
            f"{path} exists and is not a spaCy pipeline. Give a new or empty folder."
        )


def save_pipeline(nlp: Language, path: Path) -> None:
    """The files that changed are replaced once all are written; files of the user's own stay."""
    path.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path, prefix=_PARTIAL) as folder:
        new, old = Path(folder) / "new", Path(folder) / "old"
        nlp.to_disk(new)
        names = [file.relative_to(new) for file in sorted(new.rglob("*")) if file.is_file()]
        changed = [name for name in names if not _same(new / name, path / name)]
        for name in changed:
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            if (path / name).exists():
                (old / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path / name, old / name)
        try:
            for name in changed:
                (new / name).replace(path / name)
        except BaseException:
            for name in changed:
                if (old / name).exists():
                    (old / name).replace(path / name)
                else:
                    (path / name).unlink(missing_ok=True)
            raise


def _same(new: Path, old: Path) -> bool:
    return old.is_file() and filecmp.cmp(new, old, shallow=False)
