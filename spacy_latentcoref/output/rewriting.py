"""Decides which mentions to rewrite, for a whole document or for a chunk of it."""

import re
from bisect import bisect_left
from dataclasses import replace

from spacy_latentcoref.entities.record.clusters import Cluster, Mention, text_order
from spacy_latentcoref.entities.record.naming import Entity, Namer, Naming, is_predicate
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import has_child, is_word, role
from spacy_latentcoref.languages.grammar import Change, Grammar, Name, Phrase
from spacy_latentcoref.output.additions import Additions
from spacy_latentcoref.output.confidence import chain_confidences
from spacy_latentcoref.output.edits import Chunk, ChunkEntity, ResolvedText, apply_changes
from spacy_latentcoref.output.verbatim import introduces, is_cited, is_verbatim
from spacy_latentcoref.text.facts import DocFacts

# For weights that carry no threshold of their own.
DEFAULT_THRESHOLD = 0.3
_CLITIC = re.compile(r"(?:(?<=\w['’])\w+)?(?:['’]\w+)*")
_ANAPHORS = ("pronoun", "attached", "dropped")
_DESCRIBING = ("ADJ", "ADV", "VERB")
# In tokens: how near a name makes a clitic that doubles it plain enough.
_DOUBLED = 3
_LONGEST, _REACH = 12, 60
# Between a phrase that opens its sentence and a pronoun that only takes it up.
_ASIDE = re.compile(r"(?:[(（][^()（）]*[)）])?\s?[,،]?")
_CLAUSE = re.compile(r"[\w《》·]*\Z")


class _Draft:
    """Changes to a range of the text that do not overlap."""

    def __init__(self, source: DocFacts, start: int, end: int) -> None:
        self._source, self.start, self.end = source, start, end
        self.changes: list[tuple[Change, int]] = []
        self.namings: dict[Mention, Naming] = {}
        self._taken: set[int] = set()

    def add(self, changes: list[Change], mention: Mention) -> bool:
        """Take the mention's change and those that follow from it, unless one is in the way."""
        if not changes or not self._holds(changes[0]):
            return False
        changes = [change for change in changes if self._holds(change)]
        if not all(self._source.can_change(start, end) for start, end, _ in changes):
            return False
        # In half steps, so that an insertion can touch a replacement but not stand inside it.
        places = {
            place
            for start, end, _ in changes
            for place in (range(2 * start + 1, 2 * end) if end > start else [2 * start])
        }
        inserts = changes[0].start == changes[0].end
        if places & self._taken and not (inserts and 2 * changes[0].start + 1 not in self._taken):
            return False
        self._taken |= places
        self.changes += [(change, mention.cluster.id) for change in changes]
        return True

    def replaced(self, mention: Mention) -> bool:
        is_hosted = mention.type in ("attached", "dropped")
        return not is_hosted and 2 * mention.head.idx + 1 in self._taken

    def _holds(self, change: Change) -> bool:
        return self.start <= change.start and change.end <= self.end


class Rewriter:
    def __init__(
        self, source: DocFacts, grammar: Grammar, clusters: list[Cluster], threshold: float
    ) -> None:
        self.source, self.grammar, self.threshold = source, grammar, threshold
        self._chains: dict[tuple[Entity, Mention], dict[Mention, float]] = {}
        self.namer = Namer(source, clusters, threshold)
        self._cited: dict[int, Naming] = {}
        # A subject that is written after its verb also follows the verb's attached pronoun.
        self.mentions = sorted(self.namer.entities, key=lambda m: (*text_order(m), m.type))
        self._starts = [mention.span.start_char for mention in self.mentions]

    def resolve(self, nominals: bool, first_in_sentence: bool, brackets: bool) -> ResolvedText:
        draft = self.draft(nominals, first_in_sentence, brackets)
        return apply_changes(self.source.text, draft.start, draft.end, draft.changes)

    def draft(self, nominals: bool, first_in_sentence: bool, brackets: bool) -> _Draft:
        draft = _Draft(self.source, 0, len(self.source.text))
        named: set[tuple[Entity, int]] = set()
        subject: tuple[Entity | None, int] = (None, -1)
        for mention in self.mentions:
            entity, is_anaphor = self.namer.entities[mention], mention.type in _ANAPHORS
            sentence = self.source.sentence(mention.head)
            is_known = first_in_sentence and (entity, sentence) in named
            if self.grammar.uses_brackets and not brackets:
                is_known |= self._is_plain(mention, subject == (entity, sentence))
                if self._may_be_subject(mention, subject[1] != sentence):
                    subject = entity, sentence
            if is_known or draft.replaced(mention):
                continue
            if not is_anaphor:
                named.add((entity, sentence))
            naming = self._naming(mention) if nominals or is_anaphor else None
            if (
                naming
                and self._is_replaceable(mention, naming)
                and not self._stays(mention, naming)
            ):
                is_written = not brackets and draft.add(self._replacement(mention, naming), mention)
                if is_written and mention.type == "pronoun" and not self._owns(mention):
                    subject = entity, sentence
                if not is_written and (brackets or self.grammar.uses_brackets):
                    is_written = draft.add(self._brackets(mention, naming), mention)
                if is_written:
                    named.update((other, sentence) for other in (entity, *naming.includes))
                    draft.namings[mention] = naming
        return draft

    def _may_be_subject(self, mention: Mention, is_first: bool) -> bool:
        """Without a parse, a sentence's first phrase is taken for its subject."""
        if mention.type in ("attached", "dropped"):
            return mention.type == "dropped"
        if self.source.parsed:
            return role(mention.head) in (roles.SUBJECT, roles.PASSIVE_SUBJECT)
        return is_first and mention.type != "pronoun"

    def _is_plain(self, mention: Mention, follows_own_subject: bool) -> bool:
        """Whether an anaphor only takes up a subject, or doubles a phrase right beside it."""
        if mention.type == "dropped" and follows_own_subject:
            return True
        if mention.type not in _ANAPHORS or (mention.type == "pronoun" and self._owns(mention)):
            return False
        own, span = mention.cluster.mentions, mention.span
        place = bisect_left(own, text_order(mention), key=text_order)
        for other in own[max(place - 1, 0) : place + 2]:
            first, second = sorted((span, other.span), key=lambda one: one.start)
            between = self.source.doc[first.end : second.start]
            if other.type in ("name", "noun") and first.end <= second.start:
                if len(between) <= _DOUBLED * (other.span == second) and all(map(is_word, between)):
                    return True
                if self.source.opens_sentence(first[0]) and _ASIDE.fullmatch(between[:_REACH].text):
                    return True
            elif mention.type == "dropped" and other.span.end == span.start:
                return True  # a clitic has just said who
        return False

    def _owns(self, pronoun: Mention) -> bool:
        return self.grammar.is_possessive(pronoun.head, self.source)

    def chunk(self, start: int, end: int, nominals: bool, speakers: bool) -> Chunk:
        draft, namings = self.draft_chunk(start, end, nominals, speakers)
        resolved = apply_changes(self.source.text, start, end, draft.changes)
        return Chunk(resolved.text, resolved.edits, start, end, self._listed(namings))

    def draft_chunk(
        self, start: int, end: int, nominals: bool, speakers: bool
    ) -> tuple[_Draft, dict[Mention, Naming]]:
        """Name each entity once: in place of a mention if grammar allows, or else in brackets."""
        additions = Additions(self.namer, nominals, speakers)
        inside = self.mentions[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        namings = {
            mention: naming
            for mention in inside
            if mention.span.end_char <= end
            and (naming := self._naming(mention))
            and (self._says_name(mention, naming) or additions.trusts(mention, naming))
        }
        draft = _Draft(self.source, start, end)
        # A mention that names its entity, such as "Mia" in "Mia's firm", must not be replaced.
        naming_mentions = [m for m, naming in namings.items() if self._says_name(m, naming)]
        named = {self.namer.entities[mention] for mention in naming_mentions}
        kept = sorted(mention.head.i for mention in naming_mentions)
        for brackets in (False, True):
            for mention, naming in namings.items():
                entity = self.namer.entities[mention]
                if (
                    entity in named
                    or draft.replaced(mention)
                    or not additions.helps(mention, naming)
                    or self._stays(mention, naming)
                ):
                    continue
                if brackets:
                    changes = self._brackets(mention, naming, end)
                elif self._is_replaceable(mention, naming) and not _touches(mention, kept):
                    changes = self._replacement(mention, naming)
                else:
                    continue
                if draft.add(changes, mention):
                    named |= {entity, *naming.includes}
                    draft.namings[mention] = naming
        return draft, namings

    def _naming(self, mention: Mention) -> Naming | None:
        naming = self.namer.name(self.namer.entities[mention], mention.head)
        if naming is None or self.confidence(mention, naming) < self.threshold:
            return None
        if id(naming) not in self._cited:  # The namer keeps each one alive.
            self._cited[id(naming)] = replace(naming, name=self.grammar.cite(naming.name))
        return self._cited[id(naming)]

    def confidence(self, mention: Mention, naming: Naming) -> float:
        """The probability that this name is right for the mention."""
        entity = self.namer.entities[mention]
        if (entity, naming.mention) not in self._chains:

            def says_name(own: Mention) -> bool:
                return own is naming.mention or (
                    not naming.members and self._says_name(own, naming)
                )

            self._chains[entity, naming.mention] = chain_confidences(entity.mentions, says_name)
        own = self._chains[entity, naming.mention][mention]
        return own * (mention.cluster.members_probability or 1.0) if naming.members else own

    def _says_name(self, mention: Mention, naming: Naming) -> bool:
        """Whether the mention tells as much as the entity's name would."""
        if mention.type in _ANAPHORS:
            return False
        phrase = self.namer.phrase(mention)
        if mention is naming.mention:
            return True
        return phrase is not None and self._words(phrase) >= self._words(naming.name.phrase)

    def _words(self, phrase: Phrase) -> set[str]:
        return set(self.namer.words(phrase))

    def _stays(self, mention: Mention, naming: Naming) -> bool:
        """Whether even a name in brackets would falsify the text."""
        if mention.type in ("name", "noun"):
            own = self.namer.phrase(mention)
            if own and (_repeats(own, naming.name, self.source) or _narrows(own, naming.name)):
                return True
            renames = Additions(self.namer, True, True).renames(mention, naming)
            return (
                renames
                or is_cited(naming.mention, self.source)
                or is_verbatim(mention, self.source)
            )
        return introduces(mention, naming.name.text, self.source)

    def _is_replaceable(self, mention: Mention, naming: Naming) -> bool:
        if mention.type in _ANAPHORS:
            return mention.type != "pronoun" or self.grammar.is_third_person(mention.head)
        if mention.type == "verb" or self._says_name(mention, naming) or is_predicate(mention):
            return False
        own = self.namer.phrase(mention)
        if own is None or not self.namer.tells_more(naming.name.phrase, own):
            return False
        # An apposition stands beside the name already.
        around = role(mention.head) == roles.APPOSITION or has_child(mention.head, roles.APPOSITION)
        source = naming.mention.span
        overlaps = source.start < mention.span.end and mention.span.start < source.end
        return not (around or overlaps or role(mention.head) == roles.VOCATIVE)

    def _replacement(self, mention: Mention, naming: Naming) -> list[Change]:
        if mention.type == "pronoun":
            return self.grammar.replace_pronoun(mention.head, naming.name, self.source)
        if mention.type == "dropped":
            return self.grammar.add_subject(mention.head, naming.name, self.source)
        phrase = None if mention.type == "attached" else self.namer.phrase(mention)
        if phrase is None:
            return []
        return self.grammar.replace_noun(mention.span, phrase, naming.name, self.source)

    def _brackets(self, mention: Mention, naming: Naming, limit: int | None = None) -> list[Change]:
        end, text, name = mention.span.end_char, self.source.text, naming.name.text
        if mention.type not in ("attached", "dropped") and _letters(name) in _letters(
            mention.span[:_LONGEST].text
        ):
            return []
        if mention.type in ("name", "noun") and (own := self.namer.phrase(mention)):
            last = own.tokens[-1]
            # After "the man who met Tom", a name would seem to be Tom's.
            if any(t.pos_ in ("VERB", "AUX") for t in last.doc[last.i + 1 : mention.span.end]):
                end = last.idx + len(last)
        if not self.source.has_spaces:
            if mention.type == "dropped":
                # Its host may be only the start of the verb, and before that stands an agent.
                start = mention.span.start_char
                end = start - len(_CLAUSE.findall(text, max(start - _REACH, 0), start)[0])
            return [Change(end, end, f"[{name}]")]
        if clitic := _CLITIC.match(text, end, len(text) if limit is None else limit):
            end = clitic.end()
        return [Change(end, end, f" [{name}]")]

    def _listed(self, namings: dict[Mention, Naming]) -> tuple[ChunkEntity, ...]:
        """Where weak links part a cluster, a part with a proper name stands for it."""
        best: dict[Cluster, Name] = {}
        for mention, naming in namings.items():
            name = naming.name
            if not name.phrase.proper and name.text.split()[0] in self.grammar.lexicon.pronouns:
                continue  # "his team" and "this model" name nothing in an index
            known = best.get(mention.cluster)
            if known is None or name.phrase.proper > known.phrase.proper:
                best[mention.cluster] = name
        return tuple(ChunkEntity(c.id, name.text, c.type, c.entity_id) for c, name in best.items())


def _repeats(own: Phrase, name: Name, source: DocFacts) -> bool:
    """Whether the name ends in what follows the phrase already: "its office at Kiel at Ulm"."""
    following = next(source.after(own.tokens[-1]), None)
    added = {token.lower_ for token in name.phrase.tokens if token.i >= name.phrase.head.i}
    return following is not None and is_word(following) and following.lower_ in added


def _narrows(own: Phrase, name: Name) -> bool:
    """Whether it only adds adjectives to a name: "the amended Lease" is not "the Lease"."""
    known = {token.lower_ for token in own.tokens}
    added = [t for t in name.phrase.tokens if t.lower_ not in known and t.pos_ != "DET"]
    return own.proper and bool(added) and all(t.is_lower and t.pos_ in _DESCRIBING for t in added)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _touches(mention: Mention, heads: list[int]) -> bool:
    start, end = mention.span.start, mention.span.end
    return mention.type not in _ANAPHORS and bisect_left(heads, start) < bisect_left(heads, end)
