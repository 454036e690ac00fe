"""Sentences for the formats that need them, where a corpus has none."""

import re
from dataclasses import replace

from spacy_latentcoref.corpora.document import Document

_END = re.compile(r"""[.!?…؟]{1,9}["'”’»)\]]*\s+|[。！？]+[”’」』）]*\s*|\n[^\S\n]*\n\s*""")


def with_sentences(document: Document) -> Document:
    """A sentence ends at a blank line, or at final punctuation that is a token of its own, as that
    of an abbreviation is not. None ends inside anything that is annotated."""
    if document.sentence_starts is not None or document.heads is not None:
        return document
    token_at = {start: i for i, (start, _) in enumerate(document.offsets())}
    ranges = [*document.clusters, document.entities, document.constituents, document.multiwords]
    inside = {i for own in ranges for start, end, *_ in own or () for i in range(start + 1, end)}
    starts = {
        token_at.get(match.end(), 0)
        for match in _END.finditer(document.text)
        if match.start() in token_at or match[0].count("\n") > 1
    }
    return replace(document, sentence_starts=sorted({0, *starts} - inside))
