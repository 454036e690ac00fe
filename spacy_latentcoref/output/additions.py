"""What a chunk may say beyond resolved text: names for nouns, and for "I" and "you".

Their links pass the same threshold as a pronoun's. These rules take out what it cannot see.
"""

from dataclasses import dataclass

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.output.clusters import Mention
from spacy_latentcoref.output.names import Namer, Naming, is_predicate

# How many tokens back a rival for a noun is looked for.
_RIVALS_WITHIN = 120
_SUBJECTS = (roles.SUBJECT, roles.PASSIVE_SUBJECT)


@dataclass
class Additions:
    namer: Namer
    nominals: bool
    speakers: bool

    def trusts(self, mention: Mention, naming: Naming) -> bool:
        """Whether the chunk is taken to mention the entity here."""
        grammar, source = self.namer.grammar, self.namer.source
        if mention.type == "name":
            return True
        if mention.type == "noun":
            return self.nominals and not self._has_rival(mention, naming)
        if grammar.is_speaker_pronoun(mention.head):
            # A speaker is one of "we", which a country or a firm therefore does not replace.
            is_whole = "Number=Plur" not in mention.head.morph or bool(naming.members)
            is_whole |= naming.name.phrase.coordinated
            if grammar.is_second_person(mention.head):
                is_whole = not source.has_several_listeners(mention.head)
            return self.speakers and is_whole and grammar.means_participant(mention.head, source)
        return mention.type == "pronoun"

    def helps(self, mention: Mention, naming: Naming) -> bool:
        """Whether the name tells the chunk's reader more than the mention does."""
        if mention.type == "pronoun":
            return True
        own, full = self.namer.phrase(mention), naming.name.phrase
        if not self.nominals or is_predicate(mention) or self._is_indefinite(mention):
            return False
        if full.proper or naming.includes or own is None:
            return True
        grammar, known = self.namer.grammar, set(self.namer.words(own))
        if any(token.lower_ in grammar.lexicon.pronouns - known for token in full.tokens):
            return False  # "their party" for "our party"
        if any(token.pos_ == "ADP" and token.lower_ != "of" for token in full.tokens):
            return False  # Where it was once is not where it is now.
        # Nouns and names tell which one is meant, where "the old house" only describes it.
        added = [token for token in full.tokens if token.lower_ not in known]
        return any(t.pos_ in ("", "NOUN", "PROPN") or t.ent_type_ == "NORP" for t in added)

    def _is_indefinite(self, mention: Mention) -> bool:
        first = mention.span[0]
        return "Definite=Ind" in first.morph and first != mention.head

    def _has_rival(self, mention: Mention, naming: Naming) -> bool:
        """Whether another of its kind has been a subject since the entity was last called by name.

        After "Acme grew. Borden shrank.", "the company" may be either.
        """
        namer, kind = self.namer, naming.name.phrase.head.ent_type_
        if not (kind and naming.name.phrase.proper):
            return False
        start, words = mention.span.start, set(namer.words(naming.name.phrase))
        heads = namer.entities[mention].heads
        for i in range(start - 1, max(start - _RIVALS_WITHIN, -1), -1):
            token = namer.source.doc[i]
            if token.ent_type_ and (i in heads or token.lower_ in words):
                return False
            if token.ent_type_ == kind and role(token) in _SUBJECTS:
                named = namer.source.entity(token) or [token]
                return words.isdisjoint(own.lower_ for own in named)
        return False
