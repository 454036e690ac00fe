"""Reading GAP (Webster et al. 2018): a snippet, a pronoun and two names to a line.

`meta["gap"]` has the three ranges of characters and the two answers. The one cluster has the
pronoun and the name that it refers to, if either: the snippet's other mentions are not annotated.
"""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from spacy_latentcoref.corpora.corpus_file import CorpusFile, is_number, quote
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.offsets import TokenFinder, composed, settle, tokenize
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.util.textfile import read_lines

_MENTIONS = ("pronoun", "a", "b")
_COLUMNS = ("id", "text", *_MENTIONS, *(f"{m}-offset" for m in _MENTIONS), "a-coref", "b-coref")
_ANSWERS = {"true": True, "false": False, "1": True, "0": False}
_WEBANNO = re.compile(r"[\s\"]*#\s*(FORMAT=WebAnno|de\.tudarmstadt\.|webanno\.custom\.)")
_DEFECT = "faulty GAP examples"


class WebAnnoError(InputError):
    """A .tsv file is WebAnno's and not GAP's."""


def read(source: CorpusFile) -> Iterator[Document]:
    names: list[str] = []
    separator = "\t"
    for number, line in read_lines(source.path, source.encoding):
        if not line.strip(" \t,;"):
            continue
        if not names:
            refuse_webanno(line, source.path, number)
            separator = max("\t,;", key=line.count)
            cells = line.rstrip(" \t,;").lower().split(separator)
            names = [re.sub("[ _]", "-", cell.strip(' "')) for cell in cells]
            if missing := [name for name in _COLUMNS if name not in names]:
                raise source.error(
                    f"The header lacks the column(s) {', '.join(missing)}. A GAP file starts with "
                    "a line of column names, separated by tabs.",
                    number,
                )
            continue
        cells = _cells(line, separator)
        if any(cell.strip() for cell in cells[len(names) :]) or not all(
            names.index(name) < len(cells) for name in _COLUMNS
        ):
            message = f"This line has {len(cells)} columns, and the header has {len(names)}."
            source.defect(_DEFECT, message, number)
        elif document := _example(dict(zip(names, cells, strict=False)), source, number):
            yield document


def refuse_webanno(line: str, path: Path, number: int) -> None:
    if _WEBANNO.match(line):
        raise WebAnnoError(
            "This is WebAnno TSV, which is not read. In INCEpTION or WebAnno, export the documents "
            "as CoNLL 2012.",
            path,
            number,
        )


def _cells(line: str, separator: str) -> list[str]:
    """GAP itself has no quoting, but a spreadsheet adds it."""
    try:
        return next(csv.reader([line], delimiter=separator, strict=True))
    except csv.Error:
        return line.split(separator)


def _example(row: dict[str, str], source: CorpusFile, line: int) -> Document | None:
    row = {name: cell if name == "text" else cell.strip() for name, cell in row.items()}
    starts, answers = {}, {}
    for name in _MENTIONS:
        cell = row[f"{name}-offset"].removesuffix(".0")
        if not is_number(cell):
            source.defect(_DEFECT, f"The {name}-offset {quote(cell)} is not a number.", line)
            return None
        starts[name] = int(cell)
    for name in ("a", "b"):
        cell = row[f"{name}-coref"]
        if cell.lower() not in _ANSWERS:
            source.defect(_DEFECT, f"The {name}-coref {quote(cell)} is not TRUE or FALSE.", line)
            return None
        answers[f"{name}_coref"] = _ANSWERS[cell.lower()]

    def misfits(text: str) -> int:
        return sum(not composed(text[starts[n] :]).startswith(composed(row[n])) for n in _MENTIONS)

    text, moved = settle(row["text"], starts.values(), misfits)
    ranges = {}
    for name in _MENTIONS:
        start, words = moved.get(starts[name], len(text)), composed(row[name])
        if not words or not text.startswith(words, start):
            message = f"The text does not have {quote(words)} at offset {starts[name]}."
            source.defect(_DEFECT, message, line)
            return None
        ranges[name] = [start, start + len(words)]
    cuts = [edge for edges in ranges.values() for edge in edges]
    document = tokenize(composed(row["id"]), text, source, line, cuts)
    document.meta = {"gap": {**ranges, **answers}}
    if row.get("url"):
        document.meta["url"] = composed(row["url"])
    finder = TokenFinder(document)
    linked = [
        finder.find(*ranges[name]) for name in _MENTIONS if answers.get(f"{name}_coref", True)
    ]
    cluster = sorted({mention for mention in linked if mention})
    document.clusters = [cluster] if len(cluster) > 1 else []
    return document
