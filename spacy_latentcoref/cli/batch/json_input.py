"""Records from JSON: an object on each line, or an array of strings and objects."""

import json
import re
from collections.abc import Iterator
from itertools import count

from spacy_latentcoref.cli.batch.fields import find_fault, find_text_fault
from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.cli.batch.records import Record, Rejected
from spacy_latentcoref.cli.batch.sources import Source
from spacy_latentcoref.errors import InputError

# Numbers stay unparsed: they are written back as they came, whatever their size.
_DECODER = json.JSONDecoder(parse_int=len, parse_float=len)
_SPACE = re.compile(r"[\s\ufeff]*")
_TOO_DEEP = "The JSON is nested too deeply."


def parse_line(job: Job, source: Source, number: int, line: str) -> Record | Rejected:
    try:
        value = _DECODER.decode(line.strip())
    except json.JSONDecodeError as error:
        reason = f"This is not JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
    except RecursionError:
        reason = _TOO_DEEP
    else:
        if isinstance(value, dict):
            if fault := _fault_of(job, value):
                return Rejected(source, number, fault, line)
            return Record(source, number, value[job.text_field], line.strip())
        reason = "This is JSON, but not an object."
        if isinstance(value, list):
            reason += " An array is read with --input-format json."
    return Rejected(source, number, f"{reason} Each line must be like {_example(job)}.", line)


def parse_items(job: Job, source: Source, text: str) -> Iterator[Record | Rejected]:
    """Items are numbered from 1."""
    try:
        for number, (value, written) in zip(count(1), _items(text)):
            # No JSON string has a line end in it.
            fields = " ".join(filter(None, map(str.strip, re.split("[\r\n]", written))))
            if isinstance(value, dict):
                fault = _fault_of(job, value)
                yield (
                    Rejected(source, number, fault, fields)
                    if fault
                    else Record(source, number, value[job.text_field], fields)
                )
            elif not isinstance(value, str):
                reason = f"This is neither a string nor an object like {_example(job)}."
                yield Rejected(source, number, reason, fields)
            elif fault := find_text_fault(job, value):
                yield Rejected(source, number, fault, fields)
            else:
                yield Record(source, number, value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"This is not JSON ({error.msg.removesuffix(' at')} at line {error.lineno}, column "
            f"{error.colno}). Mend it, or give --input-format text if it is prose.",
            source.label,
        ) from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP, source.label) from error


def _items(text: str) -> Iterator[tuple[object, str]]:
    """The items of each array and the values outside arrays, parsed and as written."""

    def skip(position: int) -> int:
        return _SPACE.match(text, position).end()  # type: ignore[union-attr]

    at = skip(0)
    while at < len(text):
        is_array = text[at] == "["
        at = skip(at + is_array)
        while not (is_array and text.startswith("]", at)):
            value, end = _DECODER.raw_decode(text, at)
            yield value, text[at:end]
            at = skip(end)
            if not is_array:
                break
            if not text.startswith((",", "]"), at):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
            at = skip(at + (text[at] == ","))
        at = skip(at + is_array)


def _fault_of(job: Job, fields: dict[str, object]) -> str | None:
    return find_fault(job, list(fields)) or find_text_fault(job, fields[job.text_field])


def _example(job: Job) -> str:
    return json.dumps({job.text_field: "..."})
