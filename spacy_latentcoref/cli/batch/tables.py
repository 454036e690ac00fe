"""Reading CSV and TSV as spreadsheets save them. Rows are numbered as a spreadsheet does."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice

from spacy_latentcoref.cli.batch.fields import find_fault
from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.cli.batch.opening import opened
from spacy_latentcoref.cli.batch.records import Record, Rejected
from spacy_latentcoref.cli.batch.sources import InputFile
from spacy_latentcoref.errors import InputError, warn
from spacy_latentcoref.util.textfile import MAX_CHARACTERS, decode_lines

DELIMITERS = {"csv": ",;\t|", "tsv": "\t,;"}
# With one column, nothing shows which delimiter a spreadsheet would have quoted, so none counts.
NO_DELIMITER = "\ud800"
_EXCEL_HINT = re.compile(r"sep=(.)\s*$", re.IGNORECASE)
_MOST_TITLE_LINES = 50


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    is_quoted: bool = True
    is_spaced: bool = False  # as in `1, "Mia left."`


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[str]
    written: str  # with its line end

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


@dataclass(frozen=True)
class Table:
    source: InputFile
    encoding: str | None
    dialect: Dialect
    header: Row
    column: int  # of the text
    width: int  # of the longest row

    def rows(self) -> Iterator[Row]:
        return _rows(_lines(self.source, self.encoding), self.dialect, self.source)

    def text_of(self, row: Row) -> str:
        return row.cells[self.column] if self.column < len(row.cells) else ""


def read_rows(job: Job, source: InputFile) -> Iterator[Record | Rejected]:
    table = find_table(job, source)
    names = _field_names(job, table)
    has_rows = has_text = False
    unnamed = {i for i, cell in enumerate(table.header.cells) if not cell.strip()}
    for row in islice(table.rows(), table.header.number, None):
        if any(cell.strip() for cell in row.cells[len(names) :]):
            reason = (
                f"The row has {len(row.cells)} cells, and the header {len(names)}. Put a cell "
                f"that holds {table.dialect.delimiter!r} in double quotes, or name every column."
            )
            yield Rejected(source, row.number, reason, row.written.rstrip("\r\n"))
        elif row.filled:
            cells = enumerate((row.cells + [""] * len(names))[: len(names)])
            fields = {names[i]: cell for i, cell in cells if cell or i not in unnamed}
            text = table.text_of(row)
            has_rows, has_text = True, has_text or bool(text.strip())
            yield Record(source, row.number, text, json.dumps(fields, ensure_ascii=False))
    if has_rows and not has_text:
        warn(
            f"{source.label}: The column {job.text_field!r} is empty. Name the one that has the "
            "text with --text-field."
        )


def find_table(job: Job, source: InputFile) -> Table:
    """Reads the whole file: a stray quote leaves every later row in doubt, so it costs them all."""
    csv.field_size_limit(MAX_CHARACTERS)
    with closing(_lines(source, job.encoding)) as lines:  # type: ignore[type-var]
        start = list(islice(lines, _MOST_TITLE_LINES))
    dialect, header = _find_header(job, source, start)
    names = [cell.strip() for cell in header.cells]
    columns = [i for i, name in enumerate(names) if name == job.text_field]
    columns = columns or [i for i, name in enumerate(names) if _is_text_field(job, name)]
    if len(columns) > 1:
        raise InputError(
            f"{len(columns)} columns are called {job.text_field!r}. Rename all but one.",
            source.label,
        )
    if fault := find_fault(job, [job.text_field, *names]):
        raise InputError(fault, source.label)

    if source.kind == "tsv":
        dialect = replace(dialect, is_quoted=_has_quoting(job, source, dialect, header))
    width = max(len(row.cells) for row in _rows(_lines(source, job.encoding), dialect, source))
    return Table(source, job.encoding, dialect, header, columns[0], width)


def _has_quoting(job: Job, source: InputFile, dialect: Dialect, header: Row) -> bool:
    """Many programs write TSV without quoting, and then a cell may open with a quotation. Read as
    quoted, it would swallow the tabs and rows up to the next quotation mark."""
    width, delimiter = len(header.cells), dialect.delimiter
    for_quoting = against = False
    in_doubt = None
    try:
        for row in _rows(_lines(source, job.encoding), dialect, source):
            lines = [line for line in re.split("[\r\n]", row.written) if line.strip()]
            widths = [line.count(delimiter) + 1 for line in lines]
            if len(lines) <= 1 and sum(widths) in (0, len(row.cells)):
                continue
            in_doubt, cells = in_doubt or row.number, "".join(row.cells)
            is_indented = any(line.startswith(delimiter) for line in lines[1:])
            are_rows = min(widths) >= width > 1 and not is_indented
            if are_rows and (len(lines) > 1 or widths == [width]):
                against = True
            elif '""' in row.written and '"' in cells:
                for_quoting = True
            else:
                for_quoting |= max(widths) > width or (width > 1 and delimiter not in cells)
    except InputError:
        return for_quoting and not against  # Then the stray quote is a fault of the file.
    if in_doubt and for_quoting == against:
        raise InputError(
            f"Row {in_doubt} has a cell that opens with a double quote, and one closes cells or "
            "lines later. That may be one quoted cell, or several without quoting. Save the table "
            "as CSV, or read a single column with --input-format lines (no quoting) or csv.",
            source.label,
        )
    return not against


def _find_header(job: Job, source: InputFile, lines: list[str]) -> tuple[Dialect, Row]:
    """The delimiter is the one with which a row, below nothing but titles, names the text."""
    hint = _EXCEL_HINT.match(lines[0]) if lines else None
    found, guesses = [], []
    for delimiter in hint[1] if hint else DELIMITERS[str(source.kind)]:
        widest = Row(0, [], "")
        for row in _rows(lines, Dialect(delimiter, is_spaced=True), source, strict=False):
            if row.filled > widest.filled or row.filled == widest.filled == 1:
                if any(_is_text_field(job, cell) for cell in row.cells):
                    found.append((delimiter, row))
                    break
                widest = row if row.filled > widest.filled else widest
        guesses.append(widest)
    if not found:
        names = max(guesses, key=lambda row: (row.filled > 1, -row.number, row.filled)).cells
        raise InputError(str(find_fault(job, names)), source.label)
    delimiter, header = max(found, key=lambda pair: len(pair[1].cells))
    if len(header.cells) == 1 and source.kind == "csv" and not hint:
        return Dialect(NO_DELIMITER), header
    gaps = header.written.count(f"{delimiter} ")
    return Dialect(delimiter, is_spaced=0 < gaps == len(header.cells) - 1), header


def _is_text_field(job: Job, cell: str) -> bool:
    return cell.strip().casefold() == job.text_field.strip().casefold()


def _field_names(job: Job, table: Table) -> list[str]:
    """A column with no name, or with that of another, is told apart by its number."""
    names: dict[str, None] = {}
    for i, cell in enumerate(table.header.cells):
        name = job.text_field if i == table.column else cell.strip() or f"column_{i + 1}"
        while name in names:
            name += f"_{i + 1}"
        names[name] = None
    return list(names)


def _lines(source: InputFile, encoding: str | None) -> Iterator[str]:
    with opened(source) as file:
        for line in decode_lines(file, source.label, encoding):
            if isinstance(line, InputError):
                raise line
            yield line


def _rows(
    lines: Iterable[str], dialect: Dialect, source: InputFile, strict: bool = True
) -> Iterator[Row]:
    written: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            written.append(line)
            yield line

    reader = csv.reader(
        noted(),
        delimiter=dialect.delimiter,
        quoting=csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE,
        skipinitialspace=dialect.is_spaced,
        strict=strict,
    )
    try:
        for number, cells in enumerate(reader, 1):
            yield Row(number, cells, "".join(written))
            written.clear()
    except csv.Error as error:
        raise InputError(
            "A cell opens with a double quote and does not end with one. Put the whole cell in "
            'quotes, and write each " inside it twice.',
            source.label,
            reader.line_num - len(written) + 1,
        ) from error
