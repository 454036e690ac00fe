"""The encoder's output on disk, a file for each passage, so that training encodes a text once."""

import hashlib
import os
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.model.encoder.encoding import Encoding
from spacy_latentcoref.model.encoder.windows import Passage
from spacy_latentcoref.util.storage import atomic_write

CACHE_VARIABLE = "LATENTCOREF_CACHE"
# Part of every file's name, so that files of another format are never read.
_FORMAT = 2


class Cache:
    """In the user's folder, where it outlasts the run, or else in a temporary one."""

    def __init__(self) -> None:
        given = os.environ.get(CACHE_VARIABLE)
        self.folder = Path(given or tempfile.mkdtemp(prefix="latentcoref-")).expanduser()
        if not given:
            weakref.finalize(self, _remove, self.folder, os.getpid())

    def encodings(
        self,
        encoder: str,
        passages: Sequence[Passage],
        encode: Callable[[list[Passage]], list[Encoding]],
    ) -> list[Encoding]:
        paths = [self.path(encoder, passage) for passage in passages]
        found = {path: _read(path) for path in paths}
        missing = {path: own for path, own in zip(paths, passages, strict=True) if not found[path]}
        made = dict(zip(missing, encode(list(missing.values())), strict=True)) if missing else {}
        for path, encoding in made.items():
            self._write(path, encoding)
        return [found[path] or made[path] for path in paths]

    def path(self, encoder: str, passage: Passage) -> Path:
        contents = _FORMAT, encoder, passage.words, passage.anchors.tolist(), passage.first
        name = hashlib.blake2b(ascii(contents).encode(), digest_size=16).hexdigest()
        return self.folder / "encodings" / f"{name}.npz"

    def _write(self, path: Path, encoding: Encoding) -> None:
        try:
            with atomic_write(path) as file:
                np.savez(file, **vars(encoding))
        except OSError as error:
            raise LatentCorefError(
                f"Cannot write to the training cache {self.folder}: {error.strerror}. Set "
                f"{CACHE_VARIABLE} to a folder that is writable and has room."
            ) from error


def _read(path: Path) -> Encoding | None:
    """None if the file is missing or damaged: whatever a cache holds can be made again."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return Encoding(**arrays)
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile):
        return None


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
