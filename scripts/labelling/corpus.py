"""The corpora whose pronouns are all labelled, as records for training."""

import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import srsly

from scripts.labelling.records import LABELS, SETS, Record
from spacy_latentcoref.errors import InputError

# One document in so many is never trained on, and calibrates the confidence.
_HELD_OUT_EVERY = 7


def is_held_out(record: Record) -> bool:
    return zlib.crc32(record["document"].encode()) % _HELD_OUT_EVERY == 0


def with_texts(labels: Iterable[Path], texts: Iterable[Path]) -> Iterator[Record]:
    """The project's labels, each with its passage of the texts."""
    documents = {own["id"]: own["text"] for file in texts for own in srsly.read_jsonl(file)}
    for file in labels:
        for number, record in enumerate(srsly.read_jsonl(file), 1):
            text = documents.get(record["document"], "")[slice(*record.pop("range"))]
            if zlib.crc32(text.encode()) != record.pop("checksum"):
                message = f"The corpus has no such passage in {record['document']}. Restore it."
                raise InputError(message, file, number)
            yield {"id": f"{file.stem}-{number}", "text": text, **record}


def folder_of(assets: Path, name: str) -> Path:
    """That of the corpus `work`, or of one language of `multilingual`."""
    return assets / name if name == "work" else assets / "multilingual" / name


def labelled_set(assets: Path, name: str, labels: Path = LABELS) -> Iterator[Record]:
    """The project's labels of one of `SETS`, like the records of that corpus's train.jsonl."""
    texts = [folder_of(assets, name) / "text.jsonl"]
    if name == "work":
        texts += (assets / "open-text").glob("*.jsonl")
    for record in with_texts(sorted((labels / name).glob("*.jsonl")), texts):
        yield record | {"id": f"{name}-{record['id']}", "lang": SETS[name]}


def on_tokens(record: Record, tokenizer: Any) -> Record:
    """Wordings were found by their letters, so a few end inside a token: they take it in."""
    doc, seen = tokenizer(record["text"]), set()

    def widened(cluster: list[list[int]]) -> Iterator[list[int]]:
        for start, end in cluster:
            span = doc.char_span(start, end, alignment_mode="expand")
            if span and (span.start, span.end) not in seen and re.search(r"\w", span.text):
                seen.add((span.start, span.end))
                yield [span.start_char, span.end_char]

    clusters = [list(widened(cluster)) for cluster in record["clusters"]]
    return {**record, "clusters": list(filter(None, clusters))}
