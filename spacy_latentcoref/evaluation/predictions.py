"""Running a pipeline on corpus documents, whose gold clusters it never sees."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from spacy_latentcoref.corpora.alignment import Alignment
from spacy_latentcoref.corpora.chains import whole_plurals
from spacy_latentcoref.corpora.docs import clusters_of, members_of, to_doc
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.hosted import Attached, phrases
from spacy_latentcoref.corpora.links import links_of_doc, set_links
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.errors import LatentCorefError, LatentCorefWarning
from spacy_latentcoref.evaluation.metrics import scored_clusters
from spacy_latentcoref.evaluation.settings import Given
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.text.documents.long import parse_in_pieces, whole_text_components

_BATCH_DOCUMENTS = 16


def predict(nlp: Language, keys: Sequence[Document], given: Given = Given.tokens) -> Iterator[Doc]:
    """Each document as the pipeline resolves it."""
    if given == Given.parsed:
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
    keys: Iterable[Document], docs: Iterable[Doc], prefix: str = CLUSTER_PREFIX
) -> list[Document]:
    """Each key with the clusters and links of its resolved Doc in place of its own.

    A mention that starts or ends inside one of the key's tokens takes in that token.
    """
    responses, widened = [], 0
    for key, doc in zip(keys, docs, strict=True):
        alignment = Alignment([token.text for token in doc], key.words)
        found = clusters_of(doc, prefix, hosted=True)
        # Where the key splits a word, its attached pronoun has a token of its own.
        clitics: dict[Range, Range] = {
            Attached((b - 1, b)): (b - 1, b) for _, b, _ in key.multiwords
        }
        moved = {m: clitics.get(to, to) for c in found for m in c if (to := alignment.mention(m))}
        widened += sum(alignment.exact(*mention) is None for mention in phrases(moved))
        clusters = {tuple(sorted(c)): [moved[m] for m in c if m in moved] for c in found}
        response = replace(
            key,
            clusters=scored_clusters(clusters.values(), keep_singletons=True),
            mention_heads={},
            mention_types={},
            members=whole_plurals(members_of(doc, prefix), clusters),
        )
        links = links_of_doc(doc, prefix).items()
        set_links(response, {moved[a]: moved[b] for a, b in links if a in moved and b in moved})
        responses.append(response)
    if widened:
        warnings.warn(
            f"{widened:,} predicted mention(s) start or end inside a token of the corpus, and "
            "were widened to it.",
            LatentCorefWarning,
            stacklevel=2,
        )
    return responses


def _prepared(nlp: Language, keys: Sequence[Document], given: Given) -> Iterator[Doc]:
    if given == Given.text:
        return (parse_in_pieces(nlp, key.text) for key in keys)
    blind = (
        replace(key, clusters=[], mention_heads={}, mention_types={}, meta={}, verbatim={})
        for key in keys
    )
    if given == Given.parsed:
        return (to_doc(document, nlp.vocab, annotations=True) for document in blind)
    if given == Given.annotations:
        return parse_documents(blind, nlp, "keep_annotations")
    return parse_documents((replace(document, constituents=None) for document in blind), nlp)
