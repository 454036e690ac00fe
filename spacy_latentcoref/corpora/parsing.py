"""A corpus's documents as parsed Docs that carry the gold clusters."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from spacy_latentcoref.corpora.alignment import align
from spacy_latentcoref.corpora.docs import add_gold, to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.report import Report, reporting
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.text.documents.long import parse_in_pieces, whole_text_components

Mode = Literal["tokens", "retokenize", "keep_annotations"]

# The parser's memory grows with the tokens that it sees at once.
PIECE_TOKENS = 6_000

_COLUMNS_OF_LAYER = {
    "lemmas": ["LEMMA"],
    "tags": ["TAG"],
    "pos": ["POS"],
    "morphs": ["MORPH"],
    "heads": ["HEAD", "DEP"],
    "sentence_starts": ["SENT_START"],
    "entities": ["ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"],
}
_COLUMNS: list[Any] = [
    "NORM",
    *(column for columns in _COLUMNS_OF_LAYER.values() for column in columns),
]
# Components that would overwrite a layer, and then mislead the components after them.
_LAYER_OF_ASSIGNED = {"token.head": "heads", "doc.ents": "entities"}
# A corpus may have these for some tokens only: OntoNotes has the lemmas of its predicates.
_PARTIAL_LAYERS = ("lemmas", "tags", "pos")
_SENTENCE_ENDS = frozenset(".!?。！？؟")


def parse_documents(
    documents: Iterable[Document],
    nlp: Language,
    mode: Mode = "tokens",
    report: Report | None = None,
) -> Iterator[Doc]:
    """Run a pipeline, up to its coreference components, over each document.

    tokens: the corpus gives tokens and speakers, and the pipeline all else.
    retokenize: the pipeline gets the raw text, and the gold is aligned to its tokens.
    keep_annotations: the pipeline adds only the layers that the corpus lacks.
    """
    if mode not in ("tokens", "retokenize", "keep_annotations"):
        raise LatentCorefError(
            f"There is no mode {mode!r}. Choose from tokens, retokenize and keep_annotations."
        )
    with reporting(report) as report:
        for document in documents:
            if mode == "retokenize":
                doc = parse_in_pieces(nlp, document.text)
                add_gold(doc, align(document, [token.text for token in doc], report))
                yield doc
            else:
                yield _parse_tokens(document, nlp, keep=mode == "keep_annotations")


def _parse_tokens(document: Document, nlp: Language, *, keep: bool) -> Doc:
    doc = to_doc(document, nlp.vocab, annotations=keep)
    if not len(doc):
        return doc
    kept = [layer for layer in _COLUMNS_OF_LAYER if keep and getattr(document, layer) is not None]
    disabled = whole_text_components(nlp) + [
        name
        for name in nlp.pipe_names
        if any(_LAYER_OF_ASSIGNED.get(key) in kept for key in nlp.get_pipe_meta(name).assigns)
    ]
    given: Any = doc.to_array(_COLUMNS)
    table, spaces = given.copy(), document.spacing()
    for start, end in pairwise(_cuts(doc)):
        piece = Doc(nlp.vocab, words=document.words[start:end], spaces=spaces[start:end])
        if keep:
            piece.from_array(_COLUMNS, _detached(given[start:end]))
        piece = nlp(piece, disable=disabled)
        if len(piece) != end - start:
            raise LatentCorefError(
                f"The pipeline merges or splits the tokens of {document.label}. Remove the "
                "component that does, or parse with --retokenize."
            )
        table[start:end] = piece.to_array(_COLUMNS)
    for layer in kept:
        columns = [_COLUMNS.index(column) for column in _COLUMNS_OF_LAYER[layer]]
        is_given = given[:, columns] != 0 if layer in _PARTIAL_LAYERS else True
        table[:, columns] = np.where(is_given, given[:, columns], table[:, columns])
    return doc.from_array(_COLUMNS, table)


def _cuts(doc: Doc) -> list[int]:
    """Where pieces start: at a sentence if one is known, else after a full stop."""

    def strength(i: int) -> int:
        return 2 if doc[i].is_sent_start else doc[i - 1].text in _SENTENCE_ENDS

    cuts = [0]
    while len(doc) - cuts[-1] > PIECE_TOKENS:
        last = cuts[-1] + PIECE_TOKENS
        cuts.append(max(range(last, last - PIECE_TOKENS // 2, -1), key=strength))
    return [*cuts, len(doc)]


def _detached(rows: np.ndarray) -> Any:
    """A piece's rows with no head outside it, as a cut through a huge sentence would leave."""
    rows = rows.copy()
    offsets = rows.view(np.int64)[:, _COLUMNS.index("HEAD")]
    heads = offsets + np.arange(len(rows))
    offsets[(heads < 0) | (heads >= len(rows))] = 0
    return rows
