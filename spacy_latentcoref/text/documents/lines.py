"""Which line ends of a plain text the author meant, and which only wrap a paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from spacy_latentcoref.text.dialogue.text import conventions
from spacy_latentcoref.text.documents.prose import LINE, Piece

_LINE = re.compile(r"^(?P<quoting>(?: *>)+ )?(?P<indent>[^\S\n]*)(?P<content>.*)", re.M)
_SURE_BULLET = r"[•◦▪▫‣⁃∙●○■□►▶➢✓✔☐☑\uf0a7\uf0b7]"
_BULLET = re.compile(
    rf"(?P<sure>{_SURE_BULLET}\s*)|(?:(?P<dash>[-–])|[*+·]|\(?(?:\d{{1,2}}|[a-z])\)|\d{{1,2}}\.)\s+"
)
# A speaker's or a field's name, perhaps after a time.
LABEL = re.compile(
    r"(?:[\[(]?\d[\d/., -]*:\d\d[\d:.]*(?: ?[AaPp][Mm])?[\])]?[ –-]*)?"
    r"(?:[^\W\d_][\w.'’-]*|(?:[A-ZÀ-Þ][\w.'’-]* ){1,3}[A-ZÀ-Þ\d][\w.'’-]*)"
    r"(?: \([^()\n]*\))?[:：](?!\S)"
)
_RULE = re.compile(r"([-=_*~#])(?: ?\1){2,}")
_STOP = re.compile(r"[.!?…:。！？][\"'”’»)\]]*(?:\[[^\[\]]*\])*$")
_FIRST_WORD = re.compile(r"\S*")
# Lines outside these bounds are taken for wrapped only where a sentence clearly goes on.
_NARROWEST, _WIDEST = 30, 160
# In a proportional font, a full line may have this share of the longest one's characters.
_RAGGED = 0.85


@dataclass
class _Line:
    start: int  # of the content
    end: int
    content: str
    indent: int
    depth: int  # of quoting, in an e-mail
    width: int
    bullet: re.Match[str] | None
    ends_sentence: bool

    def fills(self, width: float, following: "_Line") -> bool:
        """Whether the next word would not have fitted."""
        word = _FIRST_WORD.match(following.content)
        return self.width + 1 + (word.end() if word else 0) > width

    def runs_into(self, following: "_Line") -> bool:
        return (
            not self.ends_sentence
            and following.content[0].islower()
            and not (following.bullet or LABEL.match(following.content))
        )


def read_lines(text: str, lang: str) -> Iterator[Piece]:
    """Marks each line end that was meant as LINE, and drops bullets and the marks of quoting."""
    lines = [_read_line(match, lang) for match in _LINE.finditer(text)]
    runs = groupby(lines, key=lambda line: line.depth if line.content else None)
    paragraphs = [list(run) for depth, run in runs if depth is not None]
    wrapped = sorted(a.width for run in paragraphs for a, b in pairwise(run) if a.runs_into(b))
    # Not the longest, which may be a long address.
    width = wrapped[len(wrapped) * 9 // 10] if wrapped else None
    position = 0
    for paragraph in paragraphs:
        for line, meant in zip(paragraph, _meant(paragraph, width), strict=True):
            if position:
                gap = text[position : line.start]
                yield Piece(position, line.start, LINE * gap.count("\n") if meant else "\n")
            else:
                yield Piece(0, line.start, "")
            if meant and line.bullet:
                yield Piece(line.start, line.start + line.bullet.end(), "")
            position = line.end
    yield Piece(position, len(text), LINE * text.count("\n", position))


def _read_line(match: re.Match[str], lang: str) -> _Line:
    content = match["content"].rstrip()
    if _RULE.fullmatch(content) or not content.strip("> "):
        content = ""
    bullet = _BULLET.match(content)
    if bullet and bullet["dash"] and conventions(lang).dash_dialogue:
        bullet = None
    start, depth = match.start("content"), (match["quoting"] or "").count(">")
    end, stops = start + len(content), bool(_STOP.search(content[-40:]))
    indent, width = len(match["indent"]), end - match.start()
    return _Line(start, end, content, indent, depth, width, bullet, stops)


def _meant(lines: list[_Line], width: int | None) -> Iterator[bool]:
    """For each line of a paragraph, whether the author began it. `width`: that of wrapped text."""
    longest = max(line.width for line in lines)
    is_list, is_talk = bool(lines[0].bullet), bool(LABEL.match(lines[0].content))
    indent = lines[0].indent
    yield True
    for before, line in pairwise(lines):
        if before.ends_sentence:
            full = width is not None and before.fills(width, line) and before.width <= _WIDEST
        elif width is not None:
            full = before.fills(_RAGGED * width, line)
        else:
            full = _NARROWEST <= longest <= _WIDEST and before.fills(longest, line)
        if line.bullet:
            begins = before.ends_sentence and not line.content[0].isdigit()
            meant = bool(line.bullet["sure"]) or is_list or begins or not full
        elif LABEL.match(line.content):
            meant = is_talk or not full or (before.ends_sentence and width is None)
        elif before.ends_sentence and line.indent > before.indent and line.indent >= indent:
            meant = not (is_list and full)  # the indented first line of a paragraph
        else:
            meant = not (full or before.runs_into(line))
        if meant:
            is_list = bool(line.bullet)
            is_talk |= bool(LABEL.match(line.content))
            indent = line.indent
        yield meant
