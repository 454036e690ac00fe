"""Reading a source's records. A fault costs one record wherever the next one can be found."""

import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy_latentcoref.cli.batch import tables
from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.cli.batch.json_input import parse_items, parse_line
from spacy_latentcoref.cli.batch.opening import opened
from spacy_latentcoref.cli.batch.records import Record, Rejected
from spacy_latentcoref.cli.batch.sources import TABLES, InputFile, ending_of
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.util.textfile import decode_lines, decode_text, encoding_of

_JSON_OBJECT = re.compile(r'\{\s*"')
_JSON_ARRAY = re.compile(r'\[\s*(\{\s*)?"|\[\s*\]\s*$')
_JSON_OVER_LINES = re.compile(r'(\[\s*\n\s*(\{\s*)?|(\[\s*)?\{\s*\n\s*)"')
_SAVE_AS_TEXT = "Save its text as plain text."
_NOT_READ = {
    ".pdf": f"This is a PDF. {_SAVE_AS_TEXT}",
    ".rtf": f"This is RTF. {_SAVE_AS_TEXT}",
    ".doc .docx .odt .ppt .pptx .odp .epub": f"This is an office document. {_SAVE_AS_TEXT}",
    ".xls .xlsx .xlsm .ods": "This is a spreadsheet's own format. Save the sheet as CSV.",
    ".zip .tar .tgz .7z .rar": "This is an archive. Unpack it, and name the folder.",
    ".bz2 .xz .zst": "This is compressed, and not by gzip. Unpack it, for example into a pipe.",
    ".pq .parq": "This is Parquet, which is read with --input-format parquet.",
}


def read_records(job: Job, source: InputFile) -> Iterator[Record | Rejected]:
    line = None
    try:
        for record in _read(job, source):
            source, line = record.source, record.line
            yield record
        return
    except InputError as error:
        is_placed = line is None and error.line is not None
        reason = f"Line {error.line}: {error.message}" if is_placed else error.message
    except (OSError, EOFError, zlib.error) as error:
        reason = f"Cannot read the file: {getattr(error, 'strerror', None) or error}."
    if line is None:
        yield Rejected(source, None, reason)
    else:
        yield Rejected(source, line + 1, f"{reason} Nothing from here on was read.")


def _read(job: Job, source: InputFile) -> Iterator[Record | Rejected]:
    if source.kind == "parquet":
        from spacy_latentcoref.cli.batch.parquet import read_rows

        yield from read_rows(job, source)
        return
    if source.kind in TABLES:
        yield from tables.read_rows(job, source)
        return
    with opened(source) as file:
        source = replace(source, kind=_find_kind(source, file, job.encoding))
        if source.kind == "text":
            yield Record(source, None, decode_text(file, source.label, job.encoding))
        elif source.kind == "json":
            yield from parse_items(job, source, decode_text(file, source.label, job.encoding))
        else:
            for number, line in enumerate(decode_lines(file, source.label, job.encoding), 1):
                if isinstance(line, InputError):
                    yield Rejected(source, number, line.message)
                elif source.kind == "lines":
                    yield Record(source, number, line.rstrip("\r\n"))
                elif line.strip():
                    yield parse_line(job, source, number, line.rstrip("\r\n"))


def _find_kind(source: InputFile, file: io.BufferedReader, encoding: str | None) -> str:
    """The option or the ending decides. Without either, JSON is told from text by its start."""
    if source.kind not in (None, "jsonl"):
        return source.kind
    ending = ending_of(Path(source.label))
    for endings, reason in _NOT_READ.items():
        if source.kind is None and ending in endings.split():
            raise InputError(reason, source.label)
    start = file.peek(4).decode(encoding_of(file, encoding), "replace").lstrip("\ufeff \t\r\n")
    if _JSON_OVER_LINES.match(start):
        if source.kind is None:
            return "json"
        raise InputError(
            "This is JSON over several lines, and JSONL has one object on each line. Read it "
            "with --input-format json.",
            source.label,
        )
    if source.kind or _JSON_OBJECT.match(start):
        return "jsonl"
    return "json" if ending == ".json" or _JSON_ARRAY.match(start) else "text"
