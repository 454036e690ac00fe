"""A row for each entity of a resolved document, and those rows as a table, CSV or JSON."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

from spacy_latentcoref.cli.batch.table_output import spreadsheet_line
from spacy_latentcoref.output.terminal import neutralise

Row = dict[str, Any]
COLUMNS = ("id", "name", "type", "gender", "mentions", "quotations", "aliases")
_NUMBERS = ("id", "documents", "mentions", "quotations")
_WIDEST_NAME = 40


def entity_rows(coref: dict[str, Any]) -> list[Row]:
    """From `to_json()`, largest first."""
    spoken = Counter(q["speaker"]["id"] for q in coref["quotations"] if q["speaker"])
    rows = [
        {column: cluster.get(column) for column in COLUMNS}
        | {"mentions": len(cluster["mentions"]), "quotations": spoken[cluster["id"]]}
        for cluster in coref["clusters"]
    ]
    return sorted(rows, key=lambda row: -row["mentions"])


def as_json(rows: list[Row], columns: tuple[str, ...]) -> str:
    lines = (json.dumps({c: row[c] for c in columns}, ensure_ascii=False) for row in rows)
    # Terminals obey some characters that JSON allows, and only in its strings.
    safe = (line if neutralise(line) == line else json.dumps(json.loads(line)) for line in lines)
    return "[\n" + ",\n".join(safe) + "\n]\n" if rows else "[]\n"


def as_csv(rows: list[Row], columns: tuple[str, ...]) -> str:
    return "".join(map(spreadsheet_line, _cells(rows, columns)))


def as_table(rows: list[Row], columns: tuple[str, ...]) -> str:
    lines = [[neutralise(cell) or "-" for cell in line] for line in _cells(rows, columns)]
    widths = [min(max(map(_width, cells)), _WIDEST_NAME) for cells in zip(*lines, strict=True)]

    def padded(cell: str, column: str, width: int) -> str:
        padding = " " * (width - _width(cell))
        return padding + cell if column in _NUMBERS else cell + padding

    return "".join("  ".join(map(padded, line, columns, widths)).rstrip() + "\n" for line in lines)


def _cells(rows: list[Row], columns: tuple[str, ...]) -> Iterator[list[str]]:
    yield list(columns)
    for row in rows:
        values = (row[column] for column in columns)
        yield ["; ".join(v) if isinstance(v, list) else "" if v is None else str(v) for v in values]


def _width(text: str) -> int:
    """In a terminal's columns."""
    visible = (c for c in text if not unicodedata.combining(c))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)
