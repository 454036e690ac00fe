"""`Conversation`: each turn is parsed once, and resolved against a bounded part of the past."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Span, SpanGroup

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.languages.grammar import Change
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.model.annotations import Prediction
from spacy_latentcoref.model.encoder.increments import encoded_in_parts
from spacy_latentcoref.output.edits import ResolvedText, apply_changes
from spacy_latentcoref.output.rewriting import DEFAULT_THRESHOLD
from spacy_latentcoref.output.view import CorefView
from spacy_latentcoref.pipeline.conversation.history import History
from spacy_latentcoref.pipeline.conversation.linking import Linker, settled_clusters
from spacy_latentcoref.pipeline.conversation.saving import history_from_json, history_to_json
from spacy_latentcoref.pipeline.conversation.sentences import Context, Sentence, sentences_of
from spacy_latentcoref.pipeline.conversation.topics import pronouns_for
from spacy_latentcoref.pipeline.resolver import LatentCoref
from spacy_latentcoref.text.dialogue.chat import check_turns, read_turn
from spacy_latentcoref.text.documents.escaping import Escaper
from spacy_latentcoref.text.documents.long import parse_in_pieces, tokenize
from spacy_latentcoref.text.documents.mapping import to_prose, to_source
from spacy_latentcoref.text.documents.prose import Prose
from spacy_latentcoref.text.documents.reading import for_people, for_pipeline, read_prose

FORMAT = 1
_MESSAGE = object()


class Conversation:
    """Resolves each turn of a chat as it comes.

    threshold: follow no link with a lower probability; by default, as in `resolve()`.
    brackets: keep each pronoun and add the name after it, which is right in any language.
    markup: "markdown" or "html", if the turns are written in it.
    """

    def __init__(
        self,
        nlp: Language,
        *,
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
        CorefView(nlp.make_doc("")).resolve(threshold=threshold or 0, brackets=brackets)
        read_prose("", markup, nlp.vocab.lang)
        self._nlp, self._component, self._history = nlp, resolvers[-1], History()
        self._threshold, self._brackets, self._markup = threshold, brackets, markup

    def __len__(self) -> int:
        return self._history.turns

    def add(self, speaker: Any, text: Any = _MESSAGE) -> ResolvedText:
        """The turn with its pronouns replaced. Give a speaker and a text, or one message.

        Offsets count in the turn's own text, and an edit's `cluster` is the same for an entity
        throughout the chat.
        """
        turn = speaker if text is _MESSAGE else (speaker, text)
        return self._add(*read_turn(turn, "the turn", skip_media=True))

    def extend(self, messages: Iterable[Any]) -> list[ResolvedText]:
        """`add` for each message. If one cannot be read, none is added."""
        check_turns(messages)
        turns = [
            read_turn(own, f"messages[{i}]", skip_media=True) for i, own in enumerate(messages)
        ]
        return [self._add(*turn) for turn in turns]

    def to_json(self) -> dict[str, Any]:
        """All that the chat remembers, as plain data for `from_json`."""
        options = {"threshold": self._threshold, "brackets": self._brackets, "markup": self._markup}
        head = {"format": FORMAT, "language": self._nlp.lang, "options": options}
        return head | history_to_json(self._history, self._nlp.vocab)

    @classmethod
    def from_json(cls, nlp: Language, data: Mapping[str, Any]) -> "Conversation":
        try:
            if data["format"] > FORMAT:
                raise LatentCorefError(
                    f"This chat was saved in format {data['format']}, and this release reads up "
                    f"to format {FORMAT}. Upgrade spacy-latentcoref."
                )
            if data["language"] != nlp.lang:
                raise LatentCorefError(
                    f'This chat was saved for the language "{data["language"]}", and the pipeline '
                    f'is for "{nlp.lang}". Restore it with a pipeline of its own language.'
                )
            chat = cls(nlp, **data["options"])
            chat._history = history_from_json(dict(data), nlp.vocab)
        except LatentCorefError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise LatentCorefError(
                f"This is not a saved chat, or it is damaged ({error!r}). Give the dict that "
                "`to_json()` returned, after `json.loads` if you stored it as text."
            ) from error
        return chat

    def _add(self, speaker: str, text: str) -> ResolvedText:
        history = self._history
        prose, new = self._parse(speaker, text)
        changes = []
        if new:
            earlier = history.context_for(new)
            context = Context(self._nlp.vocab, [*earlier, *new])
            predictions = self._predict(context)
            threshold = self._threshold_for(predictions)
            Linker(history, context, threshold, self._pronouns_for).settle(
                predictions, len(earlier)
            )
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
        for sentence in sentences:
            used = (own for own in prose.literals.values() if own.shown in sentence.words)
            sentence.literals = list(dict.fromkeys(used))
        return for_people(prose), sentences

    def _predict(self, context: Context) -> list[Prediction]:
        encoder = self._component.resolver.parts.encoder
        with (
            encoded_in_parts(encoder, context.doc, context.sentences) if encoder else nullcontext()
        ):
            return self._component.predict_doc(context.doc)

    def _threshold_for(self, predictions: list[Prediction]) -> float:
        if self._threshold is not None:
            return self._threshold
        stored = (own.attrs["threshold"] for own in predictions if "threshold" in own.attrs)
        return next(stored, DEFAULT_THRESHOLD)

    def _pronouns_for(self, phrase: Span) -> list[str]:
        component, resolver = self._component, self._component.resolver
        sentence = phrase.sent
        doc = sentence.as_doc()
        tokens, forest = (component.trees or resolver.parts.trees)(doc)
        place = phrase.start - sentence.start, min(phrase.end, sentence.end) - sentence.start
        spans, margins = Candidates.from_ranges([place], tokens, forest), np.zeros(1, np.float32)
        described = resolver.describe(doc, tokens, spans, margins, component.hints, choose=False)
        return pronouns_for(described.table[0])

    def _changes(self, context: Context, first: int, prose: Prose) -> list[tuple[Change, int]]:
        doc, new = context.doc, context.sentences[first:]
        if not any(own.type == "pronoun" for sentence in new for own in sentence.references):
            return []
        for number, cluster in settled_clusters(context).items():
            key, spans = f"{CLUSTER_PREFIX}_{number}", [doc[a:b] for a, b in cluster.ranges]
            doc.spans[key] = SpanGroup(doc, name=key, attrs=cluster.attrs, spans=spans)
        offset = doc[context.starts[first]].idx
        literals = (literal for sentence in context.sentences for literal in sentence.literals)
        escape = Escaper(replace(prose, literals=dict(enumerate(literals))))
        changes = []
        for edit in CorefView(doc).resolve(threshold=0, brackets=self._brackets).edits:
            start, end = edit.start - offset, edit.end - offset
            if start >= 0 and prose.can_change(start, end):
                start, end = prose.source_range(start, end)
                changes.append((Change(start, end, escape(edit.replacement, end)), edit.cluster))
        return changes
