"""Heads and parts of speech for a key that has none. One parse serves the key and all systems."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.vocab import Vocab

from spacy_latentcoref.corpora.docs import from_doc, to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.syntax.treebank import CorpusTrees


def with_parse(
    key: Document, responses: Sequence[Document], get_parser: Callable[[], Language]
) -> Document:
    """The key with the first parse that there is: its own dependencies, its own trees, those of
    a response, or else the parser's."""
    for document in (key, *responses):
        if document.pos or document.tags:
            if document.heads is not None:
                return _with_layers(key, document)
            if document.constituents:
                return replace(_with_layers(key, document), heads=_heads_of_trees(document))
    (doc,) = parse_documents([replace(key, clusters=[])], get_parser())
    if not doc.has_annotation("DEP"):
        raise LatentCorefError(
            f"The pipeline did not parse the tokens of {key.label}, so its mentions have no heads. "
            "Give --model a pipeline that has a parser and merges no tokens."
        )
    return _with_layers(key, from_doc(doc))


def _with_layers(key: Document, parsed: Document) -> Document:
    return replace(key, heads=parsed.heads, pos=parsed.pos, tags=parsed.tags, morphs=parsed.morphs)


def _heads_of_trees(document: Document) -> list[int]:
    doc = to_doc(document, Vocab(), annotations=True)
    tokens, _ = CorpusTrees()(doc)
    return tokens.head.tolist()
