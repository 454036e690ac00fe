"""Finds quotations, and tells speech from titles and scare quotes."""

from spacy.symbols import PRON

from spacy_latentcoref.text.dialogue.marks import LONGEST, paired_marks, starts_speech_tag
from spacy_latentcoref.text.dialogue.text import (
    CAPITAL,
    COLON,
    COMMA,
    DASH,
    MARK,
    NEWLINE,
    SPEECH,
    STOP,
    WORD,
    Text,
    first_between,
)
from spacy_latentcoref.text.dialogue.turn import QUOTED, Turn


def find_quotations(text: Text, barriers: list[int]) -> list[Turn]:
    """The quoted speech, in order of starts, and properly nested."""
    ranges = paired_marks(text, barriers)
    ranges = [(start, end) for start, end in ranges if _is_speech(text, start, end)]
    ranges += _dash_speeches(text, barriers)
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
    is_tagged = any(text.word[i] & SPEECH for i in range(after, min(after + 4, text.size)))
    if is_set_off and (is_tagged or shape[before] & COLON) and (is_punctuated or len(words) > 3):
        return True
    if is_tagged and is_punctuated and not shape[after] & STOP:
        return True
    if is_set_off and is_tagged and (shape[after] & COMMA or text.word[after] & SPEECH):
        return True
    if _is_title(text, words) and not (is_set_off and is_punctuated):
        return False
    if is_set_off and (is_punctuated or (len(words) > 3 and shape[after] & (STOP | COMMA))):
        return True
    if shape[before] & COMMA and text.word[before - 1] & SPEECH and len(words) > 3:
        return True
    if text.word[before] & SPEECH and shape[words[0]] & CAPITAL:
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
            end = min(end, text.sentence_end(min(text.sentence_end(start + 1), text.size - 1)))
        tag = next((i for i in range(start + 2, end) if _starts_unmarked_tag(text, i)), -1)
        if tag >= 0:
            tagged += 1
            ranges.append((start, tag))
            resumed = next((i + 1 for i in range(tag, end) if shape[i] & STOP), end)
            if text.newlines and text.next_solid(resumed) < end:
                ranges.append((resumed, end))
        elif shape[text.previous_solid(end)] & STOP:  # the items of a list have dashes too
            tagged += _is_announced(text, start)
            ranges.append((start, end if text.newlines else min(end, text.sentence_end(start + 1))))
    is_dialogue = text.conventions.dash_dialogue or (tagged > 1 and tagged > len(starts) / 5)
    return ranges if is_dialogue else []


def _is_announced(text: Text, dash: int) -> bool:
    """As by "she said:"."""
    colon = text.previous_solid(dash)
    verbs = range(max(colon - 2, 0), colon)
    return bool(text.shape[colon] & COLON) and any(text.word[i] & SPEECH for i in verbs)


def _starts_unmarked_tag(text: Text, token: int) -> bool:
    return bool(
        text.shape[token - 1] & (COMMA | STOP | DASH)
        and (not text.shape[token] & CAPITAL or text.shape[token - 1] & COMMA)
        and text.persons[token] not in (1, 2)
        and starts_speech_tag(text, token)
    )
