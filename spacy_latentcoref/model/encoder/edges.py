"""The places where a mention might start or end, and their features."""

from dataclasses import dataclass

import numpy as np
from spacy.symbols import ADP, AUX, CCONJ, PRON, VERB

from spacy_latentcoref.features.hashing import buckets, hash_columns, pair
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.properties import coordinated
from spacy_latentcoref.model.encoder.encoding import REACH, Encoding
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.symbols import SymbolTable

BITS = 13
# For the start and the end: the way out from the head, and the most words to it.
SIDES = ((-1, 10), (1, 40))
_BRACKETS = SymbolTable({"(": 1, "[": 1, "“": 1, ")": -1, "]": -1, "”": -1})
_COMMAS = SymbolTable(dict.fromkeys([",", ":", ";", "—", "–", "--"], 1))
_DEEPEST = 12


@dataclass
class Edges:
    """Options for the outermost words of mentions: first all the starts, then all the ends."""

    mention: np.ndarray
    side: np.ndarray
    words: np.ndarray  # (options, 3): the head, the outermost word, and the next word out
    is_parsed: np.ndarray
    ids: np.ndarray
    attention: np.ndarray  # uint8, between the head and the nearest anchors inside and outside
    decision: np.ndarray  # rises with the side and the mention

    def __len__(self) -> int:
        return len(self.mention)

    @property
    def bound(self) -> np.ndarray:
        """The start or end that each option gives."""
        return self.words[:, 1] + self.side

    def take(self, index: np.ndarray) -> "Edges":
        return Edges(*(array[index] for array in vars(self).values()))

    @classmethod
    def of(cls, tokens: Tokens, spans: Candidates, encoding: Encoding) -> "Edges":
        sides = [vars(_side(tokens, spans, encoding, side)).values() for side in range(len(SIDES))]
        return cls(*map(np.concatenate, zip(*sides, strict=True)))


def _side(tokens: Tokens, spans: Candidates, encoding: Encoding, side: int) -> Edges:
    step, most = SIDES[side]
    parsed = (spans.start, spans.end - 1)[side]
    # Pronouns are right as they are, and the longest spans are beyond judging.
    movable = (tokens.pos[spans.head] != PRON) | (spans.end - spans.start > 1)
    movable &= (parsed - spans.head) * step <= most
    mention, distance = np.divmod(np.arange(len(spans) * (most + 1)), most + 1)
    head, parsed = spans.head[mention], parsed[mention]
    wanted = head + step * distance
    inside = wanted.clip(0, len(tokens) - 1)
    kept = (inside == wanted) & (tokens.is_space[inside] == 0)
    kept &= tokens.sentence[inside] == tokens.sentence[head]
    kept = (kept | (wanted == parsed)) & movable[mention]
    mention, head, inside, parsed = mention[kept], head[kept], inside[kept], parsed[kept]

    words = np.flatnonzero(tokens.is_space == 0)
    beyond = words.searchsorted(inside, "right" if side else "left") + side - 1
    # At an end of the Doc, the word stands for its own neighbour.
    outside = words[beyond.clip(0, len(words) - 1)]
    columns = _columns(tokens, head, inside, outside, parsed, coordinated(tokens, spans)[mention])
    return Edges(
        mention,
        np.full(len(mention), side),
        np.stack([head, inside, outside], axis=1),
        inside == parsed,
        hash_columns(pair(np.stack(columns, axis=1), side), BITS),
        _attention(encoding, head, inside, side),
        mention + side * len(spans),
    )


def _columns(
    tokens: Tokens,
    head: np.ndarray,
    inside: np.ndarray,
    outside: np.ndarray,
    parsed: np.ndarray,
    joined: np.ndarray,
) -> list[np.ndarray]:
    def between(counts: np.ndarray) -> np.ndarray:
        totals = np.append(0, np.cumsum(counts))
        return totals[np.maximum(head, inside) + 1] - totals[np.minimum(head, inside)]

    shift = np.sign(np.abs(inside - head) - np.abs(parsed - head))
    inner, outer = _branch(tokens, head, inside), _branch(tokens, head, outside)
    inner_label, outer_label = (np.where(b < 0, b, tokens.dep[b.clip(0)]) for b in (inner, outer))
    ends = (tokens.sentence[outside] != tokens.sentence[head]) | (outside == inside)
    outer_tag = np.where(ends, 0, tokens.tag[outside])
    in_entity = (tokens.entity_iob[np.maximum(inside, outside)] == 1) & ~ends
    return [
        pair(shift, joined),
        pair(shift, buckets(np.abs(inside - parsed))),
        buckets(np.abs(inside - head)),
        pair(shift, tokens.tag[inside]),
        pair(shift, outer_tag),
        pair(shift, tokens.pos[head]),
        pair(shift, inner_label),
        pair(shift, outer_label),
        pair(shift, inner == outer),
        pair(shift, in_entity),
        tokens.dep[head],
        tokens.dep[outside],
        tokens.space_after[np.minimum(inside, outside)],
        between(_BRACKETS(tokens.orth)) != 0,
        pair(shift, np.minimum(between(_COMMAS(tokens.orth)), 3)),
        pair(shift, np.minimum(between(np.isin(tokens.pos, (VERB, AUX))), 2)),
        pair(shift, np.minimum(between(tokens.pos == ADP), 3)),
        pair(joined, np.minimum(between(tokens.pos == CCONJ), 2)),
    ]


def _branch(tokens: Tokens, head: np.ndarray, word: np.ndarray) -> np.ndarray:
    """The head's dependent that each word lies under; -1 for none, and -2 for the head itself."""
    above = word
    for _ in range(_DEEPEST):
        above = np.where(tokens.head[above] == head, above, tokens.head[above])
    return np.where(word == head, -2, np.where(tokens.head[above] == head, above, -1))


def _attention(encoding: Encoding, head: np.ndarray, inside: np.ndarray, side: int) -> np.ndarray:
    anchors, stored = encoding.anchors, encoding.attention
    width = 2 * stored.shape[2]
    out = np.zeros((len(head), 2, width), np.uint8)
    own = anchors.searchsorted(head)
    last_inside = anchors.searchsorted(inside, "right" if side else "left") - side
    for column, other in enumerate((last_inside, last_inside + SIDES[side][0])):
        later, back = np.maximum(own, other), np.abs(own - other)
        known = (back > 0) & (back <= REACH) & (other >= 0) & (later < len(anchors))
        out[known, column] = stored[later[known], back[known] - 1].reshape(known.sum(), width)
    return out.reshape(len(head), 2 * width)
