"""The passages of open text that the default model learns from its teacher."""

import re
from collections.abc import Iterator
from pathlib import Path

import srsly

from scripts.labelling.corpus import LABELS, is_held_out
from scripts.labelling.passages import LENGTHS, cuts, documents
from scripts.labelling.records import PRONOUN, Record

# In a life story nearly every "he" is its subject, and teaches less than an "it" or a "they".
_HARD = re.compile(r"\b(?:its?|they|them|theirs?)\b", re.IGNORECASE)
_LEAST_PRONOUNS = 6


def _passages(assets: Path) -> Iterator[Record]:
    for document, taken in documents(assets, "open-text"):
        text = document["text"]
        for start, end in cuts(text, LENGTHS["open-text"]):
            is_free = all(end <= low or high <= start for low, high in taken)
            if is_free and len(PRONOUN.findall(text, start, end)) >= _LEAST_PRONOUNS:
                yield {"document": document["id"], "range": [start, end], "text": text[start:end]}


def richest(assets: Path, count: int) -> list[str]:
    """Those with the most pronouns for their length. None is labelled, or held out."""
    labelled = {
        (own["document"], *own["range"])
        for file in LABELS.glob("*.jsonl")
        for own in srsly.read_jsonl(file)
    }
    texts = [
        own["text"]
        for own in _passages(assets)
        if not is_held_out(own) and (own["document"], *own["range"]) not in labelled
    ]
    texts.sort(key=lambda text: -len(PRONOUN.findall(text) + _HARD.findall(text)) / len(text))
    return texts[:count]
