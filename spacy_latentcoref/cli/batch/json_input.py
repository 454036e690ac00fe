"""Records from JSON: an object on each line, or an array of strings and objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from spacy_latentcoref.cli.batch.fields import find_fault, find_text_fault
from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.cli.batch.records import Record, Rejected
from spacy_latentcoref.cli.batch.sources import InputFile
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.util.jsontext import TOO_DEEP, is_too_deep, items_of

# Numbers stay unparsed: they are written back as they came, whatever their size.
_DECODER = json.JSONDecoder(parse_int=len, parse_float=len)


def parse_line(job: Job, source: InputFile, number: int, line: str) -> Record | Rejected:
    try:
        value = _DECODER.decode(line.strip())
    except json.JSONDecodeError as error:
        reason = f"This is not JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
    except RecursionError:
        reason = TOO_DEEP
    else:
        if isinstance(value, dict):
            return _record(job, source, number, value, line.strip())
        reason = "This is JSON, but not an object."
        if isinstance(value, list):
            reason += " An array is read with --input-format json."
    return Rejected(source, number, f"{reason} Each line must be like {_example(job)}.", line)


def parse_items(job: Job, source: InputFile, text: str) -> Iterator[Record | Rejected]:
    """Items are numbered from 1."""
    try:
        for number, (value, written) in enumerate(items_of(text, _DECODER), 1):
            # No JSON string has a line end in it.
            fields = " ".join(filter(None, map(str.strip, re.split("[\r\n]", written))))
            yield _record(job, source, number, value, fields)
    except json.JSONDecodeError as error:
        raise InputError(
            f"This is not JSON ({error.msg.removesuffix(' at')} at line {error.lineno}, column "
            f"{error.colno}). Mend it, or give --input-format text if it is prose.",
            source.label,
        ) from error
    except RecursionError as error:
        raise InputError(TOO_DEEP, source.label) from error


def _record(
    job: Job, source: InputFile, number: int, value: Any, written: str
) -> Record | Rejected:
    if isinstance(value, str):
        fault = find_text_fault(job, value)
        return Rejected(source, number, fault, written) if fault else Record(source, number, value)
    if not isinstance(value, dict):
        fault = f"This is neither a string nor an object like {_example(job)}."
    elif is_too_deep(value):
        fault = TOO_DEEP
    elif not (fault := find_fault(job, list(value)) or find_text_fault(job, value[job.text_field])):
        return Record(source, number, value[job.text_field], written)
    return Rejected(source, number, fault, written)


def _example(job: Job) -> str:
    return json.dumps({job.text_field: "..."})
