"""The text and tags of HTML, by a tokenizer that follows the standard."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from turbohtml import TokenType, tokenize

from spacy_latentcoref.text.documents.prose import Piece
from spacy_latentcoref.text.documents.verbatim import SERVER_CODE

# Elements whose content the tokenizer takes for text, whatever tags are in it.
_RAW = re.compile(
    r"<(/?)(script|style|title|textarea|xmp|iframe|noembed|noframes|noscript|plaintext)"
    r"(?=[\s/>])([^<>]*/>)?",
    re.I | re.A,
)
# As in "if a<b then", where a browser would hide all up to the next tag's end.
_LESS_THAN = re.compile(r"<(?=[a-zA-Z][^<>=]*<)")


class Tag(NamedTuple):
    start: int
    end: int
    name: str
    opens: bool


def scan(html: str) -> Iterator[Piece | Tag]:
    masked = _masked(html)
    lines = [0, *(match.end() for match in re.finditer("\n", masked))]
    tokens = list(tokenize(masked, resolve_references=False, capture_attributes=False))
    starts = [lines[token.line - 1] + token.col for token in tokens]
    for token, (start, end) in zip(tokens, pairwise([*starts, len(html)]), strict=True):
        if token.type == TokenType.TEXT:
            yield Piece(start, end)
        elif token.type == TokenType.CHARACTER_REFERENCE:
            yield Piece(start, end, token.data)
        elif token.tag:
            opens = token.type == TokenType.START_TAG
            name = html[start:end].lstrip("</")[: len(token.tag)].lower()
            yield Tag(start, end, name, opens)
            if opens and token.self_closing:
                yield Tag(end, end, name, False)


def _masked(html: str) -> str:
    """As long as `html`, and without what would make the tokenizer take prose for markup."""
    html = re.sub(SERVER_CODE, lambda match: "_" * len(match[0]), html)
    # PHP need not be closed at a file's end.
    html = re.sub(r"(?s)<\?php\b.*", lambda match: "<!--".ljust(len(match[0])), html)
    closed = {match[2].lower(): match.start() for match in _RAW.finditer(html) if match[1]}

    def as_plain_element(match: re.Match[str]) -> str:
        name = match[2].lower()
        # A page that is cut off in a script has no more prose.
        is_raw = closed.get(name, -1) > match.start() or name in ("script", "style")
        if match[1] or (is_raw and not match[3] and name not in ("noscript", "plaintext")):
            return match[0]
        return f"<q{match[0][2:]}"

    html = _LESS_THAN.sub("_", _RAW.sub(as_plain_element, html))
    tags, last, rest = html.rpartition(">")
    return tags + last + re.sub("<(?!!--)", "_", rest)
