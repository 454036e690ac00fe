"""Saving a trained pipeline under its own name, so that an interrupted save harms nothing."""

import filecmp
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language

from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.weights.notices import NOTICES, notices

_PARTIAL = ".partial-"


def check_output(path: Path, overwrite: bool = False) -> None:
    """Refuse before training what would fail, or do harm, after it."""
    existing = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise LatentCorefError(
            f"Cannot write the pipeline to {path}, since {existing} is not a writable folder. "
            "Give another place."
        )
    if _is_pipeline(path) and not overwrite:
        raise LatentCorefError(
            f"{path} has a pipeline already. Give another folder, or --overwrite to replace it."
        )
    if not _is_pipeline(path) and any(
        not entry.name.startswith(_PARTIAL) for entry in path.glob("*")
    ):
        raise LatentCorefError(
            f"{path} exists and is not a spaCy pipeline. Give a new or empty folder."
        )


def _is_pipeline(path: Path) -> bool:
    return (path / "config.cfg").is_file() and (path / "meta.json").is_file()


def _rename(nlp: Language, path: Path) -> None:
    """The name, author and licence were those of the pipeline that parses. It is now a source."""
    meta = nlp.meta
    base = {key: meta.get(key, "") for key in ("author", "url", "license")}
    base["name"] = f"{nlp.lang}_{meta['name']} {meta['version']}"
    name = "_".join(re.findall("[a-z0-9]+", path.resolve().name.lower()))
    meta.update(
        name=name.removeprefix(f"{nlp.lang}_") or "coref",  # spaCy puts the language before it
        version="0.1.0",
        description="A pipeline with a trained coreference resolver, latent_coref.",
        author="",
        email="",
        url="",
        license=f"See {NOTICES}",
        sources=[base] * bool(nlp.path) + list(meta.get("sources") or ()),
    )


def save_pipeline(nlp: Language, path: Path, pretrained: str | None = None) -> None:
    """The files that changed are replaced once all are written; files of the user's own stay."""
    done = "Replaced" if _is_pipeline(path) else "Wrote"
    _rename(nlp, path)
    path.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path, prefix=_PARTIAL) as folder:
        new, old = Path(folder) / "new", Path(folder) / "old"
        nlp.to_disk(new)
        (new / NOTICES).write_text(notices(nlp.lang or "xx", pretrained, nlp.path), "utf-8")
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
    tell(f"{done} the pipeline {path}. Open it with spacy.load.")


def _same(new: Path, old: Path) -> bool:
    return old.is_file() and filecmp.cmp(new, old, shallow=False)
