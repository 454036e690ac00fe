"""Settles a new turn's mentions from the model's links, the chat's past and its topics."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from spacy.tokens import Span, Token

from spacy_latentcoref.keys import ATTRS_FORMAT
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.languages.loader import code_of
from spacy_latentcoref.model.annotations import Prediction
from spacy_latentcoref.pipeline.conversation.history import History, Topic
from spacy_latentcoref.pipeline.conversation.sentences import ANAPHORS, Context, Entity, Reference

GENDERS = MASCULINE, FEMININE, NEUTER, PLURAL = "masculine", "feminine", "neuter", "plural"
# No probability: under a higher threshold than this, topics play no part.
_TOPIC_CONFIDENCE = 0.9
# A question may be about anything earlier, so the model must be surer than in prose.
_LEAST_FOR_A_QUESTION = 0.75
# A thing stops being the topic after so many turns without a question about it.
_FRESH_TURNS = 4


@dataclass
class _Mention:
    """As the model found it, with offsets in the context."""

    start: int
    end: int
    head: int
    type: str
    antecedent: "_Mention | None" = None
    confidence: float = 0.0
    given_name: str | None = None
    members: list["_Mention"] = field(default_factory=list)
    # The nearest antecedent that says or is known to say what it is, and how sure that is.
    followed: tuple["_Mention | None", float] = (None, 0.0)


def _read(predictions: list[Prediction]) -> list[_Mention]:
    clusters: list[list[_Mention]] = []
    for prediction in predictions:
        attrs, own = prediction.attrs, list[_Mention]()
        confidences = attrs.get("confidences", attrs["probabilities"])
        for i, (start, end) in enumerate(prediction.ranges):
            earlier = own[attrs["antecedents"][i]] if i else None
            head, kind = start + attrs["heads"][i], attrs["types"][i]
            sure = confidences[i] or 0.0
            own.append(_Mention(start, end, head, kind, earlier, sure, attrs.get("name")))
        clusters.append(own)
    for prediction, own in zip(predictions, clusters, strict=True):
        if members := prediction.attrs.get("members"):
            own[0].members = [clusters[number - 1][0] for number in members]
            own[0].confidence = prediction.attrs["members_probability"]
    return sorted((m for own in clusters for m in own), key=lambda m: (m.start, -m.end))


class Linker:
    """Adds references to the context's sentences. Those that it has already stay as they are."""

    def __init__(
        self,
        history: History,
        context: Context,
        threshold: float,
        genders_of: Callable[[Context, Entity], list[str]],
    ) -> None:
        self._history, self._context, self._threshold = history, context, threshold
        self._doc, self._genders_of = context.doc, genders_of
        self._first, self._is_parsed = len(context.doc), context.doc.has_annotation("DEP")
        self._topics: Any = self._is_parsed and code_of(self._doc.lang_, "topics")
        self._pronouns: dict[str, str] = self._topics.PRONOUNS if self._topics else {}
        self._known = {
            self._key(_Mention(at + own.start, at + own.end, at + own.head, own.type)): own
            for sentence, at in zip(context.sentences, context.starts, strict=False)
            for own in sentence.references
        }

    def settle(self, predictions: list[Prediction], first_sentence: int) -> None:
        context, found = self._context, defaultdict(list)
        self._first = context.starts[first_sentence]
        for mention in _read(predictions):
            found[context.place(mention.head)[1]].append(mention)
        for start, end in pairwise(context.starts):
            span, own, is_new = self._doc[start:end], found[start], start >= self._first
            linked = {mention.head for mention in own}
            own += [
                _Mention(token.i, token.i + 1, token.i, "pronoun")
                for token in span
                if token.lower_ in self._pronouns and token.i not in linked
            ]
            is_inquiry = bool(is_new and self._topics and self._topics.is_inquiry(span))
            for mention in sorted(own, key=lambda mention: mention.head):
                mention.followed = self._follow(mention)
                if is_new:
                    self._settle(mention, is_inquiry)
            if is_new and self._topics:
                self._note_topics(span, is_inquiry)

    def _follow(self, mention: _Mention) -> tuple[_Mention | None, float]:
        earlier = mention.antecedent
        if mention.members or earlier is None:
            return (mention, mention.confidence) if mention.members else (None, 0.0)
        known = self._reference(earlier)
        if earlier.type not in ANAPHORS:
            return earlier, mention.confidence
        choice, confidence = (earlier, known.confidence) if known else earlier.followed
        return choice, mention.confidence * confidence

    def _settle(self, mention: _Mention, is_inquiry: bool) -> None:
        (choice, confidence), word = mention.followed, self._doc[mention.head]
        is_local = choice is not None and choice.head >= self._first
        is_asked = is_inquiry and word.lower_ in self._pronouns
        topic = self._topic_for(word) if is_asked else None
        if topic and mention.type == "pronoun" and not is_local:
            trust = self._trust(topic, word, choice, confidence)
            if trust and trust >= self._threshold:
                self._add(mention, topic.entity, trust)
                return
        if choice is None or confidence < self._threshold:
            return
        is_doubtful = not is_local and confidence < _LEAST_FOR_A_QUESTION
        if not (is_asked and (is_doubtful or self._is_contested(word, choice))):
            self._add(mention, self._entity(choice), confidence)

    def _topic_for(self, pronoun: Token) -> Topic | None:
        kind = self._pronouns[pronoun.lower_]
        return next((own for own in self._history.topics if kind in own.entity.pronouns), None)

    def _trust(
        self, topic: Topic, pronoun: Token, choice: _Mention | None, confidence: float
    ) -> float:
        """The confidence that the pronoun means the topic; 0 if the model is to decide."""
        history, known = self._history, choice and self._reference(choice)
        # A person or a named group stays the topic while things come and go.
        kind = self._pronouns[pronoun.lower_]
        named = [
            own for own in history.topics if own.entity.is_named and kind in own.entity.pronouns
        ]
        is_sole = named == [topic]
        is_personal = kind in (MASCULINE, FEMININE) or (kind == PLURAL and is_sole)
        is_current = topic is history.topics[0] and history.turns - topic.turn <= _FRESH_TURNS
        if self._topics.may_be_empty(pronoun) or not (is_personal or is_current):
            return 0.0
        trust = min(topic.confidence, _TOPIC_CONFIDENCE)
        if known and known.entity is topic.entity:
            return max(confidence, trust)
        if choice is None or self._context.place(choice.head)[0].number < topic.sentence:
            return trust
        # Against what has come up since, only a name wins: if the model doubts, or if it takes
        # "they" for a noun like "the band", which is the topic again.
        head = self._doc[choice.head]
        is_singular = head.pos_ == "NOUN" and "Number=Sing" in head.morph
        is_collective = kind == PLURAL and is_singular and not choice.members
        is_open = confidence < 0.5 or (is_sole and (confidence < self._threshold or is_collective))
        return trust * (is_personal and topic.entity.is_named and is_open)

    def _is_contested(self, pronoun: Token, choice: _Mention) -> bool:
        """Whether a question may as well be about a named topic as about the model's choice.

        So is "their" in "What did critics think of their album?", in a chat about a band.
        """
        topic, kind = self._topic_for(pronoun), self._pronouns[pronoun.lower_]
        known = self._reference(choice)
        if not (topic and topic.entity.is_named) or (known and known.entity is topic.entity):
            return False
        if choice.head >= self._first:
            return kind == PLURAL and choice.type == "noun"
        # The model learnt from prose, where whoever was named last is far likelier than here.
        return kind != NEUTER

    def _note_topics(self, span: Span, is_inquiry: bool) -> None:
        sentence, _ = self._context.place(span.start)
        for reference in reversed(sentence.references) if is_inquiry else ():
            kind = self._pronouns.get(sentence.words[reference.head].lower())
            if kind and reference.type == "pronoun":
                reference.entity.pronouns = [kind]
                self._history.raise_topic(reference.entity, sentence, reference.confidence)
        if found := self._topics.topic_of(span, opens_chat=sentence.number == 0):
            phrase, head = found
            # Without a sentence around it, a name's last word is often tagged as a noun.
            is_titled = len(phrase) > 1 and all(token.is_title for token in phrase)
            kind = "name" if head.pos_ == "PROPN" or is_titled else "noun"
            entity = self._entity(_Mention(phrase.start, phrase.end, head.i, kind))
            if not entity.pronouns:
                entity.pronouns = self._genders_of(Context(self._doc.vocab, [sentence]), entity)
            self._history.raise_topic(entity, sentence, 1.0)

    def _reference(self, mention: _Mention) -> Reference | None:
        return self._known.get(self._key(mention))

    def _key(self, mention: _Mention) -> tuple[int, int | str]:
        """The model may give a mention other edges at each turn, so its head identifies it. A
        list shares its head with one of its parts, and a word with the pronouns that it hosts."""
        if mention.type in ANAPHORS[1:] or not self._is_parsed:
            return mention.head, mention.type if mention.type in ANAPHORS[1:] else mention.start
        rights = self._doc[mention.head].rights
        return mention.head, any(role(t) == roles.CONJUNCT and t.i < mention.end for t in rights)

    def _entity(self, mention: _Mention) -> Entity:
        if known := self._reference(mention):
            return known.entity
        entity = self._history.new_entity()
        entity.members = [self._entity(member) for member in mention.members]
        self._add(mention, entity, mention.confidence if mention.members else 1.0)
        return entity

    def _add(self, mention: _Mention, entity: Entity, confidence: float) -> None:
        if self._reference(mention):
            return
        sentence, offset = self._context.place(mention.head)
        start, end = max(mention.start - offset, 0), min(mention.end - offset, len(sentence))
        reference = Reference(start, end, mention.head - offset, mention.type, entity, confidence)
        sentence.references.append(self._known.setdefault(self._key(mention), reference))
        names = mention.type == "name" and not entity.is_named
        if (names or not entity.sources) and sentence not in entity.sources:
            entity.sources.append(sentence)
        entity.is_named |= names
        entity.given_name = entity.given_name or mention.given_name


def settled_clusters(context: Context) -> dict[int, Prediction]:
    """By their entities' ids. Only links that were sure enough are settled."""
    found: dict[Entity, list[tuple[int, int, Reference]]] = {}
    for sentence, offset in zip(context.sentences, context.starts, strict=False):
        for own in sentence.references:
            found.setdefault(own.entity, []).append((offset + own.start, offset + own.end, own))
    clusters = {}
    for entity, places in found.items():
        places.sort(key=lambda place: (place[0], -place[1]))
        attrs = {
            "format": ATTRS_FORMAT,
            "heads": [own.head - own.start for _, _, own in places],
            "types": [own.type for _, _, own in places],
            "members": [member.id for member in entity.members],
            "name": entity.given_name,
        }
        clusters[entity.id] = Prediction([place[:2] for place in places], attrs)
    return clusters
