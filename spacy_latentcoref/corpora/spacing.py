"""A guess at the spaces between the tokens of a corpus that does not record them."""

import re
from collections.abc import Sequence

from spacy_latentcoref.corpora.patterns import word_pattern

_CLOSING = re.compile(r"[.,;:!?…%)\]}”’،؛؟]+|''")
_OPENING = re.compile(r"[(\[{¿¡„‚$£#]|``?")
_ENCLITIC = word_pattern("en", "enclitic")
_OWNERS = word_pattern("en", "plural owner")
_PROCLITIC = word_pattern("xx", "proclitic")
# Han, kana, Thai and full-width punctuation.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uff65]")
# Which of a pair opens differs by language, so the first one seen does.
_QUOTE_PARTNERS = {'"': '"', "“": "”", "„": "“”", "«": "»", "»": "«", "‘": "’", "‚": "‘’", "'": "'"}


def guess_spaces(words: Sequence[str]) -> list[bool]:
    """Whether a space follows each word, as in ordinary typography."""
    joins_left, joins_right = _quotation_marks(words)
    spaces = []
    for i, word in enumerate(words[:-1]):
        following = words[i + 1]
        joined = (
            i in joins_right
            or i + 1 in joins_left
            or word.isspace()
            or following.isspace()
            or _OPENING.fullmatch(word)
            or _CLOSING.fullmatch(following)
            or _ENCLITIC.fullmatch(following)
            or _PROCLITIC.fullmatch(word)
            or _UNSPACED.match(word[-1:])
            or _UNSPACED.match(following[:1])
            or _is_inner_hyphen(words, i)
            or _is_inner_hyphen(words, i + 1)
        )
        spaces.append(not joined)
    return [*spaces, False] if words else []


def _quotation_marks(words: Sequence[str]) -> tuple[set[int], set[int]]:
    """The positions of the marks that close and of those that open."""
    closing, opening = set(), set()
    awaited: dict[str, str] = {}  # a mark that would close, and the one that opened
    for i, word in enumerate(words):
        if word in awaited:
            opener = awaited[word]
            for mark in _QUOTE_PARTNERS[opener]:
                awaited.pop(mark, None)
            closing.add(i)
        elif word == "'" and i and _OWNERS.fullmatch(words[i - 1]):  # the boys ' hats
            closing.add(i)
        elif word in _QUOTE_PARTNERS:
            awaited.update(dict.fromkeys(_QUOTE_PARTNERS[word], word))
            opening.add(i)
    return closing, opening


def _is_inner_hyphen(words: Sequence[str], i: int) -> bool:
    return (
        words[i] == "-"
        and 0 < i < len(words) - 1
        and words[i - 1][-1:].isalnum()
        and words[i + 1][:1].isalnum()
    )
