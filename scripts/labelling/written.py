"""The texts in assets/written, as records: `python -m scripts.labelling.written FILE...` checks."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripts.labelling.records import PRONOUN, Range, record_of

WRITTEN = Path(__file__).resolve().parents[2] / "assets" / "written"
_BRACKET = re.compile(r"(\[(?:\d+(?:\+\d+)*|empty|event|unsure|outside) |\])")


def read_written(path: Path) -> Iterator[dict[str, Any]]:
    texts = re.split(r"^===\n", path.read_text("utf-8-sig"), flags=re.M)
    for number, marked in enumerate(filter(str.strip, texts), 1):
        try:
            labelled = _labelled(marked.strip())
        except ValueError as error:
            raise ValueError(f"{path}, text {number} ({marked[:40]!r}): {error}") from None
        name = f"{path.stem}-{number}"
        yield {"id": name, "document": name, "genre": path.stem, **labelled}


def _labelled(marked: str) -> dict[str, Any]:
    text, opened = "", list[tuple[str, int]]()
    marks: dict[str, list[Range]] = defaultdict(list)
    for piece in _BRACKET.split(marked):
        if piece == "]":
            if not opened:
                raise ValueError(f"a ] closes no mention, after {text[-40:]!r}")
            key, start = opened.pop()
            marks[key].append((start, len(text)))
        elif _BRACKET.fullmatch(piece):
            opened.append((piece[1:-1], len(text)))
        elif "[" in piece:
            raise ValueError(f"a bracket is malformed: {piece[piece.index('[') :][:40]!r}")
        else:
            text += piece
    if opened:
        raise ValueError(f"the mention at {text[opened[-1][1] :][:40]!r} is never closed")
    marked_ranges = {span for spans in marks.values() for span in spans}
    for match in PRONOUN.finditer(text):
        if match.span() not in marked_ranges:
            raise ValueError(f"the pronoun that opens {text[match.start() :][:40]!r} has no label")
    split = []
    for key in [key for key in marks if "+" in key]:
        if unknown := set(key.split("+")).difference(marks):
            raise ValueError(f"the chain {min(unknown)} of {key} has no mention")
        split.append((marks[key], [min(marks[member]) for member in key.split("+")]))
    chains = [spans for key, spans in marks.items() if key.isdigit() and len(spans) > 1]
    chains += [[span] for span in marks["outside"]]
    others = marks["empty"], marks["event"], marks["unsure"]
    return {"text": text, **record_of(chains, split, *others)}


if __name__ == "__main__":
    for file in sys.argv[1:]:
        try:
            texts = [record["text"] for record in read_written(Path(file))]
        except ValueError as error:
            raise SystemExit(str(error)) from None
        whole = " ".join(texts)
        counts = len(texts), len(whole.split()), len(PRONOUN.findall(whole))
        print("{}: {} texts, {} words, {} third-person pronouns".format(file, *counts))
