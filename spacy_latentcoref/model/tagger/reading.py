"""The encoder and the tagger read a stretch of a Doc together.

Attention is kept only between mentions, so the tagger marks each window as soon as it is encoded.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from spacy.tokens import Doc
from thinc.api import Model

from spacy_latentcoref.model.encoder.encoding import Encoding
from spacy_latentcoref.model.encoder.kept import Kept
from spacy_latentcoref.model.encoder.windows import Passage
from spacy_latentcoref.model.tagger import network, tags
from spacy_latentcoref.model.tagger.edges import fragments_among, spelt_words
from spacy_latentcoref.syntax.tokens import Tokens

# For each slot, the least probability of a mention. A needless phrase merely stays unlinked, while
# a subject that was never dropped would be written into the text.
_LEAST = np.array([0.25, 0.3, 0.5, 0.5])
_SECTION = 4_000  # tokens
FOUND = np.dtype([(name, np.int64) for name in ("start", "head", "slot", "value")])


class Reading:
    """`known` are mentions that are there whatever the tagger says: the user's, or gold ones."""

    def __init__(
        self,
        tagger: Model,
        doc: Doc,
        tokens: Tokens,
        own: range,
        known: np.ndarray,
        before: np.ndarray,
    ) -> None:
        """`before` are the anchors that the reading of the stretch before this one found."""
        self.tagger, self.tokens, self.own, self.known = tagger, tokens, own, known
        self.passage = passage = Passage.around(doc, [own.start, own.stop])
        self.rows = slice(passage.first, passage.first + len(passage.words))
        anchors = np.union1d(before[before >= passage.first], known["head"])
        passage.anchors, passage.find_anchors = anchors - passage.first, self._mark
        self.outputs = np.zeros((len(passage.words), network.N_OUTPUTS), np.float32)
        self.chances = np.zeros((len(passage.words), len(tags.SLOTS)), np.float32)
        self.is_space = tokens.is_space[self.rows] > 0
        self.breaks = network.breaks_in(tokens, self.rows)

    def _mark(self, first: int, states: np.ndarray) -> np.ndarray:
        places = np.arange(first, first + len(states))
        rows = places - self.rows.start
        outputs = self.tagger.predict(network.inputs_of(self.tokens, first, states))
        empty = [softmax(outputs[:, tags.columns(slot)], 1)[:, tags.EMPTY] for slot in tags.SLOTS]
        is_own = (self.own.start <= places) & (places < self.own.stop) & ~self.is_space[rows]
        # A mention can end only where a word does.
        _, lasts = spelt_words(self.tokens, slice(first, first + len(states)))
        self.outputs[rows], self.chances[rows] = outputs, 0
        np.maximum.at(self.chances, rows[lasts], 1 - np.stack(empty, axis=1))
        self.chances[rows[~is_own]] = 0
        return places[(self.chances[rows] >= _LEAST).any(axis=1)]

    def likeliest(self) -> np.ndarray:
        """(own tokens, tags)"""
        own = self.outputs[self.own.start - self.rows.start : self.own.stop - self.rows.start]
        return np.stack([own[:, tags.columns(t)].argmax(1) for t in range(len(tags.SIZES))], 1)

    def found(self) -> np.ndarray:
        """Of FOUND, in no order. A known mention takes the place of the tagger's in its slot."""
        first, known, filled = self.rows.start, self.known, self.chances >= _LEAST
        filled[known["head"] - first, known["slot"]] = False
        # A word that is only a host for a pronoun, as Arabic "to them" is, is no second pronoun.
        values = self.outputs[:, tags.columns(tags.PHRASE)][:, 1:].argmax(axis=1) + 1
        filled[filled[:, tags.ATTACHED] & (values == tags.PRONOUN), tags.PHRASE] = False
        heads, slots = filled.nonzero()
        own = np.zeros(len(heads), FOUND)
        own["start"] = own["head"] = heads + first
        own["slot"], own["value"] = slots, np.where(slots == tags.PHRASE, values[heads], tags.EMPTY)
        for slot in (tags.PHRASE, tags.COORDINATION):
            ends = heads[slots == slot]
            scores, _ = self.first_token_scores(self.tagger, self.outputs, slot, ends)
            own["start"][slots == slot] -= scores.argmax(axis=1)
        own["start"] = first + spelt_words(self.tokens, self.rows)[0][own["start"] - first]
        fragments = fragments_among(own, self.chances[heads, slots], self.tokens)
        both = np.concatenate([known, own[~fragments]])
        is_open = (both["value"] == tags.EMPTY) & (both["slot"] == tags.PHRASE)
        both["value"][is_open] = values[both["head"][is_open] - first]
        return both

    def first_token_scores(
        self, tagger: Model, outputs: np.ndarray, slot: int, ends: np.ndarray
    ) -> tuple[np.ndarray, Callable]:
        return network.first_token_scores(tagger, outputs, self.is_space, self.breaks, slot, ends)


class Tagged(NamedTuple):
    likeliest: np.ndarray  # (tokens, tags)
    found: np.ndarray
    encoding: Encoding | Kept


def stretches(length: int, most: int) -> Iterator[range]:
    count = -(-length // most)
    return (range(length * k // count, length * (k + 1) // count) for k in range(count))


def within(mentions: np.ndarray, own: range) -> np.ndarray:
    return mentions[(own.start <= mentions["head"]) & (mentions["head"] < own.stop)]


def read(encoder: Model, tagger: Model, doc: Doc, tokens: Tokens, known: np.ndarray) -> Tagged:
    """A whole Doc, a section at a time. Only what is said of its mentions is kept."""
    likeliest, found, anchors = [], [], np.zeros(0, np.int64)
    kept = Kept()
    for own in stretches(len(doc), _SECTION):
        reading = Reading(tagger, doc, tokens, own, within(known, own), anchors)
        [encoding] = encoder.predict([reading.passage])
        likeliest.append(reading.likeliest().astype(np.int8))
        found.append(reading.found())
        anchors = encoding.anchors
        kept.add(encoding, int(anchors.searchsorted(own.start)))
    return Tagged(np.concatenate(likeliest), np.concatenate(found), kept)
