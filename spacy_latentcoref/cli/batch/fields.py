"""A record's fields or columns: what they must hold, and how their numbers are kept."""

import json
from typing import Any

from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.util.textfile import why_unreadable

_FIELDS_SHOWN = 8


class Number(str):
    """A JSON number as it was written."""


def parse_as_written(written: str | bytes) -> dict[str, Any]:
    """Rounds no number, if `json_of` writes it."""
    return json.loads(written, parse_int=Number, parse_float=Number)


def json_of(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json_of(k)}: {json_of(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(json_of, value)) + "]"
    return value if isinstance(value, Number) else json.dumps(value, ensure_ascii=False)


def parse_fields(written: str | bytes) -> dict[str, Any]:
    """For the binary formats, where a whole number over 64 bits must be a string of its digits."""

    def whole_number(digits: str) -> int | str:
        return int(digits) if len(digits) <= 20 and -(2**63) <= int(digits) < 2**64 else digits

    return json.loads(written, parse_int=whole_number)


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
    fault = why_unreadable(text)
    return fault and f"The text has {fault}"
