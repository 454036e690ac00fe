"""The prose of Markdown: CommonMark, with GitHub's tables and strikethrough."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from spacy_latentcoref.text.documents.html import Collector, scan
from spacy_latentcoref.text.documents.prose import Literal, Piece

_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n[\w\"'#\[].*?\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)
_FORMULA = re.compile(r"\$\$[^$]+\$\$|\$(?![\s$])[^$\n`]+(?<![\s\\])\$(?!\d)")
_FOOTNOTE_LABEL = re.compile(r"\^.*|\d+")
Rule = Callable[[StateInline, bool], bool]


class _Mark(NamedTuple):
    """A range of a block's content that an inline rule matched, and the tokens that it made."""

    start: int
    end: int
    rule: str
    tokens: list[Token]


class _Places:
    """Where a block's content is in the text: the parser has taken indents and marks away."""

    def __init__(self) -> None:
        self.offsets: list[int] = []
        self.shifts: list[int] = []

    def add(self, offset: int, place: int) -> None:
        self.offsets.append(offset)
        self.shifts.append(place - offset)

    def range(self, start: int, end: int) -> tuple[int, int]:
        return self._place(start), self._place(end - 1) + 1

    def split(self, piece: Piece) -> Iterator[Piece]:
        """The piece, as ranges of the text. A line's end also stands for the next one's prefix."""
        start, end = piece[:2]
        if start >= end:
            return
        if piece.text is not None:
            yield Piece(*self.range(start, end), piece.text, piece.fixed)
            return
        first, last = bisect_right(self.offsets, start), bisect_right(self.offsets, end)
        for edge in self.offsets[first:last]:
            yield Piece(self._place(start), self._place(edge - 1), None, piece.fixed)
            yield Piece(self._place(edge - 1), self._place(edge), "\n", piece.fixed)
            start = edge
        if start < end:
            yield Piece(*self.range(start, end), None, piece.fixed)

    def _place(self, offset: int) -> int:
        return offset + self.shifts[bisect_right(self.offsets, offset) - 1]


def collect_markdown(collector: Collector) -> tuple[list[tuple[int, int]], frozenset[str]]:
    """Returns the ranges of the blocks of HTML, and the labels of the links' definitions."""
    text = collector.whole.text
    body = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    lines = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]
    env: dict[str, Any] = {}
    html, position, in_cell = [], 0, False
    for token in _parser().parse(body, env):
        if token.type in ("inline", "html_block") and token.map and token.content.strip():
            content, places = _locate(token, text, lines, position if in_cell else None)
            position = places.range(0, len(content))[1]
            if token.type == "inline":
                _collect_inline(content, env, places, collector)
            else:
                _collect_html(content, 0, places, collector)
                html.append(collector.whole.source_range(*places.range(0, len(content))))
            collector.end_block()
        in_cell = token.type in ("td_open", "th_open")
    return html, frozenset(env.get("references", ()))


def _locate(token: Token, text: str, lines: list[int], after: int | None) -> tuple[str, _Places]:
    """A block's content as the text has it. `after`: where the cell before this one ends."""
    assert token.map
    places, number = _Places(), token.map[0]
    if after is not None:
        content = token.content.replace("|", "\\|")
        places.add(0, text.index(content, max(after, lines[number])))
        return content, places
    found, offset = [], 0
    for line in token.content.strip().split("\n"):
        line = line.lstrip()
        # The parser strips a paragraph's first line away if it holds only a no-break space.
        while (place := text.rfind(line, lines[number], lines[number + 1] - 1)) < 0:
            number += 1
        places.add(offset, place)
        found.append(line)
        offset, number = offset + len(line) + 1, number + 1
    return "\n".join(found), places


def _collect_html(html: str, offset: int, places: _Places, collector: Collector) -> None:
    for item in scan(html):
        if isinstance(item, Piece):
            moved = item._replace(start=offset + item.start, end=offset + item.end)
            for piece in places.split(moved):
                collector.text(piece)
        else:
            collector.tag(*item[:2], *places.range(offset + item[2], offset + item[3]))


def _collect_inline(
    content: str, env: dict[str, Any], places: _Places, collector: Collector
) -> None:
    marks: list[_Mark] = []
    parser = _parser()
    parser.inline.parse(content, parser, {**env, "marks": marks}, [])
    position = fixed_until = 0

    def read(start: int, end: int, text: str | None = None) -> None:
        for piece in places.split(Piece(start, end, text, start < fixed_until)):
            collector.text(piece)

    for start, end, rule, tokens in sorted(marks, key=lambda mark: mark.start):
        if start < position:
            continue
        read(position, start)
        position, written = end, content[start:end]
        if rule == "own label":
            position, fixed_until = start + 1, end
        elif rule in ("emphasis", "strikethrough"):
            _read_unpaired(start, written, tokens, read)
        elif rule == "html_inline":
            _collect_html(written, start, places, collector)
        elif tokens and tokens[-1].type == "hardbreak":
            collector.end_line()
        elif rule in ("escape", "entity") and tokens:
            read(start, end, tokens[-1].content)
        elif rule in ("autolink", "formula") or (tokens and tokens[-1].type == "code_inline"):
            written = written.replace("\n", " ")
            collector.literal(*places.range(start, end), Literal(written, written))
        elif rule not in ("link", "image"):
            read(start, end)
    read(position, len(content))


def _read_unpaired(
    start: int, run: str, tokens: list[Token], read: Callable[[int, int], None]
) -> None:
    """A run of `*`, `_` or `~` is text where the parser found no partner for it."""
    unpaired = sum(len(token.content) for token in tokens if token.type == "text")
    opens = any(token.nesting > 0 for token in tokens)
    first = start if opens else start + len(run) - unpaired
    read(first, first + unpaired)


def _noting(name: str, rule: Rule) -> Rule:
    """The parser's tokens have no offsets, so each inline rule notes what it matches."""

    def noted(state: StateInline, silent: bool) -> bool:
        marks = state.env["marks"]
        start, known = state.pos, len(marks)
        made = len(state.tokens) + bool(state.pending)
        if not rule(state, silent):
            return False
        if name == "image":
            del marks[known:]  # Its description is parsed apart, and is an attribute.
        if not silent and name == "link":
            marks += _link_marks(state, start)
        elif not silent:
            marks.append(_Mark(start, state.pos, name, state.tokens[made:]))
        return True

    return noted


def _link_marks(state: StateInline, start: int) -> list[_Mark]:
    closing, end = state.md.helpers.parseLinkLabel(state, start, True), state.pos
    last = _Mark(closing, end, "link", [])
    if state.src[closing:end] not in ("]", "][]"):
        return [_Mark(start, start + 1, "link", []), last]
    if _FOOTNOTE_LABEL.fullmatch(state.src, start + 1, closing):
        return [_Mark(start, end, "link", [])]
    # The text is also the label by which the link finds its address.
    return [_Mark(start, closing, "own label", []), last]


def _formula(state: StateInline, silent: bool) -> bool:
    match = _FORMULA.match(state.src, state.pos, state.posMax)
    if match:
        state.pos = match.end()
    return bool(match)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    # The inline parser runs apart, and must leave each delimiter its own token.
    parser.core.ruler.disable(["inline", "text_join"])
    parser.inline.ruler2.disable("fragments_join")
    rules: dict[str, Rule] = {
        "newline": rules_inline.newline,
        "escape": rules_inline.escape,
        "backticks": rules_inline.backtick,
        "strikethrough": rules_inline.strikethrough.tokenize,
        "emphasis": rules_inline.emphasis.tokenize,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
        "html_inline": rules_inline.html_inline,
        "entity": rules_inline.entity,
    }
    for name, rule in rules.items():
        parser.inline.ruler.at(name, _noting(name, rule))
    parser.inline.ruler.after("backticks", "formula", _noting("formula", _formula))
    return parser
