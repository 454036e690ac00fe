"""Chooses what to call each entity, and spells that out for a given place in the text."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from spacy.tokens import Token

from spacy_latentcoref.entities.record.clusters import Cluster, Mention, text_order
from spacy_latentcoref.entities.record.edges import around_head, bare, paired
from spacy_latentcoref.entities.record.forms import Form, Forms
from spacy_latentcoref.entities.record.links import Links
from spacy_latentcoref.entities.record.phrases import Phrases
from spacy_latentcoref.entities.record.traits import SEXED
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import AMOUNTS, end_of, has_child, is_listed, role
from spacy_latentcoref.languages.grammar import Name, Phrase
from spacy_latentcoref.languages.names import name_words
from spacy_latentcoref.text.facts import DocFacts, Voice

# These bound the work for an entity, however many mentions it has.
_DEEPEST_NESTING = 3
_MOST_CANDIDATES = 4
# A lower-case name this much rarer than the descriptions is a noun that the tagger mistook.
_MISTAGGED = 3


@dataclass(eq=False)
class Entity:
    """The part of a cluster that confident links hold together."""

    cluster: Cluster
    mentions: list[Mention]
    heads: set[int]
    person: bool  # "he" or "she" refers to it
    forms: dict[bool, list[Form]] = field(default_factory=dict)  # proper ones, and others
    # The head words of its phrases like "the goods".
    pointed_at: set[str] = field(default_factory=set)

    @property
    def is_personal(self) -> bool:
        return self.person or self.cluster.is_one_person


@dataclass
class Naming:
    name: Name
    mention: Mention
    # Other entities whose names stand in this one, as Mia's does in "Mia's key".
    includes: set[Entity]
    members: list["Naming"] = field(default_factory=list)  # of a plural that is named by them


class Namer:
    def __init__(self, source: DocFacts, clusters: list[Cluster], threshold: float) -> None:
        self.source, self.grammar, self._threshold = source, source.grammar, threshold
        self._phrases, self.forms = Phrases(source), Forms(source)
        self.words = self.forms.words
        self._links = Links(source, self._phrases, self.forms)
        self.entities: dict[Mention, Entity] = {}
        for cluster in clusters:
            for part in self._links.parts(cluster.mentions, threshold):
                self._add(cluster, part)
        self._pronouns = {m.head.i: m for m in self.entities if m.type == "pronoun"}
        self._namings: dict[tuple[Entity, Voice | None, bool, int], Naming | None] = {}
        self._chains: dict[tuple[Entity, Mention], dict[Mention, float]] = {}

    def phrase(self, mention: Mention) -> Phrase | None:
        return self._phrases.of(mention, self.entities[mention].person)

    def name(self, entity: Entity, place: Token | None = None, rank: int = 0) -> Naming | None:
        """`place` decides whether "my uncle" can be said there, and whether the name has to take a
        possessive ending. None takes it as it stands. The best name has the `rank` 0."""
        voice, owns = None, place is not None and self._owns(place)
        if place is not None and self._has_speaker_pronouns:
            voice = self.source.voice(place)
        if (key := (entity, voice, owns, rank)) not in self._namings:
            naming = next(islice(self._names(entity, voice, (), owns), rank, None), None)
            if naming:
                naming.name = self.grammar.cite(naming.name)
            self._namings[key] = naming
        return self._namings[key]

    def sure_name(self, mention: Mention) -> Naming | None:
        """The best that is sure enough. A pronoun may get a nearer wording than its entity's."""
        for rank in range(_MOST_CANDIDATES if mention.is_pronoun else 1):
            naming = self.name(self.entities[mention], mention.head, rank)
            if naming and self.confidence(mention, naming) >= self._threshold:
                return None if self._is_vague(naming.name.phrase, mention.cluster) else naming
        return None

    def confidence(self, mention: Mention, naming: Naming) -> float:
        """The probability that this name is right for the mention."""
        entity = self.entities[mention]
        if (key := (entity, naming.mention)) not in self._chains:
            saying = {naming.mention, *(m for m in entity.mentions if self.says_name(m, naming))}
            self._chains[key] = self._links.confidences(entity.mentions, saying)
        own = self._chains[key][mention]
        return own * (mention.cluster.members_probability or 1.0) if naming.members else own

    def aliases(self, entity: Entity) -> list[str]:
        """Its proper names, most used first."""
        gender = entity.cluster.gender if entity.cluster.gender in SEXED else None
        forms = self.forms.aliases(self._count(entity, proper=True), entity.is_personal, gender)
        namings = (self._spell(form.mention, form.phrase, None, (entity,)) for form in forms)
        return list(dict.fromkeys(naming.name.text for naming in namings if naming))

    def says_name(self, mention: Mention, naming: Naming) -> bool:
        """Whether the mention tells as much as the entity's name would."""
        own = None if mention.is_pronoun else self.phrase(mention)
        has_words = own is not None and {*self.words(own)} >= {*self.words(naming.name.phrase)}
        return has_words or (mention is naming.mention and not mention.is_pronoun)

    @cached_property
    def _has_speaker_pronouns(self) -> bool:
        """Most texts have no "my uncle", and need no search for their speakers."""
        return any(
            token.lower_ in self.grammar.lexicon.speaker_pronouns
            for mention in self.entities
            if not mention.is_pronoun
            for token in around_head(mention.span, mention.head)
        )

    def _add(self, cluster: Cluster, mentions: list[Mention]) -> None:
        gendered = self.grammar.lexicon.gendered_pronouns
        person = (cluster.type == "person" and cluster.gender in SEXED) or any(
            mention.type == "pronoun" and is_listed(mention.head, gendered) for mention in mentions
        )
        entity = Entity(cluster, mentions, {mention.head.i for mention in mentions}, person)
        pointers = self.grammar.lexicon.pointers
        entity.pointed_at = {m.head.lower_ for m in mentions if m.span[0].lower_ in pointers}
        self.entities.update(dict.fromkeys(mentions, entity))

    def _is_vague(self, phrase: Phrase, cluster: Cluster) -> bool:
        """As "the machine" is, where only a weak link parts it from "the Orbit Pro"."""
        named, words = cluster.representative, self.words(phrase)
        is_plain = len(words) == 1 < len(phrase.tokens) and not phrase.proper
        if not (is_plain and named and cluster.type != "person" and (full := self.phrase(named))):
            return False
        return words[0] not in self.words(full) and (full.proper or self.forms.is_labelled(full))

    def _owns(self, place: Token) -> bool:
        if self.grammar.uses_brackets:
            return False
        if place.i in self._pronouns:
            return self.grammar.is_possessive(place, self.source)
        return role(place) == roles.POSSESSOR

    def _count(self, entity: Entity, proper: bool) -> list[Form]:
        if proper not in entity.forms:
            entity.forms[proper] = self.forms.count(
                (mention, phrase)
                for mention in entity.mentions
                if mention.is_nominal and (phrase := self.phrase(mention))
                if phrase.proper == proper and (proper or not _is_said_of(mention, entity))
            )
        return entity.forms[proper]

    def _candidates(self, entity: Entity) -> Iterator[Form]:
        """The best proper name, then the best noun phrases."""
        names = self._count(entity, proper=True)
        cased = [f for f in names if not (f.phrase.head.is_lower and f.phrase.head.is_alpha)]
        if cased != names and _MISTAGGED * _uses(names) < _uses(self._count(entity, proper=False)):
            names = cased
        if names:
            yield (best := self.forms.name(names, entity.is_personal))
            yield from (form for form in names if {*form.words} < {*best.words})
        yield from self.forms.nouns(self._count(entity, proper=False))[:_MOST_CANDIDATES]

    def _names(
        self, entity: Entity, voice: Voice | None, outer: tuple[Entity, ...], owns: bool = False
    ) -> Iterator[Naming]:
        cluster, inner = entity.cluster, (*outer, entity)
        if self._stands_for_members(entity) and len(outer) < _DEEPEST_NESTING:
            yield from filter(None, [self._name_members(entity, voice, inner)])
        for form in self._candidates(entity):
            phrase = self._phrases.as_owner(form.phrase) if owns else form.phrase
            phrase = phrase._replace(is_particular=phrase.head.lower_ in entity.pointed_at)
            if naming := self._spell(form.mention, phrase, voice, inner):
                if cluster.given_name and (phrase.proper or len(cluster) == len(entity.mentions)):
                    naming.name = naming.name._replace(text=cluster.given_name)
                yield naming

    def _stands_for_members(self, entity: Entity) -> bool:
        """Whether this is a "they" for several entities, with no words of its own."""
        cluster = entity.cluster
        if not cluster.members or entity.mentions[0] is not cluster[0]:
            return False
        probability = cluster.members_probability
        is_sure = probability is None or probability >= self._threshold
        return is_sure and not any(self._candidates(entity))

    def _name_members(
        self, entity: Entity, voice: Voice | None, outer: tuple[Entity, ...]
    ) -> Naming | None:
        first, namings, includes = entity.mentions[0], [], set()
        for member in first.cluster.members:
            nearest = max(bisect_left(member.mentions, text_order(first), key=text_order) - 1, 0)
            own = self.entities[member[nearest]]
            naming = None if own in outer else next(self._names(own, voice, outer), None)
            if naming is None:
                return None
            namings.append(naming)
            includes |= {own, *naming.includes}
        texts = [naming.name.text for naming in namings]
        if len(set(texts)) < max(len(texts), 2):
            return None
        phrases = [naming.name.phrase for naming in namings]
        tokens = [token for phrase in phrases for token in phrase.tokens]
        phrase = Phrase(tokens, phrases[0].head, phrases[-1].proper, coordinated=True)
        return Naming(
            Name(self.grammar.enumerate(texts), phrase, entity.heads), first, includes, namings
        )

    def _spell(
        self,
        mention: Mention,
        phrase: Phrase,
        voice: Voice | None,
        outer: tuple[Entity, ...],
    ) -> Naming | None:
        definite = self.grammar.refer_back(phrase)
        if definite is None:
            return None
        article, tokens = definite
        text, includes, previous = article, set(), None
        for token in tokens:
            word = bare(self._mid_sentence(token, phrase, outer[-1]))
            if is_listed(token, self.grammar.lexicon.pronouns) and not self._is_noun(token):
                inner = self._inner_pronoun(token, word, text, voice, outer)
                if inner is None:
                    return None
                word = inner[0]
                includes |= inner[1]
            gap = previous is None or previous.whitespace_ or previous.i + 1 < token.i
            if previous is not None and (whole := self.source.mended(previous, token)):
                text, word, gap = text[:-1], whole[len(previous) - 1 :], False
            text += " " + word if text and gap and token.text != "," else word
            previous = token
        text = paired(text, self.source.text, end_of(phrase.tokens[-1]))
        return Naming(Name(text, phrase, outer[-1].heads), mention, includes)

    def _inner_pronoun(
        self, token: Token, word: str, before: str, voice: Voice | None, outer: tuple[Entity, ...]
    ) -> tuple[str, set[Entity]] | None:
        """What a pronoun inside a name becomes; None if the name cannot be used with it."""
        grammar, source = self.grammar, self.source
        if token.lower_ in grammar.lexicon.speaker_pronouns:
            if voice is None or voice == source.voice(token):
                return word, set()
            can_stay = False
        elif grammar.is_third_person(token):
            can_stay = grammar.is_possessive(token, source) and not self._is_beyond(token, outer)
        else:
            return word, set()
        mention = self._pronouns.get(token.i)
        if mention and not self._is_beyond(token, outer):
            entity = self.entities[mention]
            naming = next(self._names(entity, voice, outer, self._owns(token)), None)
            if naming and can_stay and " " in naming.name.text and naming.name.text in before:
                return word, set()  # Once is enough for a long name: "Ida Lund and her son".
            if naming and (changes := grammar.replace_pronoun(token, naming.name, source)):
                # The change has the capitals of its own place; the name's own are wanted.
                text = changes[0].text.lower().replace(naming.name.text.lower(), naming.name.text)
                return text, {entity, *naming.includes}
            can_stay = can_stay and not any(self._candidates(entity))
        return (word, set()) if can_stay else None

    def _is_noun(self, token: Token) -> bool:
        """As in "the mine" or "the US". Taggers also take shouted pronouns for nouns."""
        return token.pos_ in ("NOUN", "PROPN") and token.i not in self._pronouns

    def _is_beyond(self, token: Token, outer: tuple[Entity, ...]) -> bool:
        """Whether naming this pronoun would go round in a circle, or on for too long."""
        mention = self._pronouns.get(token.i)
        return mention is not None and (
            self.entities[mention] in outer or len(outer) > _DEEPEST_NESTING
        )

    def _mid_sentence(self, token: Token, phrase: Phrase, entity: Entity) -> str:
        """The word without the capitals that it owes to its place."""
        lexicon, source = self.grammar.lexicon, self.source
        if token.text == token.lower_ or token.text in lexicon.always_capitalised:
            return token.text
        word = token.lower_
        is_acronym = token.is_upper and token.i not in self._pronouns  # "US", "WHO"
        is_acronym &= self._is_noun(token) or not source.shouts(token)
        grammatical = word in lexicon.determiners or token.pos_ == "DET"
        grammatical |= word in lexicon.pronouns and not is_acronym
        grammatical |= word in lexicon.possessive_markers
        grammatical |= not (token.pos or phrase.proper) and word in name_words(token.lang_).articles
        if source.shouts(token):
            grammatical |= token.lower_ in lexicon.prepositions | lexicon.coordinators
            common = len(phrase.tokens) == 2 and phrase.tokens[0].lower_ in lexicon.determiners
            if grammatical or common or not phrase.proper:
                return token.lower_
            return token.text.title() if len(token) > 3 else token.text
        if token != phrase.tokens[0] or not source.opens_sentence(token):
            return token.text
        following = next(source.after(token), token)
        if len(token) == 1 and (
            following.lower_ in lexicon.coordinators or following.text in ",#+"
        ):
            return token.text  # a label, as in "A and B"
        if grammatical:
            return token.lower_
        if following.text == ":" and len(phrase.tokens) == 1:
            return token.text  # a speaker's label
        if not token.is_title or not lexicon.determiners:
            return token.text
        is_lower = word in source.lower_case_words and token.text not in source.capitalised_words
        is_named = entity.person or entity.cluster.type in ("organisation", "place")
        if is_lower and len(phrase.tokens) == 1 and not is_named:
            return word  # The text writes "files" and "tar", whatever the tagger makes of these.
        if phrase.proper or (following.is_title and following in phrase.tokens):
            return token.text
        if token.like_num:
            return token.lower_
        is_tagged = token.pos_ == "PROPN" or (token.ent_type and token.ent_type_ not in AMOUNTS)
        if is_tagged or self._is_defined_term(token, phrase):
            return token.text
        # Taggers take rare names for nouns and verbs, and "tessel" is worse than "Water".
        owner = following.lower_ in lexicon.possessive_markers
        if token.pos_ and token != phrase.head and not owner:
            return token.lower_
        known = self.grammar.is_common_noun(token) or token.lower_ in source.lower_case_words
        return token.lower_ if known else token.text

    def _is_defined_term(self, token: Token, phrase: Phrase) -> bool:
        """As "Supplier" and "Confidential Information" are in a contract."""
        if not all(word.is_title for word in phrase.tokens):
            return False
        if len(phrase.tokens) > 1 or self.grammar.needs_article(token):
            return True
        source = self.source
        return (
            token.text in source.capitalised_words and token.lower_ not in source.lower_case_words
        )


def _uses(forms: list[Form]) -> int:
    return sum(form.count for form in forms)


def _is_said_of(mention: Mention, entity: Entity) -> bool:
    """A predicate introduces its entity, unless its subject is a mention of that already."""
    clause = mention.head.head if role(mention.head) == roles.PREDICATE else mention.head
    return is_predicate(mention) and any(
        token.i in entity.heads for token in (clause, *clause.children) if token != mention.head
    )


def is_predicate(mention: Mention) -> bool:
    """Whether the mention says what something is, as in "She is a sculptor"."""
    head = mention.head
    if role(head) == roles.PREDICATE:
        return not has_child(head.head, roles.EXPLETIVE)
    return has_child(head, roles.COPULA)
