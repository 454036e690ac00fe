"""Reads the narration next to a quotation: `she said to Tom`, or `Tom shrugged.`

Parsers often go wrong around quotation marks, so word order backs up the parse. Every search is
confined to a stretch of narration, `low` to `high`, and to a few tokens of it.
"""

from itertools import compress
from typing import NamedTuple

from spacy.symbols import ADP, AUX, NUM, PRON, PROPN, VERB

from spacy_latentcoref.languages import roles
from spacy_latentcoref.text.dialogue.people import NOMINAL, may_speak
from spacy_latentcoref.text.dialogue.text import (
    CAPITAL,
    COLON,
    COMMA,
    DASH,
    STOP,
    WORD,
    Text,
    Word,
    first_between,
)

_REACH = 60
_TAG_LENGTH = 14
_SUBJECTS = (roles.SUBJECT, roles.PASSIVE_SUBJECT)
_OBJECTS = (roles.OBJECT, roles.INDIRECT_OBJECT)
_MODIFIERS = (roles.COMPOUND, roles.POSSESSOR, roles.FLAT, roles.ADJECTIVE, roles.DETERMINER)


class Tag(NamedTuple):
    speaker: int
    addressee: int
    end: int  # of the tag's sentence


def tag_after(text: Text, low: int, high: int) -> Tag | None:
    """The tag that completes the sentence of the quotation that ends at `low`."""
    shape = text.shape
    if (paragraph_end := first_between(text.paragraph_breaks, low, high)) >= 0:
        high = paragraph_end
    ending = shape[low - 1] | shape[low - 2] | shape[low]
    start = low
    while start < min(high, low + 3) and not shape[start] & (WORD | STOP):
        start += 1
    if start >= high or not shape[start] & WORD:
        return None
    end = start
    while end < min(high, start + _REACH) and not shape[end] & STOP:
        end += 1
    runs_on = bool(ending & COMMA) or (text.has_case and not shape[start] & CAPITAL)
    if not text.has_case:
        # With a colon it introduces what follows, unless the quotation has broken off.
        if first_between(text.colons, start, end) >= 0 and not shape[low - 2] & COMMA:
            return None
    elif not runs_on and (
        text.string(low - 2) == "." or (text.pos[start] != PROPN and text.persons[start] != 1)
    ):
        return None
    if not text.is_parsed:
        return _tag_by_order(text, start, end, runs_on)
    window = range(start, min(end, start + _TAG_LENGTH))
    if text.word[start] & Word.SOURCE and text.pos[min(start + 1, end - 1)] != PRON:
        return _tag(text, _nominal_after(text, start, end), start, end)
    verb = next((i for i in window if _is_speech_verb(text, i, start)), -1)
    first_verb = next((i for i in window if text.pos[i] in (VERB, AUX)), -1)
    if not runs_on and (verb < 0 or verb != first_verb or _has_own_content(text, verb, end)):
        return None
    if first_verb >= 0 and runs_on and ending & (COMMA | STOP) and not 0 <= verb <= first_verb + 2:
        verb = first_verb
    if verb < 0:
        return None
    speaker = -1 if verb == start else _subject(text, verb, start, end)
    if speaker < 0 and verb > start:
        speaker = next((i for i in range(verb - 1, start - 1, -1) if text.pos[i] in NOMINAL), -1)
    if speaker < 0:
        speaker = _nominal_after(text, verb, end)
    if _may_drop_subject(text, verb) and text.word[verb] & Word.SPEECH:
        is_free = speaker >= 0 and ADP not in text.pos[verb:speaker] and speaker >= verb
        speaker = speaker if is_free or text.role[speaker] in _SUBJECTS else verb
    if speaker >= 0 and not (
        text.word[verb] & Word.SPEECH
        or verb == start
        or text.word[speaker] & Word.UTTERANCE_NOUN
        or (may_speak(text, speaker) and speaker < start + 6)
    ):
        return None
    return _tag(text, speaker, verb, end)


def _tag_by_order(text: Text, start: int, end: int, runs_on: bool) -> Tag | None:
    """Where the parse is only a guess. A tag that is a sentence of its own ends in its verb."""
    verbs = [i for i in range(start, end) if _is_speech_verb(text, i, start)]
    if not (runs_on or text.has_case):
        verbs = [i for i in verbs if text.shape[i + 1] & (STOP | COMMA) and i + 1 >= end]
    if runs_on and text.shape[start - 1] & (COMMA | DASH) and text.conventions.inverts:
        verbs += [start] * (text.pos[start] in (0, VERB) and not text.conventions.verb_first)
    if not verbs or verbs[0] >= start + _TAG_LENGTH:
        return None
    return _tag(text, _subject(text, verbs[0], start, end), verbs[0], end, start)


def tag_before(text: Text, low: int, high: int) -> Tag | None:
    """The tag whose sentence runs into the quotation that starts at `high`."""
    last = text.previous_solid(high)
    if last < low or text.shape[last] & STOP:
        return None
    start = _sentence_start(text, low, last)
    verbs = [i for i in range(last, start - 1, -1) if _is_speech_verb(text, i, -1)]
    if text.shape[last] & COLON:
        # Any verb can introduce speech with a colon: "she went on:".
        finals = range(last, max(start, last - 3) - 1, -1)
        is_main = [text.pos[i] == VERB and text.role[i] == roles.ROOT for i in finals]
        verbs = [*compress(finals, is_main), *verbs] if text.is_parsed else verbs
    for verb in verbs[:2]:
        speaker = _subject(text, verb, start, high)
        if speaker >= 0 and (text.word[verb] & Word.SPEECH or may_speak(text, speaker)):
            return _tag(text, speaker, verb, high, start)
    source = next((i for i in range(start, last) if text.word[i] & Word.SOURCE), -1)
    if source == start:
        return _tag(text, _nominal_after(text, source, high), source, high)
    actor = _actor(text, start, high) if text.shape[last] & (COLON | COMMA | DASH) else None
    is_dropped = verbs and _may_drop_subject(text, verbs[0]) and text.shape[last] & (COLON | COMMA)
    return actor or (Tag(verbs[0], -1, high) if is_dropped else None)


def action_before(text: Text, low: int, high: int) -> Tag | None:
    """Who acts in the last sentences of a stretch of narration."""
    for _ in range(3):
        last = text.previous_solid(high)
        if last < low:
            break
        start = _sentence_start(text, low, last)
        if tag := _actor(text, start, high):
            return tag
        high = start
    return None


def action_after(text: Text, low: int, high: int) -> Tag | None:
    """Who acts in the first sentence of a stretch of narration."""
    end = low + 1
    while end < min(high, low + _REACH) and not text.shape[end] & STOP:
        end += 1
    return _actor(text, low, min(end, high))


def _sentence_start(text: Text, low: int, last: int) -> int:
    start, low = last, max(low, last - _REACH)
    while start > low and not text.shape[start - 1] & STOP:
        start -= 1
    return start


def _has_own_content(text: Text, verb: int, end: int) -> bool:
    """Whether the verb reports something else, as in "Ann replied that she had not"."""
    return any(
        text.head[i] == verb and text.role[i] == roles.COMPLEMENT_CLAUSE
        for i in range(verb + 1, end)
    )


def _may_drop_subject(text: Text, verb: int) -> bool:
    """With a capital, the verb would later be taken for the speaker's name."""
    is_plain = text.pos[verb] == VERB and not text.shape[verb] & CAPITAL
    return is_plain and text.conventions.drops_subjects


def _is_speech_verb(text: Text, token: int, tag_start: int) -> bool:
    return bool(text.word[token] & Word.SPEECH) and (text.pos[token] == VERB or token == tag_start)


def _actor(text: Text, start: int, end: int) -> Tag | None:
    subjects = [i for i in range(start, end) if text.role[i] in _SUBJECTS and may_speak(text, i)]
    if not subjects:
        # "Her eyes narrowed."
        owners = (i for i in range(start, end) if text.role[i] == roles.POSSESSOR)
        subjects = [
            i for i in owners if text.role[text.head[i]] in _SUBJECTS and may_speak(text, i)
        ]
    if not subjects:
        return None
    main = next((i for i in subjects if text.role[text.head[i]] == roles.ROOT), subjects[0])
    return _tag(text, main, text.head[main], end, start)


def _subject(text: Text, verb: int, start: int, end: int) -> int:
    """The verb's subject, or that of the verb it shares one with: "Ann turned and said"."""
    head, role = text.head, text.role
    subjects = {head[i]: i for i in range(start, end) if role[i] in _SUBJECTS}
    for _ in range(4):
        subject = subjects.get(verb, -1)
        is_who = subject < 0 or (text.pos[subject] == PRON and not text.persons[subject])
        if is_who and role[verb] == roles.RELATIVE_CLAUSE and start <= head[verb] < end:
            return head[verb]
        if subject >= 0:
            return subject
        verb = head[verb]
    # It is dropped or unknown, and the verb stands for it.
    return -1 if text.is_parsed or not start <= verb < end else verb


def _nominal_after(text: Text, verb: int, end: int) -> int:
    """The head of the phrase after an inverted verb: "said the old man's wife"."""
    end = min(end, verb + _TAG_LENGTH)
    found = -1
    for i in range(verb + 1, end):
        if text.pos[i] in NOMINAL or text.pos[i] == NUM or text.role[i] == roles.SUBJECT:
            found = i
            if not (text.role[i] in _MODIFIERS and i < text.head[i] < end):
                break
        elif text.shape[i] & CAPITAL and found < 0:
            found = i
        elif text.shape[i] & (COMMA | COLON) and found >= 0:
            break
    return found


def _tag(text: Text, speaker: int, verb: int, end: int, start: int | None = None) -> Tag | None:
    if speaker >= 0 and text.word[speaker] & Word.UTTERANCE_NOUN:
        # "said his mother's voice", but no one in "came the reply".
        owners = (i for i in range(max(0, speaker - 5), speaker) if text.head[i] == speaker)
        unowned = speaker if text.word[verb] & Word.SPEECH else -1
        speaker = next((i for i in owners if text.role[i] == roles.POSSESSOR), unowned)
    if speaker < 0:
        return None
    for i in range(min(speaker, verb) if start is None else start, end):
        if i == speaker or text.pos[i] not in NOMINAL or text.role[i] in _MODIFIERS:
            continue
        governor = text.head[i]
        if text.role[i] in _OBJECTS:
            is_addressed = governor == verb and i > speaker and text.word[verb] & Word.SPEECH
        else:
            # The preposition is the noun's head in some schemes, and its dependent in others.
            marker = governor
            if text.pos[governor] == ADP:
                governor = text.head[governor]
            else:
                marker = next((j for j in range(max(0, i - 4), i) if text.head[j] == i), -1)
            is_addressed = text.word[marker] & Word.TOWARDS and text.word[governor] & (
                Word.SPEECH | Word.TURNING
            )
        if is_addressed and _may_listen(text, i):
            return Tag(speaker, i, end)
    return Tag(speaker, -1, end)


def _may_listen(text: Text, token: int) -> bool:
    return may_speak(text, token) or (text.pos[token] == PRON and text.persons[token] in (1, 2))
