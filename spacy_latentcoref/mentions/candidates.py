"""Candidate mentions: phrases of the trees, pronouns, named entities, and names as modifiers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.symbols import DET, NUM, PERSON, PRON, PROPN

from spacy_latentcoref.jit import jit
from spacy_latentcoref.languages.profile import DEFINITE, Profile
from spacy_latentcoref.languages.words import pronoun_rows
from spacy_latentcoref.syntax import roles
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.symbols import SymbolTable, symbols
from spacy_latentcoref.syntax.tokens import ENTITY_BEGIN, ENTITY_INSIDE, Tokens

# Bits of `kind`: every way in which the span was proposed.
PHRASE, PRONOUN, ENTITY, MODIFIER = 1, 2, 4, 8
_NUMERIC_ENTITIES = SymbolTable(
    dict.fromkeys(["CARDINAL", "ORDINAL", "PERCENT", "QUANTITY", "MONEY"], 1)
)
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
        return Candidates(*(array[index] for array in vars(self).values()))

    def ranges(self) -> list[tuple[int, int]]:
        return list(zip(self.start.tolist(), self.end.tolist(), strict=True))

    @classmethod
    def from_ranges(
        cls, ranges: Sequence[tuple[int, int]] | np.ndarray, tokens: Tokens, forest: Forest
    ) -> "Candidates":
        """Any token ranges, each once."""
        start, end = np.array(ranges, dtype=np.int64).reshape(-1, 2).T
        unknown = np.full(len(start), -1)
        return _assemble(tokens, forest, start, end, unknown, unknown, np.zeros_like(start))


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
    wanted = (forest.label[:, None] == symbols(labels)).any(axis=1)
    nodes = np.flatnonzero(wanted)
    parts = [(forest.start[nodes], forest.end[nodes], forest.head[nodes], nodes, PHRASE)]

    def add(start: np.ndarray, end: np.ndarray, kind: int) -> None:
        unknown = np.full(len(start), -1)
        parts.append((start, end, unknown, unknown, kind))

    if "core" in labels:
        start, end, own = _other_bounds(tokens, forest, nodes, profile)
        parts.append((start, end, forest.head[own], np.full(len(own), -1), PHRASE))
    if "pronoun" in labels:
        listed = pronoun_rows(tokens, profile) > 0
        possessive = (tokens.role == roles.POSSESSOR) & (tokens.pos == DET)
        listed &= tokens.role != roles.DETERMINER
        start = np.flatnonzero((tokens.pos == PRON) | possessive | listed)
        add(start, start + 1, PRONOUN)
    if "entity" in labels:
        add(*_entities(tokens), ENTITY)
    if "modifier" in labels:
        add(*_name_modifiers(tokens, forest), MODIFIER)

    start, end, head, node = (np.concatenate([part[i] for part in parts]) for i in range(4))
    kind = np.repeat([part[4] for part in parts], [len(part[0]) for part in parts])
    found = _assemble(tokens, forest, start, end, head, node, kind)
    # A name may be spelt like a word that is never a mention, as "the WHO" is.
    named = (tokens.pos[found.head] == PROPN) & (tokens.entity_type[found.head] != 0)
    excluded = profile.never_mention(tokens.lower[found.head]) * ~named
    excluded |= tokens.is_space[found.head]
    if "core" in labels:
        excluded |= (tokens.role[found.end - 1] == roles.CASE) & (found.head < found.end - 1)
    return found.take(excluded == 0)


def _other_bounds(
    tokens: Tokens, forest: Forest, nodes: np.ndarray, profile: Profile
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The starts, ends and nodes of the phrases as other annotation schemes delimit them."""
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
    return (
        np.concatenate([core, core[article] - 1, core[quoted] - 1]),
        np.concatenate([end, end[article], end[quoted] + 1]),
        np.concatenate([nodes, nodes[article], nodes[quoted]]),
    )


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


def _entities(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    start = np.flatnonzero(tokens.entity_iob == ENTITY_BEGIN)
    breaks = np.flatnonzero(np.append(tokens.entity_iob != ENTITY_INSIDE, True))
    start = start[_NUMERIC_ENTITIES(tokens.entity_type[start]) == 0]
    end = breaks[breaks.searchsorted(start, side="right")]
    # Entity recognisers take in a line break now and then.
    start, end = start + tokens.is_space[start], end - tokens.is_space[end - 1]
    return start[start < end], end[start < end]


def _name_modifiers(tokens: Tokens, forest: Forest) -> tuple[np.ndarray, np.ndarray]:
    """Names and years that are mere modifiers, as in "the Oslo office"."""
    head = tokens.head
    year = (tokens.pos == NUM) & (tokens.length == 4)
    inside_name = (tokens.pos[head] == PROPN) & (tokens.entity_type == tokens.entity_type[head])
    proper = (tokens.pos == PROPN) & (tokens.role != roles.FLAT)
    # Part of a longer name counts if the text also uses it to end a name.
    alone = set(tokens.lower[proper & ~inside_name].tolist())
    parts = np.flatnonzero(proper & inside_name & (tokens.entity_type != PERSON))
    is_name = proper & ~inside_name
    is_name[parts] = [word in alone for word in tokens.lower[parts].tolist()]
    words = np.flatnonzero(is_name | year)
    above = forest.parent[words]
    nodes = np.where((above >= 0) & (forest.head[above] == words), above, words)
    return forest.start[nodes], forest.end[nodes]


def _assemble(
    tokens: Tokens,
    forest: Forest,
    start: np.ndarray,
    end: np.ndarray,
    head: np.ndarray,
    node: np.ndarray,
    kind: np.ndarray,
) -> Candidates:
    order = np.argsort(start * (len(tokens) + 1) - end, kind="stable")
    table = np.ascontiguousarray(np.stack([start, end, head, node, kind])[:, order])
    count = _merge_and_locate(
        table, forest.parent, forest.end, tokens.head, tokens.is_punct | tokens.is_space
    )
    return Candidates(*(row[:count] for row in table))


@jit
def _merge_and_locate(
    table: np.ndarray, parent: np.ndarray, node_end: np.ndarray, head: np.ndarray, mute: np.ndarray
) -> int:
    """Merge equal spans in place, and find the missing nodes and heads."""
    count = 0
    for i in range(table.shape[1]):
        start, end = table[0, i], table[1, i]
        if count and table[0, count - 1] == start and table[1, count - 1] == end:
            table[4, count - 1] |= table[4, i]
            continue
        for row in range(5):
            table[row, count] = table[row, i]
        if table[3, count] < 0:
            node = start
            while parent[node] >= 0 and (node_end[node] < end or node == start):
                node = parent[node]
            table[3, count] = node
        if table[2, count] < 0:
            best, best_rank = end - 1, -1
            for word in range(start, end):
                if not mute[word] and (head[word] == word or not start <= head[word] < end):
                    # Among several, one that hangs on the right is likely a mere modifier.
                    rank = 1 if head[word] < end else 0
                    if rank > best_rank or rank == best_rank == 0:
                        best, best_rank = word, rank
            table[2, count] = best
        count += 1
    return count
