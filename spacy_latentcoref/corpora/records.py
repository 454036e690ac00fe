"""Files of JSON objects, one to a line or in an array, and checked access to an object's values."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import IO, Any

from spacy_latentcoref.corpora.corpus_file import CorpusFile, quote
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.util.jsontext import TOO_DEEP, is_too_deep, items_of
from spacy_latentcoref.util.textfile import SURROGATE, read_lines

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# Python and JavaScript both take these for the end of a line.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@dataclass
class Record:
    """`take` removes a value, so that `values` ends as the keys that the format does not define."""

    values: dict[str, Any]
    source: CorpusFile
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


def read_records(source: CorpusFile) -> Iterator[Record]:
    lines = read_lines(source.path, source.encoding)
    is_first = True
    for number, line in lines:
        if is_first and (line.lstrip().startswith("[") or line.strip() == "{"):
            # One value over the whole file: an array, or an indented object.
            whole, is_array = "\n".join([line, *(rest for _, rest in lines)]), line.strip() != "{"
            with _blaming(source, number):
                for item, (values, written) in enumerate(items_of(whole), 1):
                    yield _record(values, written, replace(source, item=item * is_array), None)
        elif line.strip():
            is_first = False
            with _blaming(source, number):
                values = json.loads(line)
            yield _record(values, line, source, number)


def labels_or_predictions(
    source: CorpusFile, has_labels: Callable[[dict], bool], has_predictions: Callable[[dict], bool]
) -> Iterator[tuple[Record, bool]]:
    """Each record, and whether its predictions are to be read. Its own labels come first.

    Where some of a file's predictions were corrected, the others are no labels, and are left out.
    """

    @cache
    def has_corrections() -> bool:
        records = read_records(source) if source.path.is_file() else ()  # A pipe is read once.
        return any(has_labels(own.values) and has_predictions(own.values) for own in records)

    for record in read_records(source):
        is_predicted = has_predictions(record.values)
        if source.predictions or not is_predicted or has_labels(record.values):
            yield record, is_predicted and source.predictions
        elif has_corrections():
            remedy = "Others in the file are corrected. `convert --predictions` reads predictions."
            record.source.lose('records with predictions and no "clusters"', record.line, remedy)
        else:
            yield record, True


@contextmanager
def _blaming(source: CorpusFile, line: int) -> Iterator[None]:
    try:
        yield
    except LatentCorefError:
        raise
    except RecursionError as error:
        raise source.error(TOO_DEEP, line) from error
    except ValueError as error:
        cause = "a number is too large"
        if isinstance(error, json.JSONDecodeError):
            cause, line = f"{error.msg} at column {error.colno}", line + error.lineno - 1
        message = f"This is not JSON ({cause}). Write one whole object on each line, or one array."
        raise source.error(message, line) from error


def _record(values: Any, written: str, source: CorpusFile, line: int | None) -> Record:
    if not isinstance(values, dict):
        raise source.error("This is not a JSON object. Write each document as {...}.", line)
    if is_too_deep(values):
        raise source.error(TOO_DEEP, line)
    if _SURROGATE_ESCAPE.search(written) and SURROGATE.search(
        json.dumps(values, ensure_ascii=False)
    ):
        raise source.error("A \\u escape is half of a surrogate pair. Complete or remove it.", line)
    return Record(values, source, line)


def write_record(values: dict[str, Any], file: IO[bytes]) -> None:
    file.write(json.dumps(values, ensure_ascii=False).translate(_LINE_SEPARATORS).encode() + b"\n")
