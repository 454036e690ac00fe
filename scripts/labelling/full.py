"""Chinese passages whose every coreferent noun phrase is labelled, whole.

`python -m scripts.labelling.full ASSETS FOLDER` draws them, as sheets in a folder named zh-full.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import typer

from scripts.labelling.choose import OLD_GENRES, best
from scripts.labelling.corpus import folder_of, with_texts
from scripts.labelling.passages import LENGTHS, cuts, documents
from scripts.labelling.records import FULL, LABELS, Record
from scripts.labelling.sheets import write_sheet
from scripts.labelling.words import WORDS

_PRONOUN = re.compile(f"{WORDS['zh'].pronoun.pattern}|{WORDS['zh'].speaker.pattern}|自己")
_SHEET = 50


def labelled_in_full(assets: Path, labels: Path = LABELS) -> Iterator[Record]:
    """Each has its `text`, and `clusters` of half-open ranges in it."""
    texts = [folder_of(assets, "zh") / "text.jsonl"]
    for record in with_texts(sorted((labels / FULL).glob("*.jsonl")), texts):
        yield record | {"id": f"{FULL}-{record['id']}", "lang": "zh"}


def _modern_passages(assets: Path) -> Iterator[Record]:
    for document, _ in documents(assets, "zh"):
        if document["genre"] not in OLD_GENRES:
            place = {"document": document["id"], "genre": document["genre"], "chosen": "random"}
            for start, end in cuts(document["text"], LENGTHS["zh"]):
                text = document["text"][start:end]
                anaphors = [match.span() for match in _PRONOUN.finditer(text)]
                yield place | {"range": [start, end], "text": text, "anaphors": anaphors}


def main(assets: Path, folder: Path, passages: int = 150) -> None:
    """At random within each genre, since a detector should meet ordinary text."""
    draw = random.Random(0).random
    drawn = best([(draw(), own | {"verbs": []}) for own in _modern_passages(assets)], passages)
    for number, start in enumerate(range(0, len(drawn), _SHEET)):
        write_sheet(folder / f"{number}.jsonl", drawn[start : start + _SHEET])


if __name__ == "__main__":
    typer.run(main)
