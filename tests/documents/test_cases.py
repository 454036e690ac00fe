"""The shared rewriting cases that are about the form of a document."""

import json

import pytest

from spacy_latentcoref import resolve_long

KINDS = ("heading", "markdown", "code", "html", "footnote", "bullet")


@pytest.mark.parametrize("kind", KINDS)
def test_a_document_is_rewritten_rightly(nlp, shared, kind):
    lines = (shared / "cases" / "rewriting.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["kind"] == kind]
    assert cases
    for case in cases:
        doc = resolve_long(nlp, case["text"], markup=case.get("markup"))
        assert doc._.coref.resolve().text in case["accept"]
        if "markup" not in case:
            # On the user's own parse, a link may be too unsure to follow.
            bare, whole = (own._.coref.resolve().edits for own in (nlp(case["text"]), doc))
            assert {(e.start, e.replacement) for e in bare} <= {
                (e.start, e.replacement) for e in whole
            }


def test_a_broken_name_is_written_whole(nlp):
    doc = resolve_long(nlp, "The Norvik Ship-\nping Company sold its ferry.")
    [edit] = doc._.coref.resolve(threshold=0).edits
    assert edit.replacement == "the Norvik Shipping Company's"
