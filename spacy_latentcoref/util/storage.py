"""The stored form of all weights: JSON and plain arrays in one zip file, never a pickle."""

import io
import json
import os
import sys
import traceback
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib.format import read_array

from spacy_latentcoref.errors import LatentCorefError, WeightsError, check_format, library_failure

FORMAT = 1
_INDEX = "index.json"
# An encoder hardly shrinks, and packing it would slow every load and save.
_TOO_LONG_TO_PACK = 1 << 24


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Give this path to an error that has none, as that of a full disk has not."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename is None:
            error.filename = str(path)
        raise


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that replaces `path` only once it is written whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with naming(path), partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@dataclass
class Bundle:
    """Settings, arrays, and the named bundles of a model's parts."""

    meta: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    parts: dict[str, "Bundle"] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            index = {"format": FORMAT, **self._write_arrays(archive, "")}
            _add(archive, _INDEX, json.dumps(index, ensure_ascii=False).encode())
        return buffer.getvalue()

    def write(self, path: Path) -> None:
        with atomic_write(path) as file:
            file.write(self.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes, source: str = "the given bytes") -> "Bundle":
        with unpacking(source), zipfile.ZipFile(io.BytesIO(data)) as archive:
            index = json.loads(archive.read(_INDEX))
            check_format(f"The file of weights in {source}", index["format"], FORMAT, WeightsError)
            return cls._read_arrays(archive, index, "")

    @classmethod
    def read(cls, path: Path) -> "Bundle":
        try:
            data = path.read_bytes()
        except OSError as error:
            raise WeightsError(
                f"Cannot read the weights in {path}: {error.strerror}. "
                "Check the path, or restore the file."
            ) from error
        return cls.from_bytes(data, str(path))

    def _write_arrays(self, archive: zipfile.ZipFile, prefix: str) -> dict[str, Any]:
        for name, array in self.arrays.items():
            buffer = io.BytesIO()
            np.save(buffer, array, allow_pickle=False)
            _add(archive, f"{prefix}{name}.npy", buffer.getvalue())
        parts = {
            name: part._write_arrays(archive, f"{prefix}{name}/")
            for name, part in self.parts.items()
        }
        return {"meta": self.meta, "arrays": list(self.arrays), "parts": parts}

    @classmethod
    def _read_arrays(cls, archive: zipfile.ZipFile, index: dict[str, Any], prefix: str) -> "Bundle":
        arrays = {
            name: read_array(io.BytesIO(archive.read(f"{prefix}{name}.npy")), allow_pickle=False)
            for name in index["arrays"]
        }
        parts = {
            name: cls._read_arrays(archive, part, f"{prefix}{name}/")
            for name, part in index["parts"].items()
        }
        return cls({**index["meta"]}, arrays, parts)


@contextmanager
def unpacking(source: str) -> Iterator[None]:
    """Surrounds the reading of stored values: what fails there is damage, or else a library."""
    try:
        yield
    except (LatentCorefError, MemoryError):
        raise
    except Exception as error:  # zipfile, its codecs, json and NumPy each raise their own
        if library := _library_behind(error):
            raise library_failure(error, library) from error
        raise damaged(source, repr(error)) from error


def _library_behind(error: Exception) -> str | None:
    """The one in which the error arose, or that lacks the name that was asked of it."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    module = frame.f_globals["__name__"]
    if isinstance(error, ImportError):
        module = error.name or module
    elif isinstance(error, AttributeError):
        module = getattr(error.obj, "__package__", None) or type(error.obj).__module__
    library = module.partition(".")[0]
    # These only ever fail here on the values that they were given.
    readers = {*sys.stdlib_module_names, "numpy", "spacy_latentcoref"}
    return None if library in readers else library


def damaged(source: str, cause: object) -> WeightsError:
    return WeightsError(
        f"The weights in {source} are damaged ({cause}). Restore them from a copy, train again, "
        "or reinstall spacy-latentcoref if they came with it."
    )


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    method = zipfile.ZIP_DEFLATED if len(data) < _TOO_LONG_TO_PACK else zipfile.ZIP_STORED
    # ZipInfo's fixed date makes equal weights equal bytes.
    archive.writestr(zipfile.ZipInfo(name), data, method)
