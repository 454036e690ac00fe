"""Trees from labelled ranges: those that come with a corpus, and those that a parser gives."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.keys import CONSTITUENTS, DOCUMENT
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.heads import add_heads, with_dependencies, with_pos
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.util.symbols import symbol

Phrase = tuple[int, int, int]  # start, end, and the label as a symbol
_ROOTS = {symbol(name): symbol("ROOT") for name in ("TOP", "VROOT", "")}


class CorpusTrees:
    """The trees in `doc.spans["constituents"]`."""

    config: ClassVar = {"@misc": "latentcoref.CorpusTrees.v1"}

    def __call__(self, doc: Doc) -> tuple[Tokens, Forest]:
        tokens = Tokens.from_doc(doc)
        group = doc.spans.get(CONSTITUENTS, ())
        if not len(group) and not tokens.is_space.all():
            raise LatentCorefError(
                f'{_name(doc)} has no trees in doc.spans["{CONSTITUENTS}"]. Convert a corpus that '
                "has trees, or set `trees` to latentcoref.DependencyTrees.v1 or BeneparTrees.v1."
            )
        return build_forest(doc, tokens, ((s.start, s.end, symbol(s.label_)) for s in group))


def build_forest(
    doc: Doc, tokens: Tokens, phrases: Iterable[Phrase], tags: np.ndarray | None = None
) -> tuple[Tokens, Forest]:
    """A forest with heads. Of phrases with one span, the first is the parent.

    The tokens that come with it take what `tokens` lacks of tags, parts of speech, dependencies
    and sentences from `tags` and the trees.
    """
    tokens = with_pos(tokens, tokens.tag if tags is None else tags)
    forest = _nest(doc, tokens, _trimmed(phrases, tokens))
    add_heads(forest, tokens, last=get_profile(doc.lang_).head_last)
    if not tokens.dep.any():
        tokens = with_dependencies(tokens, forest)
    return tokens, forest


def _trimmed(phrases: Iterable[Phrase], tokens: Tokens) -> list[Phrase]:
    """In pre-order, without whitespace at their edges."""
    table = np.array(list(phrases), dtype=np.int64).reshape(-1, 3)
    words = np.flatnonzero(tokens.is_space == 0)
    first, past = words.searchsorted(table[:, 0]), words.searchsorted(table[:, 1])
    kept = np.flatnonzero(first < past)
    kept = kept[np.lexsort((-past[kept], first[kept]))]
    columns = (words[first[kept]], words[past[kept] - 1] + 1, table[kept, 2])
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _nest(doc: Doc, tokens: Tokens, phrases: list[Phrase]) -> Forest:
    n = len(tokens)
    label = np.where(tokens.tag, tokens.tag, tokens.pos).tolist()
    label += [_ROOTS.get(name, name) for _, _, name in phrases]
    start = [*range(n), *(phrase[0] for phrase in phrases)]
    end = [*range(1, n + 1), *(phrase[1] for phrase in phrases)]
    parent, first_child, next_sibling, last_child = ([-1] * len(label) for _ in range(4))
    open_phrases: list[int] = []

    def attach(node: int) -> None:
        if not open_phrases:
            return
        above = parent[node] = open_phrases[-1]
        if end[node] > end[above]:
            raise LatentCorefError(
                f"{_name(doc)} has a malformed tree: the phrases over tokens {start[above]}:"
                f"{end[above]} and {start[node]}:{end[node]} cross. Mend or remove one of them."
            )
        if last_child[above] < 0:
            first_child[above] = node
        else:
            next_sibling[last_child[above]] = node
        last_child[above] = node

    phrase = n
    for word in np.flatnonzero(tokens.is_space == 0).tolist():
        while open_phrases and end[open_phrases[-1]] <= word:
            open_phrases.pop()
        while phrase < len(label) and start[phrase] == word:
            attach(phrase)
            open_phrases.append(phrase)
            phrase += 1
        attach(word)
    columns = [label, start, end, [-1] * len(label), parent, first_child, next_sibling]
    return Forest(n, *np.array(columns, dtype=np.int64))


def _name(doc: Doc) -> str:
    name = (doc.user_data.get(DOCUMENT) or {}).get("name")
    return f"The document {name!r}" if name else "This Doc"
