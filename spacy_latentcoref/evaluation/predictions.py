"""Running a pipeline on corpus documents, whose gold clusters it never sees."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from spacy_latentcoref.corpora.docs import from_doc, to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.links import links_of_doc, set_links
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.pairing import on_key_tokens
from spacy_latentcoref.evaluation.settings import Given
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.text.documents.long import parse_in_pieces, whole_text_components

_BATCH_DOCUMENTS = 16


def predict(nlp: Language, keys: Sequence[Document], given: Given = "tokens") -> Iterator[Doc]:
    """Each document as the pipeline resolves it."""
    if given == "parsed":
        for key in keys:
            if key.words and key.heads is None and not key.constituents:
                raise LatentCorefError(
                    f"{key.label} is not parsed. Run `latentcoref parse` first, or leave out "
                    "--given parsed."
                )
    docs: Iterable[Doc] = _prepared(nlp, keys, given)
    for name in whole_text_components(nlp):
        component = nlp.get_pipe(name)
        if hasattr(component, "pipe"):
            docs = component.pipe(docs, batch_size=_BATCH_DOCUMENTS)
        else:
            docs = map(component, docs)
    return iter(docs)


def as_responses(
    keys: Sequence[Document], docs: Iterable[Doc], prefix: str = CLUSTER_PREFIX
) -> list[Document]:
    """Each key with the clusters and links of its resolved Doc in place of its own."""

    def predicted(doc: Doc) -> Document:
        document = from_doc(doc, prefix)
        set_links(document, links_of_doc(doc, prefix))
        return document

    return on_key_tokens(keys, map(predicted, docs))


def _prepared(nlp: Language, keys: Sequence[Document], given: Given) -> Iterator[Doc]:
    if given == "text":
        return (parse_in_pieces(nlp, key.text) for key in keys)
    blind = (
        replace(key, clusters=[], mention_heads={}, mention_types={}, meta={}, verbatim={})
        for key in keys
    )
    if given == "parsed":
        return (to_doc(document, nlp.vocab, annotations=True) for document in blind)
    if given == "annotations":
        return parse_documents(blind, nlp, "keep_annotations")
    return parse_documents((replace(document, constituents=None) for document in blind), nlp)
