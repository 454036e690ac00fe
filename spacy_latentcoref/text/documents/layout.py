"""Takes out of prose what only the page put there: wrapping, hyphenation, spacing and marks."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.text.documents.lines import LABEL
from spacy_latentcoref.text.documents.prose import BLOCK, LINE, Piece, Prose
from spacy_latentcoref.util.symbols import symbol
from spacy_latentcoref.weights.finder import lexicon_for

_NUMBERS = r"\d{1,3}(?: ?[,–-] ?\d{1,3})*"
# Wikipedia's notes, which are often left in English in other languages' texts.
_NOTES = "|".join(data_of("en", "layout")["footnotes"])
FOOTNOTE = re.compile(
    r"(?= ?[\[\d⁰¹²³⁴-⁹†‡])(?:"  # which rules out most places quickly
    rf"(?: ?\[(?:{_NUMBERS}|\^[\w-]+|{_NOTES})\](?:(?<=\w\]):(?= ))?"
    r"|(?<=[.,;:”\]])\[[a-z]\])+"
    # Not the powers in "m²" and "10³".
    r"|(?:(?<=[^\W\d]{4})|(?<=[.,;:!?”’\"]))[⁰¹²³⁴-⁹†‡]+(?:[,–-][⁰¹²³⁴-⁹]+)*"
    r"|(?<=[A-Za-z][a-z]{3}[.,])\d{1,2}(?= [A-Z]|\n|$))"
)
_TASK_BOX = re.compile(r"^\[[ xX]\] ", re.M)
_WHITESPACE = re.compile(r"\s{2,}|[^\S ]")
_BROKEN_WORD = re.compile(r"(?<![^\W_])([^\W_]+)([-‐\xad])\n(?=([^\W_]+))")
_BROKEN_AT_DASH = re.compile(r"\S(?:--|—)\n(?=\S)")
_GLYPHS = re.compile(r"[\ufb00-\ufb06\u2010\u2011]|(.?)[\xad\u200b\u2060\ufeff]+", re.S)
# As macOS and some PDFs write an accent.
_DECOMPOSED = re.compile(r"[^\W\d_][\u0300-\u036f]+")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]\n")


def read_layout(prose: Prose, lang: str) -> Prose:
    """`prose` has LINE and BLOCK where a break was meant, so that a line feed only wraps."""
    prose = prose.rewrite(
        Piece(*match.span(), unicodedata.normalize("NFC", match[0]))
        for match in _DECOMPOSED.finditer(prose.text)
    )
    prose = prose.rewrite(_joined_words(prose.text, lang))
    prose = prose.rewrite(map(_plain_glyph, _GLYPHS.finditer(prose.text)))
    for pattern in (_BROKEN_AT_DASH, _UNSPACED):
        ends = (match.end() for match in pattern.finditer(prose.text))
        prose = prose.rewrite(Piece(end - 2, end, prose.text[end - 2]) for end in ends)
    prose = _evenly_spaced(prose)
    for pattern in (FOOTNOTE, _TASK_BOX):
        prose = prose.rewrite(Piece(*match.span(), "") for match in pattern.finditer(prose.text))
    return prose.rewrite(
        Piece(*match.span(), _break("\n" * match[0].count("\n")))
        for match in re.finditer(r"\s{2,}|^ ", prose.text)
        if match[0] != "\n\n"
    )


def _break(line_ends: str) -> str:
    return line_ends[:2] or " "


def _evenly_spaced(prose: Prose) -> Prose:
    text = prose.text

    def even(match: re.Match[str]) -> Piece:
        gap = match[0]
        ends = gap.count(LINE) + 2 * gap.count(BLOCK)
        if prose.markup and "\n" in gap and not ends:
            ends = _is_next_turn(text, match.start(), match.end())
        return Piece(*match.span(), _break("\n" * ends) if match.start() else "")

    return prose.rewrite(map(even, _WHITESPACE.finditer(text)))


def _is_next_turn(text: str, start: int, end: int) -> bool:
    """Markup joins the lines of a transcript, which its author meant to stand apart."""
    if not LABEL.match(text, end):
        return False
    return bool(LABEL.match(text, text.rfind(BLOCK, 0, start) + 1))


def _plain_glyph(match: re.Match[str]) -> Piece:
    """An unseen character counts as part of the one before it, so that an edit may cover it."""
    if match[1] is not None:
        return Piece(*match.span(), match[1])
    return Piece(*match.span(), unicodedata.normalize("NFKC", match[0]).replace("‐", "-"))


def _joined_words(text: str, lang: str) -> Iterator[Piece]:
    spelling = Spelling(text, lang)
    for match in _BROKEN_WORD.finditer(text):
        first, hyphen, second = match.groups()
        if hyphen == "\xad" or spelling.is_one_word(first, second):
            yield Piece(match.end(1) - 1, match.end(), first[-1])
        elif second not in _conjunctions(lang) or spelling.has(f"{first}-{second}"):
            yield Piece(match.end(1), match.end(), hyphen)


class Spelling:
    """Tells "govern-ment" from "well-known": by the text's own habit, or else the dictionary's."""

    def __init__(self, text: str, lang: str) -> None:
        self._text, self._lang = text, lang

    def has(self, word: str) -> bool:
        return word.lower() in self._words

    def is_one_word(self, first: str, second: str) -> bool:
        if not (first + second).isalpha() or (second[0].isupper() and not first.isupper()):
            return False
        if self.has(f"{first}-{second}"):
            return False
        if self.has(first + second) or _is_word(first + second, self._lang):
            return True
        parts_are_words = all(self.has(w) or _is_word(w, self._lang) for w in (first, second))
        return not (parts_are_words or second in _conjunctions(self._lang))

    @cached_property
    def _words(self) -> set[str]:
        unbroken = re.sub(r"\b\w+[-‐\xad]\n\w+", " ", self._text.lower())
        pairs = re.findall(r"\b(?=(\w+-\w+))", unbroken)
        return {*re.findall(r"\w+", unbroken), *pairs}


_lexicon = cache(lexicon_for)


@cache
def _conjunctions(lang: str) -> list[str]:
    """A hyphen before one of these is suspended, as in "pre- and post-war"."""
    return data_of(lang, "layout").get("conjunctions", [])


def _is_word(word: str, lang: str) -> bool:
    """A row alone is no proof, since the gender counts also have the web's misspellings."""
    lexicon = _lexicon(lang)
    row = lexicon.rows(np.array([symbol(word.lower())]))[0]
    return bool(lexicon.synset[row] or lexicon.vector_row[row])
