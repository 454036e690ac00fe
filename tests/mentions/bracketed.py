"""Trees as nested tuples and bracketed text, for the detector's tests."""

import re

import numpy as np
import spacy
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_latentcoref.detector.kernel import Trees
from spacy_latentcoref.syntax.treebank import CorpusTrees
from spacy_latentcoref.util.symbols import symbols

VOCAB = spacy.blank("en").vocab
EARTHQUAKE = (
    "(S (NP (NP (DT This) (NN type)) (PP (IN of) (NP (NN earthquake))))"
    " (VP (VBZ has) (NP (DT no) (NNS precursors))) (. .))"
)
_NODES = st.recursive(
    st.tuples(st.sampled_from("ab")),
    lambda below: st.builds(
        lambda label, children: (label, *children),
        st.sampled_from("AB"),
        st.lists(below, min_size=1, max_size=3),
    ),
    max_leaves=7,
)
SMALL_TREES = _NODES.map(lambda node: ("A", node))


def as_trees(nested):
    offsets, labels, arities = [0], [], []
    for root in nested:
        queue = [root]
        for label, *children in queue:
            labels.append(label)
            arities.append(len(children))
            queue += children
        offsets.append(len(labels))
    return Trees(np.array(offsets), symbols(labels), np.array(arities, dtype=np.int64))


def show(trees, row, strings=VOCAB.strings):
    strings.add("C-NP")
    low, high = trees.offsets[row : row + 2]
    first = low + 1 + np.append(0, trees.arity[low:high].cumsum())

    def text(node):
        name = strings[int(trees.label[node]) % 2**64]
        below = [text(first[node - low] + i) for i in range(trees.arity[node])]
        return f"({name} {' '.join(below)})" if below else name

    return text(low)


def treebank_doc(text, vocab=VOCAB):
    """A Doc with only words, tags and phrases."""
    words, tags, phrases, stack = [], [], [], []
    for tag, word, label in re.findall(r"\(([^\s()]+) ([^\s()]+)\)|\(([^\s()]+)|\)", text):
        if word:
            words.append(word)
            tags.append(tag)
        elif label:
            stack.append(len(phrases))
            phrases.append([len(words), None, label])
        else:
            phrases[stack.pop()][1] = len(words)
    doc = Doc(vocab, words=words, tags=tags)
    doc.spans["constituents"] = [Span(doc, *phrase) for phrase in phrases]
    return doc


def analysed(text):
    doc = treebank_doc(text)
    return doc, *CorpusTrees()(doc)


def toy_corpus(n_docs=6, vocab=VOCAB):
    """Subjects with "the" and pronouns corefer; objects with "no" never do."""
    docs = []
    for i in range(n_docs):
        text = " ".join(
            f"(S (NP (DT the) (NN dog{i + k})) (VP (VBD saw) (NP (DT no) (NN cat{k}))) (. .))"
            f" (S (NP (PRP it)) (VP (VBD had) (NP (DT no) (NNS bones{i}))) (. .))"
            for k in range(3)
        )
        doc = treebank_doc(text, vocab)
        for k in range(3):
            at = 11 * k
            doc.spans[f"coref_clusters_{k + 1}"] = [doc[at : at + 2], doc[at + 6 : at + 7]]
        docs.append(doc)
    return docs
