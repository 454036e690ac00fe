"""Writing CoNLL-2012."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from spacy_latentcoref.corpora.alignment import without_whitespace
from spacy_latentcoref.corpora.chains import bracketed_mentions, outer_first
from spacy_latentcoref.corpora.conll import column_digest, parse_header
from spacy_latentcoref.corpora.document import Document, LabelledRange
from spacy_latentcoref.corpora.report import Report

_NOT_IN_LABEL = re.compile(r"[\s()*]")


def write(documents: Iterable[Document], file: IO[bytes], report: Report) -> None:
    for document in documents:
        lines = _lines(without_whitespace(document, report), report)
        file.write("".join(f"{line}\n" for line in lines).encode())


def _lines(document: Document, report: Report) -> Iterator[str]:
    # The reference scorer pairs documents by the whole text of this line.
    header = document.verbatim.get("header", "")
    if parse_header(header) != (document.name, document.part):
        name = " ".join(document.name.split())
        header = f"#begin document ({name}); part {document.part or 0:03}"
    yield header
    # A document from a CoNLL file keeps that file's columns, with the last one written anew.
    kept = document.verbatim.get("conll", {})
    is_unchanged = kept.get("columns") == column_digest(document)
    rows = kept["rows"] if is_unchanged else _rows(document, report)
    multiwords = dict(kept["multiwords"]) if is_unchanged else {}
    blank = kept["blank"] if is_unchanged else "-"
    coreference = _coreference(document, report)
    for start, end in document.sentences():
        for i in range(start, end):
            if i in multiwords:
                yield multiwords[i]
            yield f"{rows[i]}\t{coreference[i] or blank}"
        yield ""
    yield "#end document"


def _rows(document: Document, report: Report) -> list[str]:
    def layer(values: list[str] | None) -> list[str]:
        return [" ".join(value.split()) or "-" for value in values or [""] * len(document.words)]

    name = "_".join(document.name.split()).lstrip("#") or "-"
    tags, lemmas, speakers = map(layer, (document.tags, document.lemmas, document.speakers))
    phrases = _bits(document.constituents or [], document, report, "phrases")
    entities = _bits(document.entities or [], document, report, "named entities")
    return [
        f"{name}\t{document.part or 0}\t{i - start}\t{document.words[i]}\t{tags[i]}\t{phrases[i]}"
        f"\t{lemmas[i]}\t-\t-\t{speakers[i]}\t{entities[i]}"
        for start, end in document.sentences()
        for i in range(start, end)
    ]


def _bits(ranges: list[LabelledRange], document: Document, report: Report, kind: str) -> list[str]:
    sentence_end = [end for start, end in document.sentences() for _ in range(start, end)]
    openings, closings = [""] * len(sentence_end), [0] * len(sentence_end)
    ends: list[int] = []
    for start, end, label in sorted(ranges, key=outer_first):
        while ends and ends[-1] <= start:
            ends.pop()
        if end > (ends[-1] if ends else sentence_end[start]):
            report.add(f"{kind} that cross a sentence's end or each other", document.label)
            continue
        ends.append(end)
        openings[start] += f"({_NOT_IN_LABEL.sub('_', label) or 'X'}"
        closings[end - 1] += 1
    return [f"{opening}*{')' * count}" for opening, count in zip(openings, closings, strict=True)]


def _coreference(document: Document, report: Report) -> list[str]:
    cells: list[list[str]] = [[] for _ in document.words]
    mentions = list(bracketed_mentions(document, report, may_touch=False))
    mentions.sort(key=lambda pair: outer_first(pair[1]))
    for chain, (start, end) in mentions:
        cells[start].append(f"({chain})" if end - start == 1 else f"({chain}")
    for chain, (start, end) in reversed(mentions):
        if end - start > 1:
            cells[end - 1].append(f"{chain})")
    return ["|".join(cell) for cell in cells]
