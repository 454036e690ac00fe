import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.corpora import parsing
from spacy_latentcoref.corpora.alignment import Alignment
from spacy_latentcoref.corpora.docs import clusters_of, from_doc, to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import Report, read
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.errors import LatentCorefError


def test_the_default_is_the_pipeline_on_the_corpus_tokens(samples, parser):
    document = next(read(samples / "story.v4_gold_conll"))
    (doc,) = parse_documents([document], parser)
    assert from_doc(doc) == from_doc(parser(to_doc(document, parser.vocab, annotations=False)))
    assert clusters_of(doc) == document.clusters and doc[0].dep_ == "nsubj"


def test_the_pipeline_fills_only_missing_layers(samples, parser):
    document = next(read(samples / "story.v4_gold_conll"))
    document.sentence_starts, document.tags[3] = [0, 2], "VB"
    parsed = from_doc(next(parse_documents([document], parser, "keep_annotations")))
    assert (parsed.sentence_starts, parsed.tags) == ([0, 2], document.tags)
    assert (parsed.entities, parsed.deps[0]) == (document.entities, "nsubj")
    assert parsed.lemmas[1:4] == ["lose", "her", "key"]


def test_the_corpus_parse_is_kept_and_entities_are_added(parser):
    words = ["She", "lives", "in", "France"]
    document = Document("d", words, heads=[1, 1, 3, 1], deps=["nsubj", "root", "case", "obl"])
    document.pos = ["X"] * 4
    parsed = from_doc(next(parse_documents([document], parser, "keep_annotations")))
    assert (parsed.heads, parsed.deps, parsed.pos) == (document.heads, document.deps, document.pos)
    assert parsed.entities == [(3, 4, "GPE")]


@pytest.mark.parametrize("piece", [4, 6000])
def test_a_blank_pipeline_changes_nothing(samples, monkeypatch, piece):
    monkeypatch.setattr(parsing, "PIECE_TOKENS", piece)
    documents = list(read(samples / "story.conllu", report=Report()))
    docs = parse_documents(documents, spacy.blank("es"), "keep_annotations")
    assert list(map(from_doc, docs)) == documents


def test_a_long_document_is_parsed_in_pieces_cut_between_sentences(parser, monkeypatch):
    monkeypatch.setattr(parsing, "PIECE_TOKENS", 12)
    document = Document("d", ["Mia", "lost", "her", "key", "."] * 9, [[(0, 1), (42, 43)]])
    sizes = []
    encoder = parser.get_pipe("tok2vec")
    predict = encoder.predict
    monkeypatch.setattr(
        encoder, "predict", lambda docs: sizes.append(len(docs[0])) or predict(docs)
    )
    (doc,) = parse_documents([document], parser)
    assert sizes == [10, 10, 10, 10, 5]
    assert [sentence.root.i for sentence in doc.sents] == list(range(1, 45, 5))
    assert clusters_of(doc) == document.clusters


def test_retokenising_aligns_the_gold_and_reports_losses(strings):
    document = Document("d", ["Anglo", "Saxons", "cannot", "stay"], [[(0, 2), (2, 3)], [(0, 1)]])
    document.spaces, document.speakers = [False, True, True, False], ["A", "A", "B", "B"]
    report = Report()
    parsed = from_doc(next(parse_documents([document], spacy.blank("en"), "retokenize", report)))
    assert strings(parsed) == [["AngloSaxons", "can not"]]
    assert parsed.speakers == ["A", "B", "B", "B"]
    assert report.counts == {"mentions off the new tokens": 1}


def test_a_pipeline_that_merges_tokens_is_refused():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "New York"}])
    nlp.add_pipe("merge_entities")
    with pytest.raises(LatentCorefError, match="--retokenize"):
        list(parse_documents([Document("d", ["New", "York"])], nlp))


@given(st.text("ab ", min_size=1, max_size=12), st.data())
def test_alignment_finds_exactly_the_ranges_with_the_same_characters(text, data):
    def tokenise():
        edges = sorted({0, len(text)} | data.draw(st.sets(st.integers(0, len(text)))))
        words = [text[a:b] for a, b in zip(edges, edges[1:])]  # noqa: B905, RUF007
        ranges = [(a, b) for b in range(len(edges)) for a in range(b)]
        return words, {
            (a, b): {i for i in range(edges[a], edges[b]) if text[i] != " "} for a, b in ranges
        }

    (source, wanted), (target, offered) = tokenise(), tokenise()
    alignment = Alignment(source, target)
    for span, characters in wanted.items():
        found = alignment.exact(*span)
        assert (found is not None) == (bool(characters) and characters in offered.values())
        assert found is None or offered[found] == characters
        assert not characters or offered[alignment.covering(*span)] >= characters


def test_different_texts_cannot_be_aligned():
    with pytest.raises(LatentCorefError, match="'del' against 'deel'"):
        Alignment(["del"], ["de", "el"])
