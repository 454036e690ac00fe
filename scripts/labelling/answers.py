"""From the answers to a sheet to labels: `python -m scripts.labelling.answers SHEET.jsonl OUTPUT`.

The answers are in `SHEET.answers`, in the notation that assets/labels/README.md describes.
"""

import json
import re
import sys
import zlib
from pathlib import Path
from typing import Any

from scripts.labelling.records import PRONOUN, Entity, Labels, Range

_KINDS = ("EMPTY", "EVENT", "UNSURE")


def occurrences(text: str, wording: str) -> list[Range]:
    phrase, _, chosen = (part.strip() for part in wording.partition(" @"))
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    pattern = re.sub("['’]", "['’]", pattern)
    found = [m.span() for m in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)]
    if not found or not phrase or PRONOUN.fullmatch(phrase):
        raise ValueError(f"{phrase!r} is no noun phrase of the passage")
    numbers = [int(number) for number in chosen.split(",")] if chosen else []
    if not all(1 <= number <= len(found) for number in numbers):
        raise ValueError(f"{phrase!r} occurs {len(found)} times, so not as {chosen}")
    return [found[number - 1] for number in numbers] or found


def labels_of(text: str, lines: list[str]) -> dict[str, Any]:
    pronouns = [match.span() for match in PRONOUN.finditer(text)]
    kinds: dict[str, list[Range]] = {kind: [] for kind in _KINDS}
    entities, split, used = [], [], []
    for line in lines:
        left, _, right = (part.strip() for part in line.rpartition(":"))
        numbers = [] if right == "-" else [int(number) for number in right.split()]
        if not all(1 <= number <= len(pronouns) for number in numbers):
            raise ValueError(f"there are {len(pronouns)} pronouns, but a line is {line!r}")
        own = [pronouns[number - 1] for number in numbers]
        used += numbers
        if left in kinds:
            kinds[left] += own
        elif " + " in left and own:
            members = [_closest(occurrences(text, part), own[0]) for part in left.split(" + ")]
            split.append((own, members))
        else:
            wordings = [] if left == "OUTSIDE" else left.split(" | ")
            entities.append((own, {span for each in wordings for span in occurrences(text, each)}))
    if wrong := [n for n in range(1, len(pronouns) + 1) if used.count(n) != 1]:
        raise ValueError(f"these numbers do not stand on exactly one line: {wrong}")
    nouns = [span for _, own in entities for span in own]
    clusters = [
        own + [span for span in spans if _stands_alone(text, span, nouns)]
        for own, spans in entities
    ]
    kept = [own for own in clusters if len(own) > 1 or (own and own[0] in pronouns)]
    return Labels([Entity(pronouns=own) for own in kept], *kinds.values(), split).as_clusters()


def _closest(spans: list[Range], pronoun: Range) -> Range:
    return max((span for span in spans if span < pronoun), default=spans[0])


def _stands_alone(text: str, span: Range, nouns: list[Range]) -> bool:
    """Not the end of a longer wording, nor the start of a longer name, nor claimed twice."""
    start, end = span
    for low, high in nouns:
        is_around = low <= start and end <= high and (low, high) != span
        if (
            is_around
            and (high == end or text[end:high].istitle())
            and " and " not in text[low:high]
        ):
            return False
    return nouns.count(span) == 1


def main(sheet: Path, output: Path) -> None:
    passages = [json.loads(line) for line in sheet.read_text("utf-8").rstrip("\n").split("\n")]
    pieces = re.split(r"^#(\d+)\s*$", sheet.with_suffix(".answers").read_text("utf-8"), flags=re.M)
    # A later answer to a passage replaces an earlier one.
    answers = dict(zip(map(int, pieces[1::2]), pieces[2::2], strict=True))
    records, faults = [], []
    for number, answer in sorted(answers.items()):
        passage = passages[number - 1]
        text = passage.pop("text")
        try:
            labels = labels_of(text, list(filter(str.strip, answer.splitlines())))
        except ValueError as error:
            faults.append(f"#{number}: {error}")
        else:
            records.append({**passage, "checksum": zlib.crc32(text.encode()), **labels})
    lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    output.write_text("".join(lines), "utf-8")
    print(*faults, f"{len(records)} of {len(passages)} passages are labelled.", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
