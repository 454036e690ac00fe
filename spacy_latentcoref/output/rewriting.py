"""Decides which mentions of a document to rewrite."""

import re

from spacy_latentcoref.entities.record.clusters import Cluster, Mention, text_order
from spacy_latentcoref.entities.record.naming import Entity, Namer, Naming
from spacy_latentcoref.languages.context import is_subject, is_word
from spacy_latentcoref.output import descriptions
from spacy_latentcoref.output.draft import Draft
from spacy_latentcoref.output.verbatim import introduces
from spacy_latentcoref.text.facts import DocFacts

# For weights that carry no threshold of their own.
DEFAULT_THRESHOLD = 0.3
# In tokens: how near a name makes a clitic that doubles it plain enough, and the longest aside.
_DOUBLED, _REACH = 3, 60
# In tokens: how soon after its name a verb needs no subject, as in "told Ana to come".
_CONTROLLED = 5
# A possessive that opens an apposition is not the name's before it: "Eric Chu, her rival,".
_APPOSED = re.compile(r", \w+(?: [\w-]+){1,3}[,.]")
# Between a phrase that opens its sentence and a pronoun that only takes it up.
_ASIDE = re.compile(r"(?:[(（][^()（）]*[)）])?\s?[,،]?")


class Rewriter:
    def __init__(self, source: DocFacts, clusters: list[Cluster], threshold: float) -> None:
        self.source, self.grammar = source, source.grammar
        self.namer = Namer(source, clusters, threshold)
        # A subject that is written after its verb also follows the verb's attached pronoun.
        self.mentions = sorted(self.namer.entities, key=lambda m: (*text_order(m), m.type))

    def draft(self, nominals: bool, first_in_sentence: bool, brackets: bool) -> Draft:
        draft = Draft(self.namer, 0, len(self.source.text))
        named: set[tuple[Entity, int]] = set()
        subject: tuple[Entity | None, int] = (None, -1)
        for mention in self.mentions:
            entity, sentence = self.namer.entities[mention], self.source.sentence(mention.head)
            is_known = first_in_sentence and (entity, sentence) in named
            if self.grammar.uses_brackets and not brackets:
                is_known |= self._is_plain(mention, subject == (entity, sentence))
                if self._may_be_subject(mention, subject[1] != sentence):
                    subject = entity, sentence
            if is_known or draft.has_replaced(mention):
                continue
            if not mention.is_pronoun:
                named.add((entity, sentence))
            naming = self.namer.sure_name(mention) if nominals or mention.is_pronoun else None
            if (
                not naming
                or not self.is_replaceable(mention, naming)
                or self.stays(mention, naming)
            ):
                continue
            if not brackets and draft.replace(mention, naming):
                if mention.type == "pronoun" and not self._owns(mention):
                    subject = entity, sentence
            elif not ((brackets or self.grammar.uses_brackets) and draft.bracket(mention, naming)):
                continue
            named.update((other, sentence) for other in (entity, *naming.includes))
        return draft

    def is_replaceable(self, mention: Mention, naming: Naming) -> bool:
        if mention.is_nominal:
            return descriptions.is_replaceable(mention, naming, self.namer)
        is_third = mention.type == "pronoun" and self.grammar.is_third_person(mention.head)
        return is_third or mention.is_hosted

    def stays(self, mention: Mention, naming: Naming) -> bool:
        """Whether even a name in brackets would falsify the text."""
        if mention.is_nominal:
            return descriptions.stays(mention, naming, self.namer)
        return introduces(mention, naming.name.text, self.source)

    def _may_be_subject(self, mention: Mention, is_first: bool) -> bool:
        """Without a parse, a sentence's first phrase is taken for its subject."""
        if mention.is_hosted:
            return mention.type == "dropped"
        if self.source.parsed:
            return is_subject(mention.head)
        return is_first and mention.type != "pronoun"

    def _is_plain(self, mention: Mention, follows_own_subject: bool) -> bool:
        """Whether an anaphor only takes up a subject, or doubles a phrase right beside it."""
        if mention.type == "dropped" and follows_own_subject:
            return True
        if not mention.is_pronoun:
            return False
        span = mention.span
        if mention.type == "pronoun" and self._owns(mention):
            ends = (other.span.end_char for other in mention.neighbours() if other.is_nominal)
            comma = span.start_char - len(", ")
            return comma in ends and bool(_APPOSED.match(self.source.text, comma))
        for other in mention.neighbours():
            if self.source.sentence(other.head) != self.source.sentence(mention.head):
                continue
            first, second = sorted((span, other.span), key=lambda one: one.start)
            between = self.source.doc[first.end : second.start]
            if other.is_nominal and first.end <= second.start:
                is_dropped = mention.type == "dropped"
                most = _DOUBLED if other.span == second else _CONTROLLED * is_dropped
                if len(between) <= most and all(map(is_word, between)):
                    return True
                if self.source.opens_sentence(first[0]) and _ASIDE.fullmatch(between[:_REACH].text):
                    return True
            elif mention.type == "dropped" and other.span.end == span.start:
                return True  # a clitic has just said who
        return False

    def _owns(self, pronoun: Mention) -> bool:
        return self.grammar.is_possessive(pronoun.head, self.source)
