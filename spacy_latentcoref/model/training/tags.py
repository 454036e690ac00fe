"""What a training Doc says of its mentions and of each token's tags.

Its labels say where the anaphors and their antecedents are. Its parse, if it has one, says where
the other noun phrases end. Where neither tells, every value is allowed.
"""

import numpy as np
from spacy.parts_of_speech import ADJ, AUX, CCONJ, DET, NOUN, NUM, PRON, PROPN, VERB
from spacy.tokens import Doc

from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.corpora.hosted import Attached, Dropped, type_of
from spacy_latentcoref.languages import profile, roles
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model.tagger import tags
from spacy_latentcoref.model.tagger.reading import FOUND
from spacy_latentcoref.model.training.labels import Use, marks_of
from spacy_latentcoref.syntax.tokens import ENTITY_INSIDE, Tokens
from spacy_latentcoref.syntax.words import word_records
from spacy_latentcoref.util.symbols import SymbolTable

_SLOT_OF_TYPE = {None: tags.PHRASE, Attached.type: tags.ATTACHED, Dropped.type: tags.DROPPED}
_IN_A_NAME = (roles.FLAT, roles.APPOSITION, roles.ADJECTIVE)
_ENTITIES = SymbolTable(
    {
        label: value
        for value, labels in enumerate(
            ("PER PERSON", "ORG", "LOC GPE FAC", "MISC PRODUCT WORK_OF_ART EVENT LAW"), 1
        )
        for label in labels.split()
    }
)


class Gold:
    def __init__(self, doc: Doc, tokens: Tokens, prefix: str) -> None:
        self.tokens, self.marks, self.is_partial = tokens, marks_of(doc), Use.of(doc).partial
        self.is_parsed = doc.has_annotation("POS")
        self.features = word_records(tokens, profile.get_profile("xx"))["tagged"]
        self.parsed = self._parsed_phrases()
        # By head and slot.
        self.entity: dict[tuple[int, int], int] = {}
        found = []
        numbered = enumerate(clusters_of(doc, prefix, hosted=True))
        mentions = [(own, number) for number, cluster in numbered for own in cluster]
        for mention, number in sorted(mentions, key=lambda own: own[0][0] - own[0][1]):
            for start, head, slot, value in self._on_tokens(mention):
                if (head, slot) not in self.entity:
                    self.entity[head, slot] = number
                    found.append((max(start, head - tags.LONGEST + 1), head, slot, value))
        self.found = np.array(found, FOUND)

    def _parsed_phrases(self) -> np.ndarray:
        """Each token's value for the slot PHRASE, by the parse."""
        tokens = self.tokens
        pos, following = tokens.pos, np.append(tokens.pos[1:], 0)
        is_named = _ENTITIES(tokens.entity_type) > 0
        goes_on = is_named & np.append(tokens.entity_iob[1:] == ENTITY_INSIDE, False)
        is_name = (pos == PROPN) | (is_named & np.isin(pos, (NOUN, NUM)) & (tokens.is_lower == 0))
        is_name &= is_named | (tokens.role != roles.COMPOUND)
        is_noun = (pos == NOUN) & (tokens.role != roles.COMPOUND)
        is_owner = self.features[:, profile.PRONOUN_KIND] == profile.POSSESSIVE
        is_pronoun = ((pos == PRON) | (is_owner & (pos == DET))) & (tokens.role != roles.COMPOUND)
        is_pronoun &= self.features[:, profile.PRONOUN_KIND] != profile.REFLEXIVE
        # A title or a given name, where the rest of the name depends on it.
        is_titled = (following == PROPN) & (np.append(tokens.head[1:], 0) <= np.arange(len(pos)))
        is_titled &= np.isin(np.append(tokens.role[1:], 0), _IN_A_NAME)
        kinds = [is_pronoun, goes_on | is_titled, is_name, is_noun]
        return np.select(kinds, [tags.PRONOUN, tags.EMPTY, tags.NAME, tags.NOUN], tags.EMPTY)

    def _on_tokens(self, mention: tuple[int, int]) -> list[tuple[int, int, int, int]]:
        """A whole noun phrase is cut after its head. A name in apposition is a mention too."""
        (start, end), slot, tokens = mention, _SLOT_OF_TYPE[type_of(mention)], self.tokens
        if slot != tags.PHRASE:
            return [(start, start, slot, tags.FILLED)]
        if self.marks.pronouns and (start, end) in self.marks.pronouns:
            return [(start, end - 1, slot, tags.PRONOUN)]
        inside = range(start, end)
        if self.marks.pronouns is not None or not tokens.dep.any():
            end = self._without_adjectives(start, end)
            is_joined = (tokens.pos[start:end] == CCONJ) & (tokens.entity_type[start:end] == 0)
            value = self.parsed[end - 1] if self.parsed[end - 1] != tags.PRONOUN else tags.EMPTY
            return [(start, end - 1, tags.COORDINATION if is_joined.any() else slot, value)]
        roots = [i for i in inside if not start <= tokens.head[i] < end or tokens.head[i] == i]
        head = next((i for i in roots if self.parsed[i] or tokens.pos[i] == PROPN), roots[-1])
        if tokens.pos[head] in (VERB, AUX):
            return []
        last, own = head, []
        for i in range(head + 1, end):
            if tokens.role[i] == roles.CONJUNCT and tokens.head[i] in (head, last):
                last, slot = i, tags.COORDINATION
            elif tokens.role[i] == roles.APPOSITION and tokens.head[i] == head:
                own.append(i)
        found = [(start, self._end_of(last, end), slot, self.parsed[self._end_of(last, end)])]
        for i in own if slot == tags.PHRASE else ():
            if tokens.pos[i] == PROPN and i > found[0][1]:
                while tokens.pos[i - 1] == PROPN and i - 1 > found[0][1]:
                    i -= 1
                found.append((i, self._end_of(i, end), slot, tags.NAME))
        return found

    def _without_adjectives(self, start: int, end: int) -> int:
        """Some labels have those after the head and some do not. They are added again in use."""
        last = end - 1
        while last > start and self.tokens.pos[last] == ADJ and not self.tokens.entity_type[last]:
            last -= 1
        return last + 1 if self.parsed[last] == tags.NOUN else end

    def _end_of(self, head: int, end: int) -> int:
        is_open = self.tokens.pos[head] in (NOUN, PROPN) or self.tokens.entity_type[head]
        return next((i for i in range(head, end) if self.parsed[i] and is_open), head)

    def entities_of(self, mentions: Mentions) -> np.ndarray:
        """Each mention's cluster, or -1."""
        places = zip(mentions.spans.head.tolist(), mentions.spans.kind.tolist(), strict=True)
        return np.array([self.entity.get(place, -1) for place in places], np.int64)

    def allowed(self) -> np.ndarray:
        """(tokens, all the tags' values)"""
        tokens, marks, found = self.tokens, self.marks, self.found
        known = np.full((len(tokens), len(tags.SIZES)), -1)
        known[:, tags.ATTACHED] = known[:, tags.DROPPED] = tags.EMPTY
        if self.is_partial and not marks.all_dropped:
            known[np.isin(tokens.pos, (0, VERB, AUX)), tags.DROPPED] = -1
            known[list(marks.empty), tags.DROPPED] = tags.EMPTY
        if self.is_partial and marks.pronouns is None and not marks.all_pronouns:
            known[:, tags.ATTACHED] = -1
        unlinked = [*marks.unsure, *marks.event, *marks.split]
        known[unlinked, tags.ATTACHED] = known[unlinked, tags.DROPPED] = -1
        known[tokens.is_punct > 0, : len(tags.SLOTS)] = tags.EMPTY
        known[found["head"][found["slot"] == tags.DROPPED], : tags.ATTACHED] = tags.EMPTY
        if self.is_parsed:
            known[:, tags.PHRASE] = self.parsed
            known[:, tags.POS] = (tokens.pos[:, None] == tags.PARTS_OF_SPEECH).argmax(axis=1)
            if tokens.entity_iob.any():
                known[:, tags.ENTITY] = _ENTITIES(tokens.entity_type)
            known[:, tags.FIRST_FEATURE :] = self.features[:, : len(tags.MORPHOLOGY)]
            known[:, tags.COORDINATION] = self._parsed_coordinations()
        for start, head, slot, value in found.tolist():
            if slot == tags.PHRASE and (value in (tags.NAME, tags.PRONOUN) or not self.is_parsed):
                known[start:head, tags.PHRASE] = tags.EMPTY
        values = np.where(found["slot"] == tags.PHRASE, found["value"], tags.FILLED)
        known[found["head"], found["slot"]] = values
        known[tokens.is_space > 0] = -1
        own, values = (
            np.repeat(known, tags.SIZES, axis=1),
            np.concatenate(list(map(range, tags.SIZES))),
        )
        allowed = (own < 0) | (own == values)
        # The labels say that these are phrases, but not of which type.
        untyped = found["head"][(found["slot"] == tags.PHRASE) & (found["value"] == tags.EMPTY)]
        allowed[untyped, tags.columns(tags.PHRASE)] = [
            False,
            True,
            True,
            self.marks.pronouns is None,
        ]
        return allowed

    def _parsed_coordinations(self) -> np.ndarray:
        """Filled at the end of the last of some coordinated nouns."""
        tokens, filled = self.tokens, np.zeros(len(self.tokens), np.int64)
        is_nominal = np.isin(tokens.pos, (NOUN, PROPN, PRON))
        last: dict[int, int] = {}
        first: dict[int, int] = {}
        for i in np.flatnonzero(is_nominal & (tokens.role == roles.CONJUNCT)).tolist():
            other = (
                tokens.head[i]
                if tokens.pos[tokens.head[i]] != CCONJ
                else tokens.head[tokens.head[i]]
            )
            if is_nominal[other]:
                first[i] = first.get(other, other)
                last[first[i]] = max(i, other)
        filled[[self._end_of(i, min(i + tags.LONGEST, len(tokens))) for i in last.values()]] = 1
        return filled
