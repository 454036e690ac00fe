"""The 8-bit encoders that were built on this machine, kept so that each is built once.

A folder's name is a digest of all that went into it, so new weights never find an old build. Each
file appears whole, and one that does not open is built again.
"""

import hashlib
import mmap
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.model.encoder.cache import CACHE_VARIABLE
from spacy_latentcoref.model.encoder.settings import Settings
from spacy_latentcoref.util.storage import Bundle, atomic_write

# Part of every folder's name. It rises when `export` gives something else for the same weights.
_FORMAT = 1
_WORDS, _REST = "words.npy", "encoder.npz"


def folder_for(settings: Settings, adapters: Mapping[str, np.ndarray]) -> Path:
    identity = _FORMAT, settings.fingerprint, settings.selection
    digest = hashlib.blake2b(repr(identity).encode(), digest_size=12)
    for name in sorted(adapters):
        digest.update(name.encode() + adapters[name].tobytes())
    root = os.environ.get(CACHE_VARIABLE) or user_cache_path("latentcoref", appauthor=False)
    return Path(root).expanduser() / "encoders" / digest.hexdigest()


def kept_or_built(folder: Path, build: Callable[[], Bundle]) -> Bundle:
    """Workers that start together take turns, so one builds for all. Where nothing can be
    written, the build lasts as long as the process."""
    from filelock import FileLock

    if kept := _read(folder):
        return kept
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / "lock"))
        if kept := _read(folder):
            return kept
        built = build()
        with suppress(OSError):
            with atomic_write(folder / _WORDS) as file:
                np.save(file, built.arrays["words"])
            rest = {name: own for name, own in built.arrays.items() if name != "words"}
            Bundle(built.meta, rest).write(folder / _REST)
        return _read(folder) or built


def is_kept(folder: Path) -> bool:
    return _read(folder) is not None


def rows_of(words: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """A copy. Each row of a file brings its neighbours along, and in a book the whole vocabulary
    would come to be resident, so the pages are given back."""
    rows = words[ids]
    if isinstance(words.base, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        words.base.madvise(mmap.MADV_DONTNEED)
    return rows


def _read(folder: Path) -> Bundle | None:
    """The words stay on disk, since a text uses few of them."""
    try:
        kept = Bundle.read(folder / _REST)
        kept.arrays["words"] = np.load(folder / _WORDS, mmap_mode="r")
    except (WeightsError, OSError, ValueError, EOFError):
        return None
    return kept
