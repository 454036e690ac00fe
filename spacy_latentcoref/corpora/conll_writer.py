"""Writing CoNLL-2012."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import IO

from spacy_latentcoref.corpora.alignment import without_whitespace
from spacy_latentcoref.corpora.chains import bracketed_mentions, outer_first, outermost
from spacy_latentcoref.corpora.conll import column_digest, parse_header
from spacy_latentcoref.corpora.document import Document, LabelledRange
from spacy_latentcoref.corpora.folders import file_name, staging
from spacy_latentcoref.corpora.report import Report

_CHAINS = re.compile(rb"\t(?:\([0-9|()]+|[0-9|]+\)[0-9|()]*)$", re.MULTILINE)
_NOT_IN_LABEL = re.compile(r"[\s()*]")


def write(documents: Iterable[Document], file: IO[bytes], report: Report) -> None:
    file.writelines(numbered_on(_rendered(document, report) for document in documents))


def numbered_on(documents: Iterable[bytes]) -> Iterator[bytes]:
    """No two documents share a chain's number, since some readers take a file as one text."""
    numbers = count()
    for written in documents:
        yield _renumbered(written, defaultdict(lambda: b"%d" % next(numbers)))


def _renumbered(written: bytes, new: dict[bytes, bytes]) -> bytes:
    return _CHAINS.sub(lambda cell: re.sub(rb"[0-9]+", lambda old: new[old[0]], cell[0]), written)


def write_for_inception(documents: Iterable[Document], path: Path, report: Report) -> None:
    """Its reader takes a file as one document, splits cells at any space, and has one mention of a
    chain open at a time."""
    with staging(path) as staged:
        taken: set[str] = set()
        for document in documents:
            name, document = file_name(document, taken), without_whitespace(document, report)
            words = [word.replace(" ", "\N{NO-BREAK SPACE}") for word in document.words]
            clusters = list(map(outermost, document.clusters))
            nested = sum(map(len, document.clusters)) - sum(map(len, clusters))
            report.add("mentions inside another of their chain", document.label, nested)
            bare = Document(name, words, clusters, sentence_starts=document.sentence_starts)
            (staged / f"{name}.conll").write_bytes(_rendered(bare, report))


def _rendered(document: Document, report: Report) -> bytes:
    lines = _lines(without_whitespace(document, report), report)
    return "".join(f"{line}\n" for line in lines).encode()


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
    return [f"{opening}*{')' * ends}" for opening, ends in zip(openings, closings, strict=True)]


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
