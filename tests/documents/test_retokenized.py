"""Tokens merged after the resolver."""

import pytest
import spacy
from spacy.pipeline.functions import merge_entities, merge_noun_chunks
from spacy.tokens import DocBin

from spacy_latentcoref import resolve_long

TEXT = (
    "Mia Jones lost her old key. Tom van Dyke adopted a dog in New York. He fed it with his hands."
)


def mentions(doc):
    return [
        [(m.text, m.span.start_char, m.span.end_char, m.probability) for m in cluster]
        for cluster in doc._.coref
    ]


@pytest.mark.parametrize("merge", [merge_entities, merge_noun_chunks])
def test_the_view_is_unchanged(nlp, merge):
    before, merged = nlp(TEXT), merge(nlp(TEXT))
    assert len(merged) < len(before)
    assert mentions(merged) == mentions(before)
    assert merged._.coref.resolve() == before._.coref.resolve()
    assert merged._.coref.cluster_of(merged[0]).name == "Mia Jones"
    others = [
        [other.span.start_char for m in doc._.coref.mentions for other in m.alternatives]
        for doc in (before, merged)
    ]
    assert others[0] == others[1] != []


def test_a_merging_pipeline_reads_markup(nlp):
    merging = spacy.load("en_core_web_sm")
    for name in ("latent_coref", "merge_entities", "merge_noun_chunks"):
        merging.add_pipe(name)
    text = "# News\n\n" + TEXT.replace("her", "*her*")
    for length in (50, 1000):
        docs = [
            resolve_long(p, text, markup="markdown", piece_length=length) for p in (nlp, merging)
        ]
        [docs[1]] = DocBin().from_bytes(DocBin(docs=docs[1:]).to_bytes()).get_docs(nlp.vocab)
        assert "Mia Jones" in [token.text for token in docs[1]]
        assert mentions(docs[1]) == mentions(docs[0])
        assert docs[1]._.coref.resolve() == docs[0]._.coref.resolve()
