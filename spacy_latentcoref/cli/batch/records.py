"""What passes between reading, resolving and writing."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy_latentcoref.cli.batch.sources import InputFile

# A chunk is about two seconds of work: the most that a process loses when it is killed.
_CHUNK_CHARACTERS = 30_000
_CHUNK_FIELD_CHARACTERS = 4_000_000
_UNITS = {"parquet": "row", "csv": "row", "tsv": "row", "json": "item"}


@dataclass(frozen=True)
class Rejected:
    """A record that is set aside. `line` may be a row or an item, and is None for a whole file."""

    source: InputFile
    line: int | None
    reason: str
    fields: str | None = None

    def __str__(self) -> str:
        unit = _UNITS.get(str(self.source.kind), "line")
        place = self.source.label + ("" if self.line is None else f", {unit} {self.line}")
        return f"{place}: {self.reason}"

    def to_line(self) -> bytes:
        entry = {"path": self.source.label, "line": self.line, "error": self.reason}
        return json.dumps({"format": 1, **entry, "record": self.fields}).encode() + b"\n"


@dataclass(frozen=True)
class Record:
    """One document. `fields` is the JSON object that it came in, as it was written."""

    source: InputFile
    line: int | None
    text: str
    fields: str | None = None

    def rejected(self, reason: str) -> Rejected:
        return Rejected(self.source, self.line, reason, self.fields)


@dataclass(frozen=True)
class Result:
    """One document in the output's format. `source` is its source's index."""

    source: int
    line: int | None
    data: bytes


Chunk = list[Record | Rejected]
Outcome = Result | Rejected


def in_chunks(records: Iterable[Record | Rejected], most_records: int) -> Iterator[Chunk]:
    chunk: Chunk = []
    text = fields = 0
    for record in records:
        chunk.append(record)
        text += len(record.text) if isinstance(record, Record) else 0
        fields += len(record.fields or "")
        is_large = text >= _CHUNK_CHARACTERS or fields >= _CHUNK_FIELD_CHARACTERS
        if is_large or len(chunk) >= most_records:
            yield chunk
            chunk, text, fields = [], 0, 0
    if chunk:
        yield chunk
