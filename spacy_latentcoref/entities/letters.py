"""In a letter or an e-mail, "I" is the signer and "you" the addressee."""

from collections.abc import Iterator

import numpy as np
from spacy.symbols import PROPN

from spacy_latentcoref.entities.evidence import Evidence, where
from spacy_latentcoref.entities.spellings import name_of
from spacy_latentcoref.languages.names import LONGEST_NAME
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.text.dialogue.turn import QUOTED

_LONGEST_CLOSING, _LONGEST_SUBJECT = 6, 20
# A line that opens so starts someone else's message.
_QUOTING = (">", "---")
# A greeting with no signature within this many tokens is no letter's.
_LONGEST_LETTER = 3000


def letter(text: Evidence) -> Iterator[list[int]]:
    """For each party to a letter: its name, and its pronouns outside quotations."""
    table = text.table
    for body, *parties in _letters(text):
        low, high = table["start"].searchsorted((body.start, body.stop))
        is_own = table["turn_kind"][low:high] != QUOTED
        for party, form in zip(parties, (codes.I, codes.YOU), strict=True):
            named = [text.headed[token] for token in party if token in text.headed][-1:]
            pronouns = (low + np.flatnonzero(is_own & (table["form"][low:high] == form))).tolist()
            if named and pronouns and len(body) <= _LONGEST_LETTER:
                yield named + pronouns


def _letters(text: Evidence) -> Iterator[tuple[range, range, range]]:
    """The tokens of each one's body, writer and reader. A party that it does not name has none."""
    size, nobody = len(text.tokens), range(0)
    ends = [i for i in where(text.tokens.is_space) if {"\n", "\r"} & set(text[i])]
    lines = list(filter(None, map(range, [0, *(end + 1 for end in ends)], [*ends, size])))
    start, writer, reader, is_greeted = 0, nobody, nobody, False
    for line, following in zip(lines, [*lines[1:], nobody], strict=False):
        sender, greeted = _header(text, line, "sender"), _greeted(text, line)
        is_quoting = text[line.start].startswith(_QUOTING) and line.start - start > _LONGEST_SUBJECT
        if ((sender or is_quoting) and (writer or is_greeted)) or (greeted and is_greeted):
            if writer:
                yield range(start, line.start), writer, reader
            start, writer, reader, is_greeted = 0, nobody, nobody, False
        recipient = _header(text, line, "recipient")
        if sender or recipient or greeted:
            start, is_greeted = line.stop, is_greeted or greeted > 0
            writer = sender or writer
            reader = reader or recipient or _name(text, line[greeted or len(line) :])
        elif (
            start
            and (end := _closing(text, line))
            and (signer := _name(text, line[end:] or following))
        ):
            yield range(start, line.start), writer or signer, reader
            start, writer, reader, is_greeted = 0, nobody, nobody, False
    if start and (writer or start < LONGEST_NAME + 3):
        yield range(start, size), writer, reader


def _greeted(text: Evidence, line: range) -> int:
    """The length of a greeting, in a line with nothing but a name after it; else 0."""
    if len(line) > LONGEST_NAME + 2 or not text[line[0]].istitle() or text[line[-1]] in ".?":
        return 0
    words = text.lower(line.start, line.stop)
    size = max(n * (" ".join(words[:n]) in text.lists["greetings"]) for n in (1, 2))
    return size and size + (text[line.start + size] == ",")


def _closing(text: Evidence, line: range) -> int:
    """The length of a closing formula that opens the line, with its comma; else 0."""
    if len(line) > _LONGEST_CLOSING + LONGEST_NAME or not text[line[0]].istitle():
        return 0
    words = text.lower(line.start, next((i for i in line if text[i] in ",!."), line.stop))
    is_formula = any(" ".join(words[n:]) in text.lists["closings"] for n in range(len(words)))
    return len(words) + 1 if is_formula and len(words) <= _LONGEST_CLOSING else 0


def _header(text: Evidence, line: range, labels: str) -> range:
    """The one name after "From:" or "To:", without its address."""
    own = line[2 : LONGEST_NAME + 3]
    is_header = text[line.start + 1] == ":" and text[line.start].lower() in text.lists[labels]
    if not is_header or any(text[i] in ",;" for i in own):
        return range(0)
    stop = next((i for i in own if text[i][0] in "<([" or "@" in text[i]), own.stop)
    return _name(text, range(own.start, stop))


def _name(text: Evidence, tokens: range) -> range:
    """These tokens without the mark after them, if they are a name."""
    tokens = tokens[:-1] if tokens and text[tokens[-1]] in ",:!" else tokens
    if not 0 < len(tokens) < LONGEST_NAME:
        return range(0)
    name = name_of(text, tokens)
    words = [text[i] for i in tokens if text[i] not in name.known.particles]
    is_name = all(word[0].isupper() or word in ".-" for word in words)
    is_name &= PROPN in text.tokens.pos[tokens] or len(tokens) == 1
    return tokens if is_name and name.surname not in ("", *text.lists["crowds"]) else range(0)
