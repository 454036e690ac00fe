"""What a chunk may say beyond resolved text: names for nouns, and for "I" and "you".

Their links pass the same threshold as a pronoun's. These rules take out what it cannot see.
"""

import re
from dataclasses import dataclass

from spacy_latentcoref.entities.record.clusters import Mention
from spacy_latentcoref.entities.record.naming import Namer, Naming, is_predicate
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.output.verbatim import is_cited, is_defined_as

# How many tokens back a rival for a noun is looked for.
_RIVALS_WITHIN = 120
_SIGN_OFF = re.compile(r",\s*\n\s*\Z")
_SUBJECTS = (roles.SUBJECT, roles.PASSIVE_SUBJECT)


@dataclass
class Additions:
    namer: Namer
    nominals: bool
    speakers: bool

    def trusts(self, mention: Mention, naming: Naming) -> bool:
        """Whether the chunk is taken to mention the entity here."""
        grammar, source = self.namer.grammar, self.namer.source
        if mention.type in ("name", "noun") and (
            is_cited(mention, source) or is_cited(naming.mention, source)
        ):
            return False  # Authors are linked wrongly more often than not.
        if mention.type == "name":
            return not self.renames(mention, naming)
        if mention.type == "noun":
            return self.nominals and not (
                self._has_rival(mention, naming) or self.renames(mention, naming)
            )
        if mention.type == "pronoun" and grammar.is_speaker_pronoun(mention.head):
            return self.speakers and self._is_participant(mention, naming)
        return mention.type != "verb"

    def helps(self, mention: Mention, naming: Naming) -> bool:
        """Whether the name tells the chunk's reader more than the mention does."""
        if mention.type not in ("name", "noun"):
            return True
        own, full = self.namer.phrase(mention), naming.name.phrase
        if not self.nominals or is_predicate(mention) or self._is_indefinite(mention):
            return False
        if full.proper or naming.includes or own is None:
            return True
        grammar, known = self.namer.grammar, set(self.namer.words(own))
        if any(token.lower_ in grammar.lexicon.pronouns - known for token in full.tokens):
            return False  # "their party" for "our party"
        if any(t.pos_ == "ADP" and t.lower_ not in grammar.lexicon.genitives for t in full.tokens):
            return False  # Where it was once is not where it is now.
        # Nouns and names tell which one is meant, where "the old house" only describes it.
        added = [token for token in full.tokens if token.lower_ not in known]
        return any(t.pos_ in ("", "NOUN", "PROPN") or t.ent_type_ == "NORP" for t in added)

    def renames(self, mention: Mention, naming: Naming) -> bool:
        """Whether it would give a defined term, or a thing's name, words that are not its own."""
        own, source = self.namer.phrase(mention), self.namer.source
        if own is None or self.namer.entities[mention].person or mention.cluster.given_name:
            return False
        name, head = naming.name.text.casefold(), own.head.text
        if head.casefold() in name or _spells(head, name):
            return False
        is_term = head[0].isupper() and not source.grammar.capitalises_nouns
        is_term &= own.proper or not source.opens_sentence(own.head)
        return is_term and not is_defined_as(mention, naming.name.phrase.head, source)

    def _is_participant(self, mention: Mention, naming: Naming) -> bool:
        """Whether the text shows who "I", "we" or "you" is."""
        grammar, source, pronoun = self.namer.grammar, self.namer.source, mention.head
        if grammar.is_second_person(pronoun):
            is_one = not source.has_several_listeners(pronoun)
            return is_one and grammar.means_participant(pronoun, source)
        turns = source.turns
        turn = turns.of_token[pronoun.i]
        speaker, given = int(turns.speaker_token[turn]), turns.names.get(int(turns.speaker[turn]))
        if grammar.is_plural(pronoun):
            # A speaker is one of "we", which a country or a firm therefore does not replace.
            is_group = bool(naming.members) or naming.name.phrase.coordinated
            return is_group and (speaker >= 0 or given is not None)
        if speaker in self.namer.entities[mention].heads or mention.cluster.given_name:
            return True
        if given and not set(given.lower().split()).isdisjoint(
            self.namer.words(naming.name.phrase)
        ):
            return True
        if self._signs(self.namer.entities[mention].mentions[-1]) and not turns.kind[turn]:
            return True
        # "I am Ann Lee", "My name is Ann Lee"
        is_own = source.voice(naming.mention.head) == source.voice(pronoun)
        clause = source.before(naming.mention.span[0], 5)
        return (
            is_own and is_predicate(naming.mention) and any(map(grammar.is_speaker_pronoun, clause))
        )

    def _signs(self, mention: Mention) -> bool:
        text, start = self.namer.source.text, mention.span.start_char
        return mention.type == "name" and bool(_SIGN_OFF.search(text, max(start - 8, 0), start))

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


def _spells(acronym: str, name: str) -> bool:
    letters = iter(name)
    return acronym[:2].isupper() and all(c in letters for c in acronym.lower() if c.isalpha())
