"""The prose of HTML."""

import re
from html import escape, unescape
from html.parser import HTMLParser
from itertools import pairwise
from typing import Any, NamedTuple

from spacy_latentcoref.text.documents.prose import BLOCK, LINE, LITERAL, Literal, Piece, Prose

_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li
    main menu nav noscript ol option p pre section summary table tbody td tfoot th thead title tr
    ul""".split()
)
_UNREAD = frozenset("script style pre template svg math textarea select iframe xmp".split())
_CODE = frozenset("code kbd samp tt var".split())
_SPECIAL = re.compile(r"&(?:#\d{1,8}|#[xX][\da-fA-F]{1,8}|\w{1,32});?")
_UNFINISHED_TAG = re.compile(r"<[a-zA-Z/!?]")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Collector:
    """Gathers the prose from a parser's text and tags, which come in order."""

    def __init__(self, whole: Prose) -> None:
        self.whole = whole
        self.pieces: list[Piece] = []
        self.literals: dict[int, Literal] = {}
        self._owed = ""  # a break, which is written once more prose follows
        self._raised = False
        # The element whose content is no prose, how deep it is nested, and its start and text.
        self._inside, self._depth, self._start, self._code = "", 0, 0, ""

    def text(self, piece: Piece) -> None:
        content = self.whole.text[piece.start : piece.end] if piece.text is None else piece.text
        if self._inside:
            self._code += content
            return
        if not content or (self._owed and content.isspace()):
            return
        if self._owed and self.pieces:
            self.pieces.append(Piece(self.pieces[-1].end, piece.start, self._owed, fixed=True))
        self._owed = ""
        if self._raised and re.fullmatch(r"[0-9,–-]+", content):
            piece = piece._replace(text=content.translate(_RAISED), fixed=True)
        self.pieces.append(piece)

    def literal(self, start: int, end: int, literal: Literal) -> None:
        if not self._inside:
            self.literals[int(self.whole.starts[start])] = literal
            self.text(Piece(start, end, LITERAL, fixed=True))

    def tag(self, name: str, opens: bool, start: int, end: int) -> None:
        if self._inside:
            self._depth += (name == self._inside) * (1 if opens else -1)
            # Code that is never closed ends with its block.
            if self._depth and not (self._inside in _CODE and name in _BLOCKS):
                return
            code = " ".join(self._code.split()) if self._inside in _CODE else ""
            closed, self._inside = self._inside, ""
            if code:
                literal = Literal(f"`{code}`", f"<{closed}>{escape(code, quote=False)}</{closed}>")
                self.literal(self._start, start if self._depth else end, literal)
        if opens and name in _UNREAD | _CODE:
            self._inside, self._depth, self._start, self._code = name, 1, start, ""
        if name in _BLOCKS:
            self._owed, self._raised = BLOCK, False
        elif name == "br" and opens:
            self.end_line()
        elif name == "sup":
            self._raised = opens

    def end_line(self) -> None:
        self._owed = BLOCK if self._owed else LINE

    def end_block(self) -> None:
        """Markdown's blocks also end the elements that were left open in them."""
        self._owed, self._inside, self._raised = BLOCK, "", False


class _Event(NamedTuple):
    start: int
    kind: str  # "text", "open", "close", "empty" or "other"
    tag: str


class _Parser(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.events: list[_Event] = []
        self._lines = [0, *(match.end() for match in re.finditer("\n", text))]
        # Browsers read a marked section as a comment, and older Pythons fail on it.
        self.feed(text.replace("<![", "<!?"))
        self.close()

    def _note(self, kind: str, tag: str = "") -> None:
        line, column = self.getpos()
        self.events.append(_Event(self._lines[line - 1] + column, kind, tag))

    def handle_data(self, data: str) -> None:
        self._note("text")

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self._note("open", tag)

    def handle_endtag(self, tag: str) -> None:
        self._note("close", tag)

    def handle_startendtag(self, tag: str, attrs: Any) -> None:
        self._note("empty", tag)

    def handle_comment(self, data: str) -> None:
        self._note("other")

    def handle_decl(self, decl: str) -> None:
        self._note("other")

    def handle_pi(self, data: str) -> None:
        self._note("other")


def scan(html: str) -> list[Piece | tuple[str, bool, int, int]]:
    """The pieces of text, and for each tag its name, whether it opens, and its range."""
    found: list[Piece | tuple[str, bool, int, int]] = []
    events = [*_Parser(html).events, _Event(len(html), "other", "")]
    for (start, kind, tag), (end, _, _) in pairwise(events):
        if kind in ("open", "empty"):
            found.append((tag, True, start, end))
        if kind in ("close", "empty"):
            found.append((tag, False, start, end))
        if kind == "text" and _UNFINISHED_TAG.match(html, start):
            if html.find("-->" if html.startswith("<!--", start) else ">", start) < 0:
                break
        elif kind == "text":
            for match in _SPECIAL.finditer(html, start, end):
                if unescape(match[0]) != match[0]:
                    found += [Piece(start, match.start()), Piece(*match.span(), unescape(match[0]))]
                    start = match.end()
            found.append(Piece(start, end))
    return found


def collect_html(collector: Collector) -> None:
    for item in scan(collector.whole.text):
        if isinstance(item, Piece):
            collector.text(item)
        else:
            collector.tag(*item)
