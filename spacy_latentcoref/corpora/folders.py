"""Writing a file for each document, into a folder that an annotation tool takes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.errors import InputError

_NOT_IN_NAME = re.compile(r"[^\w.-]+")
_LONGEST_FILE_NAME = 60


def check_folder(path: Path) -> None:
    """Corrections may have been saved into these very files, so none is ever replaced."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        message = "These files need a new or empty folder, so that no corrections are replaced."
        raise InputError(message, path)


@contextmanager
def staging(path: Path, suffix: str = "") -> Iterator[Path]:
    """A folder whose files move to `path`, and get the suffix, once all are written."""
    path.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path, prefix=".partial-") as folder:
        yield Path(folder)
        for file in list(Path(folder).iterdir()):
            file.rename(path / (file.name + suffix))


def file_name(document: Document, taken: set[str]) -> str:
    name = document.name if document.part is None else f"{document.name}_{document.part}"
    if "path" in document.verbatim:
        name = PureWindowsPath(document.verbatim["path"]).stem  # which takes either slash
    stem = name = _NOT_IN_NAME.sub("_", name)[-_LONGEST_FILE_NAME:].strip("._") or "document"
    number = len(taken)
    while name.casefold() in taken:  # as on Windows and macOS
        number += 1
        name = f"{stem}-{number}"
    taken.add(name.casefold())
    return name
