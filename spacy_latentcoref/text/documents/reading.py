"""From a text to its prose."""

import re
from collections.abc import Callable, Iterator

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.text.documents.layout import read_layout
from spacy_latentcoref.text.documents.lines import read_lines
from spacy_latentcoref.text.documents.prose import LITERAL, Literal, Piece, Prose
from spacy_latentcoref.text.documents.verbatim import read_verbatim, with_pointers_fixed

MARKUPS = ("markdown", "html")
_STAND_IN = data_of("en", "layout")["stand_in"]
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
    prose = with_pointers_fixed(prose)
    if markup:
        prose = read_verbatim(_without_markup(prose))
    else:
        prose = prose.rewrite(read_lines(prose.text, lang))
    return read_layout(prose, lang)


def _without_markup(whole: Prose) -> Prose:
    from spacy_latentcoref.text.documents.collector import Collector
    from spacy_latentcoref.text.documents.html import scan

    if whole.markup == "markdown":
        from spacy_latentcoref.text.documents.markdown import read_markdown

        return read_markdown(whole)
    collector = Collector(whole)
    collector.events += scan(whole.text)
    collector.end_block()
    return collector.prose()


def for_pipeline(prose: Prose) -> Prose:
    """Each literal is a made-up name, which is the same wherever the literal is."""
    numbers: dict[Literal, int] = {}
    return _spelt(
        prose, lambda literal: f"{_STAND_IN}{numbers.setdefault(literal, len(numbers) + 1)}"
    )


def for_people(prose: Prose) -> Prose:
    return _spelt(prose, lambda literal: literal.shown)


def _spelt(prose: Prose, spell: Callable[[Literal], str]) -> Prose:
    def pieces() -> Iterator[Piece]:
        for match in re.finditer(LITERAL, prose.text):
            if literal := prose.literals.get(int(prose.starts[match.start()])):
                yield Piece(*match.span(), spell(literal))

    return prose.rewrite(pieces())
