"""Groups quotations into utterances, which one speaker makes without interruption, and those into
conversations, which have little narration between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from spacy.symbols import PRON

from spacy_latentcoref.text.dialogue import tags
from spacy_latentcoref.text.dialogue.text import QUESTION, STOP, WORD, Text, first_between
from spacy_latentcoref.text.dialogue.turn import Turn

# More tokens of narration than this end a conversation.
_LONGEST_PAUSE = 100


@dataclass(slots=True)
class Utterance:
    quotations: list[Turn]
    is_reply: bool  # it surely answers the one before, at once
    action: tags.Tag | None  # in the narration before it
    vocative: int
    speaker_token: int = -1
    addressee_token: int = -1
    speaker: int = 0
    called: int = 0  # the key of the vocative


@dataclass(slots=True)
class _Setting:
    """A quotation and the narration around it."""

    quotation: Turn
    low: int  # the end of the quotation before
    free: int  # the end of that one's speech tag
    high: int  # the start of the next quotation
    tag: tags.Tag | None
    is_split: bool  # it is in one sentence with that speech tag
    vocative: int
    # The speaker in the next tag, if only bare answers lead there, and how many of them.
    next_speaker: int = -1
    answers: int = 0


def conversations(
    text: Text, quotations: list[Turn], low: int, high: int, vocatives: dict[int, int]
) -> Iterator[list[Utterance]]:
    settings = list(_settings(text, quotations, low, high, vocatives))
    for following, setting in pairwise(reversed(settings)):
        if following.quotation.start == following.low:
            setting.next_speaker = (
                following.tag.speaker if following.tag else following.next_speaker
            )
            setting.answers = 1 if following.tag else following.answers + 1
    conversation: list[Utterance] = []
    for setting in settings:
        quotation, tag = setting.quotation, setting.tag
        if conversation and quotation.start - setting.low > _LONGEST_PAUSE:
            yield conversation
            conversation = []
        is_plain = setting.free >= quotation.start or (tag and not conversation)
        is_plain = is_plain or not text.is_tagged  # who acts is then too unsure
        action = None if is_plain else tags.action_before(text, setting.free, quotation.start)
        if conversation and _goes_on(text, conversation[-1], setting, action):
            utterance = conversation[-1]
            utterance.quotations.append(quotation)
            utterance.vocative = max(utterance.vocative, setting.vocative)
        else:
            is_reply = bool(conversation) and _is_reply(text, setting)
            utterance = Utterance([quotation], is_reply, action, setting.vocative)
            conversation.append(utterance)
            tag = tag or _beat(text, setting, action)
        if tag:
            quotation.speaker_token = tag.speaker
            if utterance.speaker_token < 0:
                utterance.speaker_token = tag.speaker
            if utterance.addressee_token < 0:
                utterance.addressee_token = tag.addressee
    yield conversation


def _settings(
    text: Text, quotations: list[Turn], low: int, high: int, vocatives: dict[int, int]
) -> Iterator[_Setting]:
    previous: tags.Tag | None = None
    limits = [quotation.start for quotation in quotations[1:]] + [high]
    for quotation, limit in zip(quotations, limits, strict=True):
        start, end = quotation.start, quotation.end
        free = min(start, previous.end + 1) if previous else low
        is_split = previous is not None and previous.end >= start
        previous = tags.tag_after(text, end, limit)
        tag = previous or (None if is_split else tags.tag_before(text, free, start))
        yield _Setting(quotation, low, free, limit, tag, is_split, vocatives.get(start, -1))
        low = end


def _is_reply(text: Text, setting: _Setting) -> bool:
    low, start = setting.low, setting.quotation.start
    starts_paragraph = first_between(text.paragraph_breaks, low, start) >= 0
    return start == low or (starts_paragraph and start - setting.free < 3)


def _is_ruled_out(text: Text, speaker: int, setting: _Setting) -> bool:
    """No one calls themselves by name, or answers themselves."""
    if speaker < 0:
        return False
    word = text.lower[speaker]
    if setting.vocative >= 0 and text.lower[setting.vocative] == word:
        return True
    other = setting.next_speaker
    if other < 0 or text.paragraph_breaks:
        return False
    if setting.answers % 2:
        return text.lower[other] == word
    # Two take turns, so this speaker would also be the one in the next tag.
    return (text.pos[other] == PRON) == (text.pos[speaker] == PRON) and text.lower[other] != word


def _goes_on(
    text: Text,
    utterance: Utterance,
    setting: _Setting,
    action: tags.Tag | None,
) -> bool:
    """Whether the last speaker makes this quotation too."""
    low, start, known = setting.low, setting.quotation.start, utterance.speaker_token
    if start == low or first_between(text.paragraph_breaks, low, start) >= 0:
        return False
    is_interrupted = bool(
        action
        and known >= 0
        and text.pos[action.speaker] != PRON
        and text.lower[action.speaker] != text.lower[known]
    )
    if setting.tag:
        speaker = setting.tag.speaker
        # In a paragraph of Ann's, "she added" is Ann again.
        repeats = text.lower[speaker] == text.lower[known] or (
            bool(text.paragraph_breaks) and text.persons[speaker] == 3 and text.pos[known] != PRON
        )
        return known >= 0 and repeats and not is_interrupted
    if setting.is_split:
        return True
    if _is_ruled_out(text, known, setting):
        return False
    if text.paragraph_breaks:
        return not is_interrupted
    # Without paragraphs, only the content can tell: a question gets an answer.
    if setting.free > low:
        asks_again = text.shape[setting.quotation.end - 2] & QUESTION
        awaits_answer = text.shape[low - 2] & QUESTION and not asks_again
        return start - setting.free < 3 and not awaits_answer
    return not any(text.shape[i] & STOP for i in range(low, start))


def _beat(text: Text, setting: _Setting, action: tags.Tag | None) -> tags.Tag | None:
    """Whoever acts in a quotation's own paragraph speaks it."""
    start, end = setting.quotation.start, setting.quotation.end
    if action and first_between(text.paragraph_breaks, action.speaker, start) >= 0:
        action = None
    # Without paragraphs, what follows is as often the listener's reaction.
    is_own_paragraph = text.shape[end] & WORD and (text.paragraph_breaks or start == 0)
    if not action and end < setting.high and is_own_paragraph and text.is_tagged:
        action = tags.action_after(text, end, setting.high)
    if action and _is_ruled_out(text, action.speaker, setting):
        return None
    return action
