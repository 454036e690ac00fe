"""Draws the sentences for which queries are written, before any chunk is seen.

python -m scripts.retrieval.draw ASSETS > sheet.jsonl
"""

import json
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer
from spacy.language import Language

Record = dict[str, Any]
_DRAWS = {
    **{"wikipedia-bio": 100, "wikipedia-event": 35, "wikipedia-org": 35, "wikipedia-other": 35},
    **{"news": 80, "court": 35, "fiction": 35, "children": 20, "interview": 45, "meeting": 20},
    **{"press-conference": 20, "speech": 10, "science": 15, "business": 70, "clinical": 55},
    **{"contract": 50, "manual": 70, "proposal": 55, "thread": 40, "support": 30},
}
# These keep the pool small enough to embed on a CPU in minutes.
_CHARACTERS_A_DRAW, _LONGEST_DOCUMENT = 1400, 50_000
_SHORTEST_SENTENCE = 40


def dev_documents(assets: Path) -> dict[str, Record]:
    """Those of `open-text` and `work` that no model was trained on, by their ids."""
    dev = {own["document"] for own in srsly.read_jsonl(assets / "pronouns/dev.jsonl")}
    files = [*sorted(assets.glob("open-text/*.jsonl")), assets / "work/text.jsonl"]
    records = (own for file in files for own in srsly.read_jsonl(file))
    return {own["id"]: own for own in records if own["id"] in dev or own.get("part") == "dev"}


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def draw(assets: Path) -> Iterator[Record]:
    """Every third document of a genre is for reporting."""
    genres, generator = defaultdict(list), random.Random(0)
    for document in dev_documents(assets).values():
        if len(document["text"]) <= _LONGEST_DOCUMENT:
            genres[document["genre"]].append(document)
    nlp, count = spacy.blank("en"), 0
    nlp.add_pipe("sentencizer")
    for genre, draws in _DRAWS.items():
        sentences, room = [], draws * _CHARACTERS_A_DRAW
        for document in generator.sample(genres[genre], len(genres[genre])):
            if room > 0:
                room, count = room - len(document["text"]), count + 1
                part = "tune" if count % 3 else "report"
                sentences += [{"part": part} | own for own in _sentences(nlp, document)]
        drawn = generator.sample(sentences, draws)
        yield from sorted(drawn, key=lambda own: (own["document"], own["range"]))


def _sentences(nlp: Language, document: Record) -> Iterator[Record]:
    offset = 0
    for line in document["text"].split("\n"):
        for span in nlp(line).sents:
            if len(span.text) >= _SHORTEST_SENTENCE:
                place = [offset + span.start_char, offset + span.end_char]
                yield {"document": document["id"], "range": place, "checksum": checksum(span.text)}
        offset += len(line) + 1


def main(assets: Path) -> None:
    for record in draw(assets):
        print(json.dumps(record))


if __name__ == "__main__":
    typer.run(main)
