"""From a text to its prose."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.text.documents.html import Collector, collect_html
from spacy_latentcoref.text.documents.layout import read_layout
from spacy_latentcoref.text.documents.lines import read_lines
from spacy_latentcoref.text.documents.prose import LITERAL, Literal, Piece, Prose

MARKUPS = ("markdown", "html")
# What stands in markup's text and is no prose: addresses, and the tags of templates.
_VERBATIM = re.compile(
    r"\b(?:[a-z]{2,10}://|www\.|[\w.+-]{1,64}@(?=\w[\w-]*\.\w))[^\s<>\ufffc]*[^\s<>\ufffc.,;:!?'\"”’)\]]"
    r"|\{\{[^{}\u2029]*\}\}|\{%[^{}\u2029]*%\}"
)
# Line ends, NUL, a byte order mark, and a terminal's colours.
_CONTROLS = re.compile(r"\r\n?|\0|\A\ufeff|\x1b\[[\d;]*m")


def read_prose(text: str, markup: str | None, lang: str) -> Prose:
    """Code and addresses are one LITERAL each: `for_pipeline` or `for_people` spells them."""
    if markup is not None and markup not in MARKUPS:
        raise LatentCorefError(
            f'The markup is {markup!r}. Give "markdown" or "html", or None for plain text.'
        )
    prose = Prose.of(text, markup)
    prose = prose.rewrite(
        Piece(*match.span(), {"\r": "\n", "\0": "\ufffd"}.get(match[0][0], ""))
        for match in _CONTROLS.finditer(text)
    )
    prose = _without_markup(prose) if markup else prose.rewrite(read_lines(prose.text, lang))
    return read_layout(prose, lang)


def _without_markup(whole: Prose) -> Prose:
    collector = Collector(whole)
    if whole.markup == "html":
        collect_html(collector)
    else:
        from spacy_latentcoref.text.documents.markdown import collect_markdown

        html, references = collect_markdown(collector)
        whole = replace(whole, html=html, references=references)
    prose = replace(whole.select(collector.pieces), literals=collector.literals)
    pieces = []
    for match in _VERBATIM.finditer(prose.text):
        start, end = prose.source_range(*match.span())
        written = prose.source[start:end] if prose.can_change(*match.span()) else escape(match[0])
        prose.literals[start] = Literal(" ".join(match[0].split()), " ".join(written.split()))
        pieces.append(Piece(*match.span(), LITERAL, fixed=True))
    return prose.rewrite(pieces)


def for_pipeline(prose: Prose) -> Prose:
    """Each literal is a made-up name, which is the same wherever the literal is."""
    numbers: dict[Literal, int] = {}
    return _spelt(prose, lambda literal: f"Widget{numbers.setdefault(literal, len(numbers) + 1)}")


def for_people(prose: Prose) -> Prose:
    return _spelt(prose, lambda literal: literal.shown)


def _spelt(prose: Prose, spell: Callable[[Literal], str]) -> Prose:
    def pieces() -> Iterator[Piece]:
        for match in re.finditer(LITERAL, prose.text):
            if literal := prose.literals.get(int(prose.starts[match.start()])):
                yield Piece(*match.span(), spell(literal))

    return prose.rewrite(pieces())
