"""A mark on one span of a resolved Doc, which shows when spaCy has copied the clusters badly.

`Doc.from_docs` merges groups of one name, and it and `Doc.to_json` drop the groups' attrs, so that
what is left looks like gold clusters. Both keep a span's `kb_id`. Its `id` has the length of the
text, which the first changes, and is dropped by the second.
"""

from spacy.tokens import Doc, Span

_MARK = "latentcoref"
# Keeps the strings few that a long-running process adds to its vocab.
_LENGTHS = 9973


def stamp(span: Span) -> None:
    span.kb_id, span.id_ = span.doc.vocab.strings.add(_MARK), _length(span.doc)


def is_stamped(span: Span) -> bool:
    return bool(span.kb_id) and span.kb_id == span.doc.vocab.strings[_MARK]


def was_stamped_in(span: Span, doc: Doc) -> bool:
    return is_stamped(span) and span.id == doc.vocab.strings[_length(doc)]


def _length(doc: Doc) -> str:
    return f"{_MARK}:{(doc[-1].idx + len(doc[-1])) % _LENGTHS}"
