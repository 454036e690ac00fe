"""Cuts the training documents of a corpus into passages that nobody has labelled."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import srsly

from scripts.labelling.corpus import folder_of
from scripts.labelling.records import Range, Record

_LATIN_BREAK = re.compile(r"\n+|(?<=[a-z]{3}[.?!]) (?=[A-Z])")
_ACCENTED_BREAK = re.compile(r"\n+|(?<=[a-zß-ÿ]{4}[.?!]) (?=[A-ZÀ-Ý¿¡«])")
_ARABIC_BREAK = re.compile(r"\n+|(?<=\w{3}[.؟!]) ")
_CHINESE_BREAK = re.compile(r"\n+|(?<=[。！？])(?![”」』’）。！？\n])")


class Length(NamedTuple):
    """In words, but for Chinese in characters."""

    least: int
    paragraph: int
    """From here on, a paragraph's end is the passage's end."""
    sentence: int
    """From here on, a sentence's end is too."""
    most: int
    breaks: re.Pattern[str]

    def of(self, text: str) -> int:
        return len(text) if self.breaks is _CHINESE_BREAK else len(text.split())


LONG = Length(900, 1200, 1350, 1500, _LATIN_BREAK)
LENGTHS = {
    "open-text": Length(85, 170, 270, 330, _LATIN_BREAK),
    "work": Length(90, 200, 250, 340, _LATIN_BREAK),
    "zh": Length(250, 420, 490, 650, _CHINESE_BREAK),
    "ar": Length(100, 150, 180, 260, _ARABIC_BREAK),
    "es": Length(80, 140, 165, 270, _ACCENTED_BREAK),
    "fr": Length(100, 145, 175, 250, _ACCENTED_BREAK),
    "de": Length(90, 135, 160, 230, _ACCENTED_BREAK),
    "nl": Length(90, 135, 160, 230, _ACCENTED_BREAK),
}


def documents(assets: Path, corpus: str) -> Iterator[tuple[Record, list[Range]]]:
    """Those that may be trained on, each with the ranges that its corpus has labelled."""
    if corpus == "open-text":
        folder, files = assets / "pronouns", sorted((assets / corpus).glob("*.jsonl"))
    else:
        folder = folder_of(assets, corpus)
        files = [folder / "text.jsonl"]
    held_out = {own["document"] for own in _own_labels(folder / "dev.jsonl")}
    labelled = defaultdict(list)
    for record in _own_labels(folder / "train.jsonl"):
        labelled[record["document"]].append(record["text"])
    for document in (own for file in files for own in srsly.read_jsonl(file)):
        name, text = document["id"], document["text"]
        if name not in held_out and document.get("part", "train") == "train":
            starts = [(text.index(own), len(own)) for own in labelled[name]]
            yield document, [(start, start + length) for start, length in starts]


def _own_labels(file: Path) -> Iterable[Record]:
    """The Dutch text comes without labels."""
    return srsly.read_jsonl(file) if file.exists() else ()


def cuts(text: str, length: Length) -> Iterator[Range]:
    start = 0
    for match in length.breaks.finditer(text + "\n"):
        size = length.of(text[start : match.start()])
        enough = length.paragraph if "\n" in match[0] else length.sentence
        if size >= enough or match.end() > len(text):
            if length.least <= size <= length.most:
                yield start, match.start()
            start = match.end()


def free_passages(
    assets: Path, corpus: str, length: Length, labels: Iterable[Path]
) -> Iterator[Record]:
    """None overlaps a passage of the corpus's own labels, or of the files `labels`."""
    ours, seen = defaultdict(list), set()
    for record in (own for file in labels for own in srsly.read_jsonl(file)):
        ours[record["document"]].append(tuple(record["range"]))
    for document, taken in documents(assets, corpus):
        name, text = document["id"], document["text"]
        for low, high in _gaps(text, taken + ours[name]):
            for start, end in cuts(text[low:high], length):
                place = {"document": name, "genre": document["genre"]}
                if (own := text[low + start : low + end]) not in seen:
                    seen.add(own)
                    yield {**place, "range": [low + start, low + end], "text": own}


def _gaps(text: str, taken: list[Range]) -> Iterator[Range]:
    """What lies between the taken ranges, without the white space at its edges."""
    start = 0
    for low, high in [*sorted(taken), (len(text), len(text))]:
        if own := text[start:low].strip():
            first = text.index(own, start)
            yield first, first + len(own)
        start = max(start, high)
