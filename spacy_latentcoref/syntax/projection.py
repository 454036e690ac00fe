"""Constituency trees projected from a dependency parse.

Heads are visited bottom-up, and each takes in the finished phrases of its descendants that touch
it. What does not touch it is left for an ancestor, so crossing arcs need no special case. A noun
gets a base phrase and then one more layer per right dependent, which makes each cut of a long
noun phrase a node. No phrase but the root begins or ends in loose punctuation.
"""

import numpy as np
from spacy.symbols import ADJ, ADP, ADV, AUX, NOUN, NUM, PRON, PROPN, VERB

from spacy_latentcoref.languages import roles
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.jit import jit
from spacy_latentcoref.util.symbols import SymbolTable, symbols

_LABELS = symbols(["NP", "NML", "PP", "VP", "S", "SBAR", "ADJP", "ADVP", "XP", "ROOT"])
NP, NML, PP, VP, S, SBAR, ADJP, ADVP, XP, ROOT = range(len(_LABELS))
_OPENER, _CLOSER, _QUOTE = 1, 2, 3
_BRACKETS = SymbolTable(
    dict.fromkeys("([{（【《「", _OPENER)
    | dict.fromkeys(")]}）】》」", _CLOSER)
    | dict.fromkeys('"“”„«»', _QUOTE)
)
# Rows of the node table, and of the table of phrases that have no parent yet.
LABEL, START, END, HEAD, PARENT, FIRST_CHILD, NEXT_SIBLING = range(7)
STARTING, ENDING, FOLLOWING, PRECEDING = range(4)


def _mask(*members: int) -> int:
    return sum(1 << role for role in members)


# In Universal Dependencies these hang on a noun but lie outside its phrase.
_OUTSIDE_NOUN = _mask(
    roles.CASE,
    roles.COORDINATOR,
    roles.MARKER,
    roles.COPULA,
    roles.AUXILIARY,
    roles.SUBJECT,
    roles.PASSIVE_SUBJECT,
    roles.EXPLETIVE,
    roles.PARATAXIS,
    roles.VOCATIVE,
)
_COORDINATING = _mask(roles.CONJUNCT, roles.COORDINATOR)
_ARGUMENT = _mask(
    roles.SUBJECT, roles.PASSIVE_SUBJECT, roles.OBJECT, roles.INDIRECT_OBJECT, roles.OBLIQUE
)
_INSIDE_BASE = _mask(roles.COMPOUND, roles.FLAT, roles.DETERMINER, roles.NUMBER, roles.ADJECTIVE)


def project(tokens: Tokens) -> Forest:
    nodes = _project(
        tokens.head,
        tokens.role,
        tokens.pos,
        tokens.is_space,
        tokens.is_punct,
        _BRACKETS(tokens.orth),
        np.empty((7, 6 * len(tokens)), np.int64),
    )
    nodes = np.ascontiguousarray(nodes)
    nodes[LABEL] = _LABELS[nodes[LABEL]]
    nodes[LABEL, : len(tokens)] = np.where(tokens.tag, tokens.tag, tokens.pos)
    return Forest(len(tokens), *nodes)


@jit
def _walk(head: np.ndarray) -> np.ndarray:
    """Rows: the tokens with parents first (-1 past those that a root reaches), and each token's
    place in a pre-order walk and the size of its subtree."""
    n = len(head)
    table = np.empty((5, n), np.int64)
    order, place, size, child, sibling = table[0], table[1], table[2], table[3], table[4]
    for i in range(n):
        order[i], place[i], size[i], child[i] = -1, -1, 1, -1
    for i in range(n):
        if head[i] != i:
            sibling[i], child[head[i]] = child[head[i]], i
    count = 0
    for root in range(n):
        i = root
        while head[root] == root:
            if place[i] < 0:
                order[count], place[i] = i, count
                count += 1
            if child[i] >= 0:
                below = child[i]
                child[i] = sibling[below]
                i = below
            elif i == root:
                break
            else:
                size[head[i]] += size[i]
                i = head[i]
    return table


@jit
def _join(
    nodes: np.ndarray, loose: np.ndarray, node: int, label: int, head: int, start: int, end: int
) -> int:
    """Make `node` the parent of the loose phrases from `start` to `end`; give the next node."""
    nodes[LABEL, node], nodes[START, node], nodes[END, node] = label, start, end
    nodes[HEAD, node], nodes[PARENT, node], nodes[NEXT_SIBLING, node] = head, -1, -1
    child = nodes[FIRST_CHILD, node] = loose[STARTING, start]
    while nodes[END, child] < end:
        nodes[PARENT, child] = node
        nodes[NEXT_SIBLING, child] = loose[STARTING, loose[FOLLOWING, nodes[END, child]]]
        child = nodes[NEXT_SIBLING, child]
    nodes[PARENT, child] = node
    loose[STARTING, start] = loose[ENDING, end] = node
    return node + 1


@jit
def _project(
    head: np.ndarray,
    role: np.ndarray,
    pos: np.ndarray,
    is_space: np.ndarray,
    is_punct: np.ndarray,
    bracket: np.ndarray,
    nodes: np.ndarray,
) -> np.ndarray:
    n = len(head)
    walk = _walk(head)
    order, place, size = walk[0], walk[1], walk[2]
    # By token boundary: the loose phrase that starts or ends there, and the next boundary past
    # whitespace in each direction.
    loose = np.empty((6, n + 1), np.int64)
    depth, quotes = loose[4], loose[5]
    loose[PRECEDING, 0], loose[FOLLOWING, n], depth[0], quotes[0] = 0, n, 0, 0
    for i in range(n):
        nodes[LABEL, i], nodes[START, i], nodes[END, i], nodes[HEAD, i] = 0, i, i + 1, i
        nodes[PARENT, i] = nodes[FIRST_CHILD, i] = nodes[NEXT_SIBLING, i] = -1
        loose[STARTING, i] = loose[ENDING, i + 1] = i
        loose[PRECEDING, i + 1] = loose[PRECEDING, i] if is_space[i] else i + 1
        back = n - 1 - i
        loose[FOLLOWING, back] = loose[FOLLOWING, back + 1] if is_space[back] else back
        depth[i + 1] = depth[i] + (bracket[i] == _OPENER) - (bracket[i] == _CLOSER)
        quotes[i + 1] = quotes[i] + (bracket[i] == _QUOTE)

    free = n
    for step in range(n - 1, -1, -1):
        h = order[step]
        if h < 0 or is_space[h] or nodes[PARENT, h] >= 0 or (is_punct[h] and size[h] == 1):
            continue
        low, high = place[h], place[h] + size[h]
        own = 1 << role[h]
        verbal = pos[h] == VERB or pos[h] == AUX
        nominal = pos[h] == NOUN or pos[h] == PROPN or pos[h] == PRON or pos[h] == NUM
        nominal |= own & _ARGUMENT != 0 and not verbal and pos[h] != ADP

        # Leftwards: `start` bounds the phrase proper, `outer` all that hangs on it.
        start = outer = edge = h
        outside = -1
        while loose[PRECEDING, edge] > 0:
            left = loose[ENDING, loose[PRECEDING, edge]]
            word = nodes[HEAD, left]
            if not low <= place[word] < high:
                break
            edge = nodes[START, left]
            if is_punct[word] and size[word] == 1:
                continue
            if (1 << role[word]) & _OUTSIDE_NOUN and (outside < 0 or role[word] != roles.CASE):
                outside = role[word]
            nominal |= role[word] == roles.DETERMINER and outside < 0 and pos[h] != ADP
            outer = edge
            if outside < 0:
                start = edge
        verbal &= not nominal
        if nominal:
            label = NML if own & _INSIDE_BASE and head[h] > h else NP
        elif verbal:
            label, start = VP, h
        else:
            label = (
                PP if pos[h] == ADP else ADJP if pos[h] == ADJ else ADVP if pos[h] == ADV else XP
            )
        while (
            edge < start and bracket[start - 1] == _QUOTE and (quotes[h] - quotes[start]) % 2 == 1
        ):
            if nodes[PARENT, start - 1] >= 0:
                break
            start -= 1
            outer = min(outer, start)

        # Rightwards: a noun's layer is closed when a dependent of another sort comes.
        end = edge = h + 1
        layer = _INSIDE_BASE
        while loose[FOLLOWING, edge] < n:
            right = loose[STARTING, loose[FOLLOWING, edge]]
            word = nodes[HEAD, right]
            sort = 1 << role[word]
            if right < n and size[word] == 1 and edge == end:
                closes = bracket[word] == _CLOSER and depth[end] > depth[start]
                if closes or (bracket[word] == _QUOTE and (quotes[end] - quotes[start]) % 2):
                    end = edge = word + 1
                    continue
            # A chain of conjuncts is left whole to its first member.
            if not low <= place[word] < high or (
                role[h] == roles.CONJUNCT and sort & _COORDINATING
            ):
                break
            if nominal and sort & _OUTSIDE_NOUN & ~_COORDINATING and role[word] != roles.CASE:
                break
            edge = nodes[END, right]
            if is_punct[word] and size[word] == 1 and role[word] != roles.CASE:
                continue
            if nominal and not (sort & layer and (layer == _COORDINATING or right < n)):
                free = _join(nodes, loose, free, label, h, start, end)
                layer = _COORDINATING if sort & _COORDINATING else 0
            end = edge
        if end - start > 1 or verbal or (nominal and label == NP and role[h] != roles.FLAT):
            free = _join(nodes, loose, free, label, h, start, end)
        if outer < start:
            label = PP if outside == roles.CASE else SBAR if outside == roles.MARKER else S
            if not (nominal and outside == roles.COORDINATOR):
                free = _join(nodes, loose, free, label, h, outer, end)
        if head[h] == h:
            while loose[PRECEDING, outer] > 0:
                left = loose[ENDING, loose[PRECEDING, outer]]
                if not low <= place[nodes[HEAD, left]] < high:
                    break
                outer = nodes[START, left]
            while loose[FOLLOWING, end] < n:
                right = loose[STARTING, loose[FOLLOWING, end]]
                if not low <= place[nodes[HEAD, right]] < high:
                    break
                end = nodes[END, right]
            free = _join(nodes, loose, free, ROOT, h, outer, end)
    return nodes[:, :free]
