"""What the adapters for other frameworks share: from a splitter's pieces to resolved chunks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.output.mapped import view_of
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL, load_pipeline
from spacy_latentcoref.text.documents.long import resolve_long

_loaded = cache(load_pipeline)


@dataclass
class Settings:
    nlp: Language | str = DEFAULT_MODEL  # a pipeline with the resolver, or the name of any
    markup: str | None = None
    title_field: str = "title"  # in a document's metadata
    prepend_context: bool = False


def resolve_pieces(
    text: str, metadata: Mapping[str, Any], pieces: Sequence[str], settings: Settings
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Resolves the whole text, and gives each piece's new text and the metadata that it gains."""
    nlp = _loaded(settings.nlp) if isinstance(settings.nlp, str) else settings.nlp
    ranges, title = locate(pieces, text), metadata.get(settings.title_field)
    view = view_of(resolve_long(nlp, text, markup=settings.markup))
    for chunk in view.chunks(ranges, title=title if title and isinstance(title, str) else None):
        lead = f"{chunk.context}\n" if settings.prepend_context and chunk.context else ""
        added = {"context": chunk.context, "entities": [own.name for own in chunk.entities]}
        yield lead + chunk.text, added | {"start_char": chunk.start, "end_char": chunk.end}


def locate(pieces: Sequence[str], text: str) -> list[tuple[int, int]]:
    """The range of each piece, though they overlap, repeat, or have other white space.

    The splitters' own offsets are missing or wrong in these cases.
    """
    places = np.flatnonzero([not character.isspace() for character in text]).tolist()
    whole = "".join(text.split())
    # A splitter of tokens may cut a character in two.
    parts = ["".join(piece.split()).strip("\ufffd") for piece in pieces]
    overlap = sum(map(len, parts)) - len(whole)
    ranges, start, end, last = [], -1, 0, 0
    for number, (part, latest) in enumerate(zip(parts, _latest_starts(parts, whole), strict=True)):
        if not part:
            ranges.append((last, last))
            continue
        # Where the text repeats, take the place that shares out the overlap most evenly.
        guess = min(end - max(overlap, 0) // (len(parts) - number), latest)
        first = max(start + 1, end + 1 - len(part))
        found = [
            whole.rfind(part, first, max(guess, 0) + len(part)),
            whole.find(part, max(first, guess), latest + len(part)),
            whole.find(part, max(start, 0), latest + len(part)),
        ]
        start = min(
            (place for place in found if place >= 0),
            key=lambda place: (not first <= place <= end, abs(place - guess)),
            default=latest,
        )
        overlap, end = overlap - (end - start), start + len(part)
        last = places[end - 1] + 1
        ranges.append((places[start], last))
    return ranges


def _latest_starts(parts: list[str], whole: str) -> list[int]:
    """How late each part can start, and leave room for those after it."""
    starts, start, end = [], len(whole), len(whole)
    for number, part in reversed(list(enumerate(parts))):
        if part:
            start = whole.rfind(part, 0, min(start + len(part), end))
            # A hierarchical splitter goes through the text once for each size.
            start = start if start >= 0 else whole.rfind(part)
            if start < 0:
                raise LatentCorefError(
                    f"The splitter's piece {number + 1}, {part[:40]!r}, is not in the document. "
                    "Use a splitter that changes nothing but white space, and keeps its separators."
                )
            end = start + len(part)
        starts.append(start)
    return starts[::-1]
