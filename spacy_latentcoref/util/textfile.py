"""The one place where a user's text file is decoded.

UTF-8, UTF-16 and UTF-32 are recognised, with or without a byte order mark. Other encodings cannot
be told apart reliably, so they have to be named.
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

from spacy_latentcoref.errors import InputError, LatentCorefError

# For one line, and for a file that is read whole. A long novel has about 3 million.
MAX_CHARACTERS = 50_000_000

_BOM = "\ufeff"
_NEWLINE = re.compile(r"\r\n?|\n")
# The decoder reads ahead, so its own error has no line. It leaves a lone surrogate instead, which
# no decoded text has.
SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")
_UP_TO_WIDE_SPACE = re.compile(rb"(?:..)*?(?=\0\0\0[ \n]|\0[ \n]|[ \n]\0)", re.DOTALL)

Name = str | PathLike[str]


def read_text(path: Name, encoding: str | None = None) -> str:
    """The whole text, with its newlines as written and without a byte order mark."""
    with _opened(path) as file:
        return decode_text(file, path, encoding)


def read_lines(path: Name, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line's number, from 1, and its text without the newline."""
    with _opened(path) as file:
        for number, line in enumerate(decode_lines(file, path, encoding), 1):
            if isinstance(line, InputError):
                raise line
            yield number, line.rstrip("\r\n")


def decode_text(file: io.BufferedReader, name: Name, encoding: str | None = None) -> str:
    """`read_text` for an open file, such as standard input."""
    with _decoding(file, name, encoding) as stream:
        text = stream.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"The text has over {MAX_CHARACTERS:,} characters, the limit for one document. "
                "Split it into several files.",
                name,
            )
        if fault := SURROGATE.search(text):
            raise _undecodable(stream, name, len(_NEWLINE.findall(text, 0, fault.start())) + 1)
    return text.removeprefix(_BOM)


def decode_lines(
    file: io.BufferedReader, name: Name, encoding: str | None = None
) -> Iterator[str | InputError]:
    """Each line of an open file with its newline, or what is wrong with that line."""
    with _decoding(file, name, encoding) as stream:
        pieces = iter(lambda: stream.readline(MAX_CHARACTERS + 2), "")
        for number, line in enumerate(pieces, 1):
            if len(line.rstrip("\r\n")) > MAX_CHARACTERS:
                yield InputError(
                    f"The line has over {MAX_CHARACTERS:,} characters, the limit for one line. "
                    "Check that this is the right file, or split the line.",
                    name,
                    number,
                )
                while not line.endswith(("\r", "\n")):
                    line = next(pieces, "\n")
            elif not line.isascii() and SURROGATE.search(line):
                yield _undecodable(stream, name, number)
            else:
                yield line.removeprefix(_BOM)  # Files joined by `cat` have marks on later lines.


def encoding_of(file: io.BufferedReader, named: str | None = None) -> str:
    """The named encoding, unless the file has a byte order mark."""
    start = file.peek(4)
    found = json.detect_encoding(start)
    # json expects an ASCII character first, and prose may open with “ or Я.
    if found == "utf-8" and _NOT_TEXT.search(start[:16].decode(errors="surrogateescape")[:4]):
        opening = _UP_TO_WIDE_SPACE.match(start)
        found = json.detect_encoding(start[opening.end() :]) if opening else found
    name = codecs.lookup(named or found).name
    return found if found in ("utf-8-sig", "utf-16", "utf-32") or found.startswith(name) else name


@contextmanager
def _opened(path: Name) -> Iterator[io.BufferedReader]:
    try:
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise InputError(
            f"Cannot read the file: {error.strerror}. Check the path.", path
        ) from error


@contextmanager
def _decoding(
    file: io.BufferedReader, name: Name, encoding: str | None
) -> Iterator[io.TextIOWrapper]:
    try:
        encoding = encoding_of(file, encoding)
        is_wide = encoding.startswith(("utf-16", "utf-32"))
        errors = "surrogatepass" if is_wide else "surrogateescape"
        stream = io.TextIOWrapper(file, encoding, errors, newline="")
    except (LookupError, ValueError) as error:
        raise LatentCorefError(
            f"{encoding!r} is not a text encoding. Use a name such as utf-8, cp1252 or gb18030."
        ) from error
    try:
        yield stream
    except UnicodeError as error:  # a fault that no surrogate can stand for
        raise _undecodable(stream, name, None) from error
    finally:
        if not file.closed:
            stream.detach()  # The file stays the caller's to close.


def _undecodable(stream: io.TextIOWrapper, name: Name, line: int | None) -> InputError:
    return InputError(
        f"The bytes are not {stream.encoding.upper().removesuffix('-SIG')} text. Save the file as "
        "UTF-8, or name its encoding, for example with --encoding cp1252.",
        name,
        line,
    )


def why_unreadable(text: str) -> str | None:
    """Why no pipeline can take the text, to follow "The text has"."""
    if len(text) > MAX_CHARACTERS:
        return f"over {MAX_CHARACTERS:,} characters, the limit. Split it into several."
    if half := SURROGATE.search(text):
        return (
            f"half of a surrogate pair, {half[0]!a}, at character {half.start()}: it was cut "
            "inside an emoji or the like. Remove that character."
        )
    return None
