"""spaCy's ways to copy a Doc give the right clusters, or a refusal that has the remedy."""

import pytest
from spacy.tokens import Doc, DocBin

from spacy_latentcoref import LatentCorefError, resolve_long

MIA, TOM, PLAIN = "Mia lost her key.", "Tom sold his car.", "Rain fell."
RESOLVED = {MIA: "Mia lost Mia's key.", TOM: "Tom sold Tom's car.", PLAIN: PLAIN}


def through_json(doc):
    return Doc(doc.vocab).from_json(doc.to_json())


def through_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab))


@pytest.mark.parametrize("texts", [(MIA, TOM), (MIA, PLAIN), (PLAIN, TOM)])
@pytest.mark.parametrize("store", [lambda doc: doc, through_docbin])
def test_joined_docs_are_refused_until_they_are_resolved_again(nlp, texts, store):
    doc = store(Doc.from_docs([store(nlp(text)) for text in texts]))
    with pytest.raises(LatentCorefError, match=r"Doc\.from_docs.*get_pipe"):
        doc._.coref.resolve()
    doc = nlp.get_pipe("latent_coref")(doc)
    assert doc._.coref.resolve().text == " ".join(map(RESOLVED.get, texts))


def test_a_joined_doc_is_still_refused_after_its_tokens_are_merged(nlp):
    doc = Doc.from_docs([nlp(MIA), nlp(TOM)])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    with pytest.raises(LatentCorefError, match="from_docs"):
        doc._.coref.resolve()


@pytest.mark.parametrize("markup", [None, "markdown"])
def test_a_doc_from_spacys_json_is_refused(nlp, markup):
    with pytest.raises(LatentCorefError, match=r"Doc\.to_json.*DocBin"):
        through_json(resolve_long(nlp, f"# News\n\n{MIA}", markup=markup))._.coref.resolve()


def test_gold_clusters_pass_through_json(parser):
    doc = parser(MIA)
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[2:3]]
    assert through_json(doc)._.coref.resolve().text == RESOLVED[MIA]


@pytest.mark.parametrize(("text", "markup"), [(MIA, None), (f"# *News*\n\n{MIA}", "markdown")])
@pytest.mark.parametrize("rebuild", [False, True])
def test_a_group_that_the_user_cleared_or_rebuilt_is_read(nlp, text, markup, rebuild):
    doc = through_docbin(resolve_long(nlp, text, markup=markup))
    if rebuild:
        doc.spans["coref_clusters_1"] = list(doc.spans["coref_clusters_1"])
    else:
        doc.spans["coref_clusters_1"].attrs.clear()
    assert doc._.coref.resolve().text.endswith(RESOLVED[MIA])


def test_the_views_mentions_equal_slices_of_the_doc(nlp):
    doc = nlp(MIA)
    assert [mention.span for mention in doc._.coref.mentions] == [doc[0:1], doc[2:3]]


def test_a_part_of_a_doc_has_no_clusters_until_it_is_resolved(nlp):
    part = nlp(f"{MIA} {TOM}")[5:].as_doc(copy_user_data=True)
    assert part._.coref.clusters == []
    assert nlp.get_pipe("latent_coref")(part)._.coref.resolve().text == RESOLVED[TOM]
