"""Gender and number from the counts of Bergsma and Lin (2006)."""

import gzip
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from spacy_latentcoref.errors import InputError
from spacy_latentcoref.languages.lexicon import ALONE, FIRST_WORD, LAST_WORD

# Masculine, feminine, neuter and plural, for each of a word's three uses.
Counts = dict[str, list[list[float]]]
_WILDCARD = "!"
_VOTES = 3


def is_word(text: str) -> bool:
    """Letters, with the hyphens, apostrophes and full stops that a token may keep."""
    letters = text.replace("-", "").replace("'", "").replace(".", "")
    return text[:1].isalpha() and letters.isalpha()


def read_counts(folder: Path) -> Counts:
    """Read every `gender.*.gz` under the folder.

    One famous bearer can decide the published count of a first word, and rare given names have
    none. So each two-word phrase also votes, and the votes get as much weight as that count.
    """
    counts: Counts = defaultdict(lambda: [[0.0] * 4 for _ in range(4)])
    for words, values in _entries(folder):
        if len(words) == 1:
            word, use = words[0], ALONE
        elif words[0] == _WILDCARD:
            word, use = words[1], LAST_WORD
        elif words[1] == _WILDCARD:
            word, use = words[0], FIRST_WORD
        else:
            word, use, total = words[0], _VOTES, sum(values) or 1
            values = [value * math.log2(1 + total) / total for value in values]
        if is_word(word):
            row = counts[word]
            row[use] = [old + new for old, new in zip(row[use], values, strict=True)]
    for row in counts.values():
        votes = row.pop()
        if voters := sum(votes):
            scale = max(sum(row[FIRST_WORD]), voters) / voters
            share = 2 if any(row[FIRST_WORD]) else 1
            pairs = zip(row[FIRST_WORD], votes, strict=True)
            row[FIRST_WORD] = [(count + vote * scale) / share for count, vote in pairs]
    return dict(counts)


def _entries(folder: Path) -> Iterator[tuple[list[str], list[float]]]:
    paths = sorted(folder.rglob("gender.*.gz"))
    if not paths:
        raise InputError("no gender.*.gz files here. Run `spacy project assets`.", folder)
    for path in paths:
        with gzip.open(path, "rb") as file:
            for number, raw in enumerate(file, 1):
                phrase, _, numbers = _decode(raw).strip().partition("\t")
                words, values = phrase.split(), numbers.split()
                if words and (len(values) != 4 or not "".join(values).isdecimal()):
                    raise InputError("expected a phrase, a tab and four counts.", path, number)
                if 1 <= len(words) <= 2:
                    yield words, [float(value) for value in values]


def _decode(line: bytes) -> str:
    # The counts come from several corpora, in two encodings.
    try:
        return line.decode().removeprefix("\ufeff").lower()
    except UnicodeDecodeError:
        return line.decode("latin-1").lower()


def gender_columns(counts: np.ndarray) -> dict[str, np.ndarray]:
    """The lexicon's columns for counts of shape (words, uses, classes)."""
    total, top = counts.sum(axis=2), counts.max(axis=2)
    decided = (counts == top[..., None]).sum(axis=2) == 1
    # Smoothing makes a share of few counts weak: 1 of 1 gives strength 0, and 3 of 3 gives 1.
    share = (top + 0.5) / (total + 2)
    pooled = np.where(total[:, [ALONE]] >= 10, counts[:, ALONE], counts.sum(axis=1))
    seen = pooled.sum(axis=1)
    personal = (pooled[:, :2].sum(axis=1) + 0.5) / (seen + 1)
    return {
        "gender": (counts.argmax(axis=2) + 1) * decided,
        "gender_strength": np.digitize(share, [0.55, 0.72, 0.86]) * decided,
        "personhood": (np.digitize(personal, [0.1, 0.3, 0.6, 0.85]) + 1) * (seen > 0),
    }
