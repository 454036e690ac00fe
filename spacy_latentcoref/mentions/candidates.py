"""Candidate mentions: phrases of the trees, pronouns, named entities, and names as modifiers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from spacy.symbols import DET, NUM, PERSON, PRON, PROPN

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.profile import DEFINITE, Profile
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.syntax.tokens import ENTITY_BEGIN, ENTITY_INSIDE, Tokens
from spacy_latentcoref.syntax.words import word_records
from spacy_latentcoref.util.jit import Record, jit
from spacy_latentcoref.util.repeats import repeats
from spacy_latentcoref.util.symbols import SymbolTable, symbol, symbols

# Bits of `kind`: every way in which the span was proposed.
PHRASE, PRONOUN, ENTITY, MODIFIER = 1, 2, 4, 8
# In place of those: the token only hosts the mention.
HOSTED = 16
_KINDS = {"pronoun": PRONOUN, "entity": ENTITY, "modifier": MODIFIER}
# The rows of a table of spans. A proposed span has -1 for a head or node that is not known yet.
_START, _END, _HEAD, _NODE, _KIND = range(5)
_NUMERIC_ENTITIES = tuple(map(symbol, ["CARDINAL", "ORDINAL", "PERCENT", "QUANTITY", "MONEY"]))
_QUOTES = SymbolTable(dict.fromkeys('"“”„«»「」《》', 1))
_BEFORE_CORE = sum(
    1 << role
    for role in (
        *(roles.ADVERB, roles.ADVERBIAL_CLAUSE, roles.OBLIQUE, roles.PREPOSITION, roles.CASE),
        *(roles.PUNCTUATION, roles.OTHER),
    )
)


@dataclass
class Candidates:
    """int64 arrays, sorted by start and then longest first."""

    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    node: np.ndarray  # the lowest phrase that covers the span, which may be wider
    kind: np.ndarray

    def __len__(self) -> int:
        return len(self.start)

    def take(self, index: np.ndarray) -> "Candidates":
        return Candidates(*[array[index] for array in vars(self).values()])

    def ranges(self) -> list[tuple[int, int]]:
        return list(zip(self.start.tolist(), self.end.tolist(), strict=True))

    @classmethod
    def from_ranges(
        cls, ranges: Sequence[tuple[int, int]] | np.ndarray, tokens: Tokens, forest: Forest
    ) -> "Candidates":
        """Any token ranges, each once."""
        start, end = np.array(ranges, dtype=np.int64).reshape(-1, 2).T
        unknown = np.full(len(start), -1)
        proposed = np.array([start, end, unknown, unknown, np.zeros_like(start)])
        table, count = _assemble(tokens, forest, proposed)
        return cls(*table[:, :count])


def find_candidates(
    tokens: Tokens, forest: Forest, profile: Profile, labels: Sequence[str] | None = None
) -> Candidates:
    """`labels` names the phrase labels to take, and any of "pronoun", "entity", "modifier" and
    "core". That adds each phrase without the adverbs before it, and with the article or the
    quotation marks next to it, and drops those that end in a postposition.

    The default is the profile's labels, pronouns, entities and modifiers, and the cores too if
    the profile names no labels.
    """
    if labels is None:
        labels = (*profile.candidate_labels, "pronoun", "entity", "modifier")
        labels += ("core",) * profile.open_bounds
    records, words = token_records(tokens), word_records(tokens, profile)
    wanted, kinds = _read_labels(tuple(labels))
    nodes = forest.label, forest.start, forest.end, forest.head, forest.parent
    proposed = _propose(records, words, tokens.lower, *nodes, wanted, kinds)
    if "core" in labels:
        phrases = proposed[_NODE, proposed[_KIND] == PHRASE]
        # Of equal spans the first gives the head, and so these go right after the phrases.
        cores = _other_bounds(tokens, forest, phrases, profile)
        proposed = np.hstack([proposed[:, : len(phrases)], cores, proposed[:, len(phrases) :]])
    table, count = _assemble(tokens, forest, proposed)
    count = _drop_non_mentions(table, count, records, words, "core" in labels)
    return Candidates(*table[:, :count])


@lru_cache(maxsize=32)
def _read_labels(labels: tuple[str, ...]) -> tuple[np.ndarray, int]:
    return symbols(labels), sum(kind for name, kind in _KINDS.items() if name in labels)


@jit
def _add(
    table: np.ndarray, count: int, start: int, end: int, head: int, node: int, kind: int
) -> int:
    table[_START, count], table[_END, count], table[_KIND, count] = start, end, kind
    table[_HEAD, count], table[_NODE, count] = head, node
    return count + 1


@jit
def _propose(
    tokens: np.ndarray,
    words: np.ndarray,
    lower: np.ndarray,
    label: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    head: np.ndarray,
    parent: np.ndarray,
    wanted: np.ndarray,
    kinds: int,
) -> np.ndarray:
    """A table of the phrases with a `wanted` label, and then of the spans of the other `kinds`."""
    table, count = np.empty((5, len(label) + 3 * len(tokens)), np.int64), 0
    for node in range(len(label)):
        for name in wanted:
            if label[node] == name:
                count = _add(table, count, start[node], end[node], head[node], node, PHRASE)
                break

    # A copy, since `repeats` would be compiled a second time for a read-only array.
    same_word, ends_a_name = repeats(lower.copy()), np.zeros(len(tokens), np.bool_)
    for i in range(len(tokens)):
        if _is_proper(tokens[i]) and not _is_inside_name(tokens, i):
            ends_a_name[same_word[i].first] = True
    for i in range(len(tokens)):
        token = tokens[i]
        if kinds & PRONOUN and _is_pronoun(token, words[i]):
            count = _add(table, count, i, i + 1, -1, -1, PRONOUN)
        if kinds & ENTITY and token.entity_iob == ENTITY_BEGIN:
            low, high = _entity_at(tokens, i)
            if low < high and token.entity_type not in _NUMERIC_ENTITIES:
                count = _add(table, count, low, high, -1, -1, ENTITY)
        if kinds & MODIFIER and _is_name_or_year(tokens, i, ends_a_name[same_word[i].first]):
            node = parent[i] if parent[i] >= 0 and head[parent[i]] == i else i
            count = _add(table, count, start[node], end[node], -1, -1, MODIFIER)
    return table[:, :count]


@jit
def _is_pronoun(token: Record, word: Record) -> bool:
    if token.pos == PRON or (token.pos == DET and token.role == roles.POSSESSOR):
        return True
    return word.pronoun > 0 and token.role != roles.DETERMINER


@jit
def _entity_at(tokens: np.ndarray, start: int) -> tuple[int, int]:
    end = start + 1
    while end < len(tokens) and tokens[end].entity_iob == ENTITY_INSIDE:
        end += 1
    # Entity recognisers take in a line break now and then.
    return start + tokens[start].is_space, end - tokens[end - 1].is_space


@jit
def _is_proper(token: Record) -> bool:
    return token.pos == PROPN and token.role != roles.FLAT


@jit
def _is_inside_name(tokens: np.ndarray, i: int) -> bool:
    head = tokens[tokens[i].head]
    return head.pos == PROPN and head.entity_type == tokens[i].entity_type


@jit
def _is_name_or_year(tokens: np.ndarray, i: int, ends_a_name: bool) -> bool:
    """These count even as mere modifiers, as in "the Oslo office"."""
    token = tokens[i]
    if not _is_proper(token):
        return token.pos == NUM and token.length == 4
    # Part of a longer name counts if the text also uses it to end a name.
    return not _is_inside_name(tokens, i) or (ends_a_name and token.entity_type != PERSON)


def _other_bounds(
    tokens: Tokens, forest: Forest, nodes: np.ndarray, profile: Profile
) -> np.ndarray:
    """A table of the phrases as other annotation schemes delimit them."""
    core = _core_starts(
        nodes, forest.start, forest.head, forest.first_child, forest.next_sibling, tokens.role
    )
    core += (tokens.role[core] == roles.CASE) & (core < forest.head[nodes])
    end = forest.end[nodes]
    # The padding is what lies before the first word and after the last.
    lower = np.append(tokens.lower, 0)
    # An article that the parser missed, or that is inside a preposition, as in German "im Haus".
    article = profile.determiner(lower[core - 1]) == DEFINITE
    quoted = _QUOTES(lower[core - 1]) * _QUOTES(lower[end]) > 0
    start = np.concatenate([core, core[article] - 1, core[quoted] - 1])
    end = np.concatenate([end, end[article], end[quoted] + 1])
    head = forest.head[np.concatenate([nodes, nodes[article], nodes[quoted]])]
    return np.array([start, end, head, np.full_like(head, -1), np.full_like(head, PHRASE)])


@jit
def _core_starts(
    nodes: np.ndarray,
    start: np.ndarray,
    head: np.ndarray,
    first_child: np.ndarray,
    next_sibling: np.ndarray,
    role: np.ndarray,
) -> np.ndarray:
    starts = np.empty(len(nodes), np.int64)
    for i, node in enumerate(nodes):
        child = node
        while first_child[child] >= 0 and head[child] == head[node]:
            child = first_child[child]
        while (
            head[child] != head[node]
            and next_sibling[child] >= 0
            and (1 << role[head[child]]) & _BEFORE_CORE
        ):
            child = next_sibling[child]
        starts[i] = start[child]
    return starts


def _assemble(tokens: Tokens, forest: Forest, proposed: np.ndarray) -> tuple[np.ndarray, int]:
    """A table that starts with each span once, in order and complete; and their number."""
    order = ((proposed[_START] << 32) - proposed[_END]).argsort(kind="stable")
    table = proposed.take(order, axis=1)
    return table, _merge_and_locate(table, forest.parent, forest.end, token_records(tokens))


@jit
def _merge_and_locate(
    table: np.ndarray, parent: np.ndarray, node_end: np.ndarray, tokens: np.ndarray
) -> int:
    """Merge equal spans in place, and find the missing nodes and heads."""
    count = 0
    for i in range(table.shape[1]):
        start, end, head, node = table[_START, i], table[_END, i], table[_HEAD, i], table[_NODE, i]
        if count and table[_START, count - 1] == start and table[_END, count - 1] == end:
            table[_KIND, count - 1] |= table[_KIND, i]
            continue
        if node < 0:
            node = start
            while parent[node] >= 0 and (node_end[node] < end or node == start):
                node = parent[node]
        if head < 0:
            head, best_rank = end - 1, -1
            for word in range(start, end):
                token = tokens[word]
                mute = token.is_punct or token.is_space
                if not mute and (token.head == word or not start <= token.head < end):
                    # Among several, one that hangs on the right is likely a mere modifier.
                    rank = 1 if token.head < end else 0
                    if rank > best_rank or rank == best_rank == 0:
                        head, best_rank = word, rank
        count = _add(table, count, start, end, head, node, table[_KIND, i])
    return count


@jit
def _drop_non_mentions(
    table: np.ndarray, count: int, tokens: np.ndarray, words: np.ndarray, postpositions: bool
) -> int:
    """In place; give the number that remain."""
    kept = 0
    for i in range(count):
        head, last = table[_HEAD, i], table[_END, i] - 1
        # A name may be spelt like a word that is never a mention, as "the WHO" is.
        named = tokens[head].pos == PROPN and tokens[head].entity_type != 0
        if tokens[head].is_space or (words[head].never_mention and not named):
            continue
        if postpositions and tokens[last].role == roles.CASE and head < last:
            continue
        for row in range(len(table)):
            table[row, kept] = table[row, i]
        kept += 1
    return kept
