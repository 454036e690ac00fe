"""Parquet in and out, a few rows at a time, with the user's columns and their types kept."""

import base64
import json
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import IO, Any

from spacy_latentcoref.cli.batch.fields import find_fault, find_text_fault, parse_fields
from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.cli.batch.records import Record, Rejected, Result
from spacy_latentcoref.cli.batch.sources import InputFile
from spacy_latentcoref.errors import InputError, LatentCorefError, how_to_install
from spacy_latentcoref.util.jsontext import TOO_DEEP, is_too_deep

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError as error:
    raise LatentCorefError(f"Parquet needs pyarrow. {how_to_install('dask')}") from error

_WITH_FIELDS = ("jsonl", "json", "csv", "tsv", "docbin")
_BATCH_ROWS = 256
_BUFFER_BYTES = 1 << 20


def read_rows(job: Job, source: InputFile) -> Iterator[Record | Rejected]:
    """Rows are numbered from 1. Other columns are read only for the formats that carry them."""
    with _opened(source) as file:
        if fault := find_fault(job, file.schema_arrow.names):
            raise InputError(fault, source.label)
        columns = None if job.format in _WITH_FIELDS else [job.text_field]
        number = 0
        for batch in file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
            batch = batch.cast(pa.schema(map(_with_times_as_text, batch.schema)))
            for i in range(len(batch)):
                number += 1
                try:
                    (row,) = batch.slice(i, 1).to_pylist()
                except (ValueError, OverflowError) as error:
                    yield Rejected(source, number, f"Cannot read the row: {error}.")
                    continue
                if is_too_deep(row):
                    yield Rejected(source, number, TOO_DEEP)
                    continue
                text = row[job.text_field]
                fields = "{}" if columns else json.dumps(_plain(row), ensure_ascii=False)
                if fault := find_text_fault(job, text):
                    yield Rejected(source, number, fault, None if columns else fields)
                else:
                    yield Record(source, number, text, fields)


def write_rows(job: Job, results: Iterable[Result], file: IO[bytes], source: InputFile) -> None:
    """The result is a column of JSON, whose type is the same in every shard, whatever it holds."""
    if source.kind != "parquet":
        pq.write_table(_table_of_json(job, results, source), file)
        return
    with _opened(source) as original:
        schema = _with_results(job, original.schema_arrow.empty_table(), []).schema
        batches = original.iter_batches(_BATCH_ROWS, use_threads=False)
        with pq.ParquetWriter(file, schema) as writer:
            for batch, rows, own in _matched(batches, results, source):
                kept = _take(batch, rows)
                added = [json.loads(result.data)[job.output_field] for result in own]
                writer.write_table(_with_results(job, kept, added))


def _take(batch: Any, rows: list[int]) -> Any:
    """By slices, since Arrow's own `take` lacks some types, such as string_view."""
    runs = [list(run) for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
    return pa.Table.from_batches([batch.slice(run[0][1], len(run)) for run in runs])


def _matched(
    batches: Iterator[Any], results: Iterable[Result], source: InputFile
) -> Iterator[tuple[Any, list[int], list[Result]]]:
    """Each batch that has results, with their rows in it. A row that was set aside has none."""
    batch, first, end = None, 1, 1
    own: list[Result] = []
    for result in results:
        while (result.line or 0) >= end:
            if own:
                yield batch, [(item.line or 0) - first for item in own], own
            batch, own = next(batches, None), []
            if batch is None:
                raise InputError("The file changed during the run. Run again.", source.label)
            first, end = end, end + len(batch)
        own.append(result)
    if own:
        yield batch, [(item.line or 0) - first for item in own], own


def _table_of_json(job: Job, results: Iterable[Result], source: InputFile) -> Any:
    """A column's type depends on all its values, so the whole shard is held."""
    rows = [parse_fields(result.data) for result in results]
    added = [row.pop(job.output_field) for row in rows]
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row) or [job.text_field]:
        values = [row.get(name) for row in rows]
        try:
            columns[name] = pa.array(values, pa.string() if name == job.text_field else None)
            pq.write_table(pa.table({name: columns[name][:0]}), pa.MockOutputStream())
        except (pa.ArrowException, OverflowError, UnicodeError) as error:
            raise InputError(
                f"The values of the field {name!r} do not fit one Parquet column ({error}). "
                "Give them one type, or write JSONL.",
                source.label,
            ) from error
    return _with_results(job, pa.table(columns), added)


def _with_results(job: Job, table: Any, results: list[dict[str, Any]]) -> Any:
    columns = (
        [json.dumps(result, ensure_ascii=False) for result in results],
        [result["resolved"] and result["resolved"]["text"] for result in results],
    )
    for name, values in zip(job.added_fields, columns, strict=True):
        table = table.append_column(name, pa.array(values, pa.string()))
    return table


@contextmanager
def _opened(source: InputFile) -> Iterator[Any]:
    if source.path is None:
        raise InputError("Parquet cannot be read from a pipe. Name the file.", source.label)
    try:
        with pq.ParquetFile(source.path, buffer_size=_BUFFER_BYTES, pre_buffer=False) as file:
            yield file
    except pa.ArrowNotImplementedError as error:
        raise InputError(
            f"This release of pyarrow cannot handle the file ({error}). Upgrade pyarrow, or cast "
            "the column to a plainer type.",
            source.label,
        ) from error
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"This is not a whole Parquet file: {error}", source.label) from error


def _with_times_as_text(field: Any) -> Any:
    """Python's times have no nanoseconds."""
    is_time = pa.types.is_timestamp(field.type) or pa.types.is_time(field.type)
    return field.with_type(pa.string()) if is_time else field


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value if isinstance(value, str | int | float | None) else str(value)
