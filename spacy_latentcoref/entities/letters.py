"""In a letter or an e-mail, "I" is the signer and "you" the addressee."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from spacy.symbols import PROPN

from spacy_latentcoref.entities.spelling import Page
from spacy_latentcoref.entities.vocabulary import Vocabulary
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.text.dialogue.turn import QUOTED

Range = tuple[int, int]
_LONGEST_NAME = 5
_LONGEST_CLOSING = 6
# A greeting with no signature within this many tokens is no letter's.
_LONGEST_LETTER = 3000
_AFTER_GREETING = frozenset(",:!") | {""}


class Letter(NamedTuple):
    """Token ranges. A party is None if the letter does not name it."""

    body: Range
    writer: Range | None
    reader: Range | None


class _Lines:
    def __init__(self, page: Page, vocabulary: Vocabulary) -> None:
        self._page, self._vocabulary = page, vocabulary
        spaces = np.flatnonzero(page.tokens.is_space).tolist()
        ends = [i for i in spaces if "\n" in page[i] or "\r" in page[i]]
        pairs = zip([-1, *ends], [*ends, page.size], strict=True)
        self.ranges = [(before + 1, end) for before, end in pairs if before + 1 < end]

    def greeted(self, line: Range) -> Range | None:
        """The words after the greeting, in a line with nothing else on it."""
        page, (start, end) = self._page, line
        if end - start > _LONGEST_NAME + 3 or not page[start].istitle():
            return None
        words = page.lower(start, end)
        greeting = next((g for g in self._vocabulary.greetings if words[: len(g)] == g), None)
        if greeting is None or page[end - 1] in (".", "?"):
            return None
        start += len(greeting) + (page[start + len(greeting)] == ",")
        return start, max(start, end - (page[end - 1] in _AFTER_GREETING))

    def closes(self, line: Range) -> int:
        """The token after a closing formula that opens the line; 0 if there is none."""
        page, (start, end) = self._page, line
        if end - start > _LONGEST_CLOSING + _LONGEST_NAME or not page[start].istitle():
            return 0
        stop = next((i for i in range(start, end) if page[i] in ",!."), end)
        words = page.lower(start, stop)
        is_formula = any(words[-len(closing) :] == closing for closing in self._vocabulary.closings)
        return min(stop + 1, end) if is_formula and len(words) <= _LONGEST_CLOSING else 0

    def header(self, line: Range, labels: frozenset[str]) -> Range | None:
        """The one name after "From:" or "To:", without its address."""
        page, (start, end) = self._page, line
        if page[start + 1] != ":" or page[start].lower() not in labels:
            return None
        end = min(end, start + _LONGEST_NAME + 3)
        if any(page[i] in (",", ";") for i in range(start, end)):
            return None
        stop = next(
            (i for i in range(start + 2, end) if page[i][0] in "<([" or "@" in page[i]), end
        )
        return self.name((start + 2, stop))

    def name(self, words: Range) -> Range | None:
        page, (start, end) = self._page, words
        if not 0 < end - start <= _LONGEST_NAME:
            return None
        parts = [page[i] for i in range(start, end) if page[i] not in self._vocabulary.particles]
        is_name = bool(parts) and all(part[0].isupper() or part in ".-" for part in parts)
        is_tagged = PROPN in page.tokens.pos[start:end] or end - start == 1
        return words if is_name and is_tagged and parts[-1].lower() not in self._titles else None

    @property
    def _titles(self) -> set[str]:
        return {*self._vocabulary.titles, *self._vocabulary.crowds}


def find_letters(page: Page, vocabulary: Vocabulary) -> Iterator[Letter]:
    lines = _Lines(page, vocabulary)
    start: int | None = None
    writer = reader = None
    is_greeted = False
    for line, following in zip(lines.ranges, [*lines.ranges[1:], (0, 0)], strict=False):
        sender, greeted = lines.header(line, vocabulary.sender), lines.greeted(line)
        if start is not None and ((sender and (writer or is_greeted)) or (greeted and is_greeted)):
            if writer:
                yield Letter((start, line[0]), writer, reader)
            start, writer, reader, is_greeted = None, None, None, False
        recipient = lines.header(line, vocabulary.recipient)
        if sender or recipient or greeted:
            start, is_greeted = line[1], is_greeted or bool(greeted)
            writer = sender or writer
            reader = reader or recipient or (greeted and lines.name(greeted))
        elif (
            start is not None
            and (end := lines.closes(line))
            and (signer := lines.name((end, line[1]) if end < line[1] else following))
        ):
            if line[0] - start <= _LONGEST_LETTER:
                yield Letter((start, line[0]), writer or signer, reader)
            start, writer, reader, is_greeted = None, None, None, False
    is_alone = start is not None and start < _LONGEST_NAME + 3
    if start is not None and (writer or is_alone) and page.size - start <= _LONGEST_LETTER:
        yield Letter((start, page.size), writer, reader)


def letter_groups(mentions: Mentions, letters: list[Letter]) -> Iterator[list[int]]:
    """For each party to a letter: its name, and its pronouns outside quotations."""
    table = mentions.table
    for letter in letters:
        low, high = table["start"].searchsorted(letter.body)
        body = table[low:high]
        is_own = body["turn_kind"] != QUOTED
        for party, form in ((letter.writer, codes.I), (letter.reader, codes.YOU)):
            if party is None:
                continue
            first, last = table["start"].searchsorted((party[0] - _LONGEST_NAME, party[1]))
            inside = [m for m in range(first, last) if party[0] <= table["head"][m] < party[1]]
            named = sorted(inside, key=lambda m: -table["head"][m])[:1]
            pronouns = (low + np.flatnonzero(is_own & (body["form"] == form))).tolist()
            if named and pronouns:
                yield sorted(named + pronouns)
