"""A source's bytes, unpacked."""

import gzip
import io
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy_latentcoref.cli.batch.sources import TABLES, InputFile
from spacy_latentcoref.util.storage import atomic_write

_GZIP = b"\x1f\x8b"


@contextmanager
def opened(source: InputFile) -> Iterator[io.BufferedReader]:
    with ExitStack() as stack:
        path = source.copy or source.path
        file: Any = stack.enter_context(open(path, "rb")) if path else sys.stdin.buffer
        if not hasattr(file, "peek"):
            file = io.BufferedReader(file)
        if file.peek(2).startswith(_GZIP):
            file = stack.enter_context(gzip.open(file))
        yield file


@contextmanager
def with_copies(sources: Sequence[InputFile]) -> Iterator[list[InputFile]]:
    """A table is read more than once, so one that comes through a pipe is kept in a file."""
    with ExitStack() as stack:

        def copied(source: InputFile) -> InputFile:
            if source.kind not in TABLES or (source.path and not Path(source.path).is_fifo()):
                return source
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "table")
            with opened(source) as file, atomic_write(path) as copy:
                shutil.copyfileobj(file, copy)
            return replace(source, copy=str(path))

        yield [copied(source) for source in sources]
