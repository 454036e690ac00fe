"""Gives quotations their speakers and addressees, from the surest evidence to the weakest.

Quotations with little narration between them form a conversation. Within one, those that a speaker
makes without interruption form an utterance, and utterances tend to alternate between two people.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy.symbols import PRON, PROPN

from spacy_latentcoref.dialogue import tags
from spacy_latentcoref.dialogue.people import name_of
from spacy_latentcoref.dialogue.quotations import Quotation
from spacy_latentcoref.dialogue.text import QUESTION, STOP, WORD, Text, first_between
from spacy_latentcoref.syntax.symbols import symbol

# More tokens of narration than this end a conversation.
_LONGEST_PAUSE = 100


@dataclass(slots=True)
class Utterance:
    quotations: list[Quotation] = field(default_factory=list)
    speaker_token: int = -1
    addressee_token: int = -1
    speaker: int = 0
    guess: tags.Tag | None = None  # from the narration, for when alternation says nothing
    is_reply: bool = False  # it follows the one before with hardly any narration between


class Attributor:
    def __init__(self, text: Text, vocatives: list[int]) -> None:
        self.text, self.vocatives = text, vocatives
        self.full_names: dict[str, int] = {}

    def attribute(self, quotations: list[Quotation], low: int, high: int, narrator: int) -> None:
        """Fill in quotations that sit side by side in the tokens from `low` to `high`."""
        for conversation in self._conversations(quotations, low, high):
            scope = conversation[0].quotations[0].start
            for utterance in conversation:
                utterance.speaker = self.identity(utterance.speaker_token, scope, narrator)
            self._alternate(conversation, scope, narrator)
            self._identify_pronouns(conversation)
            for index, utterance in enumerate(conversation):
                addressee, token = self._addressee(conversation, index, scope, narrator)
                for quotation in utterance.quotations:
                    quotation.speaker, quotation.addressee = utterance.speaker, addressee
                    quotation.speaker_token = utterance.speaker_token
                    quotation.addressee_token = token

    def identity(self, token: int, scope: int, narrator: int) -> int:
        """A name is one person throughout; "he" or "the man" only within a conversation."""
        text = self.text
        if token < 0:
            return 0
        if text.pos[token] == PRON:
            if text.persons[token] == 1:
                return narrator or symbol(" narrator")
            return symbol(f" {scope} {text.lower[token]}")
        words = name_of(text, token)
        name = " ".join(words)
        if text.pos[token] != PROPN:
            return symbol(f" {scope} {name}")
        if len(words) == 1:
            return self.full_names.get(name) or symbol(name)
        self.full_names[words[0]] = self.full_names[words[-1]] = symbol(name)
        return symbol(name)

    def _conversations(
        self, quotations: list[Quotation], low: int, high: int
    ) -> Iterator[list[Utterance]]:
        text = self.text
        conversation: list[Utterance] = []
        previous: tags.Tag | None = None  # the tag after the quotation before
        limits = [quotation.start for quotation in quotations[1:]] + [high]
        for quotation, limit in zip(quotations, limits, strict=True):
            start = quotation.start
            if conversation and start - low > _LONGEST_PAUSE:
                yield conversation
                conversation = []
            free = min(start, previous.end + 1) if previous else low  # after that tag
            is_split = bool(conversation and previous and previous.end >= start)
            after = tags.tag_after(text, quotation.end, limit)
            before = None if is_split else tags.tag_before(text, free, start)
            tag = after or before
            if not conversation or not (
                (is_split and not after) or self._goes_on(conversation[-1], low, free, start, tag)
            ):
                conversation.append(Utterance(is_reply=start - free < 3 and bool(conversation)))
            utterance = conversation[-1]
            utterance.quotations.append(quotation)
            if tag and utterance.speaker_token < 0:
                utterance.speaker_token = tag.speaker
            if not tag and len(utterance.quotations) == 1:
                tag = self._beat(utterance, free, limit)
            if tag and utterance.addressee_token < 0:
                utterance.addressee_token = tag.addressee
            low, previous = quotation.end, after
        yield conversation

    def _goes_on(
        self, utterance: Utterance, low: int, free: int, start: int, tag: tags.Tag | None
    ) -> bool:
        """Whether the last speaker makes the quotation at `start` too."""
        text = self.text
        if first_between(text.paragraph_breaks, low, start) >= 0:
            return False
        known = utterance.speaker_token
        if tag:
            return known >= 0 and start > low and text.lower[tag.speaker] == text.lower[known]
        if start == low:
            return False
        if text.paragraph_breaks:
            action = tags.action_before(text, free, start)
            return (
                not action
                or known < 0
                or text.pos[action.speaker] == PRON
                or (text.lower[action.speaker] == text.lower[known])
            )
        # Without paragraphs, only the content can tell: a question gets an answer.
        if free > low:
            return start - free < 3 and not text.shape[low - 2] & QUESTION
        return not any(text.shape[i] & STOP for i in range(low, start))

    def _beat(self, utterance: Utterance, low: int, high: int) -> tags.Tag | None:
        """Whoever acts in a quotation's own paragraph speaks it."""
        text, quotation = self.text, utterance.quotations[0]
        start, end = quotation.start, quotation.end
        utterance.guess = tags.action_before(text, low, start)
        breaks = text.paragraph_breaks
        action = utterance.guess
        if action and first_between(breaks, action.speaker, start) >= 0:
            action = None
        if not action and end < high and text.shape[end] & WORD:
            following = tags.action_after(text, end, high)
            action = following if breaks else None
            utterance.guess = utterance.guess or following
        if action:
            utterance.speaker_token = action.speaker
        return action

    def _vocative(self, utterance: Utterance) -> int:
        for quotation in utterance.quotations:
            if (token := first_between(self.vocatives, quotation.start, quotation.end)) >= 0:
                return token
        return -1

    def _alternate(self, conversation: list[Utterance], scope: int, narrator: int) -> None:
        count = len(conversation)
        for step, order in ((-1, range(count)), (1, range(count - 1, -1, -1))):
            for index in order:
                utterance = conversation[index]
                if utterance.speaker or not 0 <= index + step < count:
                    continue
                other = conversation[index + step]
                if 0 <= index + 2 * step < count:
                    same = conversation[index + 2 * step]
                    if same.speaker and same.speaker != other.speaker:
                        utterance.speaker = same.speaker
                        utterance.speaker_token = same.speaker_token
                        continue
                token = other.addressee_token
                if token < 0:
                    token = self._vocative(other)
                utterance.speaker_token = token
                utterance.speaker = self.identity(token, scope, narrator)
        for index, utterance in enumerate(conversation):
            if utterance.speaker:
                continue
            before = conversation[index - 1].speaker if index else 0
            same = conversation[index - 2] if index > 1 else None
            guess = utterance.guess.speaker if utterance.guess else -1
            if guess >= 0 and (key := self.identity(guess, scope, narrator)) != before:
                utterance.speaker, utterance.speaker_token = key, guess
            elif same and same.speaker != before:
                utterance.speaker, utterance.speaker_token = same.speaker, same.speaker_token
            elif count > 1:
                utterance.speaker = symbol(f" {utterance.quotations[0].start}")

    def _identify_pronouns(self, conversation: list[Utterance]) -> None:
        """In an unbroken exchange, "he said" is whoever spoke before the last speaker."""
        text = self.text
        for index in range(1, len(conversation)):
            utterance, other = conversation[index], conversation[index - 1]
            token = utterance.speaker_token
            if token < 0 or text.pos[token] != PRON or text.persons[token] != 3:
                continue
            if index > 1 and utterance.is_reply and other.is_reply:
                same = conversation[index - 2]
                known = same.speaker_token
                clashes = (
                    known >= 0
                    and text.pos[known] == PRON
                    and text.pronouns[known] != text.pronouns[token]
                )
                if same.speaker != other.speaker and not clashes:
                    utterance.speaker = same.speaker

    def _addressee(
        self, conversation: list[Utterance], index: int, scope: int, narrator: int
    ) -> tuple[int, int]:
        utterance = conversation[index]
        neighbours = (
            conversation[i]
            for i in (index - 1, index + 1, index - 2, index + 2)
            if 0 <= i < len(conversation) and conversation[i].speaker != utterance.speaker
        )
        other = next(neighbours, None)
        token = utterance.addressee_token
        if token < 0:
            token = self._vocative(utterance)
        if token < 0:
            return (other.speaker, other.speaker_token) if other else (0, -1)
        # "him" or "sir" is no new person where someone else has just spoken.
        if other and self.text.pos[token] != PROPN:
            return other.speaker, token
        return self.identity(token, scope, narrator), token
