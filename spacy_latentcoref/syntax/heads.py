"""Heads for trees that have none, and a dependency parse for Docs that have only trees."""

import numpy as np
from spacy.symbols import (
    ADJ,
    ADP,
    ADV,
    AUX,
    CCONJ,
    DET,
    NOUN,
    NUM,
    PART,
    PRON,
    PROPN,
    PUNCT,
    SCONJ,
    SPACE,
    VERB,
)

from spacy_latentcoref.languages.roles import role_of
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.tags import POSSESSIVE_TAG, features_of, pos_of
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.symbols import symbol, symbols

_NOUNS = (NOUN, PROPN, PRON)
_NOUN_PHRASES = frozenset(symbols(["NP", "NML", "NX", "WHNP", "CNP", "PN"]).tolist())
_VERB_PHRASE, _PREPOSITIONAL = symbol("VP"), symbol("PP")
_WORD_RELATIONS = {
    DET: "det",
    ADJ: "amod",
    NUM: "nummod",
    ADV: "advmod",
    ADP: "case",
    PART: "case",
    CCONJ: "cc",
    SCONJ: "mark",
    PUNCT: "punct",
}


def noun_heads(tokens: Tokens, start: np.ndarray, end: np.ndarray, *, last: bool) -> np.ndarray:
    """The first or last noun of each span (Uryupina and Moschitti 2013, section 3.2), or its
    first or last token where it has no noun."""
    nouns = np.concatenate([[-1], np.flatnonzero(np.isin(tokens.pos, _NOUNS)), [len(tokens)]])
    found = nouns[nouns.searchsorted(end) - 1] if last else nouns[nouns.searchsorted(start)]
    return np.where((start <= found) & (found < end), found, end - 1 if last else start)


def with_pos(tokens: Tokens, tags: np.ndarray) -> Tokens:
    """A copy that takes the tags, parts of speech and morphology it lacks from treebank tags."""
    tags, pos, morph = (
        np.where(tokens.tag, tokens.tag, tags),
        tokens.pos.copy(),
        tokens.morph.copy(),
    )
    for tag in np.unique(tags[pos == 0]).tolist():
        words, name = (tags == tag) & (pos == 0), tokens.text(tag)
        pos[words] = pos_of(name)
        tokens.strings.add(features_of(name))
        morph[words & (morph == 0)] = symbol(features_of(name))
    pos[tokens.is_space == 1] = SPACE
    return tokens.with_columns(tag=tags, pos=pos, morph=morph)


def add_heads(forest: Forest, tokens: Tokens, *, last: bool = True) -> None:
    """Fill `forest.head`: each phrase takes the head of one of its children.

    With a dependency parse, that is the child whose head is nearest the root. Without, a noun
    phrase takes its first or last noun, or else its first noun phrase, and a clause its verb.
    """
    head, label = forest.head.tolist(), forest.label.tolist()
    head[: len(tokens)] = range(len(tokens))
    pos = np.where(tokens.is_punct, PUNCT, tokens.pos).tolist()
    depth = _depths(tokens.head) if tokens.dep.any() else None
    for node in _bottom_up(forest):
        children = forest.children(node)
        if depth is None:
            head[node] = head[_head_child(label[node], children, label, pos, last)]
        else:
            words = [head[child] for child in children]
            head[node] = min((pos[word] == PUNCT, depth[word], word) for word in words)[2]
    forest.head[:] = head


def with_dependencies(tokens: Tokens, forest: Forest) -> Tokens:
    """A copy that takes `head`, `dep`, `role` and `sentence` from a forest that has heads.

    The other children's heads depend on their phrase's head, with a label guessed from the
    categories and their order.
    """
    head, label = forest.head.tolist(), forest.label.tolist()
    pos = np.where(tokens.is_punct, PUNCT, tokens.pos).tolist()
    governor, relation = list(range(len(tokens))), ["ROOT"] * len(tokens)
    for node in _bottom_up(forest):
        children, top = forest.children(node), head[node]
        is_coordination = any(pos[head[child]] == CCONJ for child in children[1:-1])
        for child in children:
            word = head[child]
            if word == top:
                continue
            governor[word] = top
            if _is_possessor(tokens, forest, child):
                relation[word] = "poss"
            elif is_coordination and word > top and pos[word] not in (CCONJ, PUNCT):
                relation[word] = "conj"
            else:
                after_comma = pos[forest.start[child] - 1] == PUNCT
                relation[word] = _relation(label, pos, node, child, top, word, after_comma)
    for word in np.flatnonzero(tokens.is_space).tolist():
        governor[word], relation[word] = max(word - 1, 0), "dep"
    for name in set(relation):
        tokens.strings.add(name)
    sentence = tokens.sentence
    if not sentence.any():
        starts = np.zeros(len(tokens), dtype=np.int64)
        starts[np.sort(forest.start[(forest.parent < 0) & (forest.first_child >= 0)])[1:]] = 1
        sentence = starts.cumsum()
    return tokens.with_columns(
        head=np.array(governor, dtype=np.int64),
        dep=symbols(relation),
        role=np.array([role_of(name) for name in relation], dtype=np.int64),
        sentence=sentence,
    )


def _head_child(
    phrase: int, children: list[int], label: list[int], pos: list[int], last: bool
) -> int:
    words = [child for child in children if child < len(pos)]
    noun_phrases = [child for child in children if label[child] in _NOUN_PHRASES]
    nouns = [word for word in words if pos[word] in _NOUNS]
    others = [child for child in children if child >= len(pos) or pos[child] != PUNCT] or children
    if phrase in _NOUN_PHRASES:
        nominal = {*nouns, *noun_phrases}
        first = next((i for i, child in enumerate(children) if child in nominal), len(children))
        for i in range(first, len(children)):
            if children[i] < len(pos) and pos[children[i]] == CCONJ:
                # The first conjunct heads a coordination.
                return _head_child(phrase, children[:i], label, pos, last)
        if nouns:
            return nouns[-1] if last else nouns[0]
        if noun_phrases:
            # Phrases that touch modify the last; after a comma or a preposition, the first.
            return noun_phrases[-1 if last and noun_phrases == children else 0]
        return others[-1] if last else others[0]
    if phrase == _PREPOSITIONAL:
        return (noun_phrases or nouns[::-1] or others)[0]
    verb_phrases = [child for child in children if label[child] == _VERB_PHRASE]
    verbs = [word for word in words if pos[word] in (VERB, AUX)]
    phrases = [child for child in children if child >= len(pos)]
    return (verb_phrases or verbs or phrases[::-1] or others[::-1])[0]


def _relation(
    label: list[int], pos: list[int], node: int, child: int, top: int, word: int, after_comma: bool
) -> str:
    in_noun_phrase = label[node] in _NOUN_PHRASES
    if label[child] == _PREPOSITIONAL:
        return "nmod" if in_noun_phrase else "obl"
    if label[child] in _NOUN_PHRASES or pos[word] in _NOUNS:
        if not in_noun_phrase:
            return "nsubj" if word < top else "obj"
        if word < top:
            return "compound"
        return "flat" if child < len(pos) else "appos" if after_comma else "nmod"
    if pos[word] in (VERB, AUX):
        if child < len(pos):
            return "amod" if in_noun_phrase else "aux"
        return "acl" if in_noun_phrase else "ccomp"
    return _WORD_RELATIONS.get(pos[word], "dep")


def _is_possessor(tokens: Tokens, forest: Forest, node: int) -> bool:
    is_genitive = node >= len(tokens) and tokens.text(tokens.tag[forest.end[node] - 1]) == "POS"
    return is_genitive or bool(POSSESSIVE_TAG.match(tokens.text(tokens.tag[forest.head[node]])))


def _bottom_up(forest: Forest) -> list[int]:
    depth = np.array(_depths(np.where(forest.parent < 0, np.arange(len(forest)), forest.parent)))
    return (np.argsort(-depth[forest.n_tokens :], kind="stable") + forest.n_tokens).tolist()


def _depths(parent: np.ndarray) -> list[int]:
    """Edges from each node to its root, which is its own parent; by pointer jumping."""
    depth = (parent != np.arange(len(parent))).astype(np.int64)
    for _ in range(len(parent).bit_length()):
        depth, parent = depth + depth[parent], parent[parent]
    return depth.tolist()
