"""From the Doc of a text's prose to the Doc of the text, and back.

The Doc records only how its text was read, in the attrs of span groups, which DocBin keeps even
without `store_user_data`. The prose is read again from the text when it is needed.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc, SpanGroup

from spacy_latentcoref import keys
from spacy_latentcoref.text.documents.prose import Prose
from spacy_latentcoref.text.documents.reading import for_people, read_prose
from spacy_latentcoref.text.documents.retokenized import is_stale, stored_spans
from spacy_latentcoref.text.documents.transfer import LEADING, TRAILING, Part, transfer

_READ_AS, _PLAIN = "markup", "plain"


def to_source(doc: Doc, prose: Prose) -> Doc:
    """`doc`, made from `prose.text`, over `prose.source`. What was not read is tagged X."""
    if prose.text != prose.source or is_stale(doc):
        _merge_inseparable(doc, prose)
        doc = transfer(doc, prose.source, _source_parts(doc, prose), prose.source_range)
        literals = set()
        for start in prose.literals:
            if (span := doc.char_span(start, start + 1, alignment_mode="expand")) is not None:
                span[0].lemma_ = span[0].norm_ = span[0].text
                literals.add(span.start)
        # The pipeline saw a made-up name in a literal's place, so the view names these anew.
        for group in doc.spans.values() if literals else ():
            if keys.RECORD in group.attrs and any(t.i in literals for own in group for t in own):
                del group.attrs[keys.RECORD]
        # Plain text gets no group of its own, which callers might take for a cluster.
        for group in () if prose.markup else doc.spans.values():
            if "antecedents" in group.attrs:
                group.attrs[_READ_AS] = _PLAIN
    if prose.markup:
        doc.spans[keys.MARKUP] = SpanGroup(doc, name=keys.MARKUP, attrs={_READ_AS: prose.markup})
    return doc


def is_mapped(doc: Doc) -> bool:
    """Whether the resolver saw other tokens than the Doc's own."""
    return _read_as(doc) is not None or is_stale(doc)


def to_prose(doc: Doc) -> tuple[Doc, Prose]:
    """The Doc as the resolver saw it, but with code and addresses spelt out."""
    read_as = _read_as(doc)
    if read_as is None:
        prose = Prose.of(doc.text)
    else:
        markup = None if read_as == _PLAIN else read_as
        prose = for_people(read_prose(doc.text, markup, doc.lang_))
        doc = transfer(doc, prose.text, _prose_parts(doc, prose), prose.range_of)
    return _unmerged(doc, prose) if is_stale(doc) else doc, prose


def _read_as(doc: Doc) -> str | None:
    groups = (group for group in doc.spans.values() if _READ_AS in group.attrs)
    return next((group.attrs[_READ_AS] for group in groups), None)


def _edges(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).astype(np.int32).T
    return starts, starts + lengths


def _merge_inseparable(doc: Doc, prose: Prose) -> None:
    """Tokens that share a character of the source, as those of a ligature could."""
    starts, ends = _edges(doc)
    joined = prose.starts[starts[1:]] < prose.ends[ends[:-1] - 1]
    if joined.any():
        with doc.retokenize() as retokenizer:
            for first, last in pairwise([0, *np.flatnonzero(~joined) + 1, len(doc)]):
                if last - first > 1:
                    retokenizer.merge(doc[first:last])


def _source_parts(doc: Doc, prose: Prose) -> Iterator[Part]:
    """The markup on either side of a space is a token, and so is what the space was."""
    starts, ends = _edges(doc)
    firsts, lasts = prose.starts[starts].tolist(), prose.ends[ends - 1].tolist()
    position, after_space = 0, True
    for token, first, last, end in zip(doc, firsts, lasts, ends.tolist(), strict=True):
        if position < first:
            yield Part(position, first, LEADING if after_space else TRAILING)
        if token.is_space and prose.source[first] == " " and last > first + 1:
            yield Part(first, first + 1, TRAILING)
            first += 1
        yield Part(first, last, token.i)
        position, after_space = last, token.is_space
        if token.whitespace_:
            start, position = prose.source_range(end, end + 1)
            if last <= start:
                yield Part(start, position, TRAILING)
            position, after_space = max(position, last), True


def _prose_parts(doc: Doc, prose: Prose) -> Iterator[Part]:
    starts, ends = _edges(doc)
    firsts, lasts = (prose.ends.searchsorted(edge, "right").tolist() for edge in (starts, ends))
    return map(Part, firsts, lasts, range(len(doc)))


def _unmerged(doc: Doc, prose: Prose) -> Doc:
    """Merged tokens are words again. The last noun keeps the annotation, as a chunk's head does."""
    text, tokenizer = prose.text, _tokenizer(doc.lang_)
    spans = [span for group in doc.spans.values() for span in stored_spans(group)]
    edges = {edge for span in spans for edge in (span.start_char, span.end_char)}
    parts, merged = [], []
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        cuts = {start, end, *edges.intersection(range(start, end))}
        if " " in token.text and not prose.fixed[start:end].all():
            words = tokenizer(token.text)
            cuts.update(start + word.idx + size for word in words for size in (0, len(word)))
        ranges = list(pairwise(sorted(cuts)))
        head = next((r for r in reversed(ranges) if re.match(r"\w", text[r[0]])), ranges[0])
        for own in ranges:
            parts.append(
                Part(*own, token.i if own == head else LEADING if own < head else TRAILING)
            )
        if len(ranges) > 1:
            merged.append(token)
    new = transfer(doc, text, parts, lambda start, end: (start, end))
    for token in merged:
        span: Any = new.char_span(token.idx, token.idx + len(token), alignment_mode="expand")
        for word in span:
            word.lemma_ = word.norm_ = word.lower_
            if word.tag_ == "XX":
                is_name = token.pos_ == "PROPN" and word.text[0].isupper()
                word.tag, word.pos = (token.tag, token.pos) if is_name else (0, 0)
    if doc.has_annotation("ENT_IOB"):
        entities = (
            new.char_span(own.start_char, own.end_char, own.label, alignment_mode="expand")
            for own in doc.ents
        )
        new.ents = [own for own in entities if own is not None]
    return new


@cache
def _tokenizer(lang: str) -> Any:
    return spacy.blank(lang).tokenizer
