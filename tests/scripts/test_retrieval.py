import numpy as np
import pytest
import srsly

from scripts.retrieval import measure, search


def test_bm25_has_lucenes_scores():
    scores = search.bm25(["Key"], ["key key door", "door", "old door"])
    assert scores[0] == pytest.approx([np.log(1 + 2.5 / 1.5) * 2 / (2 + 1.2 * 1.375), 0, 0])


def test_a_tie_counts_against_the_answer():
    scores = np.array([[1, 2, 2, 2, 2, 0], [1, 1, 1, 1, 1, 1]])
    assert measure.misses(scores, np.array([0, 0])).tolist() == [False, True]


def test_no_document_is_in_both_parts():
    tune, report = (
        {own["document"] for own in srsly.read_jsonl(measure.QUERIES / f"{part}.jsonl")}
        for part in ("tune", "report")
    )
    assert tune and report and not tune & report


def test_names_and_context_make_a_sentence_findable(tmp_path):
    text = "Marie Curie came to town. " + "Rain fell. " * 6 + "The prize came in 1903."
    question = {"question": "Curie", "answers": [{"answer_start": text.index("1903")}]}
    articles = [{"title": "", "paragraphs": [{"context": text, "qas": [question]}]}]
    (tmp_path / "xquad").mkdir()
    srsly.write_json(tmp_path / "xquad/xquad.en.json", {"data": articles})
    sources, [query] = measure.xquad(tmp_path)
    doc = measure.resolved(sources[query.document].text, tmp_path / "doc.spacy")
    [indexed] = [own for place, own in measure.versions(doc, "") if query.place in place]
    found = search.bm25([query.text], [" ".join(own) for own in indexed.values()])[0] > 0
    assert [name for name, own in zip(indexed, found, strict=True) if own] == [
        "Chunks with context",
        "Chunks with the title and context",
    ]
