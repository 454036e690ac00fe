"""Cuts a resolved document into chunks along its sections, paragraphs and sentences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, starmap
from numbers import Integral

import numpy as np

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.output.edits import Chunk
from spacy_latentcoref.text.documents.lines import LABEL
from spacy_latentcoref.text.documents.prose import Prose
from spacy_latentcoref.text.facts import DocFacts

Range = tuple[int, int]
Level = list[int] | re.Pattern[str]
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\n]*\r|[\f\u2029]")
_UP_TO_CUT = re.compile(r"(?s).*[\r\n]|\S*\s+|")
_VISIBLE = re.compile(r"\S")
_LONGEST_HEADING = 80
_LINES, _WORDS, _CHARACTERS = map(re.compile, (r"[\r\n]+", r"\s+", r"(?s)."))


class Outline:
    """Where `shown.source` may be cut. `shown.text` is the prose of `source`."""

    def __init__(self, source: DocFacts, shown: Prose) -> None:
        self.text = shown.source
        sentences, paragraphs, guessed = _cuts(source, shown)
        edges = sorted({0, *sentences, *(edge for block in shown.solid for edge in block)})
        edges.append(len(self.text))

        def widened(start: int, end: int) -> Range:
            """From the heading's first mark to the first character of what follows it."""
            start, end = edges[bisect_right(edges, start) - 1], edges[bisect_left(edges, end)]
            return _after_space(self.text, start), _after_space(self.text, end)

        whole = np.zeros(len(self.text) + 1, bool)
        for start, end in shown.solid:
            whole[start + 1 : end] = True
        guessed = [(a, b) for a, b in guessed if not (whole[b - 1] or whole[b])]
        marked = dict(widened(start, end) for start, end, _ in shown.headings if start < end)
        self.headings: dict[int, int] = {}
        first, sections = -1, set()
        for start, end in sorted({*marked.items(), *starmap(widened, guessed)}):
            if start > self.headings.get(first, -1):  # Headings in a row lead into one text.
                first = start
            self.headings[first] = end
            sections |= {first} if start in marked else set()
        self._heading_starts = list(self.headings)
        if self.headings.get(first) == len(self.text):
            # A last heading has nothing to lead into, and stays with what is before it.
            whole[len(self.text[:first].rstrip()) :] = True
        self.sections, self.paragraphs, self.sentences = (
            [cut for cut in cuts if not whole[cut]]
            for cuts in (sorted(sections), paragraphs, sentences)
        )
        blocks = sorted({first, *(edge for block in shown.solid for edge in block)})
        # Where what is too long is cut after all, from the best places to the worst.
        self.finer: list[Level] = [blocks, _LINES, sentences, _WORDS, _CHARACTERS]

    def parts(self, start: int, end: int, cuts: Iterable[int]) -> list[Range]:
        """The range between these cuts, of which none parts a heading from its text."""
        kept = [cut for cut in cuts if not self._is_after_heading(cut, start, end)]
        return _filled(self.text, pairwise([start, *kept, end]))

    def _is_after_heading(self, cut: int, start: int, end: int) -> bool:
        count = bisect_left(self._heading_starts, cut)
        first = self._heading_starts[count - 1] if count else -1
        return start <= first and cut <= self.headings[first] < end


def _after_space(text: str, place: int) -> int:
    return match.start() if (match := _VISIBLE.search(text, place)) else len(text)


def _cuts(source: DocFacts, prose: Prose) -> tuple[list[int], list[int], list[Range]]:
    """Where sentences and paragraphs start, with their bullets and emphasis, and the short
    paragraphs with no full stop, which are headings too."""
    starts = {next(tokens).idx for _, tokens in groupby(source.doc, key=source.sentence)}
    if source.prose.markup:
        starts.update(match.end() for match in re.finditer("\n\n", prose.text))
    ranges = _filled(prose.text, pairwise([*sorted(starts), len(prose.text)]))
    has_blank_lines = _BLANK_LINE.search(prose.source)
    sentences, paragraphs, headings, opened = [0], [0], [], (0, 0)
    for before, after in pairwise(ranges):
        start, end = prose.source_range(*before)[1], prose.source_range(*after)[0]
        gap = prose.source[start:end]
        if LABEL.fullmatch(prose.text, *before) and "\n" not in gap:
            continue  # A speaker's label belongs with what is said.
        sentences.append(start + _UP_TO_CUT.match(gap).end())  # type: ignore[union-attr]
        if _BLANK_LINE.search(gap) if has_blank_lines else "\n" in prose.text[before[1] : after[0]]:
            last, is_alone = prose.text[before[1] - 1], sentences[-2] == paragraphs[-1]
            is_short = before[1] - opened[0] <= _LONGEST_HEADING
            if is_alone and is_short and last.isalnum() and not LABEL.match(prose.text, before[0]):
                headings.append((paragraphs[-1], start))
            else:
                opened = after
            paragraphs.append(sentences[-1])
    return sentences, paragraphs, headings


@dataclass
class Packer:
    outline: Outline
    chunk: Callable[..., Chunk]
    unit: str
    size: int | None
    length: Callable[[str], int]

    def chunks(self) -> Iterator[Chunk]:
        """One for each `unit` or, with a size, for as many of a section's as fit."""
        outline, unit, size = self.outline, self.unit, self.size
        if unit not in ("paragraph", "sentence"):
            raise LatentCorefError(
                f'Cannot cut a text into {unit!r}. Give "paragraph", "sentence" or your own ranges.'
            )
        if size is not None and not (isinstance(size, Integral) and size > 0):
            raise LatentCorefError(f"The size of a chunk is {size!r}. Give a whole number above 0.")
        levels = [outline.paragraphs] * (unit == "paragraph") + [outline.sentences]
        for section in outline.parts(0, len(outline.text), outline.sections):
            yield from self._pack(*section, [*levels, *outline.finer])

    def _pack(self, start: int, end: int, levels: list[Level]) -> Iterator[Chunk]:
        text, (level, *finer) = self.outline.text, levels
        if isinstance(level, list):
            cuts = level[bisect_right(level, start) : bisect_left(level, end)]
        else:
            cuts = [match.end() for match in level.finditer(text, start, end)]
        parts, first = self.outline.parts(start, end, cuts), 0
        while first < len(parts):
            start, past = parts[first][0], first + 1
            while self.size and past < len(parts) and self._fits(text[start : parts[past][1]]):
                past += 1
            # Names make the text longer, so only the rewritten text shows what fits.
            while not (chunk := self._fitting(start, parts[past - 1][1])) and past > first + 1:
                past -= 1
            yield from [chunk] if chunk else self._too_long(*parts[first], finer)
            first = past

    def _too_long(self, start: int, end: int, levels: list[Level]) -> Iterator[Chunk]:
        body = self.outline.headings.get(start, end)
        if len(levels) > len(self.outline.finer):
            yield from self._pack(start, end, levels)
        elif self._fits(self.outline.text[start:end]) or end == start + 1:
            yield self._unchanged(start, end)
        elif body < end and (not levels or self._fits(self.outline.text[body:end])):
            # Rather than cut a sentence, leave its heading to the context.
            rest = list(self._pack(body, end, [[], *self.outline.finer]))
            if not set(_words(self.outline.text[start:body])) <= set(_words(rest[0].context)):
                yield from self._pack(start, body, self.outline.finer)
            yield from rest
        else:
            yield from self._pack(start, end, levels)

    def _unchanged(self, start: int, end: int) -> Chunk:
        """It is the names that there is no room for, so the context has to give them."""
        context = self.chunk((start, end), nominals=False, speakers=False, threshold=1).context
        text = self.outline.text[start:end]
        return replace(self.chunk((start, end)), text=text, edits=(), context=context)

    def _fitting(self, start: int, end: int) -> Chunk | None:
        chunk = self.chunk((start, end)) if self._fits(self.outline.text[start:end]) else None
        return chunk if chunk and self._fits(chunk.text) else None

    def _fits(self, text: str) -> bool:
        return self.size is None or self.length(text) <= self.size


def in_source(chunk: Chunk, prose: Prose) -> Chunk:
    """A chunk of the prose, with the source's offsets."""
    start, end = prose.source_range(chunk.start, chunk.end)
    places = (prose.source_range(edit.start, edit.end) for edit in chunk.edits)
    edits = (replace(e, start=a, end=b) for e, (a, b) in zip(chunk.edits, places, strict=True))
    return replace(chunk, start=start, end=end, edits=tuple(edits))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def _filled(text: str, ranges: Iterable[Range]) -> list[Range]:
    """Without the white space at their edges, and without those that have nothing else."""
    return [
        (end - len(part.lstrip()), start + len(part.rstrip()))
        for start, end in ranges
        if (part := text[start:end]).strip()
    ]
