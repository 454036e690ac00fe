"""A chat's sentences, parsed once, and what was decided about their mentions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from thinc.types import Ints2d

from spacy_latentcoref import keys
from spacy_latentcoref.model.encoder.increments import Rows
from spacy_latentcoref.text.documents.prose import Literal

# Heads count from their tokens, so that sentences can be put together in any order.
LABELS: Any = "NORM LEMMA TAG POS MORPH DEP ENT_TYPE".split()
NUMBERS: Any = "HEAD ENT_IOB".split()


@dataclass(eq=False)
class Entity:
    id: int
    # Its first sentence, and the one that first gave it a proper name.
    sources: list["Sentence"] = field(default_factory=list)
    is_named: bool = False
    pronouns: list[str] = field(default_factory=list)  # that may stand for it, if it is a topic
    members: list["Entity"] = field(default_factory=list)
    given_name: str | None = None  # by a hint


@dataclass
class Reference:
    """A mention in a sentence, whose entity is settled. Offsets count the sentence's tokens."""

    start: int
    end: int
    head: int
    type: str
    entity: Entity
    confidence: float = 1.0


@dataclass(eq=False)
class Sentence:
    number: int  # in the whole chat
    turn: int
    speaker: str
    words: list[str]
    spaces: list[bool]
    layers: np.ndarray  # (tokens, LABELS and NUMBERS)
    literals: list[Literal] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    encoding: Rows | None = None

    def __len__(self) -> int:
        return len(self.words)


def sentences_of(doc: Doc, number: int, turn: int, speaker: str) -> list[Sentence]:
    """Those of a parsed turn. A line end closes the last, as in `doc_from_turns`."""
    if not doc.text.strip():
        return []
    layers, strings = doc.to_array(LABELS + NUMBERS), doc.vocab.strings
    spans = list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]
    sentences = [
        Sentence(
            number + i,
            turn,
            speaker,
            [token.text for token in span],
            [bool(token.whitespace_) for token in span],
            layers[span.start : span.end].copy(),
        )
        for i, span in enumerate(spans)
    ]
    last, is_parsed = sentences[-1], doc.has_annotation("DEP")
    if not last.words[-1].isspace():
        labels = [strings.add(label) for label in ("\n", "\n", "_SP", "SPACE", "", "dep", "")]
        labels[LABELS.index("DEP")] *= is_parsed
        row = np.array([*labels, 2**64 - 1 if is_parsed else 0, 2], np.uint64)
        last.words.append("\n")
        last.spaces.append(False)
        last.layers = np.vstack([last.layers, row])
    return sentences


class Context:
    """Some sentences as one Doc, with their speakers."""

    def __init__(self, vocab: Vocab, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.starts = [0, *accumulate(map(len, sentences))]
        words = [word for sentence in sentences for word in sentence.words]
        spaces = [space for sentence in sentences for space in sentence.spaces]
        self.doc = Doc(vocab, words=words, spaces=spaces)
        layers = np.vstack([own.layers for own in sentences])
        self.doc.from_array(LABELS + NUMBERS, cast(Ints2d, layers))
        turns = groupby(range(len(sentences)), key=lambda i: sentences[i].turn)
        self.doc.spans[keys.SPEAKERS] = [
            Span(self.doc, self.starts[own[0]], self.starts[own[-1] + 1], sentences[own[0]].speaker)
            for own in (list(places) for _, places in turns)
        ]

    def place(self, token: int) -> tuple[Sentence, int]:
        """The token's sentence, and where that starts."""
        index = int(np.searchsorted(self.starts, token, "right")) - 1
        return self.sentences[index], self.starts[index]
