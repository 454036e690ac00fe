"""Finds quotations, and tells speech from titles and scare quotes."""

from collections.abc import Iterator
from itertools import takewhile

from spacy.symbols import PRON, PROPN

from spacy_latentcoref.text.dialogue.marks import LONGEST, paired_marks
from spacy_latentcoref.text.dialogue.text import (
    CAPITAL,
    COLON,
    COMMA,
    DASH,
    LONG_DASH,
    MARK,
    NEWLINE,
    STOP,
    WORD,
    Text,
    Word,
    first_between,
)
from spacy_latentcoref.text.dialogue.turn import QUOTED, Turn


def find_quotations(text: Text, barriers: list[int]) -> list[Turn]:
    """The quoted speech, in order of starts, and properly nested."""
    ranges = paired_marks(text, barriers)
    ranges = [(start, end) for start, end in ranges if _is_speech(text, start, end)]
    ranges += _dash_speeches(text, barriers)
    ranges += _colon_speeches(text, barriers)
    quotations = []
    open_ends = [text.size]
    for start, end in sorted(ranges, key=lambda pair: (pair[0], -pair[1])):
        while open_ends[-1] <= start:
            open_ends.pop()
        open_ends.append(min(end, open_ends[-1]))
        quotations.append(Turn(start, open_ends[-1], QUOTED))
    return quotations


def _is_speech(text: Text, start: int, end: int) -> bool:
    shape = text.shape
    words = [i for i in range(start, min(end, start + 12)) if shape[i] & WORD]
    if not words:
        return False
    before, after = text.previous_solid(start), text.next_solid(end)
    is_set_off = not shape[before] & WORD or shape[start - 1] & NEWLINE or shape[start] & WORD
    is_punctuated = not shape[end - 2] & WORD or not shape[end - 1] & MARK
    is_tagged = any(text.word[i] & Word.SPEECH for i in range(after, min(after + 4, text.size)))
    if not (is_set_off or text.word[before] & Word.SPEECH) and _is_title(text, words):
        return False  # at the "Three Crowns," said to be the best inn
    if is_set_off and (is_tagged or shape[before] & COLON) and (is_punctuated or len(words) > 3):
        return True
    if is_tagged and is_punctuated and not shape[after] & STOP:
        return True
    if is_set_off and is_tagged and (shape[after] & COMMA or text.word[after] & Word.SPEECH):
        return True
    if _is_title(text, words) and not (is_set_off and is_punctuated):
        return False
    if is_set_off and (is_punctuated or (len(words) > 3 and shape[after] & (STOP | COMMA))):
        return True
    if shape[before] & COMMA and text.word[before - 1] & Word.SPEECH and len(words) > 3:
        return True
    if text.word[before] & Word.SPEECH and shape[words[0]] & CAPITAL:
        return True
    # Part of the reporter's sentence: he was "proud of my team".
    return first_between(text.participants, start, end) >= 0 or (
        len(words) > 5 and bool(shape[words[0]] & CAPITAL) and is_punctuated
    )


def _is_title(text: Text, words: list[int]) -> bool:
    lengths = text.tokens.length
    telling = [i for i in words[1:] if lengths[i] > 3 or (text.pos[i] == PRON and lengths[i] > 1)]
    return bool(telling or len(words) == 1) and all(
        text.shape[i] & CAPITAL for i in (words[0], *telling)
    )


def _dash_speeches(text: Text, barriers: list[int]) -> list[tuple[int, int]]:
    """From a dash that starts a line or sentence to the paragraph's end, less the speech tag."""
    shape = text.shape
    opener = NEWLINE if text.newlines else STOP | COLON
    starts = [
        i
        for i in text.find(text.conventions.dashes)
        if (i == 0 or shape[i - 1] & opener) and (shape[i + 1] & CAPITAL or not shape[i + 1])
    ]
    ranges, tagged = [], 0
    for start, following in zip(starts, [*starts[1:], text.size], strict=False):
        end = min(following, start + LONGEST)
        for positions in (barriers, text.paragraph_breaks):
            if (found := first_between(positions, start + 1, end)) >= 0:
                end = found
        if not text.newlines:
            end = min(end, text.sentence_end(text.sentence_end(start + 1)))
        tag = next((i for i in range(start + 2, end) if _starts_unmarked_tag(text, i)), -1)
        if tag >= 0:
            tagged += 1
            ranges.append((start, tag))
            resumed = next((i + 1 for i in range(tag, end) if _ends_tag(text, i, tag)), end)
            if (text.newlines or shape[resumed - 2] & LONG_DASH) and text.next_solid(resumed) < end:
                ranges.append((resumed, end))
        elif shape[text.previous_solid(end)] & STOP:  # the items of a list have dashes too
            tagged += _is_announced(text, start)
            ranges.append((start, end if text.newlines else min(end, text.sentence_end(start + 1))))
    is_dialogue = text.conventions.dash_dialogue or (tagged > 1 and tagged > len(starts) / 5)
    return ranges if is_dialogue else []


def _colon_speeches(text: Text, barriers: list[int]) -> Iterator[tuple[int, int]]:
    """The sentence after "she said:", where the language needs no marks around it."""
    for colon in text.colons if text.conventions.colon_speech else ():
        start = text.next_solid(colon + 1)
        if text.shape[start] & WORD and _is_announced(text, start, reach=8):
            end = first_between(text.stops, start, start + LONGEST) + 1 or start + LONGEST
            ends = (first_between(own, start, end) for own in (barriers, text.newlines))
            yield start, min(text.size, end, *(own for own in ends if own > start))


def _ends_tag(text: Text, token: int, tag: int) -> bool:
    """A tag between dashes, as in Spanish, may be followed by the sentence's own mark."""
    is_between = text.shape[tag - 1] & LONG_DASH and text.shape[token - 1] & LONG_DASH
    return bool(
        text.shape[token] & STOP or (token > tag and is_between and text.shape[token] & COMMA)
    )


def _is_announced(text: Text, start: int, reach: int = 2) -> bool:
    """As by "she said:"."""
    colon = text.previous_solid(start)
    near = range(colon - 1, max(colon - reach, 0) - 1, -1) if text.shape[colon] & COLON else ()
    return any(text.word[i] & Word.SPEECH for i in takewhile(lambda i: text.shape[i] & WORD, near))


def _starts_unmarked_tag(text: Text, token: int) -> bool:
    """Whether the words from here on are like "said Ann" or "she said"."""
    clings = text.space_after[token - 2] and not text.space_after[token - 1]
    if text.conventions.dash_dialogue and text.shape[token - 1] & LONG_DASH and clings:
        return text.shape[token] & (WORD | CAPITAL) == WORD
    shape, pos = text.shape, text.pos
    if not shape[token - 1] & (COMMA | STOP | DASH) or text.persons[token] in (1, 2):
        return False
    is_subject = pos[token] in (PROPN, PRON)
    if shape[token] & CAPITAL and not (is_subject and shape[token - 1] & COMMA):
        return False
    verb = token + is_subject
    verb += pos[token] == PROPN and verb < text.size - 1 and pos[verb] == PROPN
    return bool(text.word[verb] & Word.SPEECH)
