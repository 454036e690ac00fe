"""Constituency trees: bracketed files, and the parse bits of CoNLL-2012."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy_latentcoref.corpora.corpus_file import CorpusFile, quote
from spacy_latentcoref.corpora.dependencies import Row
from spacy_latentcoref.corpora.document import Document, LabelledRange

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_SYMBOL = re.compile(r"[()]|[^() \t]+")
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")
_TRACE = "-NONE-"
_MALFORMED = "malformed trees"


def unescape(word: str) -> str:
    """A treebank's word with its brackets restored."""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], word) if "B-" in word else word


def category(label: str) -> str:
    """NP for NP-SBJ-1."""
    return label if label.startswith("-") else _FUNCTION_TAGS.sub("", label)


@dataclass
class _Tree:
    line: int
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    phrases: list[LabelledRange] = field(default_factory=list)


@dataclass
class _Node:
    start: int
    slot: int  # its place among the phrases, taken early so that parents come first
    label: str = ""
    word: str | None = None
    has_children: bool = False


def read(source: CorpusFile) -> Iterator[Document]:
    """A file of bracketed trees as one document, without coreference."""
    words: list[str] = []
    tags, starts, phrases = [], [], []
    for tree in _trees(source):
        starts.append(offset := len(words))
        phrases += [(offset + start, offset + end, label) for start, end, label in tree.phrases]
        words += tree.words
        tags += tree.tags
        source.check_size(len(words), tree.line)
    if words:
        name = source.path.stem
        yield Document(name, words, sentence_starts=starts, tags=tags, constituents=phrases)


def attach(document: Document, source: CorpusFile) -> None:
    """Give a document the trees of a file that has the same tokens."""
    tokens = [i for i, word in enumerate(document.words) if not word.isspace()]
    phrases, tags, starts, offset = [], [""] * len(document.words), [], 0
    for tree in _trees(source):
        covered = tokens[offset : offset + len(tree.words)]
        expected = [document.words[i] for i in covered]
        differences = sum(a != b for a, b in zip(tree.words, expected, strict=False))
        # Treebanks respell quotation marks and the like, so a few words may differ.
        if len(covered) < len(tree.words) or differences > max(2, len(covered) // 2):
            message = (
                f"The tree has the words {quote(' '.join(tree.words))}, where {document.label} "
                f"has {quote(' '.join(expected))}. Trees need the document's own tokens."
            )
            source.defect("tree files with other tokens", message, tree.line)
            return
        phrases += [(covered[a], covered[b - 1] + 1, label) for a, b, label in tree.phrases]
        starts.append(covered[0] if offset else 0)
        for i, tag in zip(covered, tree.tags, strict=True):
            tags[i] = tag
        offset += len(covered)
    if offset < len(tokens):
        message = f"The trees have {offset} words, and {document.label} has {len(tokens)}."
        source.defect("tree files with other tokens", message, None)
        return
    document.constituents = phrases
    document.tags = document.tags or tags
    document.sentence_starts = document.sentence_starts or starts


def _trees(source: CorpusFile) -> Iterator[_Tree]:
    """After a bracket too many or too few, no token has a sure place, so nothing is skipped."""
    stack: list[_Node] = []
    tree, previous = _Tree(0), ""
    for line, text in source.lines():
        if not stack and text.lstrip().startswith(("#", "*x*", ";")):
            continue
        for match in _SYMBOL.finditer(text):
            symbol = match[0]
            if symbol == "(":
                if not stack:
                    tree = _Tree(line)
                elif stack[-1].word is not None:
                    raise _stray(source, stack[-1].word, line)
                else:
                    stack[-1].has_children = True
                stack.append(_Node(len(tree.words), len(tree.phrases)))
                tree.phrases.append((0, 0, ""))
                source.check_depth(len(stack), line)
                source.check_size(len(tree.phrases) // 4, line)
            elif not stack:
                raise source.error(
                    f"{quote(symbol)} is outside any tree. Check the brackets before it.", line
                )
            elif symbol == ")":
                _close(stack.pop(), tree, source, line)
                if not stack and tree.words:
                    tree.phrases = [phrase for phrase in tree.phrases if phrase[0] < phrase[1]]
                    yield tree
            elif previous == "(":
                stack[-1].label = symbol
            elif stack[-1].word is None and not stack[-1].has_children:
                stack[-1].word = symbol
            else:
                raise _stray(source, symbol, line)
            previous = symbol
    if stack:
        message = f"The tree that starts here lacks {len(stack)} closing bracket(s). Add them."
        raise source.error(message, tree.line)


def _close(node: _Node, tree: _Tree, source: CorpusFile, line: int) -> None:
    if node.has_children:
        tree.phrases[node.slot] = (node.start, len(tree.words), category(node.label) or "ROOT")
    elif node.word is None:
        message = f"The node {quote(node.label)} is empty. Give it a word, or remove it."
        raise source.error(message, line)
    elif node.label != _TRACE:
        tree.words.append(unescape(node.word))
        tree.tags.append(node.label)


def _stray(source: CorpusFile, word: str, line: int) -> Exception:
    return source.error(
        f"The word {quote(word)} has no bracket of its own. Write each word as (TAG word), and a "
        "bracket in a word as -LRB- or -RRB-.",
        line,
    )


def read_bits(
    rows: list[Row], column: int, offset: int, source: CorpusFile, kind: str = _MALFORMED
) -> list[LabelledRange]:
    """One sentence's column of `(S(NP*` and `*)`, which holds trees or named entities."""
    ranges: list[LabelledRange] = []
    stack: list[tuple[int, int]] = []
    for token, (line, cells) in enumerate(rows, offset):
        if (cell := cells[column]) in ("*", "-", "_", ""):
            continue
        opening = cell.rstrip(")")
        before, *labels = opening.removesuffix("*").split("(")
        if before or any(not label or ")" in label or "*" in label for label in labels):
            source.defect(kind, f"{quote(cell)} is not of the form (NP*, * or *).", line)
            return []
        for label in labels:
            stack.append((len(ranges), line))
            ranges.append((token, token, label))
        source.check_depth(len(stack), line)
        for _ in range(len(cell) - len(opening)):
            if not stack:
                source.defect(kind, f"{quote(cell)} closes a bracket that is not open.", line)
                return []
            slot = stack.pop()[0]
            ranges[slot] = (ranges[slot][0], token + 1, ranges[slot][2])
    if stack:
        slot, line = stack[-1]
        message = f"The bracket {quote(ranges[slot][2])} opens here and its sentence ends first."
        source.defect(kind, message, line)
        return []
    return ranges
