"""Writing CSV and TSV: the user's table as it was written, with one more column."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO

from spacy_latentcoref.cli.batch.fields import Number, json_of, parse_as_written
from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.cli.batch.opening import opened
from spacy_latentcoref.cli.batch.records import Result
from spacy_latentcoref.cli.batch.sources import TABLES, InputFile
from spacy_latentcoref.cli.batch.tables import DELIMITERS, NO_DELIMITER, Dialect, Table, find_table
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.util.textfile import encoding_of

_FORMULA = re.compile(r'[\s"]*[=+\-@＝＋－＠]|[\t\r]')
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def write_table(
    job: Job, results: Iterable[Result], file: IO[bytes], sources: Sequence[InputFile]
) -> None:
    if sources[0].kind not in TABLES:
        _write_records(job, results, file)
        return
    results = iter(results)
    first = next(results, None)
    try:
        table = find_table(job, sources[0])
    except (InputError, OSError, EOFError):
        if first:
            raise
        return  # The file has been set aside, with this reason.
    _extend(job, table, chain([first] if first else [], results), file)


def _extend(job: Job, table: Table, results: Iterable[Result], file: IO[bytes]) -> None:
    """Every row stays. One that is empty or was set aside gets an empty cell."""
    (added,) = job.added_fields
    dialect, is_same = table.dialect, job.format == table.source.kind
    if not is_same or dialect.delimiter == NO_DELIMITER:
        dialect, is_same = Dialect(DELIMITERS[job.format][0]), False
    with opened(table.source) as original:
        # Excel takes a file without a mark for one in the local code page.
        if encoding_of(original, job.encoding) != "utf-8" and not job.to_terminal:
            file.write("\ufeff".encode())
    line_end = re.sub(r"(?s).*[^\r\n]", "", table.header.written) or "\r\n"
    results = iter(results)
    result = next(results, None)
    for row in table.rows():
        cell = added if row.number == table.header.number else ""
        is_resolved = result is not None and result.line == row.number
        if result and is_resolved:
            fields = json.loads(result.data)
            if fields[job.text_field] != table.text_of(row):
                break
            cell = fields[added]
        written = dialect.delimiter.join(_quoted(old, dialect) for old in row.cells)
        line = row.written.rstrip("\r\n") if is_same else written
        if row.number >= table.header.number and line:
            line += dialect.delimiter * (table.width - len(row.cells) + 1)
            line += _quoted(_as_text(cell), dialect)
        file.write((line + line_end).encode())
        result = next(results, None) if is_resolved else result
    if result:
        raise InputError("The file changed during the run. Run again.", table.source.label)


def _write_records(job: Job, results: Iterable[Result], file: IO[bytes]) -> None:
    """Any record may bring a new field, so all are held."""
    rows = [parse_as_written(result.data) for result in results]
    names = [name for row in rows for name in row if name not in job.added_fields]
    names = [*dict.fromkeys(names or [job.text_field]), *job.added_fields]
    delimiter = DELIMITERS[job.format][0]
    for row in [dict(zip(names, names, strict=True)), *rows]:
        file.write(
            spreadsheet_line(map(row.get, names), delimiter).encode(errors="backslashreplace")
        )


def spreadsheet_line(cells: Iterable[object], delimiter: str = ",") -> str:
    """A row of CSV in which every cell stays text or a number."""
    return delimiter.join(_quoted(_cell_of(cell), Dialect(delimiter)) for cell in cells) + "\r\n"


def _cell_of(value: object) -> str:
    if value is None or isinstance(value, Number):
        return value or ""
    return _as_text(value) if isinstance(value, str) else json_of(value)


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _quoted(cell: str, dialect: Dialect) -> str:
    # A spreadsheet splits CSV at its own locale's delimiter, whichever the file has.
    marks = '"\r\n\t' if dialect.delimiter == "\t" else f'"\r\n\t,;{dialect.delimiter}'
    if dialect.is_quoted and (any(mark in cell for mark in marks) or cell.startswith(" ")):
        return '"' + cell.replace('"', '""') + '"'
    return cell
