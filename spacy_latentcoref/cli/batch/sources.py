"""Finding the files that the command's arguments name."""

import errno
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy_latentcoref.errors import InputError, warn

STANDARD_INPUT = Path("-")
_MARKUPS = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}
KINDS = {
    **dict.fromkeys((".txt", ".text", *_MARKUPS), "text"),
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": None,  # an array, or JSONL
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
}
TABLES = ("csv", "tsv")
# Beside other files, these are mostly metadata.
_SECOND_CHOICE = (".json", ".csv", ".tsv")
# Bookkeeping, such as `_SUCCESS`, `_temporary/`, `.git/` and our own.
_HIDDEN = (".", "_")
_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class InputFile:
    """One input file, or standard input."""

    index: int
    label: str  # the path as the user gave it
    path: str | None  # absolute, for workers in other folders; None for standard input
    kind: str | None  # an --input-format; None where the content decides
    relative: str  # its place in an output folder
    copy: str | None = None  # a file that holds what came through a pipe

    @property
    def markup(self) -> str | None:
        return _MARKUPS.get(ending_of(Path(self.label))) if self.kind == "text" else None

    def name_of(self, line: int | None) -> str:
        """A document's name. A file's name need not be valid Unicode, and the output must be."""
        label = self.label.encode(errors="backslashreplace").decode()
        return label if line is None else f"{label}:{line}"


def find_sources(inputs: Sequence[Path], kind: str | None = None) -> list[InputFile]:
    """In the order given, and each folder's files in the order of their names."""
    sources: list[InputFile] = []
    for given in inputs or [STANDARD_INPUT]:
        if given == STANDARD_INPUT:
            if any(source.path is None for source in sources):
                raise InputError("Standard input can be read only once. Give one -.", given)
            sources.append(InputFile(len(sources), "<stdin>", None, kind, "stdin"))
            continue
        if not _exists(given):
            raise InputError(
                "There is no such file or folder. Check the path; to resolve a text itself, "
                "pipe it to standard input.",
                given,
            )
        root, paths = (given, _files_in(given, kind)) if given.is_dir() else (given.parent, [given])
        for path in paths:
            file_kind = kind or kind_of(path)
            relative = str(path.relative_to(root))
            sources.append(
                InputFile(len(sources), str(path), str(path.absolute()), file_kind, relative)
            )
    return sources


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG:  # most likely a text in place of a path
            return False
        raise


def kind_of(path: Path) -> str | None:
    return KINDS.get(ending_of(path))


def ending_of(path: Path) -> str:
    return _without_gz(path).suffix.lower()


def stem_of(path: Path) -> str:
    """The name without the endings that say how the file is read."""
    return _without_gz(path).stem if ending_of(path) in KINDS else _without_gz(path).name


def _without_gz(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _files_in(folder: Path, kind: str | None) -> list[Path]:
    found = list(_walk(folder, ()))
    files = [
        path
        for path in found
        if (kind or ending_of(path) in KINDS)
        and not any(part.startswith(_HIDDEN) for part in path.relative_to(folder).parts)
    ]
    if not kind:
        files = [path for path in files if ending_of(path) not in _SECOND_CHOICE] or files
    skipped = sorted(set(found).difference(files))
    if not files:
        raise InputError(
            f"The folder has no file that ends in {', '.join(KINDS)}. Name the files, or give "
            "--input-format to read all of them.",
            folder,
        )
    if skipped:
        names = ", ".join(path.name for path in skipped[:_EXAMPLES])
        warn(
            f"{folder}: {len(skipped)} of its files are not read, such as {names}: those with an "
            "unknown ending or a path that starts with '_', and tables or .json files beside "
            "texts. Name them to have them read."
        )
    return files


def _walk(folder: Path, above: tuple[str, ...]) -> Iterator[Path]:
    real = os.path.realpath(folder)
    if real in above:  # A link back to a folder that is being read.
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _walk(path, (*above, real))
        else:
            yield path
