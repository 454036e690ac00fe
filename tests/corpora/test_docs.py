import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_latentcoref.corpora import docbin
from spacy_latentcoref.corpora.docs import clusters_of, from_doc, to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import Report, read
from spacy_latentcoref.errors import LatentCorefError


@pytest.mark.parametrize("name", ["story.conllu", "story.v4_gold_conll"])
def test_without_annotations_nothing_of_the_corpus_parse_leaks(samples, name):
    document = next(read(samples / name, report=Report()))
    doc = to_doc(document, Vocab(), annotations=False)
    layers = ["TAG", "POS", "LEMMA", "MORPH", "DEP", "ENT_IOB", "SENT_START"]
    assert not any(map(doc.has_annotation, layers))
    copy = from_doc(doc)
    for field in ("name", "part", "genre", "text", "clusters", "speakers", "constituents"):
        assert getattr(copy, field) == getattr(document, field)


def test_with_annotations(samples):
    doc = to_doc(next(read(samples / "story.conllu", report=Report())), Vocab(), annotations=True)
    assert [sentence.root.text for sentence in doc.sents] == ["salió", "odia"]
    assert (doc[1].dep_, doc[1].lemma_, str(doc[1].morph)) == ("ROOT", "salir", "Tense=Past")
    assert doc.spans["coref_clusters_2"].attrs == {"heads": [1, 0]}
    assert [(span.label_, len(span)) for span in doc.spans["speakers"]] == [("Ana María", 6)]


def test_clusters_are_in_numeric_order_and_of_one_prefix():
    clusters = [[(i, i + 1)] for i in range(12)]
    doc = to_doc(Document("d", ["w"] * 12, clusters), Vocab(), annotations=False, prefix="c")
    doc.spans["c_other_1"] = [doc[0:2]]
    assert (clusters_of(doc, "c"), clusters_of(doc)) == (clusters, [])


def test_a_later_stored_format_is_refused():
    doc = Doc(Vocab(), words=["a"], user_data={"latentcoref": {"format": 2}})
    with pytest.raises(LatentCorefError, match="Upgrade"):
        from_doc(doc)


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ('" I do n\'t , " she said ( twice ) .', '"I don\'t," she said (twice).'),
        ("the boys ' well - known ' hats ' cost $ 5", "the boys' well-known 'hats' cost $5"),
        ("„ Ja “ , » nein « , “ yes ”", "„Ja“, »nein«, “yes”"),
        ("l' homme qu' il voit", "l'homme qu'il voit"),
        ("她 买 了 iPad 。", "她买了iPad。"),
    ],
)
def test_spaces_are_guessed(tokens, text):
    assert Document("d", tokens.split()).text == text


def test_shards_replace_earlier_ones_only_when_complete(tmp_path, monkeypatch):
    monkeypatch.setattr(docbin, "SHARD_TOKENS", 2)
    vocab = Vocab()

    def docs(words, *, fail=False):
        yield from (Doc(vocab, words=[word]) for word in words)
        if fail:
            raise KeyboardInterrupt

    def stored():
        return "".join(doc[0].text for doc in docbin.read_docs(tmp_path, vocab))

    docbin.write_docs(docs("abcde"), tmp_path)
    with pytest.raises(KeyboardInterrupt):
        docbin.write_docs(docs("vwxyz", fail=True), tmp_path)
    assert (stored(), len(list(tmp_path.iterdir()))) == ("abcde", 3)
    docbin.write_docs(docs("z"), tmp_path)
    assert stored() == "z"


def test_defects_in_a_docbin_name_their_document(tmp_path):
    document = Document("d", ["a", "b"], [[(0, 1), (1, 2)], [(1, 1), (1, 2)]])
    docbin.write_docs([to_doc(document, Vocab(), annotations=False)], tmp_path / "a.spacy")
    with pytest.raises(LatentCorefError, match="Cluster 2 of d has a span without tokens"):
        list(read(tmp_path / "a.spacy"))
    report = Report()
    assert next(read(tmp_path, skip_defects=True, report=report)).clusters == [[(0, 1), (1, 2)]]
    assert report.counts == {"empty mentions": 1, "repeats of a span in another chain": 1}
