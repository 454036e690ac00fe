"""Span groups after a merge of tokens.

spaCy's retokenizer leaves a group's token offsets as they were, so they point to other words or
past the Doc's end. The character offsets stay right.
"""

import re
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

_NUMBERED = re.compile(r"_[0-9]+$")


def stored_spans(group: SpanGroup) -> list[Span]:
    """The spans, of which only offsets and labels can be trusted."""
    spans: Any = group
    size = len(group.doc)
    while True:
        try:
            return list(spans)
        except IndexError:
            # A span cannot be read past its Doc's end, so the group is lent a longer Doc.
            size = 2 * size + 1
            longer = Doc(group.doc.vocab, words=["."] * size)
            spans = SpanGroup(longer).from_bytes(group.to_bytes())


def fits(span: Span, doc: Doc) -> bool:
    """Whether the span's tokens in `doc` are exactly its characters."""
    if span.start >= span.end or span.end > len(doc):
        return span.end <= len(doc)
    first, last = doc[span.start], doc[span.end - 1]
    return (first.idx, last.idx + len(last)) == (span.start_char, span.end_char)


def is_stale(doc: Doc) -> bool:
    """Whether tokens were merged or split after the clusters were written."""
    groups = (group for key, group in doc.spans.items() if _NUMBERED.search(key))
    try:
        return not all(fits(span, doc) for group in groups for span in group)
    except IndexError:
        return True


def span_at(doc: Doc, start: int, end: int) -> Span:
    """The tokens around these characters. The span's character offsets are the ones given."""
    span: Any = doc.char_span(start, end, alignment_mode="expand") if start < end else None
    if span is None:
        following = doc.char_span(start, start + 1, alignment_mode="expand")
        index = len(doc) if following is None else following.start
        return doc[index:index]
    span.start_char, span.end_char = start, end
    return span


def exact_text(span: Span) -> str:
    """The span's characters, which may be only part of a merged token."""
    first = span[0].idx if len(span) else 0
    return span.text[span.start_char - first : span.end_char - first]
