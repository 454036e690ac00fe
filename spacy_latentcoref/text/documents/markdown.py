"""The prose of Markdown: CommonMark, with GitHub's tables and strikethrough."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.text.documents.collector import Code, Collector
from spacy_latentcoref.text.documents.front_matter import read_front_matter
from spacy_latentcoref.text.documents.html import Tag, scan
from spacy_latentcoref.text.documents.prose import Heading, Literal, Piece, Prose

DEEPEST = 100
_CONTAINERS = ("blockquote", "list_item", "admonition")
_FORMULA = re.compile(r"\$\$[^$]+\$\$|(?<!\w)\$(?![\s$])[^$\n`]+(?<![\s\\])\$(?!\w)")
# Between two dollar signs, words in a row are prose, unless TeX's commands are among them.
_WORDS = re.compile(r"[\w,.;:!?)]\s+[^\W\d_]{2}|[\u3000-\u9fff]")
_TEX = re.compile(r"\\[a-zA-Z]|[_^]\{")
# The blocks of HTML that blank lines do not end.
_LONG_HTML = {f"<{name}": f"</{name}>" for name in ("script", "pre", "style", "textarea")}
_LONG_HTML |= {"<!--": "-->", "<?": "?>", "<![cdata[": "]]>"}
_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?|===) +[\w\"].*")
_SENTENCE_END = re.compile(r"[.!…。！][\"'”’)*_]*$")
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


def read_markdown(whole: Prose) -> Prose:
    text, collector = whole.text, Collector(whole)
    begins, title = read_front_matter(text)
    body = "\n" * text.count("\n", 0, begins) + text[begins:]
    lines = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]
    anchors = set(map(_letters, re.findall(r"#([\w%-]+)", text)))
    env: dict[str, Any] = {}
    html, position, opener = [], 0, Token("", "", 0)
    collector.solid += [(0, begins)] * bool(begins)
    for token in _blocks(body, env):
        if token.type in ("fence", "code_block", "table_open") and token.map:
            collector.solid.append((lines[token.map[0]], lines[token.map[1]] - 1))
        elif token.type in ("inline", "html_block") and token.map and token.content.strip():
            in_cell = opener.type in ("td_open", "th_open")
            content, places = _locate(token, text, lines, position if in_cell else None)
            start, position = places.range(0, len(content))
            if token.type == "inline":
                _collect_inline(content, env, places, collector)
            else:
                _collect_html(content, 0, places, collector)
                html.append(whole.source_range(start, position))
            collector.end_block()
            # A rule right under a paragraph makes it a heading, which its author rarely means.
            is_ruled = opener.markup == "-" and _SENTENCE_END.search(content)
            if opener.type == "heading_open" and (not is_ruled or _letters(content) in anchors):
                collector.headings.append(Heading(start, position, int(opener.tag[1])))
                collector.fixed.append((start, position))  # Its anchor is made of its words.
        opener = token
    references = frozenset(env.get("references", ()))
    return replace(collector.prose(), html=html, references=references, title=title)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _blocks(text: str, env: dict[str, Any]) -> Iterator[Token]:
    depth, folded = 0, re.sub("[A-Z]+", lambda match: match[0].lower(), text)
    env["last_closers"] = {own: folded.rfind(closer) for own, closer in _LONG_HTML.items()}
    for token in _block_parser().parse(text, env):
        depth += token.nesting * token.type.startswith(_CONTAINERS)
        if depth > DEEPEST and token.map:
            raise LatentCorefError(
                f"Line {token.map[0] + 1} of the Markdown is more than {DEEPEST} lists or "
                "quotations deep. Flatten them, or read the text without markup."
            )
        yield token


def _closed_html(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A `<pre>` that is never closed would take all the Markdown after it."""
    start = state.bMarks[line] + state.tShift[line]
    opening = re.match(r"<(?:!--|\?|!\[cdata\[|\w+)", state.src[start : start + 10].lower())
    if opening and state.env["last_closers"].get(opening[0], start) < start:
        return False
    return rules_block.html_block(state, line, end, silent)


def _admonition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """What MkDocs indents under `!!! note` is prose, where CommonMark would see code."""
    if not _ADMONITION.match(state.src, state.bMarks[line] + state.tShift[line]):
        return False
    first = state.skipEmptyLines(line + 1)
    if first >= end or state.sCount[first] < state.blkIndent + 4:
        return False
    state.push("admonition_open", "div", 1).map = [line, first]
    state.blkIndent += 4
    state.md.block.tokenize(state, first, end)
    state.blkIndent -= 4
    state.push("admonition_close", "div", -1)
    return True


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
            collector.events += places.split(moved)
        else:
            start, end = places.range(offset + item.start, offset + item.end)
            collector.events.append(item._replace(start=start, end=end))


def _collect_inline(
    content: str, env: dict[str, Any], places: _Places, collector: Collector
) -> None:
    marks: list[_Mark] = []
    parser = _inline_parser()
    parser.inline.parse(content, parser, {**env, "marks": marks}, [])
    position = fixed_until = 0

    def read(start: int, end: int, text: str | None = None) -> None:
        collector.events += places.split(Piece(start, end, text, start < fixed_until))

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
            collector.events.append(Tag(*places.range(start, end), "br", True))
        elif rule in ("escape", "entity") and tokens:
            read(start, end, tokens[-1].content)
        elif rule in ("autolink", "formula") or (tokens and tokens[-1].type == "code_inline"):
            written = written.replace("\n", " ")
            collector.events.append(Code(*places.range(start, end), Literal(written, written)))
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
    if not match or (_WORDS.search(match[0]) and not _TEX.search(match[0])):
        return False
    state.pos = match.end()
    return True


@cache
def _block_parser() -> MarkdownIt:
    # The parser skips what lies deeper, and a list and its item are a level each.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * DEEPEST + 2}).enable("table")
    parser.core.ruler.disable(["inline", "text_join"])
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("html_block", _closed_html, {"alt": interrupts})
    parser.block.ruler.before("lheading", "admonition", _admonition)
    return parser


@cache
def _inline_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("strikethrough")
    parser.inline.ruler2.disable("fragments_join")  # Each delimiter must keep its own token.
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
