"""Gives quotations their speakers and addressees.

The surest evidence goes first: speech tags and actions, then alternation between two people, then
who was last spoken to. Keys that are not names start with a space, so that no name can equal them.
"""

from itertools import pairwise

from spacy.symbols import PRON, PROPN, VERB

from spacy_latentcoref.languages import profile
from spacy_latentcoref.languages.names import Name, parse_name
from spacy_latentcoref.text.dialogue.people import name_range
from spacy_latentcoref.text.dialogue.text import WORD, Text, first_between
from spacy_latentcoref.text.dialogue.turn import Turn
from spacy_latentcoref.text.dialogue.utterances import Utterance, conversations
from spacy_latentcoref.util.symbols import symbol

_SHORTEST_STATEMENT = 9


class Attributor:
    def __init__(self, text: Text, vocatives: dict[int, int]) -> None:
        """`vocatives` has the first one of a quotation under the quotation's start."""
        self.text, self.vocatives = text, vocatives
        self.full_names: dict[str, Name] = {}  # the latest with each word
        self.narrator = self.scope = 0

    def attribute(self, quotations: list[Turn], low: int, high: int, narrator: int) -> None:
        """Fill in quotations that sit side by side in the tokens from `low` to `high`."""
        self.narrator = narrator or symbol(" narrator")
        for conversation in conversations(self.text, quotations, low, high, self.vocatives):
            self.scope = conversation[0].quotations[0].start
            self._identify(conversation)
            self._continue_statements(conversation)
            self._alternate(conversation)
            self._guess(conversation)
            for index, utterance in enumerate(conversation):
                addressee, token = self._addressee(conversation, index)
                for quotation in utterance.quotations:
                    quotation.speaker, quotation.addressee = utterance.speaker, addressee
                    quotation.addressee_token = token
                    if quotation.speaker_token < 0:
                        quotation.speaker_token = utterance.speaker_token

    def _key(self, token: int) -> int:
        """A name is one person throughout, "the man" in one conversation, and "he" only here."""
        text = self.text
        if token < 0:
            return 0
        if text.pos[token] in (PRON, VERB):  # a verb stands for its dropped subject
            return self.narrator if text.persons[token] == 1 else symbol(f" pronoun {token}")
        own = name_range(text, token, text.size)
        words = [text.string(i) for i in own if text.shape[i] & WORD]
        if text.pos[own[-1]] != PROPN:
            return symbol(f" {self.scope} {' '.join(words).lower()}")
        name = parse_name(words, text.lang)
        full = self.full_names.get(name.surname, name)
        if name.shortens(full) or (name.words == full.words and not name.titles):
            name = full
        self.full_names |= dict.fromkeys(name.words, name)
        return symbol(name.key)

    def _is_third_person(self, token: int) -> bool:
        pos = self.text.pos[token] if token >= 0 else 0
        return pos == VERB or (pos == PRON and self.text.persons[token] == 3)

    def _identify(self, conversation: list[Utterance]) -> None:
        """Give keys to the speakers that the text mentions, tracing "he said" where safe."""
        citations = self.text.citations
        latest: dict[int, int] = {}  # by pronoun, since the narration last turned to someone
        for index, utterance in enumerate(conversation):
            token = utterance.speaker_token
            utterance.speaker, utterance.called = self._key(token), self._key(utterance.vocative)
            if utterance.action and self.text.pos[utterance.action.speaker] != PRON:
                latest.clear()
            if not self._is_third_person(token):
                continue
            pronoun = citations[token] or self.text.lower[token]
            candidates = [(latest.get(pronoun, 0), -1)]
            answered = 0
            if utterance.is_reply:
                other = conversation[index - 1]
                answered = other.speaker
                candidates.insert(0, (self._key(other.addressee_token), other.addressee_token))
                if other.is_reply:
                    same = conversation[index - 2]
                    candidates.insert(0, (same.speaker, same.speaker_token))
            for key, known in candidates:
                agrees = known < 0 or citations[known] in (0, citations[token])
                if agrees and key not in (0, answered):
                    utterance.speaker = key
                    break
            latest[pronoun] = utterance.speaker

    def _continue_statements(self, conversation: list[Utterance]) -> None:
        """News reports quote one source in paragraph after paragraph, and name it only once."""
        is_exchange = False
        for earlier, utterance in pairwise(conversation):
            # Once someone has answered, the next paragraph is more likely an answer too.
            is_exchange |= utterance.is_reply and not self._is_statement(earlier)
            is_open = utterance.is_reply and not (utterance.speaker or is_exchange)
            if is_open and earlier.speaker and self._is_statement(utterance):
                utterance.speaker, utterance.speaker_token = earlier.speaker, earlier.speaker_token

    def _is_statement(self, utterance: Utterance) -> bool:
        """Long, and with no sign of a listener."""
        start, end = utterance.quotations[0].start, utterance.quotations[-1].end
        return (
            bool(self.text.paragraph_breaks)
            and end - start > _SHORTEST_STATEMENT
            and max(utterance.vocative, utterance.addressee_token) < 0
            and first_between(self.text.appeals, start, end) < 0
        )

    def _alternate(self, conversation: list[Utterance]) -> None:
        count = len(conversation)
        for step, order in ((-1, range(1, count)), (1, range(count - 2, -1, -1))):
            for index in order:
                utterance, other = conversation[index], conversation[index + step]
                if utterance.speaker:
                    continue
                token = other.addressee_token if other.addressee_token >= 0 else other.vocative
                choices = [(self._key(token), token)]
                if 0 <= index + 2 * step < count:
                    same = conversation[index + 2 * step]
                    choices.insert(0, (same.speaker, same.speaker_token))
                for key, token in choices:
                    if key not in (0, other.speaker, utterance.called):
                        utterance.speaker, utterance.speaker_token = key, token
                        break

    def _guess(self, conversation: list[Utterance]) -> None:
        """Even nameless speakers take turns, which tells one "I" from the other."""
        for index, utterance in enumerate(conversation):
            if utterance.speaker:
                continue
            before = conversation[index - 1].speaker if index else 0
            actor = utterance.action.speaker if utterance.action else -1
            if (key := self._key(actor)) not in (0, before, utterance.called):
                utterance.speaker, utterance.speaker_token = key, actor
            elif index > 1 and (same := conversation[index - 2]).speaker != before:
                utterance.speaker, utterance.speaker_token = same.speaker, same.speaker_token
            elif len(conversation) > 1:
                utterance.speaker = symbol(f" {utterance.quotations[0].start}")

    def _addressee(self, conversation: list[Utterance], index: int) -> tuple[int, int]:
        utterance = conversation[index]
        neighbours = (
            conversation[i]
            for i in (index - 1, index + 1, index - 2, index + 2)
            if 0 <= i < len(conversation) and conversation[i].speaker != utterance.speaker
        )
        other = next(neighbours, None)
        token = utterance.addressee_token if utterance.addressee_token >= 0 else utterance.vocative
        if token < 0:
            return (other.speaker, other.speaker_token) if other else (0, -1)
        if self.text.pronoun_feature(token, profile.PRONOUN_KIND) == profile.REFLEXIVE:
            return utterance.speaker, token
        # "him" or "sir" is no new person where someone else has just spoken.
        if other and self.text.pos[token] != PROPN and self.text.persons[token] != 1:
            return other.speaker, token
        return self._key(token), token
