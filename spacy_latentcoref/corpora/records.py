"""Files of JSON objects, one to a line or in an array, and checked access to an object's values."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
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
    line: int | None  # None in an array, where the source knows the item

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

    def takes_predictions(self, has_predictions: bool) -> bool | None:
        """Whether predictions are read in place of "clusters". None leaves the record out."""
        own = self.values.get("clusters")
        if has_predictions and self.source.own_clusters and own is None:
            self.source.lose('records with predictions and no "clusters"', self.line)
            return None
        if has_predictions and not self.source.own_clusters and own:
            remedy = "To read those as the gold, give --own-clusters (own_clusters=True)."
            self.source.lose("clusters beside predicted ones", self.line, remedy)
        return has_predictions and not self.source.own_clusters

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
    lines = read_lines(source.path, source.encoding)
    is_first = True
    for number, line in lines:
        if is_first and (line.lstrip().startswith("[") or line.strip() == "{"):
            # One value over the whole file: an array, or an indented object.
            whole = _parsed("\n".join([line, *(rest for _, rest in lines)]), source, number)
            if isinstance(whole, list):
                for item, values in enumerate(whole, 1):
                    yield _record(values, replace(source, item=item), None)
            else:
                yield _record(whole, source, None)
        elif line.strip():
            is_first = False
            yield _record(_parsed(line, source, number), source, number)


def _parsed(text: str, source: Source, line: int) -> Any:
    try:
        value = json.loads(text)
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except UnicodeError as error:
        message = "A \\u escape is half of a surrogate pair. Complete or remove it."
        raise source.error(message, line) from error
    except (ValueError, RecursionError) as error:
        cause = "a number or a nesting is too large"
        if isinstance(error, json.JSONDecodeError):
            cause, line = f"{error.msg} at column {error.colno}", line + error.lineno - 1
        message = f"This is not JSON ({cause}). Write one whole object on each line, or one array."
        raise source.error(message, line) from error
    return value


def _record(values: Any, source: Source, line: int | None) -> Record:
    if not isinstance(values, dict):
        raise source.error("This is not a JSON object. Write each document as {...}.", line)
    if is_too_deep(values):
        message = f"The values are nested over {_MAX_NESTING} deep, the limit. Flatten them."
        raise source.error(message, line)
    return Record(values, source, line)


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
