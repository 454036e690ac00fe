"""A chat's sentences, parsed once, and what was decided about their mentions."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from thinc.types import Ints2d

from spacy_latentcoref import keys
from spacy_latentcoref.languages import context
from spacy_latentcoref.model.encoder.increments import Rows
from spacy_latentcoref.syntax.tokens import ENTITY_BEGIN, ENTITY_INSIDE
from spacy_latentcoref.text.documents.prose import Literal

# Heads count from their tokens, so that sentences can be put together in any order.
LABELS: Any = "NORM LEMMA TAG POS MORPH DEP ENT_TYPE".split()
NUMBERS: Any = "HEAD ENT_IOB".split()
_DEP, _HEAD = LABELS.index("DEP"), len(LABELS)
_LINE_END = ("\n", "\n", "_SP", "SPACE", "", "dep", "")
# In tokens. A longer one counts as several, or it would be read whole again at each later turn.
LONGEST_SENTENCE = 200
ANAPHORS = ("pronoun", "attached", "dropped")


@dataclass(eq=False)
class Entity:
    id: int
    # Its first sentence, and the one that first gave it a proper name.
    sources: list["Sentence"] = field(default_factory=list)
    is_named: bool = False
    pronouns: list[str] = field(
        default_factory=list
    )  # for a topic, the genders that may take it up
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
    words, spaces = [t.text for t in doc], [bool(t.whitespace_) for t in doc]
    edges = [*context.Context(doc).sentence_starts, len(doc)]
    starts = [
        start for low, high in pairwise(edges) for start in range(low, high, LONGEST_SENTENCE)
    ]
    if not words[-1].isspace():
        row = np.array([*map(strings.add, _LINE_END), 2**64 - 1, 2], np.uint64)
        layers = np.vstack([layers, row * np.uint64(doc.has_annotation("DEP"))])
        words, spaces = [*words, "\n"], [*spaces, False]
    sentences = []
    for i, (start, end) in enumerate(pairwise([*starts, len(words)]), number):
        own = layers[start:end].copy()
        heads = np.arange(len(own)) + own[:, _HEAD].astype(np.int64)
        own[(heads < 0) | (heads >= len(own)), _HEAD] = 0
        sentences.append(Sentence(i, turn, speaker, words[start:end], spaces[start:end], own))
    return sentences


class Context:
    """Some sentences as one Doc, with their speakers."""

    def __init__(self, vocab: Vocab, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.starts = [0, *accumulate(map(len, sentences))]
        words = [word for sentence in sentences for word in sentence.words]
        spaces = [space for sentence in sentences for space in sentence.spaces]
        layers, names = np.vstack([own.layers for own in sentences]), LABELS + NUMBERS
        # A named entity may have begun in a sentence that is not here.
        layers[[i for i in self.starts[:-1] if layers[i, -1] == ENTITY_INSIDE], -1] = ENTITY_BEGIN
        starts: Any = None
        if not layers[:, _DEP].any():  # spaCy would take it all for one sentence
            starts = [i == 0 for sentence in sentences for i in range(len(sentence))]
            layers, names = np.delete(layers, _HEAD, 1), [own for own in names if own != "HEAD"]
        self.doc = Doc(vocab, words=words, spaces=spaces, sent_starts=starts)
        self.doc.from_array(names, cast(Ints2d, layers))
        turns = groupby(range(len(sentences)), key=lambda i: sentences[i].turn)
        self.doc.spans[keys.SPEAKERS] = [
            Span(self.doc, self.starts[own[0]], self.starts[own[-1] + 1], sentences[own[0]].speaker)
            for own in (list(places) for _, places in turns)
        ]

    def place(self, token: int) -> tuple[Sentence, int]:
        """The token's sentence, and where that starts."""
        index = bisect_right(self.starts, token) - 1
        return self.sentences[index], self.starts[index]
