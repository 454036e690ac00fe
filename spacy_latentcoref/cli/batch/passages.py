"""Cutting a resolved document into chunks for a search index."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc

from spacy_latentcoref.output.edits import Chunk
from spacy_latentcoref.output.mapped import view_of
from spacy_latentcoref.output.view import CorefView
from spacy_latentcoref.text.documents.lines import LABEL
from spacy_latentcoref.text.documents.mapping import to_prose
from spacy_latentcoref.text.documents.prose import Prose

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\n]*\r|[\f\u2029]")
_UP_TO_CUT = re.compile(r"(?s).*[\r\n]|\S*\s+|")
_LONGEST_HEADING = 80
# Where a sentence that is too long is cut: between lines, else words, else characters.
_FINER = (re.compile(r"[\r\n]+"), re.compile(r"\s+"), re.compile(r"(?s)."))


def cut_chunks(doc: Doc, unit: str, size: int | None, **options: Any) -> Iterator[Chunk]:
    """A chunk for each `unit` or, with `size`, for as many as fit once they are rewritten.

    Chunks of HTML hold its prose, and all others the text as written. Offsets are the Doc's.
    """
    seen, prose = to_prose(doc)
    is_html = prose.markup == "html"
    view = CorefView(seen) if is_html else view_of(doc)
    shown = Prose.of(prose.text) if is_html else prose
    sentences, paragraphs = _cuts(seen, shown)
    levels = [paragraphs, sentences] if unit == "paragraph" else [sentences]
    packer = _Packer(shown.source, lambda *part: view.chunk(part, **options), levels, size)
    for chunk in packer.pack(0, len(shown.source)):
        yield _in_source(chunk, prose) if is_html else chunk


def _cuts(seen: Doc, prose: Prose) -> tuple[list[int], list[int]]:
    """Where sentences and paragraphs start in the source, with their bullets and emphasis."""
    spans = seen.sents if seen.has_annotation("SENT_START") else ()
    ranges = _filled(prose.text, ((span.start_char, span.end_char) for span in spans))
    has_blank_lines = _BLANK_LINE.search(prose.source)
    sentences, paragraphs, opened = [], [], 0
    for before, after in pairwise(ranges):
        start, end = prose.source_range(*before)[1], prose.source_range(*after)[0]
        gap = prose.source[start:end]
        if LABEL.fullmatch(prose.text, *before) and "\n" not in gap:
            continue  # A speaker's label belongs with what is said.
        sentences.append(start + _UP_TO_CUT.match(gap).end())  # type: ignore[union-attr]
        is_break = (
            _BLANK_LINE.search(gap) if has_blank_lines else "\n" in prose.text[before[1] : after[0]]
        )
        last = prose.text[before[1] - 1]
        is_heading = before[1] - opened <= _LONGEST_HEADING and (last.isalnum() or last == "`")
        if is_break and not is_heading:  # A heading belongs with what follows it.
            paragraphs.append(sentences[-1])
            opened = after[0]
    return sentences, paragraphs


class _Packer:
    def __init__(
        self, text: str, name: Callable[[int, int], Chunk], cuts: list[list[int]], size: int | None
    ) -> None:
        self._text, self._name, self._cuts, self._size = text, name, cuts, size

    def pack(self, start: int, end: int, level: int = 0) -> Iterator[Chunk]:
        edges = [start, *self._cuts_between(start, end, level), end]
        parts = _filled(self._text, pairwise(edges))
        if self._size is None:
            yield from (self._name(*part) for part in parts)
            return
        first = 0
        while first < len(parts):
            start, past = parts[first][0], first
            while past < len(parts) and parts[past][1] - start <= self._size:
                past += 1
            # Names make the text longer, so only the rewritten text shows what fits.
            while past > first:
                chunk = self._name(start, parts[past - 1][1])
                if len(chunk.text) <= self._size:
                    break
                past -= 1
            if past > first:
                yield chunk
            elif parts[first][1] - start > 1:
                yield from self.pack(*parts[first], level + 1)
            else:  # "I", with no room for a name
                yield replace(chunk, text=self._text[start], edits=())
            first = max(past, first + 1)

    def _cuts_between(self, start: int, end: int, level: int) -> list[int]:
        if level < len(self._cuts):
            cuts = self._cuts[level]
            return cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        pattern = _FINER[level - len(self._cuts)]
        return [match.end() for match in pattern.finditer(self._text, start, end)]


def _filled(text: str, ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Without the white space at their edges, and without those that have nothing else."""
    return [
        (end - len(part.lstrip()), start + len(part.rstrip()))
        for start, end in ranges
        if (part := text[start:end]).strip()
    ]


def _in_source(chunk: Chunk, prose: Prose) -> Chunk:
    def moved(item: Any) -> Any:
        start, end = prose.source_range(item.start, item.end)
        return replace(item, start=start, end=end)

    return replace(moved(chunk), edits=tuple(map(moved, chunk.edits)))
