"""Reading a source's records. A fault costs one record wherever the next one can be found."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from spacy_latentcoref.batch.job import Job
from spacy_latentcoref.batch.records import Record, Rejected
from spacy_latentcoref.batch.sources import Source
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.util.textfile import MAX_CHARACTERS, decode_lines, decode_text

_GZIP = b"\x1f\x8b"
_UTF16_OR_32 = re.compile(rb"\xff\xfe|\xfe\xff|.{0,3}\0", re.DOTALL)
_JSON_START = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*(\[\s*)?\{\s*"')
_JSON_OVER_LINES = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*(\[\s*\n\s*\{\s*|(\[\s*)?\{\s*\n\s*)"')
_SAVE_AS_TEXT = "Save its text as plain text."
# Some of these decode as text, and the others would be blamed on their encoding.
_OTHER_FORMATS = {
    (b"%PDF-",): f"This is a PDF. {_SAVE_AS_TEXT}",
    (b"{\\rtf",): f"This is RTF. {_SAVE_AS_TEXT}",
    (b"PK\3\4", b"\xd0\xcf\x11\xe0"): (
        f"This is an office document or a ZIP archive. {_SAVE_AS_TEXT}"
    ),
    (b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): (
        "This is compressed, and not by gzip. Unpack it, for example into standard input."
    ),
    (b"PAR1\x15",): "This is Parquet, which is read only from a file that ends in .parquet.",
}
_TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_LINE_BYTES = 4 * MAX_CHARACTERS
_FIELDS_SHOWN = 8


def read_records(job: Job, source: Source) -> Iterator[Record | Rejected]:
    line = None
    try:
        for record in _read(job, source):
            line = record.line
            yield record
        return
    except InputError as error:
        reason = error.message
    except (OSError, EOFError, zlib.error) as error:
        reason = f"Cannot read the file: {getattr(error, 'strerror', None) or error}."
    if line is None:
        yield Rejected(source, None, reason)
    else:
        yield Rejected(source, line + 1, f"{reason} Nothing from here on was read.")


def _read(job: Job, source: Source) -> Iterator[Record | Rejected]:
    if source.kind == "parquet":
        from spacy_latentcoref.batch.parquet import read_rows

        yield from read_rows(job, source)
        return
    with _opened(source) as file:
        kind = _find_kind(source, file.peek(64))
        if kind == "text":
            yield Record(source, None, decode_text(file, source.label, job.encoding))
            return
        for number, line in _lines(file, source, job.encoding):
            if isinstance(line, InputError):
                yield Rejected(source, number, line.message)
            elif kind == "lines":
                yield Record(source, number, line)
            elif line.strip():
                yield _parse(job, source, number, line)


def _find_kind(source: Source, start: bytes) -> str:
    """How to read a file that starts so. One that would give nonsense is refused whole."""
    for signatures, reason in _OTHER_FORMATS.items():
        if start.startswith(signatures):
            raise InputError(reason, source.label)
    if source.kind is None and source.label.lower().endswith(_TABLES):
        raise InputError(
            "This is a table, and its columns are not read. Convert it to JSONL or Parquet, or "
            "give --input-format lines to resolve each whole line.",
            source.label,
        )
    start = start.replace(b"\0", b"")
    kind = source.kind or ("jsonl" if _JSON_START.match(start) else "text")
    if kind == "jsonl" and _JSON_OVER_LINES.match(start):
        raise InputError(
            "This is JSON over several lines, and JSONL has one object on each line. Convert it, "
            "for example with `jq -c '.[]'` for an array, or `jq -c .` for objects.",
            source.label,
        )
    return kind


@contextmanager
def _opened(source: Source) -> Iterator[io.BufferedReader]:
    with ExitStack() as stack:
        file: Any = (
            stack.enter_context(open(source.path, "rb")) if source.path else sys.stdin.buffer
        )
        if not hasattr(file, "peek"):
            file = io.BufferedReader(file)
        if file.peek(2).startswith(_GZIP):
            file = stack.enter_context(gzip.open(file))
        yield file


def _lines(
    file: io.BufferedReader, source: Source, encoding: str | None
) -> Iterator[tuple[int, str | InputError]]:
    """`decode_lines` stops at a fault, so it gets one line at a time where bytes show the lines."""
    if _UTF16_OR_32.match(file.peek(4)) or b"\0" in "\n".encode(encoding or "utf-8"):
        yield from decode_lines(file, source.label, encoding)
        return
    number = 0
    while data := file.readline(_MOST_LINE_BYTES):
        rest = data
        while rest and not rest.endswith(b"\n"):  # The end of a line that is over the limit.
            rest = file.readline(_MOST_LINE_BYTES)
        for line in data.splitlines(keepends=True):
            number += 1
            try:
                for _, text in decode_lines(io.BytesIO(line), source.label, encoding or "utf-8"):
                    yield number, text
            except InputError as error:
                yield number, error


def _parse(job: Job, source: Source, number: int, line: str) -> Record | Rejected:
    try:
        # Numbers stay unparsed: they are written back as they came, whatever their size.
        fields = json.loads(line.strip(), parse_int=len, parse_float=len)
    except json.JSONDecodeError as error:
        reason = f"This is not JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
    except RecursionError:
        reason = "The JSON is nested too deeply."
    else:
        if isinstance(fields, dict):
            text = fields.get(job.text_field)
            fault = find_fault(job, list(fields)) or find_text_fault(job, text)
            if fault:
                return Rejected(source, number, fault, line)
            return Record(source, number, str(text), line.strip())
        reason = "This is JSON, but not an object."
        if isinstance(fields, list):
            reason += " `jq -c '.[]'` turns an array into lines."
    example = json.dumps({job.text_field: "..."})
    return Rejected(source, number, f"{reason} Each line must be like {example}.", line)


def find_fault(job: Job, names: list[str]) -> str | None:
    """What is wrong with a record's field names, if anything."""
    if job.text_field not in names:
        shown = ", ".join(repr(name[:40]) for name in names[:_FIELDS_SHOWN]) or "none"
        return (
            f"There is no field {job.text_field!r} (fields: {shown}). Name the one that has the "
            "text with --text-field."
        )
    for name in job.added_fields:
        if name in names:
            return (
                f"The field {name!r} is there already and would be overwritten. Choose another "
                "name for the result with --output-field."
            )
    return None


def find_text_fault(job: Job, text: object) -> str | None:
    if not isinstance(text, str):
        return f"The field {job.text_field!r} is {'null' if text is None else 'not a string'}."
    if half := _SURROGATE.search(text):
        return (
            f"The text has half of a surrogate pair, {half[0]!a}, at character {half.start()}: "
            "it was cut inside an emoji or the like. Remove that escape."
        )
    return None
