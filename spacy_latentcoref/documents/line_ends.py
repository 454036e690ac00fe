"""Giving a Windows file the result of its Unix twin.

To the parser a carriage return makes a line end another word, which changes the parse around it.
So the pipeline sees plain line ends, and the Doc then gets the text's own back.
"""

import re
from bisect import bisect_left
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

_LAYERS: Any = [
    *("NORM", "LEMMA", "TAG", "POS", "MORPH", "HEAD", "DEP", "SENT_START"),
    *("ENT_IOB", "ENT_TYPE", "ENT_ID", "ENT_KB_ID"),
]


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def restore_line_ends(doc: Doc, text: str) -> Doc:
    """`doc`, made from `plain_line_ends(text)`, with the same tokens over `text`."""
    if "\r" not in text:
        return doc
    shortened = [match.start() - i for i, match in enumerate(re.finditer("\r\n", text))]

    def move(offset: Any) -> Any:
        return None if offset is None else offset + bisect_left(shortened, offset)

    words = [text[move(token.idx) : move(token.idx + len(token))] for token in doc]
    restored = Doc(doc.vocab, words=words, spaces=[bool(token.whitespace_) for token in doc])
    restored.from_array(_LAYERS, doc.to_array(_LAYERS))  # type: ignore[arg-type]
    restored.cats, restored.tensor = doc.cats, doc.tensor
    for name, group in doc.spans.items():
        spans = [
            Span(restored, s.start, s.end, s.label, kb_id=s.kb_id, span_id=s.id) for s in group
        ]
        restored.spans[name] = SpanGroup(restored, name=group.name, attrs=group.attrs, spans=spans)
    key: Any
    for key, value in doc.user_data.items():
        if isinstance(key, tuple) and key[0] == "._.":  # An extension's key has its offsets.
            key = (*key[:2], *map(move, key[2:4]), *key[4:])
        restored.user_data[key] = value
    return restored
