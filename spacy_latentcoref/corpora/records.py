"""Files with one JSON object to a line, and checked access to an object's values."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from spacy_latentcoref.corpora.source import Source, quote
from spacy_latentcoref.util.textfile import read_lines

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# Python and JavaScript both take these for the end of a line.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_MAX_NESTING = 100


@dataclass
class Record:
    """`take` removes a value, so that `values` ends as the keys that the format does not define."""

    values: dict[str, Any]
    source: Source
    line: int

    def take(self, key: str, shape: Any, example: str, *, required: bool = False) -> Any:
        """`shape` is a type, `[shape]` for a list of any length, or a tuple for a fixed one."""
        value = _whole_numbers(self.values.pop(key, None))
        if value is None and required:
            message = f'The object has no "{key}". Add it, in the form {example}.'
            raise self.source.error(message, self.line)
        if value is not None and not fits(value, shape):
            message = f'"{key}" is {quote(value)}. It takes the form {example}.'
            raise self.source.error(message, self.line)
        return value

    def take_part(self) -> int | None:
        part = self.take("part", int, "0")
        if part is not None and not 0 <= part < 10**9:
            message = f'"part" is {quote(part)}. Number the parts of a document from 0.'
            raise self.source.error(message, self.line)
        return part


def fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, tuple):
        return isinstance(value, list) and len(value) == len(shape) and all(map(fits, value, shape))
    return isinstance(value, shape) and not isinstance(value, bool)


def _whole_numbers(value: Any) -> Any:
    """pandas and R write 12 as 12.0."""
    if isinstance(value, list):
        return [_whole_numbers(item) for item in value]
    if isinstance(value, dict):
        return {key: _whole_numbers(item) for key, item in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


def read_records(source: Source) -> Iterator[Record]:
    for number, line in read_lines(source.path, source.encoding):
        if not line.strip():
            continue
        try:
            values = json.loads(line)
            if _SURROGATE_ESCAPE.search(line):
                json.dumps(values, ensure_ascii=False).encode()
        except UnicodeError as error:
            message = "A \\u escape is half of a surrogate pair. Complete or remove it."
            raise source.error(message, number) from error
        except (ValueError, RecursionError) as error:
            cause = "a number or a nesting is too large"
            if isinstance(error, json.JSONDecodeError):
                cause = f"{error.msg} at column {error.colno}"
            message = f"This is not JSON ({cause}). Write one whole object on each line."
            raise source.error(message, number) from error
        if not isinstance(values, dict):
            message = "This is not a JSON object. Write one document on each line, as {...}."
            raise source.error(message, number)
        if is_too_deep(values):
            message = f"The values are nested over {_MAX_NESTING} deep, the limit. Flatten them."
            raise source.error(message, number)
        yield Record(values, source, number)


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(_MAX_NESTING):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
        if not level:
            return False
    return True


def write_record(values: dict[str, Any], file: IO[bytes]) -> None:
    file.write(json.dumps(values, ensure_ascii=False).translate(_LINE_SEPARATORS).encode() + b"\n")
