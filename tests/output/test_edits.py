import re
from itertools import pairwise

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.output.view import CorefView
from tests.output.marked import view_of

BLANK = spacy.blank("en")
WORDS = re.split(
    " ",
    "Mia Kim James JAMES Dr. van the The a farmers key he She HER her hers it its they They them "
    "their my I he's they're she’d THEY'VE 'em 's are don't sing all and of who , . ? ( ) \" “ - "
    "🎉 ß İ 他",
)


@st.composite
def documents(draw):
    """Words in any order and clusters of any spans: nested, crossing and repeated."""
    pairs = st.tuples(st.sampled_from(WORDS), st.sampled_from([" "] * 6 + ["", "  ", "\n"]))
    text = "".join(word + gap for word, gap in draw(st.lists(pairs, min_size=4, max_size=25)))
    span = st.tuples(st.integers(0, 30), st.sampled_from([1, 1, 1, 1, 2, 3, 6]))
    return text, draw(st.lists(st.lists(span, min_size=2, max_size=8), min_size=1, max_size=4))


def build(nlp, document):
    text, clusters = document
    doc = nlp(text)
    for number, cluster in enumerate(clusters, 1):
        spans = [doc[start % len(doc) : start % len(doc) + size] for start, size in cluster]
        doc.spans[f"coref_clusters_{number}"] = spans
    return CorefView(doc)


def check(resolved, source):
    undone = resolved.text
    for edit in reversed(resolved.edits):
        assert undone[edit.resolved_start : edit.resolved_end] == edit.replacement
        assert source[edit.start : edit.end] == edit.original
        undone = undone[: edit.resolved_start] + edit.original + undone[edit.resolved_end :]
    assert undone == source[resolved.start : resolved.end]
    assert all(one.end <= other.start for one, other in pairwise(resolved.edits))
    for offset in range(resolved.start, resolved.end):
        if not any(edit.start <= offset < edit.end for edit in resolved.edits):
            there = resolved.to_resolved(offset)
            assert (resolved.text[there], resolved.to_source(there)) == (source[offset], offset)


@settings(max_examples=300)
@given(documents(), st.booleans(), st.booleans(), st.booleans(), st.booleans())
def test_undoing_the_edits_restores_the_input(parser, document, parsed, nominals, first, brackets):
    view = build(parser if parsed else BLANK, document)
    check(view.resolve(nominals=nominals, first_in_sentence=first, brackets=brackets), document[0])


@settings(max_examples=150)
@given(documents(), st.integers(0, 20), st.integers(0, 20))
def test_undoing_a_chunk_restores_its_range(document, head, tail):
    size = len(document[0])
    start = min(head, size)
    check(build(BLANK, document).chunk((start, max(start, size - tail))), document[0])


def test_offsets_map_both_ways(parser):
    resolved = view_of(parser, "[Helena]1 says [she]1's late.").resolve()
    assert str(resolved) == "Helena says Helena is late."
    assert resolved.to_json()["edits"] == [
        {
            "start": 12,
            "end": 17,
            "resolved_start": 12,
            "resolved_end": 21,
            "original": "she's",
            "replacement": "Helena is",
            "cluster": 1,
        }
    ]
    assert [resolved.to_source(i) for i in (0, 12, 20, 21, 27)] == [0, 12, 12, 17, 23]
    assert [resolved.to_resolved(i) for i in (0, 12, 16, 17, 23)] == [0, 12, 12, 21, 27]
    assert resolved.source_range(12, 18) == (12, 17)
    assert resolved.source_range(7, 12) == (7, 12)
    assert resolved.resolved_range(13, 22) == (12, 26)
    with pytest.raises(LatentCorefError, match="from 0 to 27"):
        resolved.to_source(28)
