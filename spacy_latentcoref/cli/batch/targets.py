"""Where the output goes, and the checks that it replaces no input."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any

from spacy_latentcoref.cli.batch.sources import InputFile, ending_of, stem_of
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.util.storage import atomic_write, naming


@dataclass(frozen=True)
class Destination:
    """One file for all sources, or a folder with a file for each."""

    path: Path
    is_folder: bool
    suffix: str
    rejected_path: Path | None = None
    keeps_pages: bool = False  # whether what is written for an HTML file is HTML too

    def file_for(self, source: InputFile) -> Path:
        relative = Path(source.relative)
        suffix = (
            ending_of(relative) if self.keeps_pages and source.markup == "html" else self.suffix
        )
        return self.path / relative.with_name(stem_of(relative) + suffix)

    def files(self, sources: Sequence[InputFile]) -> Iterable[Path]:
        return map(self.file_for, sources) if self.is_folder else [self.path]

    @property
    def journal(self) -> Path:
        if self.is_folder:
            return self.path / ".latentcoref.progress"
        return self.path.with_name(f".{self.path.name}.progress")

    @property
    def lock(self) -> Path:
        return self.journal.with_suffix(".lock")

    @property
    def rejected(self) -> Path:
        if self.rejected_path:
            return self.rejected_path
        if self.is_folder:
            return self.path / "_latentcoref.rejected"
        return self.path.with_name(f"{self.path.name}.rejected")

    def check(self, sources: Sequence[InputFile]) -> None:
        """Refuse before any work what would otherwise fail, or lose something, after it."""
        if self.is_folder and self.path.exists() and not self.path.is_dir():
            raise InputError("This is a file. Give --output a folder.", self.path)
        writers = {os.path.realpath(self.rejected).casefold(): "the list of bad records"}
        for source, file in zip(sources, self.files(sources), strict=False):
            # Folded, because the file systems of Windows and macOS ignore case.
            key = os.path.realpath(file).casefold()
            if key in writers:
                raise LatentCorefError(
                    f"Both {writers[key]} and {source.label} would be written to {file}. Rename "
                    "one, or give a folder that holds both as the input."
                )
            writers[key] = source.label
        own = [self.rejected, self.journal, self.lock]
        protect_inputs(sources, chain(self.files(sources), own))

    def write_rejected(self, lines: Iterable[bytes], any_rejected: bool) -> None:
        if any_rejected:
            with writing(self.rejected) as file:
                file.writelines(lines)
        elif self.rejected_path is None:
            self.rejected.unlink(missing_ok=True)  # An earlier run's list no longer holds.
        elif self.rejected.exists() and not is_device(self.rejected):
            self.rejected.write_bytes(b"")

    def remove_partial_files(self, sources: Sequence[InputFile]) -> None:
        """A process that is killed inside `atomic_write` leaves its temporary file."""
        files = {real(file) for file in (*self.files(sources), self.rejected)}
        for folder in {file.parent for file in files}:
            for partial in folder.glob(".*.????????.partial"):
                if partial.with_name(partial.name[1:].rsplit(".", 2)[0]) in files:
                    partial.unlink(missing_ok=True)


def real(path: Path) -> Path:
    """Replacing a symbolic link would leave the file that it points to stale."""
    return Path(os.path.realpath(path))


def is_device(path: Path) -> bool:
    """Such as /dev/null or a named pipe, which is written to and never replaced."""
    if path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/")):
        return True  # even where the shell has redirected it to a file
    return path.exists() and not path.is_file() and not path.is_dir()


def is_terminal(path: Path) -> bool:
    """Such as /dev/tty, or /dev/stdout where nothing redirects it."""
    if not path.is_char_device():
        return False
    with path.open("ab") as device:
        return device.isatty()


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    with naming(path), path.open("ab") if is_device(path) else atomic_write(real(path)) as file:
        yield file


def protect_inputs(sources: Sequence[InputFile], outputs: Iterable[Path | IO[Any]]) -> None:
    """Files are compared by identity, so that links and redirections are seen through."""
    inputs = {_identity(source.path or sys.stdin): source for source in sources}
    for output in outputs:
        if isinstance(output, Path) and output.is_dir():
            raise InputError("This is a folder, and a file must be written there. Move it.", output)
        identity = _identity(output)
        if identity and identity in inputs:
            raise InputError(
                "This input would be overwritten by the output. Write the output somewhere "
                "else, outside the input folders.",
                inputs[identity].label,
            )


def _identity(file: str | Path | IO[Any]) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.stat(file if isinstance(file, str | Path) else file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None
