"""Writes a name into markup so that it stays text."""

import re
from bisect import bisect_right
from html import escape

from spacy_latentcoref.text.documents.prose import Prose

# Only what could be read as markup, since people read Markdown too.
_ACTIVE = re.compile(
    r"[\\`*<|~]|\$(?!\d)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
    r"|^(?:>|#(?=#*(?: |$))|[-+=](?=[-= ]|$))"
)
_ORDINAL = re.compile(r"^(\d+)([.)])(?= |$)")
_BRACKETED = re.compile(r"[^\[\]]*\[([^\[\]]*)\]")


class Escaper:
    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._written = {literal.shown: literal.written for literal in prose.literals.values()}
        # Grammar may have changed the case of code, which is put back.
        self._written = {shown.lower(): own for shown, own in self._written.items()} | self._written
        shown = sorted(self._written, key=len, reverse=True)
        self._literals = re.compile(f"({'|'.join(map(re.escape, shown)) or '(?!)'})", re.I)

    def __call__(self, text: str, end: int) -> str:
        """`text` as it must be written in a place of the source that ends at `end`."""
        if self._prose.markup is None:
            return text
        parts = self._literals.split(text)
        in_html = self._prose.markup == "html" or self._is_in_html(end)
        brackets = not in_html and self._could_link("".join(parts[::2]), end)
        for i, part in enumerate(parts):
            written = i % 2 and (self._written.get(part) or self._written.get(part.lower()))
            if in_html:
                is_html = written and (self._prose.markup == "html" or written != part)
                parts[i] = written if written and is_html else escape(part, quote=False)
            else:
                parts[i] = written or _escape_markdown(part, brackets)
        return "".join(parts)

    def _is_in_html(self, place: int) -> bool:
        blocks = self._prose.html
        before = bisect_right(blocks, place, key=lambda block: block[0])
        return before > 0 and place <= blocks[before - 1][1]

    def _could_link(self, text: str, end: int) -> bool:
        """Whether square brackets in the text need a backslash. Those of "she [Mia]" do not."""
        match = _BRACKETED.fullmatch(text)
        if match is None or self._prose.source[end : end + 1] in ("(", "[", ":"):
            return True
        return " ".join(match[1].split()).lower().upper() in self._prose.references


def _escape_markdown(text: str, brackets: bool) -> str:
    text = _ORDINAL.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", text))
    return re.sub(r"[\[\]]", r"\\\g<0>", text) if brackets else text
