"""The one place where a user's text file is decoded.

UTF-8, UTF-16 and UTF-32 are recognised, with or without a byte order mark. Other encodings cannot
be told apart reliably, so they have to be named.
"""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import IO

from spacy_latentcoref.errors import InputError, LatentCorefError

# For one line, and for a file that is read whole. A long novel has about 3 million.
MAX_CHARACTERS = 50_000_000

_BOM = "\ufeff"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark is its prefix
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE_BYTES = 1 << 16
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_NEWLINE = re.compile(r"\r\n?|\n")
# The decoder reads ahead, so its own error has no line. It leaves a lone surrogate instead, which
# no decoded text has.
_SURROGATE = re.compile("[\ud800-\udfff]")
_MARK_ERRORS = "latentcoref.mark"
codecs.register_error(_MARK_ERRORS, lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


def read_text(path: str | PathLike[str], encoding: str | None = None) -> str:
    """The whole text, with its newlines as written and without a byte order mark."""
    with _opened(path) as file:
        return decode_text(file, path, encoding)


def read_lines(path: str | PathLike[str], encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line's number, from 1, and its text without the newline."""
    with _opened(path) as file:
        yield from decode_lines(file, path, encoding)


def decode_text(file: IO[bytes], name: str | PathLike[str], encoding: str | None = None) -> str:
    """`read_text` for an open file, such as standard input."""
    stream = _decoded(file, encoding)
    text = _read(stream, name, whole=True)
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text has over {MAX_CHARACTERS:,} characters, the limit for one document. "
            "Split it into several files.",
            name,
        )
    if fault := _SURROGATE.search(text):
        raise _undecodable(stream, name, len(_NEWLINE.findall(text, 0, fault.start())) + 1)
    return text.removeprefix(_BOM)


def decode_lines(
    file: IO[bytes], name: str | PathLike[str], encoding: str | None = None
) -> Iterator[tuple[int, str]]:
    """`read_lines` for an open file, such as standard input."""
    stream = _decoded(file, encoding)
    number = 0
    while line := _read(stream, name, whole=False):
        number += 1
        line = line.rstrip("\r\n")
        if len(line) > MAX_CHARACTERS:
            raise InputError(
                f"The line has over {MAX_CHARACTERS:,} characters, the limit for one line. "
                "Check that this is the right file, or split the line.",
                name,
                number,
            )
        if not line.isascii() and _SURROGATE.search(line):
            raise _undecodable(stream, name, number)
        # Files joined by `cat` have marks on later lines too.
        yield number, line.removeprefix(_BOM)


@contextmanager
def _opened(path: str | PathLike[str]) -> Iterator[IO[bytes]]:
    try:
        file = open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(
            f"Cannot read the file: {error.strerror}. Check the path.", path
        ) from error
    with file:
        yield file


class _Replay(io.RawIOBase):
    """A sample that was read from a file, then the rest of it: a pipe cannot seek back."""

    def __init__(self, sample: bytes, file: IO[bytes]) -> None:
        self._sample = io.BytesIO(sample)
        self._read = getattr(file, "read1", file.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._sample.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _decoded(file: IO[bytes], encoding: str | None) -> io.TextIOWrapper:
    sample = getattr(file, "read1", file.read)(_SAMPLE_BYTES)
    sample += file.read(-len(sample) % 4) if len(sample) < 4 else b""
    try:
        # These two names leave the byte order open, and a mark overrules any name.
        if encoding is None or codecs.lookup(encoding).name in ("utf-16", "utf-32"):
            found = _marked(sample) or _unmarked(sample)
            encoding = found or (f"{codecs.lookup(encoding).name}-le" if encoding else "utf-8")
        replay = io.BufferedReader(_Replay(sample, file))
        return io.TextIOWrapper(replay, _marked(sample) or encoding, _MARK_ERRORS, newline="")
    except (LookupError, ValueError) as error:
        raise LatentCorefError(
            f"{encoding!r} is not a text encoding. Use a name such as utf-8, cp1252 or gb18030."
        ) from error


def _read(stream: io.TextIOWrapper, name: str | PathLike[str], *, whole: bool) -> str:
    try:
        return (stream.read if whole else stream.readline)(MAX_CHARACTERS + 2)
    except UnicodeError as error:  # from a codec that takes no error handler
        raise _undecodable(stream, name, None) from error
    except OSError as error:
        raise InputError(f"Cannot read the file: {error.strerror}.", name) from error


def _marked(sample: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS if sample.startswith(mark)), None)


def _unmarked(sample: bytes) -> str | None:
    """UTF-16 or UTF-32 shows in the zero bytes of its spaces, digits and newlines."""
    if b"\0" not in sample:
        return None
    if _decodes(sample, "utf-8") and len(_CONTROL_BYTE.findall(sample)) * 4 < len(sample):
        return None
    order = "le" if sample[1::2].count(0) > sample[::2].count(0) else "be"
    for encoding in ("utf-32-le", "utf-32-be", f"utf-16-{order}"):
        text = _decodes(sample, encoding)
        if text and "\0" not in text:
            return encoding
    return None


def _decodes(sample: bytes, encoding: str) -> str | None:
    try:
        return codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeError:
        return None


def _undecodable(
    stream: io.TextIOWrapper, name: str | PathLike[str], line: int | None
) -> InputError:
    return InputError(
        f"The bytes are not {stream.encoding.upper()} text. Save the file as UTF-8, or name its "
        "encoding, for example with --encoding cp1252.",
        name,
        line,
    )
