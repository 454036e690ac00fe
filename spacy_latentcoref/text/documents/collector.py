"""Gathers prose and its outline from a parser's text and tags, which come in order."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace
from html import escape
from typing import NamedTuple

from spacy_latentcoref.text.documents.html import Tag
from spacy_latentcoref.text.documents.prose import (
    BLOCK,
    LINE,
    LITERAL,
    Heading,
    Literal,
    Piece,
    Prose,
)

_HEADINGS = {"title": 0} | {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(_HEADINGS).union(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form head header hgroup hr html legend li main menu nav
    noscript ol option p pre section summary table tbody td tfoot th thead tr ul""".split()
)
_PREFORMATTED = frozenset("script style pre textarea xmp".split())
_UNREAD = _PREFORMATTED.union("template svg math select datalist iframe noembed noframes".split())
_CODE = frozenset("code kbd samp tt var".split())
# A heading in these says nothing about the text after them.
_ASIDES = frozenset("nav aside footer dialog".split())
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


class Code(NamedTuple):
    start: int
    end: int
    literal: Literal


class Collector:
    """All ranges are those of `whole.text`."""

    def __init__(self, whole: Prose) -> None:
        self.whole = whole
        self.events: list[Piece | Tag | Code] = []
        self.headings: list[Heading] = []
        self.solid: list[tuple[int, int]] = []
        self.fixed: list[tuple[int, int]] = []
        self._pieces: list[Piece] = []
        self._literals: dict[int, Literal] = {}
        self._owed = ""  # a break, which is written once more prose follows
        self._raised = self._in_open_code = False
        self._heading: tuple[int, int] | None = None  # its level, and the pieces before it
        self._aside_end = 0
        self._sections: list[int] = []  # how many headings came before each open one

    def prose(self) -> Prose:
        place, starts = self.whole.source_range, sorted(own.start for own in self.headings)
        # A table with a heading in it only lays out the page.
        solid = [(a, b) for a, b in self.solid if bisect_left(starts, a) == bisect_left(starts, b)]
        prose = replace(
            self.whole.select(self._pieces),
            literals=self._literals,
            headings=[Heading(*place(*own[:2]), own.level) for own in sorted(self.headings)],
            solid=[place(*own) for own in sorted(solid)],
        )
        return prose.fix(place(*own) for own in self.fixed)

    def end_block(self) -> None:
        """Reads the `events`. An element hides its content only if it is closed among them."""
        events, self.events = self.events, []
        closers, past = _closers(events), 0
        for i, event in enumerate(events):
            if i < past:
                continue
            if isinstance(event, Piece):
                self._text(event)
            elif isinstance(event, Code):
                self._literal(event)
            else:
                self._tag(event, events[closers[i]].end if i in closers else None)
                if i in closers and event.name in _UNREAD | _CODE:
                    past = closers[i]
                    if event.name in _CODE:
                        self._inline_code(event, events[i + 1 : past + 1])
                elif event.opens and event.name in ("script", "style") and self._is_page:
                    break  # The page was cut off in it.
        self._break_block()

    @property
    def _is_page(self) -> bool:
        return self.whole.markup == "html"

    def _content(self, piece: Piece) -> str:
        return self.whole.text[piece.start : piece.end] if piece.text is None else piece.text

    def _text(self, piece: Piece) -> None:
        content = self._content(piece)
        if not content or (self._owed and content.isspace()):
            return
        if self._in_open_code:
            blank = _BLANK_LINE.search(self.whole.text, piece.start, piece.end)
            self.fixed.append((piece.start, blank.start() if blank else piece.end))
            self._in_open_code = not blank
        if self._owed and self._pieces:
            self._pieces.append(Piece(self._pieces[-1].end, piece.start, self._owed, fixed=True))
        self._owed = ""
        if self._raised and re.fullmatch(r"[0-9,–-]+", content):
            piece = piece._replace(text=content.translate(_RAISED), fixed=True)
        self._pieces.append(piece)

    def _literal(self, code: Code) -> None:
        self._literals[int(self.whole.starts[code.start])] = code.literal
        self._text(Piece(code.start, code.end, LITERAL, fixed=True))

    def _inline_code(self, tag: Tag, inside: list[Piece | Tag | Code]) -> None:
        pieces = (self._content(own) for own in inside if isinstance(own, Piece))
        if code := " ".join("".join(pieces).split()):
            written = f"<{tag.name}>{escape(code, quote=False)}</{tag.name}>"
            self._literal(Code(tag.start, inside[-1].end, Literal(f"`{code}`", written)))

    def _tag(self, tag: Tag, element_end: int | None) -> None:
        if tag.name in _BLOCKS:
            self._break_block()
        if tag.name in _HEADINGS:
            self._heading = (_HEADINGS[tag.name], len(self._pieces)) if tag.opens else None
        elif tag.name in ("section", "article") and tag.opens:
            self._sections.append(len(self.headings))
        elif tag.name in ("section", "article") and self._sections:
            first = self._sections.pop()
            # Its headings end with it, unless one is the whole page's.
            if first < len(self.headings) and (level := self.headings[first].level) > 1:
                self.headings.append(Heading(tag.end, tag.end, level))
        elif tag.name == "sup":
            self._raised = tag.opens
        elif tag.name == "br" and tag.opens:
            self._owed = BLOCK if self._owed else LINE
        elif element_end is None:
            self._in_open_code |= tag.opens and tag.name in _PREFORMATTED | _CODE
        elif tag.name in ("table", "tr", "pre"):
            self.solid.append((tag.start, element_end))
        elif tag.name in _ASIDES:
            self._aside_end = max(self._aside_end, element_end)

    def _break_block(self) -> None:
        self._owed, self._raised, self._in_open_code = BLOCK, False, False
        if self._heading and (pieces := self._pieces[self._heading[1] :]):
            start, end = next(own.start for own in pieces if own.text != BLOCK), pieces[-1].end
            self.fixed.append((start, end))  # Its anchor is made of its words.
            if start >= self._aside_end:
                self.headings.append(Heading(start, end, self._heading[0]))
            self._heading = None


def _closers(events: list[Piece | Tag | Code]) -> dict[int, int]:
    """The index of each start tag that is closed, and that of its end tag."""
    opened, closers = defaultdict[str, list[int]](list), {}
    for i, tag in enumerate(events):
        if isinstance(tag, Tag) and tag.opens:
            opened[tag.name].append(i)
        elif isinstance(tag, Tag) and opened[tag.name]:
            closers[opened[tag.name].pop()] = i
    return closers
