"""Formats that mark mentions by character offsets: which text those count in, and its tokens."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

import spacy

from spacy_latentcoref.corpora.corpus_file import CorpusFile, Tokenizer, quote
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.errors import LatentCorefError


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def settle(
    text: str,
    offsets: Iterable[int],
    misfits: Callable[[str], int],
    clean: Callable[[str], str] = composed,
) -> tuple[str, dict[int, int]]:
    """The clean text, and where in it each offset falls. Offsets outside the text are left out.

    Saving a file can change its accents or newlines and leave the offsets as they were, so they
    count in whichever form of the text has the fewest `misfits`.
    """
    cleaned = clean(text)
    if cleaned != text:
        text = min(dict.fromkeys([text, composed(text), cleaned]), key=misfits)
    inside = sorted({0, *(offset for offset in offsets if 0 <= offset <= len(text))})
    if cleaned == text:
        return cleaned, {offset: offset for offset in inside}
    moved = {0: 0}
    for start, end in pairwise(inside):
        moved[end] = min(moved[start] + len(clean(text[start:end])), len(cleaned))
    return cleaned, moved


def tokenize(
    name: str, text: str, source: CorpusFile, line: int | None, cuts: Iterable[int] = ()
) -> Document:
    """A document with exactly this text, whose tokens are also split at the `cuts`."""
    tokenizer = source.tokenizer or "en"
    doc = (_blank_tokenizer(tokenizer) if isinstance(tokenizer, str) else tokenizer)(text)
    source.check_size(len(doc), line)
    if doc.text != text:
        raise source.error(
            "The tokenizer changes this text, so its offsets cannot be placed. "
            "Use one that keeps all whitespace.",
            line,
        )
    cuts = sorted(set(cuts))
    words, spaces = [], []
    for token in doc:
        ranges = pieces(token.idx, token.idx + len(token), cuts)
        words += [text[a:b] for a, b in ranges]
        spaces += [False] * (len(ranges) - 1) + [bool(token.whitespace_)]
    return Document(name, words, spaces=spaces)


def between_words(text: str, edges: Iterable[int]) -> Iterator[int]:
    """The edges of marks at which a token may be cut, such as a hyphen. Others are slips."""
    return (at for at in edges if not text[max(at - 1, 0) : at + 1].isalnum())


def pieces(start: int, end: int, cuts: list[int]) -> list[Range]:
    """A token's range, split at those of the sorted `cuts` that are inside it."""
    return list(pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]))


class TokenFinder:
    """From ranges of characters to ranges of tokens."""

    def __init__(self, document: Document) -> None:
        self.text = document.text
        self._offsets = offsets = document.offsets()
        self._starts = {start: i for i, (start, _) in enumerate(offsets)}
        self._ends = {end: i + 1 for i, (_, end) in enumerate(offsets)}

    def find(self, start: int, end: int) -> Range | None:
        if not 0 <= start < end <= len(self.text):
            return None
        if start not in self._starts or end not in self._ends:
            # A selection with the mouse often takes a space along.
            covered = self.text[start:end]
            start, end = end - len(covered.lstrip()), start + len(covered.rstrip())
        if start < end and start in self._starts and end in self._ends:
            return self._starts[start], self._ends[end]
        return None

    def covering(self, start: int, end: int) -> Range | None:
        """The tokens that have any of these characters."""
        first = bisect_right(self._offsets, start, key=lambda token: token[1])
        last = bisect_left(self._offsets, end, key=lambda token: token[0])
        return (first, last) if first < last and 0 <= start < end <= len(self.text) else None

    def cuts_word(self, at: int) -> bool:
        """Whether this place is between two letters of one token."""
        is_inside = at > 0 and at not in self._starts and at not in self._ends
        return is_inside and self.text[at - 1 : at + 1].isalnum()

    def require(
        self, start: int, end: int, source: CorpusFile, line: int | None, kind: str = "mention"
    ) -> Range | None:
        found = self.find(start, end)
        if not 0 <= start < end <= len(self.text):
            message = f"{start} to {end} is not a range of the text's {len(self.text)} characters."
            source.defect(f"{kind}s outside their text", message, line)
        elif found is None:
            context = self.text[max(start - 10, 0) : end + 10]
            source.defect(
                f"{kind}s off token boundaries",
                f"The {kind} {quote(self.text[start:end])} at characters {start} to {end} does "
                f"not start and end on token boundaries in {quote(context)}. Ends are exclusive, "
                "and --lang chooses the tokenizer.",
                line,
            )
        return found


@lru_cache(maxsize=4)
def _blank_tokenizer(language: str) -> Tokenizer:
    try:
        return spacy.blank(language).tokenizer
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise LatentCorefError(
            f"spaCy has no tokenizer for the language {language!r} here. Use a code such as en, "
            "de or xx, and install what that language needs."
        ) from error
