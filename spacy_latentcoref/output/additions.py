"""Names each entity of a chunk once: for pronouns, and also for nouns, "I" and "you".

Their links pass the same threshold as a pronoun's. These rules take out what it cannot see.
"""

import re
from bisect import bisect_left

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.entities.record.naming import Naming, is_predicate
from spacy_latentcoref.languages.context import is_subject
from spacy_latentcoref.languages.grammar import Name
from spacy_latentcoref.output.descriptions import renames
from spacy_latentcoref.output.draft import Draft
from spacy_latentcoref.output.edits import Chunk, ChunkEntity
from spacy_latentcoref.output.rewriting import Rewriter
from spacy_latentcoref.output.verbatim import is_cited

# How many tokens back a rival for a noun is looked for.
_RIVALS_WITHIN = 120
_SIGN_OFF = re.compile(r",\s*\n\s*\Z")


class Additions:
    def __init__(self, rewriter: Rewriter, nominals: bool, speakers: bool) -> None:
        self.rewriter, self.namer = rewriter, rewriter.namer
        self.nominals, self.speakers = nominals, speakers

    def chunk(self, start: int, end: int) -> Chunk:
        draft, namings = self.draft(start, end)
        resolved = draft.resolved()
        return Chunk(resolved.text, resolved.edits, start, end, self._listed(namings))

    def draft(self, start: int, end: int) -> tuple[Draft, dict[Mention, Naming]]:
        """In place of a mention if grammar allows, or else in brackets."""
        rewriter, namer, draft = self.rewriter, self.namer, Draft(self.namer, start, end)
        first, past = (
            bisect_left(rewriter.mentions, edge, key=lambda mention: mention.span.start_char)
            for edge in (start, end)
        )
        namings = {
            mention: naming
            for mention in rewriter.mentions[first:past]
            if mention.span.end_char <= end and (naming := namer.sure_name(mention))
            if namer.says_name(mention, naming) or self._trusts(mention, naming)
        }
        # A mention that names its entity, such as "Mia" in "Mia's firm", must not be replaced.
        saying = [
            mention for mention, naming in namings.items() if namer.says_name(mention, naming)
        ]
        named = {namer.entities[mention] for mention in saying}
        kept = sorted(mention.head.i for mention in saying)
        for in_place in (True, False):
            for mention, naming in namings.items():
                entity = namer.entities[mention]
                if entity in named or draft.has_replaced(mention):
                    continue
                if not self._helps(mention, naming) or rewriter.stays(mention, naming):
                    continue
                if in_place and (
                    _holds(mention, kept) or not rewriter.is_replaceable(mention, naming)
                ):
                    continue
                if (draft.replace if in_place else draft.bracket)(mention, naming):
                    named |= {entity, *naming.includes}
        return draft, namings

    def _listed(self, namings: dict[Mention, Naming]) -> tuple[ChunkEntity, ...]:
        """Where weak links part a cluster, a part with a proper name stands for it."""
        best: dict[Cluster, Name] = {}
        for mention, naming in namings.items():
            name = naming.name
            if (
                not name.phrase.proper
                and name.text.split()[0] in self.namer.grammar.lexicon.pronouns
            ):
                continue  # "his team" and "this model" name nothing in an index
            known = best.get(mention.cluster)
            if known is None or name.phrase.proper > known.phrase.proper:
                best[mention.cluster] = name
        return tuple(ChunkEntity(c.id, name.text, c.type, c.entity_id) for c, name in best.items())

    def _trusts(self, mention: Mention, naming: Naming) -> bool:
        """Whether the chunk is taken to mention the entity here."""
        namer, source = self.namer, self.namer.source
        if mention.type == "noun" and (not self.nominals or self._has_rival(mention, naming)):
            return False
        if mention.is_nominal:  # Authors are linked wrongly more often than not.
            is_author = is_cited(mention, source) or is_cited(naming.mention, source)
            return not (is_author or renames(mention, naming, namer))
        if mention.type == "pronoun" and namer.grammar.is_speaker_pronoun(mention.head):
            return self.speakers and self._is_participant(mention, naming)
        return mention.is_pronoun

    def _helps(self, mention: Mention, naming: Naming) -> bool:
        """Whether the name tells the chunk's reader more than the mention does."""
        if not mention.is_nominal:
            return True
        own, full = self.namer.phrase(mention), naming.name.phrase
        if not self.nominals or is_predicate(mention) or self._is_indefinite(mention):
            return False
        if full.proper or naming.includes or own is None:
            return True
        grammar, known = self.namer.grammar, set(self.namer.words(own))
        first = full.tokens[0]
        if any(token.lower_ in grammar.lexicon.pronouns - known for token in full.tokens) or (
            grammar.uses_brackets and grammar.is_possessive(first, self.namer.source)
        ):
            return False  # "their party" for "our party"
        if any(t.pos_ == "ADP" and t.lower_ not in grammar.lexicon.genitives for t in full.tokens):
            return False  # Where it was once is not where it is now.
        return bool(self.namer.forms.added_nouns(full, own))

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
            if token.ent_type_ == kind and is_subject(token):
                named = namer.source.entity(token) or [token]
                return words.isdisjoint(own.lower_ for own in named)
        return False


def _holds(mention: Mention, heads: list[int]) -> bool:
    start, end = mention.span.start, mention.span.end
    return mention.is_nominal and bisect_left(heads, start) < bisect_left(heads, end)
