"""`Conversation`: each turn is parsed once, and resolved against a bounded part of the past."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any

from spacy.language import Language
from spacy.tokens import SpanGroup

from spacy_latentcoref.entities.record.traits import GENDER_NAMES, SEXED
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import CLUSTER_PREFIX, MENTIONS
from spacy_latentcoref.languages import profile
from spacy_latentcoref.languages.grammar import Change
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.model.annotations import Prediction
from spacy_latentcoref.model.encoder.increments import encoded_in_parts
from spacy_latentcoref.output.edits import ResolvedText, apply_changes
from spacy_latentcoref.output.rewriting import DEFAULT_THRESHOLD
from spacy_latentcoref.output.view import CorefView
from spacy_latentcoref.pipeline.conversation.history import History
from spacy_latentcoref.pipeline.conversation.linking import (
    FEMININE,
    GENDERS,
    MASCULINE,
    NEUTER,
    PLURAL,
    Linker,
    settled_clusters,
)
from spacy_latentcoref.pipeline.conversation.saving import chat_from_json, chat_to_json
from spacy_latentcoref.pipeline.conversation.sentences import (
    ANAPHORS,
    Context,
    Entity,
    Sentence,
    sentences_of,
)
from spacy_latentcoref.pipeline.resolver import LatentCoref
from spacy_latentcoref.text.dialogue.chat import read_turn, read_turns
from spacy_latentcoref.text.documents.escaping import Escaper
from spacy_latentcoref.text.documents.long import parse_in_pieces, tokenize
from spacy_latentcoref.text.documents.mapping import to_prose, to_source
from spacy_latentcoref.text.documents.prose import Prose
from spacy_latentcoref.text.documents.reading import for_people, for_pipeline, read_prose

_MESSAGE = object()


class Conversation:
    """Resolves each turn of a chat as it comes. Threads that share one chat take turns.

    nominals: also replace definite noun phrases and shortened names.
    threshold: follow no link with a lower probability; by default, as in `resolve()`.
    brackets: keep each word, and add every name in brackets.
    markup: "markdown" or "html", if the turns are written in it.
    """

    def __init__(
        self,
        nlp: Language,
        *,
        nominals: bool = False,
        threshold: float | None = None,
        brackets: bool = False,
        markup: str | None = None,
    ) -> None:
        resolvers = [own for _, own in nlp.pipeline if isinstance(own, LatentCoref)]
        if not resolvers:
            raise LatentCorefError(
                'The pipeline has no resolver. Call `nlp.add_pipe("latent_coref")` first.'
            )
        # These refuse bad options now, and not in the middle of a chat.
        CorefView(nlp.make_doc("")).resolve(threshold=threshold)
        read_prose("", markup, nlp.vocab.lang)
        self._nlp, self._component, self._history = nlp, resolvers[-1], History()
        self._nominals, self._brackets, self._markup = bool(nominals), bool(brackets), markup
        self._threshold, self._lock = None if threshold is None else float(threshold), Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_json, (self._nlp, self.to_json())

    def __len__(self) -> int:
        return self._history.turns

    def add(self, speaker: Any, text: Any = _MESSAGE) -> ResolvedText:
        """The turn with its pronouns replaced. Give a speaker and a text, or one message.

        Offsets count in the turn's own text, and an edit's `cluster` is the same for an entity
        throughout the chat.
        """
        turn = speaker if text is _MESSAGE else (speaker, text)
        speaker, text = read_turn(turn, "the turn", skip_media=True)
        with self._lock:
            return self._add(speaker, text)

    def extend(self, messages: Iterable[Any]) -> list[ResolvedText]:
        """`add` for each message. If one cannot be read, none is added."""
        turns = read_turns(messages, "messages", skip_media=True)
        with self._lock:
            return [self._add(*turn) for turn in turns]

    def to_json(self) -> dict[str, Any]:
        """All that the chat remembers, as plain data for `from_json`."""
        names = ("nominals", "threshold", "brackets", "markup")
        options = {name: getattr(self, f"_{name}") for name in names}
        with self._lock:
            return chat_to_json(self._history, options, self._nlp)

    @classmethod
    def from_json(cls, nlp: Language, data: Mapping[str, Any]) -> "Conversation":
        history, options = chat_from_json(data, nlp)
        chat = cls(nlp, **options)
        chat._history = history
        return chat

    def _add(self, speaker: str, text: str) -> ResolvedText:
        history = self._history
        prose, new = self._parse(speaker, text)
        changes = []
        if new:
            earlier = history.context_for(new)
            context = Context(self._nlp.vocab, [*earlier, *new])
            predictions = self._predict(context)
            linker = Linker(history, context, self._threshold_for(predictions), self._genders_of)
            linker.settle(predictions, len(earlier))
            changes = self._changes(context, len(earlier), prose)
        history.add_turn(new)
        return apply_changes(text, 0, len(text), changes)

    def _parse(self, speaker: str, text: str) -> tuple[Prose, list[Sentence]]:
        nlp, history = self._nlp, self._history
        prose = read_prose(text, self._markup, nlp.vocab.lang)
        read = for_pipeline(prose)
        doc = parse_in_pieces(nlp, read.text, make_doc=partial(tokenize, nlp))
        if prose.literals:
            doc, _ = to_prose(to_source(doc, read))
        sentences = sentences_of(doc, history.sentences, history.turns, speaker)
        literals = {own.shown: own for own in prose.literals.values()}
        for sentence in sentences:
            sentence.literals = [
                literals[w] for w in dict.fromkeys(sentence.words) if w in literals
            ]
        return for_people(prose), sentences

    def _predict(self, context: Context) -> list[Prediction]:
        parts, predict = self._component.resolver.parts, self._component.predict_doc
        # A tagger's mentions depend on all that it reads, so no earlier encoding can be kept.
        if parts.encoder is None or parts.tagger is not None:
            return predict(context.doc)
        with encoded_in_parts(parts.encoder, context.doc, context.sentences):
            return predict(context.doc)

    def _threshold_for(self, predictions: list[Prediction]) -> float:
        if self._threshold is not None:
            return self._threshold
        stored = (own.attrs["threshold"] for own in predictions if "threshold" in own.attrs)
        return next(stored, DEFAULT_THRESHOLD)

    def _genders_of(self, context: Context, topic: Entity) -> list[str]:
        """Those of the pronouns that may take up a topic."""
        component, doc = self._component, context.doc
        record = next(own for own in _view(context).clusters if own.id == topic.id)
        if record.gender:
            return [record.gender]
        # A record has no number, and no guess at a first name's sex.
        phrase = record[0].span
        doc.spans[MENTIONS] = [phrase]
        table = component.resolver.find_mentions(doc, component.hints, component.trees).table
        if not len(table):
            return []
        mention = table[0]
        is_named = mention["form"] == codes.NAME_FORM
        if mention["coordinated"] or (mention["number"] == profile.PLURAL and not is_named):
            return [PLURAL]
        if not is_named:
            things = [NEUTER] if mention["number"] else [NEUTER, PLURAL]
            return [MASCULINE, FEMININE] if record.type == "person" else things
        # The type of a name that stands in so short a sentence is often wrong.
        if phrase[0].pos_ == "DET":
            return [NEUTER, PLURAL]
        sex = GENDER_NAMES.get(mention["gender"] * (mention["gender_strength"] >= codes.LIKELY))
        return [sex] if sex in SEXED else list(GENDERS)

    def _changes(self, context: Context, first: int, prose: Prose) -> list[tuple[Change, int]]:
        doc, new = context.doc, context.sentences[first:]
        types = {own.type for sentence in new for own in sentence.references}
        if not (types if self._nominals else types.intersection(ANAPHORS)):
            return []
        view = _view(context)
        resolved = view.resolve(nominals=self._nominals, threshold=0, brackets=self._brackets)
        offset = doc[context.starts[first]].idx
        literals = (literal for sentence in context.sentences for literal in sentence.literals)
        escape = Escaper(replace(prose, literals=dict(enumerate(literals))))
        changes = []
        for edit in resolved.edits:
            start, end = edit.start - offset, edit.end - offset
            if start >= 0 and prose.can_change(start, end):
                start, end = prose.source_range(start, end)
                changes.append((Change(start, end, escape(edit.replacement, end)), edit.cluster))
        return changes


def _view(context: Context) -> CorefView:
    doc = context.doc
    for number, cluster in settled_clusters(context).items():
        key, spans = f"{CLUSTER_PREFIX}_{number}", [doc[a:b] for a, b in cluster.ranges]
        doc.spans[key] = SpanGroup(doc, name=key, attrs=cluster.attrs, spans=spans)
    return CorefView(doc)
