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
_STEPS, _MOST = np.array(SIDES).T
_DISTANCES = np.arange(_MOST.max() + 1)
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

    @property
    def opens(self) -> np.ndarray:
        """Flags each decision's first option."""
        return self.decision != np.concatenate([[-1], self.decision[:-1]])

    def take(self, index: np.ndarray) -> "Edges":
        return Edges(*(array[index] for array in vars(self).values()))

    @classmethod
    def of(cls, tokens: Tokens, spans: Candidates, encoding: Encoding) -> "Edges":
        side, mention, distance = _options(tokens, spans)
        head, parsed = (
            spans.head[mention],
            np.where(side, spans.end[mention] - 1, spans.start[mention]),
        )
        inside = head + _STEPS[side] * distance
        words = (tokens.is_space == 0).nonzero()[0]
        beyond = words.searchsorted(inside + side) + side - 1
        # At an end of the Doc, the word stands for its own neighbour.
        outside = words.take(beyond, mode="clip")
        joined = coordinated(tokens, spans)[mention]
        columns = np.array(_columns(tokens, head, inside, outside, parsed, joined)).T
        return cls(
            mention,
            side,
            np.stack([head, inside, outside], axis=1),
            inside == parsed,
            hash_columns(np.ascontiguousarray(pair(columns, side[:, None])), BITS),
            _attention(encoding, head, inside, side),
            mention + side * len(spans),
        )


def may_move(tokens: Tokens, spans: Candidates) -> np.ndarray:
    """Pronouns are right as they are."""
    return (tokens.pos[spans.head] != PRON) | (spans.end - spans.start > 1)


def _options(tokens: Tokens, spans: Candidates) -> tuple[np.ndarray, ...]:
    """The side, the mention and the distance from its head of each."""
    step, most = _STEPS[:, None, None], _MOST[:, None, None]
    head, parsed = spans.head[:, None], np.array([spans.start, spans.end - 1])[:, :, None]
    wanted = head + step * _DISTANCES  # (sides, mentions, distances)
    kept = (wanted >= 0) & (wanted < len(tokens))
    kept &= tokens.is_space.take(wanted, mode="clip") == 0
    kept &= tokens.sentence.take(wanted, mode="clip") == tokens.sentence[head]
    # The longest spans are beyond judging.
    movable = may_move(tokens, spans)[:, None] & ((parsed - head) * step <= most)
    return ((kept | (wanted == parsed)) & movable & (most >= _DISTANCES)).nonzero()


def _columns(
    tokens: Tokens,
    head: np.ndarray,
    inside: np.ndarray,
    outside: np.ndarray,
    parsed: np.ndarray,
    joined: np.ndarray,
) -> list[np.ndarray]:
    totals = tokens.once(_running_counts)
    between = totals[:, np.maximum(head, inside) + 1] - totals[:, np.minimum(head, inside)]
    brackets, commas, verbs, prepositions, conjunctions = between
    shift = np.sign(np.abs(inside - head) - np.abs(parsed - head))
    inner, outer = _branch(tokens, head, np.array([inside, outside]))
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
        brackets != 0,
        pair(shift, np.minimum(commas, 3)),
        pair(shift, np.minimum(verbs, 2)),
        pair(shift, np.minimum(prepositions, 3)),
        pair(joined, np.minimum(conjunctions, 2)),
    ]


def _running_counts(tokens: Tokens) -> np.ndarray:
    """Before each token: the open brackets, commas, verbs, prepositions and conjunctions."""
    orth, pos, counts = tokens.orth, tokens.pos, np.zeros((5, len(tokens) + 1), np.int32)
    is_verb = (pos == VERB) | (pos == AUX)
    counts[:, 1:] = _BRACKETS(orth), _COMMAS(orth), is_verb, pos == ADP, pos == CCONJ
    return counts.cumsum(axis=1, out=counts)


def _branch(tokens: Tokens, head: np.ndarray, word: np.ndarray) -> np.ndarray:
    """The head's dependent that each word lies under; -1 for none, and -2 for the head itself."""
    above = word
    for _ in range(_DEEPEST):
        parent = tokens.head[above]
        above = np.where(parent == head, above, parent)
    return np.where(word == head, -2, np.where(tokens.head[above] == head, above, -1))


def _attention(
    encoding: Encoding, head: np.ndarray, inside: np.ndarray, side: np.ndarray
) -> np.ndarray:
    anchors, stored = encoding.anchors, encoding.attention
    width = 2 * stored.shape[2]
    out = np.zeros((len(head), 2, width), np.uint8)
    own = anchors.searchsorted(head)[:, None]
    last_inside = anchors.searchsorted(inside + side) - side
    other = np.array([last_inside, last_inside + _STEPS[side]]).T
    later, back = np.maximum(own, other), np.abs(own - other)
    known = (back > 0) & (back <= REACH) & (other >= 0) & (later < len(anchors))
    out[known] = stored[later[known], back[known] - 1].reshape(known.sum(), width)
    return out.reshape(len(head), 2 * width)
