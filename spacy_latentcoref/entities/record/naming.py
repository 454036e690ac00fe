"""Chooses what to call each entity, and spells that out for a given place in the text."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from spacy.tokens import Token

from spacy_latentcoref.entities.record.clusters import Cluster, Mention, text_order
from spacy_latentcoref.entities.record.forms import Chooser, Form, count_forms, words_of
from spacy_latentcoref.entities.record.phrases import around_head, shorten
from spacy_latentcoref.entities.record.tidying import bare
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import has_child, is_listed, role
from spacy_latentcoref.languages.grammar import Grammar, Name, Phrase
from spacy_latentcoref.text.facts import DocFacts, Voice

# These bound the work for an entity, however many mentions it has.
_DEEPEST_NESTING = 3
_MOST_CANDIDATES = 4
# A lower-case name this much rarer than the descriptions is a noun that the tagger mistook.
_MISTAGGED = 3
_SEXED = ("masculine", "feminine")
_UNNAMED_ENTITIES = ("", "DATE", "TIME", "ORDINAL", "CARDINAL", "QUANTITY", "PERCENT", "MONEY")


@dataclass(eq=False)
class Entity:
    """The part of a cluster that confident links hold together."""

    mentions: list[Mention] = field(default_factory=list)
    heads: set[int] = field(default_factory=set)
    person: bool = False
    candidates: list[Form] | None = None


@dataclass
class Naming:
    name: Name
    mention: Mention
    # Other entities whose names stand in this one, as Mia's does in "Mia's key".
    includes: set[Entity]
    members: list["Naming"] = field(default_factory=list)  # of a plural that is named by them


class Namer:
    def __init__(
        self, source: DocFacts, grammar: Grammar, clusters: list[Cluster], threshold: float
    ) -> None:
        self.source, self.grammar, self._threshold = source, grammar, threshold
        self.entities: dict[Mention, Entity] = {}
        for cluster in clusters:
            self._split(cluster, threshold)
        self._pronouns = {
            mention.head.i: mention for mention in self.entities if mention.type == "pronoun"
        }
        self._namings: dict[tuple[Entity, Voice | None], Naming | None] = {}

    def phrase(self, mention: Mention) -> Phrase | None:
        person = self.entities[mention].person
        if person not in mention.phrases:
            span, named = mention.span, mention.type == "name"
            mention.phrases[person] = shorten(
                span, mention.head, named, person, self.source, self.grammar.lexicon
            )
        return mention.phrases[person]

    def name(self, entity: Entity, place: Token | None = None) -> Naming | None:
        """`place` decides whether "my uncle" can be said there; None takes it as it stands."""
        voice = (
            self.source.voice(place) if place is not None and self._has_speaker_pronouns else None
        )
        key = (entity, voice)
        if key not in self._namings:
            self._namings[key] = self._name(entity, voice, ())
        return self._namings[key]

    @cached_property
    def _has_speaker_pronouns(self) -> bool:
        """Most texts have no "my uncle", and need no search for their speakers."""
        return any(
            token.lower_ in self.grammar.lexicon.speaker_pronouns
            for mention in self.entities
            if mention.type != "pronoun"
            for token in around_head(mention.span, mention.head)
        )

    def _split(self, cluster: Cluster, threshold: float) -> None:
        neighbours: dict[Mention, list[Mention]] = {mention: [] for mention in cluster}
        roots = [mention for mention in cluster if mention.antecedent is None]
        links = list(pairwise(roots))  # joined by a hint, or by hand
        for mention in cluster:
            confident = mention.confidence is None or mention.confidence >= threshold
            if mention.antecedent is not None and confident:
                links.append((mention, mention.antecedent))
        for one, other in links:
            neighbours[one].append(other)
            neighbours[other].append(one)
        for mention in cluster:
            waiting, entity = [mention], self.entities.get(mention) or Entity()
            while waiting:
                if (reached := waiting.pop()) not in self.entities:
                    self.entities[reached] = entity
                    waiting += neighbours[reached]
            entity.mentions.append(mention)
            entity.heads.add(mention.head.i)
            entity.person |= cluster.type == "person" and cluster.gender in _SEXED
            if mention.type == "pronoun":
                entity.person |= is_listed(mention.head, self.grammar.lexicon.gendered_pronouns)

    def aliases(self, entity: Entity) -> list[str]:
        """Its proper names, most used first."""
        forms = self._forms(entity, proper=True)
        gender = entity.mentions[0].cluster.gender
        if gender in _SEXED:
            # "Mrs. John" is no name of John's, though a mention of him may stand inside it.
            titles = self.grammar.lexicon.title_genders
            forms = [
                form
                for form in forms
                if titles.get(form.phrase.tokens[0].lower_.rstrip("."), gender) == gender
            ]
        forms = forms and self._chooser(entity).aliases(forms)
        namings = (self._spell(form.mention, form.phrase, None, (entity,)) for form in forms)
        return list(dict.fromkeys(naming.name.text for naming in namings if naming))

    def words(self, phrase: Phrase) -> tuple[str, ...]:
        return words_of(phrase, self.grammar.lexicon)

    def _chooser(self, entity: Entity) -> Chooser:
        is_person = entity.person or entity.mentions[0].cluster.type == "person"
        return Chooser(self.source, self.grammar, is_person)

    def _forms(self, entity: Entity, proper: bool) -> list[Form]:
        phrases = (
            (mention, phrase)
            for mention in entity.mentions
            if mention.type in ("name", "noun") and (phrase := self.phrase(mention))
            if phrase.proper == proper and (proper or not is_predicate(mention))
        )
        return count_forms(phrases, self.grammar.lexicon)

    def _candidates(self, entity: Entity) -> list[Form]:
        """The best proper name, then the best noun phrases."""
        if entity.candidates is None:
            chooser = self._chooser(entity)
            names, nouns = self._forms(entity, proper=True), self._forms(entity, proper=False)
            if _MISTAGGED * _uses(names) < _uses(nouns):
                names = [form for form in names if not form.phrase.head.is_lower]
            entity.candidates = [chooser.name(names)] if names else []
            entity.candidates += nouns and chooser.nouns(nouns)[:_MOST_CANDIDATES]
        return entity.candidates

    def _name(
        self, entity: Entity, voice: Voice | None, outer: tuple[Entity, ...]
    ) -> Naming | None:
        cluster = entity.mentions[0].cluster
        if self._stands_for_members(entity) and len(outer) < _DEEPEST_NESTING:
            return self._name_members(entity, voice, (*outer, entity))
        for form in self._candidates(entity):
            if naming := self._spell(form.mention, form.phrase, voice, (*outer, entity)):
                if cluster.given_name and (
                    form.phrase.proper or len(cluster) == len(entity.mentions)
                ):
                    naming.name = naming.name._replace(text=cluster.given_name)
                return naming
        return None

    def _stands_for_members(self, entity: Entity) -> bool:
        """Whether this is a "they" for several entities, with no words of its own."""
        cluster = entity.mentions[0].cluster
        if not cluster.members or entity.mentions[0] is not cluster[0]:
            return False
        probability = cluster.members_probability
        is_sure = probability is None or probability >= self._threshold
        return is_sure and not self._candidates(entity)

    def _name_members(
        self, entity: Entity, voice: Voice | None, outer: tuple[Entity, ...]
    ) -> Naming | None:
        first, namings, includes = entity.mentions[0], [], set()
        for member in first.cluster.members:
            nearest = max(bisect_left(member.mentions, text_order(first), key=text_order) - 1, 0)
            own = self.entities[member[nearest]]
            naming = None if own in outer else self._name(own, voice, outer)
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
            word = bare(self._mid_sentence(token, phrase))
            if is_listed(token, self.grammar.lexicon.pronouns) and not self._is_noun(token):
                inner = self._inner_pronoun(token, word, voice, outer)
                if inner is None:
                    return None
                word = inner[0]
                includes |= inner[1]
            gap = previous is None or previous.whitespace_ or previous.i + 1 < token.i
            if previous is not None and (whole := self.source.mended(previous, token)):
                text, word, gap = text[:-1], whole[len(previous) - 1 :], False
            text += " " + word if text and gap and token.text != "," else word
            previous = token
        return Naming(Name(text, phrase, outer[-1].heads), mention, includes)

    def _inner_pronoun(
        self, token: Token, word: str, voice: Voice | None, outer: tuple[Entity, ...]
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
            naming = self._name(entity, voice, outer)
            if naming and (changes := grammar.replace_pronoun(token, naming.name, source)):
                # The change has the capitals of its own place; the name's own are wanted.
                text = changes[0].text.lower().replace(naming.name.text.lower(), naming.name.text)
                return text, {entity, *naming.includes}
            can_stay = can_stay and not self._candidates(entity)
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

    def _mid_sentence(self, token: Token, phrase: Phrase) -> str:
        """The word without the capitals that it owes to its place."""
        lexicon, source = self.grammar.lexicon, self.source
        if token.text == token.lower_ or token.text == "I":
            return token.text
        function_words = lexicon.determiners | lexicon.pronouns | lexicon.possessive_markers
        grammatical = token.lower_ in function_words or token.pos_ == "DET"
        if source.shouts(token):
            grammatical |= token.lower_ in lexicon.prepositions | lexicon.coordinators
            common = len(phrase.tokens) == 2 and phrase.tokens[0].lower_ in lexicon.determiners
            if grammatical or common or not phrase.proper:
                return token.lower_
            return token.text.title() if len(token) > 3 else token.text
        if token != phrase.tokens[0] or not source.opens_sentence(token):
            return token.text
        following = next(source.after(token), token)
        if len(token) == 1 and (following.lower_ in lexicon.coordinators or following.text == ","):
            return token.text  # a label, as in "A and B"
        if grammatical:
            return token.lower_
        if following.text == ":" and source.turns.is_label[token.i]:
            return token.text
        if phrase.proper or not token.is_title or not lexicon.determiners:
            return token.text
        if token.like_num:
            return token.lower_
        if token.pos_ == "PROPN" or token.ent_type_ not in _UNNAMED_ENTITIES:
            return token.text
        if self._is_defined_term(token, phrase):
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


def is_predicate(mention: Mention) -> bool:
    """Whether the mention says what something is, as in "She is a sculptor"."""
    head = mention.head
    if role(head) == roles.PREDICATE:
        return not has_child(head.head, roles.EXPLETIVE)
    return has_child(head, roles.COPULA)
