"""Chooses what to call each entity, and spells that out for a given place in the text."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice, pairwise

from spacy.tokens import Token

from spacy_latentcoref.output.clusters import Cluster, Mention
from spacy_latentcoref.output.grammar import Grammar, Name, Phrase
from spacy_latentcoref.output.phrases import is_listed, shorten
from spacy_latentcoref.output.source import Source, Voice, has_child, is_word, role
from spacy_latentcoref.syntax import roles

# These bound the work for an entity, however many mentions it has.
_DEEPEST_NESTING = 3
_MOST_CANDIDATES = 4
_MOST_FORMS = 30
_UNNAMED_ENTITIES = ("", "DATE", "TIME", "ORDINAL", "CARDINAL", "QUANTITY", "PERCENT", "MONEY")


@dataclass(eq=False)
class Entity:
    """The part of a cluster that confident links hold together."""

    mentions: list[Mention] = field(default_factory=list)
    heads: set[int] = field(default_factory=set)
    person: bool = False
    candidates: list[tuple[Mention, Phrase]] | None = None


@dataclass
class Naming:
    name: Name
    mention: Mention
    # Other entities whose names stand in this one, as Mia's does in "Mia's key".
    includes: set[Entity]


class Namer:
    def __init__(
        self, source: Source, grammar: Grammar, clusters: list[Cluster], threshold: float
    ) -> None:
        self.source, self.grammar = source, grammar
        self.entities: dict[Mention, Entity] = {}
        for cluster in clusters:
            self._split(cluster, threshold)
        self._pronouns = {
            mention.head.i: mention for mention in self.entities if mention.type == "pronoun"
        }
        # Most texts have no "my uncle", and need no search for their speakers.
        self._has_speaker_pronouns = any(
            token.lower_ in grammar.lexicon.speaker_pronouns
            for mention in self.entities
            if mention.type != "pronoun"
            for token in mention.span
        )
        self._phrases: dict[Mention, Phrase | None] = {}
        self._namings: dict[tuple[Entity, Voice | None], Naming | None] = {}

    def phrase(self, mention: Mention) -> Phrase | None:
        if mention not in self._phrases:
            named, person = mention.type == "name", self.entities[mention].person
            self._phrases[mention] = shorten(
                mention.span, mention.head, named, person, self.source, self.grammar.lexicon
            )
        return self._phrases[mention]

    def name(self, entity: Entity, place: Token | None = None) -> Naming | None:
        """`place` decides whether "my uncle" can be said there; None takes it as it stands."""
        voice = (
            self.source.voice(place) if place is not None and self._has_speaker_pronouns else None
        )
        key = (entity, voice)
        if key not in self._namings:
            self._namings[key] = self._name(entity, voice, ())
        return self._namings[key]

    def _split(self, cluster: Cluster, threshold: float) -> None:
        neighbours: dict[Mention, list[Mention]] = {mention: [] for mention in cluster}
        roots = [mention for mention in cluster if mention.antecedent is None]
        links = list(pairwise(roots))  # joined by a hint, or by hand
        for mention in cluster:
            confident = mention.probability is None or mention.probability >= threshold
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
            if mention.type == "pronoun":
                entity.person |= is_listed(mention.head, self.grammar.lexicon.gendered_pronouns)

    def _candidates(self, entity: Entity) -> list[tuple[Mention, Phrase]]:
        """The best proper name, then the first noun phrases."""
        if entity.candidates is None:
            found = [
                (mention, phrase)
                for mention in entity.mentions
                if mention.type in ("name", "noun") and (phrase := self.phrase(mention))
            ]
            names = [pair for pair in found if pair[1].proper]
            nouns = (
                (mention, phrase)
                for mention, phrase in found
                if not phrase.proper and not is_predicate(mention)
            )
            best = [self._best_name(names)] if names else []
            entity.candidates = best + list(islice(nouns, _MOST_CANDIDATES))
        return entity.candidates

    def _best_name(self, names: list[tuple[Mention, Phrase]]) -> tuple[Mention, Phrase]:
        """The form that the most mentions spell out, shorten or abbreviate."""
        counts: Counter[tuple[str, ...]] = Counter()
        examples: dict[tuple[str, ...], tuple[Mention, Phrase]] = {}
        for mention, phrase in names:
            form = self.words(phrase)
            counts[form] += 1
            known = examples.get(form)
            if known is None or (known[1].head.is_upper and not phrase.head.is_upper):
                examples[form] = mention, phrase
        common = dict(counts.most_common(_MOST_FORMS))

        def support(form: tuple[str, ...]) -> int:
            tokens = examples[form][1].tokens
            initials = "".join(token.lower_[0] for token in tokens if token.lower_ in form)
            capitals = "".join(t.lower_[0] for t in tokens if t.lower_ in form and t.is_title)
            return sum(
                count
                for other, count in common.items()
                if set(other) <= set(form)
                or "".join(other).replace(".", "") in (initials, capitals)
            )

        return examples[max((form for form in examples if form in common), key=support)]

    def words(self, phrase: Phrase) -> tuple[str, ...]:
        """What two phrases must share to count as the same name."""
        lexicon = self.grammar.lexicon
        words = [token.lower_ for token in phrase.tokens if is_word(token)]
        bare = [
            word
            for word in words
            if word not in lexicon.determiners and word.rstrip(".") not in lexicon.titles
        ]
        return tuple(bare or words)

    def _name(
        self, entity: Entity, voice: Voice | None, outer: tuple[Entity, ...]
    ) -> Naming | None:
        for mention, phrase in self._candidates(entity):
            if naming := self._spell(mention, phrase, voice, (*outer, entity)):
                return naming
        return None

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
            word = self._mid_sentence(token, phrase)
            if is_listed(token, self.grammar.lexicon.pronouns) and not self._is_noun(token):
                inner = self._inner_pronoun(token, word, voice, outer)
                if inner is None:
                    return None
                word = inner[0]
                includes |= inner[1]
            gap = previous is None or previous.whitespace_ or previous.i + 1 < token.i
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
        if phrase.proper or not token.is_title or not lexicon.determiners:
            return token.text
        if token.like_num:
            return token.lower_
        if token.pos_ == "PROPN" or token.ent_type_ not in _UNNAMED_ENTITIES:
            return token.text
        # Taggers take rare names for nouns and verbs, and "tessel" is worse than "Water".
        owner = following.lower_ in lexicon.possessive_markers
        if token.pos_ and token != phrase.head and not owner:
            return token.lower_
        known = self.grammar.is_common_noun(token) or token.lower_ in source.lower_case_words
        return token.lower_ if known else token.text


def is_predicate(mention: Mention) -> bool:
    """Whether the mention says what something is, as in "She is a sculptor"."""
    head = mention.head
    if role(head) == roles.PREDICATE:
        return not has_child(head.head, roles.EXPLETIVE)
    return has_child(head, roles.COPULA)
