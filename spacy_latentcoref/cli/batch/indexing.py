"""A run with an entity index.

Workers only describe their documents, in a first line before each result. One process adds them in
the order of the input, so the ids do not depend on how the work was divided or interrupted.
"""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy_latentcoref.cli.batch.fields import json_of, parse_as_written
from spacy_latentcoref.cli.batch.formats import json_line
from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.cli.batch.records import Outcome, Result
from spacy_latentcoref.cli.batch.sources import InputFile
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.keys import ENTITY_ID
from spacy_latentcoref.pipeline.index.index import EntityIndex
from spacy_latentcoref.pipeline.index.records import Description
from spacy_latentcoref.pipeline.index.store import Row

_WITH_IDS = ("jsonl", "json", "parquet")


def open_index(
    path: Path | None,
    aliases: list[list[str]],
    sources: Sequence[InputFile],
    outputs: Iterable[Path | None],
) -> EntityIndex:
    if path is not None:
        if os.path.realpath(path) in {os.path.realpath(own) for own in outputs if own}:
            raise InputError("The output would overwrite this index. Give each its own file.", path)
        for source in sources:
            if source.path is None or not os.path.isfile(source.path):
                raise InputError(
                    "An index knows a document by its file's name, so the next piped text would "
                    "replace this one. Save it in a file, and name that.",
                    source.label,
                )
    return EntityIndex(path, aliases=aliases or None)


@dataclass
class Indexer:
    index: EntityIndex
    job: Job
    sources: Sequence[InputFile]

    def check(self, outcomes: Iterable[Outcome]) -> None:
        """A run in the wrong language should stop at its start."""
        for result in (own for own in outcomes if isinstance(own, Result)):
            return self.index.check_language(_description(result).lang, self._name(result))

    def add(self, results: Iterable[Result]) -> None:
        for result in results:
            self.index.add_description(_description(result), self._name(result))

    def with_ids(self, results: Iterable[Result], add: bool = False) -> Iterator[Result]:
        for result in results:
            self.add([result] * add)
            data = result.data.partition(b"\n")[2]
            if self.job.format in _WITH_IDS:
                rows = self.index.rows_of(self._name(result))
                lines = map(parse_as_written, data.splitlines())
                data = b"".join(json_line(json_of(own)) for own in self._marked(lines, rows))
            yield replace(result, data=data)

    def _marked(self, records: Iterable[dict[str, Any]], rows: list[Row]) -> Iterator[Any]:
        ids = {str(number): row.entity for row in rows for number in row.sighting.clusters}
        places = sorted(
            (start, end, i) for i, row in enumerate(rows) for start, end in row.sighting.mentions
        )
        for record in records:
            result = record if self.job.chunks else record[self.job.output_field]
            listed = result["entities" if self.job.chunks else "clusters"]
            for own in listed:
                own[ENTITY_ID] = ids.get(own["id"])
            if self.job.chunks:
                listed += _lone(record, places, rows)
            yield record

    def _name(self, result: Result) -> str:
        return self.sources[result.source].name_of(result.line)


def _description(result: Result) -> Description:
    return Description.from_bytes(result.data.partition(b"\n")[0])


def _lone(
    chunk: dict[str, Any], places: list[tuple[int, int, int]], rows: list[Row]
) -> list[dict[str, Any]]:
    """The entities that a chunk names, and that are in none of its clusters."""
    first, last = (bisect_left(places, (int(chunk[edge]),)) for edge in ("start", "end"))
    listed = {own[ENTITY_ID] for own in chunk["entities"]}
    found = {rows[i].entity: rows[i].sighting for _, _, i in places[first:last]}
    return [
        {"id": None, "name": own.names[0], "type": own.type, ENTITY_ID: entity}
        for entity, own in found.items()
        if entity not in listed
    ]
