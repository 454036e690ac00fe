"""Finds the speakers' labels of transcripts ("Ann Lee:") and of plays ("HAMLET.")."""

import re
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from spacy_latentcoref.text.dialogue.people import is_named_person
from spacy_latentcoref.text.dialogue.text import (
    CAPITAL,
    CAPITALS,
    COLON,
    HEADING,
    NEWLINE,
    QUESTION,
    SPACE,
    SPEAKER_ROLE,
    SPEECH,
    STOP,
    WORD,
    Text,
    first_between,
)

_LONGEST_LABEL = 24
# In a text that is not a transcript throughout, a longer turn ends with its paragraph.
_LONGEST_TURN = 1000
_OPENING = 60  # the tokens of a turn that are searched for signs of talk
_TIME = r"[\[(]?\d[\d/.,: -]*:\d\d(?:[.,]\d+)?(?:\s?[AaPp][Mm])?\s?[\])]?"
_NAME_WORD = r"[^\W\d_][\w.'’-]*"
# As in "Ann Lee, Psy.D:" and "Tom Hale, MD, MPH:".
_DEGREE = (
    r"(?:(?:[A-Z][a-z]{0,4}\.\s?)+[A-Z]|[A-Z][a-z]{1,4}D|[JS]r|Esq|M[ADS]|MSc|[A-Z]{3,5}|RN|JD)\.?"
)
_LABEL = re.compile(
    rf"[\s\ufeff>*_#•–—-]*(?:{_TIME}[\s–—-]*)?[*_@\[]*\s?"
    rf"(?P<name>{_NAME_WORD}(?:\s(?:{_NAME_WORD}|#?\d{{1,3}})){{0,4}})"
    rf"(?:,\s?{_DEGREE}){{0,3}}"
    rf"[\s*_\]]*(?:\([^()]*\)|\[[^\[\]]*\]|{_TIME})?[\s*_]*[:：]"
)
_NUMERAL = re.compile(r"[IVXLC]+\.?")


class Label(NamedTuple):
    start: int
    end: int
    head: int
    name: str
    first_word: int
    starts_line: bool


def find_labels(text: Text) -> list[tuple[Label, int]]:
    """Each label, and the end of its turn."""
    labels = _with_colons(text)
    labels = _speakers_among(text, labels) if labels else []
    labels = labels or _drama_headings(text)
    is_transcript = len(labels) > 2 and labels[0].start < 200
    turns = []
    for label, end in zip(labels, _ends(text, labels), strict=True):
        if end - label.end > _LONGEST_TURN and not is_transcript:
            paragraph_end = first_between(text.paragraph_breaks, label.end + 1, end)
            end = paragraph_end if paragraph_end >= 0 else min(end, text.sentence_end(label.end))
        turns.append((label, end))
    return turns


def _ends(text: Text, labels: list[Label]) -> list[int]:
    return [label.start for label in labels[1:]] + [text.size] * bool(labels)


def _with_colons(text: Text) -> list[Label]:
    labels: list[Label] = []
    shape = text.shape
    for colon in text.find(COLON):
        line = bisect_left(text.newlines, colon)
        start = text.newlines[line - 1] + 1 if line else 0
        floor = labels[-1].end if labels else 0
        label = None
        if floor <= start and colon - start <= _LONGEST_LABEL:
            label = _parse(text, start, colon, starts_line=True)
        if not label:
            # A transcript whose line ends were lost.
            start = colon
            while start > max(floor, colon - 4) and shape[start - 1] & WORD:
                start -= 1
            if shape[start] & CAPITAL and shape[start - 1] & STOP:
                label = _parse(text, start, colon, starts_line=False)
        if label:
            labels.append(label)
    return labels


def _parse(text: Text, start: int, colon: int, starts_line: bool) -> Label | None:
    if text.tokens.length[start:colon].sum() > 100:
        return None
    match = _LABEL.match(text.join(start, colon + 1))
    if not match:
        return None
    words, offset = [], 0
    for token in range(start, colon + 1):
        following = offset + len(text.string(token))
        if offset < match.end("name") and following > match.start("name"):
            words.append(token)
        offset = following + text.space_after[token]
    lower_case = [i for i in words if text.string(i)[0].islower()]
    if len(words) > 1 and (
        words[0] in lower_case
        or words[-1] in lower_case
        or any(text.word[i] & SPEECH or len(text.string(i)) > 3 for i in lower_case)
    ):
        return None  # a clause; "Anna van der Berg" passes
    if text.word[words[0]] & HEADING:
        return None
    end = colon + 1
    while end < min(text.size, colon + 3) and text.string(end) == "*":
        end += 1
    head = next((i for i in reversed(words) if not text.string(i).isdigit()), words[-1])
    name = " ".join(match["name"].rstrip("_").split())
    return Label(start, end, head, name, words[0], starts_line)


def _speakers_among(text: Text, labels: list[Label]) -> list[Label]:
    """Headings and forms have colons too, but they name no people, and no one talks in them."""
    counts = Counter(label.name.lower() for label in labels)
    people, talkers, sentences = set(), set(), set()
    for label, end in zip(labels, _ends(text, labels), strict=True):
        name, stop = label.name.lower(), min(end, label.end + _OPENING)
        if is_named_person(text, label.head) or text.word[label.first_word] & SPEAKER_ROLE:
            people.add(name)
        signs = text.shapes[label.end : stop]
        if first_between(text.participants, label.end, stop) >= 0 or (signs & QUESTION).any():
            talkers.add(name)
        if (signs & STOP).any():
            sentences.add(name)
    recurring = {name for name, count in counts.items() if count > 1}
    sure = people & talkers
    speaking = talkers | sentences
    is_dialogue = len(counts) > 1 and (
        len(sure | (people & sentences) | (recurring & (people | speaking))) > 1
        or (len(people | talkers) > 1 and bool(sure or talkers & recurring))
        or (labels[0].start == 0 and bool(talkers) and len(speaking) == len(counts))
        or (labels[0].name.lower() in sure and labels[0].start == 0)
    )
    if not is_dialogue:
        # Entity recognisers take many a lone heading for a person.
        alone = {name for name in sure if name in recurring or " " in name}
        return [label for label in labels if label.starts_line and label.name.lower() in alone]
    # What precedes the first speaker is the transcript's header.
    likely = people | talkers | recurring
    first = next(i for i, label in enumerate(labels) if label.name.lower() in likely)
    return [
        label
        for label in labels[first:]
        if label.starts_line or not text.newlines or label.name.lower() in recurring
    ]


def _drama_headings(text: Text) -> list[Label]:
    shape = text.shape
    opener = NEWLINE if text.newlines else STOP
    labels = []
    for head in text.find(CAPITALS):
        has_stop = shape[head + 1] & STOP and text.string(head + 1) == "."
        if not (has_stop or shape[head + 1] & NEWLINE or text.string(head).endswith(".")):
            continue
        start = head
        while start > max(0, head - 3) and shape[start - 1] & WORD:
            start -= 1
        name = text.join(start, head + 1).rstrip(". ")
        if (
            (start == 0 or shape[start - 1] & opener or shape[start - 1] == SPACE)
            and name.isupper()
            and not (text.word[start] | text.word[head]) & HEADING
            and not _NUMERAL.fullmatch(text.string(head))
        ):
            labels.append(Label(start, head + 1 + bool(has_stop), head, name, start, True))
    counts = Counter(label.name for label in labels)
    recurring = [count for count in counts.values() if count > 1]
    is_play = len(recurring) > 1 and sum(recurring) * _LONGEST_TURN / 4 > text.size
    return labels if is_play else []
