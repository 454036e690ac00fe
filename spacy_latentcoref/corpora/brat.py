"""Reading brat's standoff format: NAME.ann beside NAME.txt."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_latentcoref.corpora import standoff
from spacy_latentcoref.corpora.corpus_file import CorpusFile, quote
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.offsets import between_words, composed, tokenize
from spacy_latentcoref.corpora.standoff import Mark, Relation
from spacy_latentcoref.util.textfile import read_text

_FRAGMENT = r"[0-9]{1,12}\s+[0-9]{1,12}"
_SPAN = re.compile(rf"(T\S+)\s+(\S+)\s+({_FRAGMENT}(?:;{_FRAGMENT})*)(?:\s+(.*))?")
_RELATION = re.compile(r"(?:R\S+|\*)\s+(\S+)((?:\s+(?:[^\s:]+:)?[TE][^\s:]+){2,})")
_OTHER = re.compile(r"([EAMN]\d+|#\S*)(\s.*)?")
_LOOSE_MARK, _ATTACHED_MARK = re.compile(r"\s[.,](?!\S)"), re.compile(r"\w[.,](?!\S)")
_MALFORMED = "malformed brat lines"


def read(source: CorpusFile) -> Iterator[Document]:
    text_path = sibling(source.path, ".txt")
    if text_path is None:
        raise source.error(f"Its text is missing. Put {source.path.stem}.txt in the same folder.")
    written = read_text(text_path, source.encoding)
    spans, relations = _annotations(source, standoff.clean(written))
    text, moved = standoff.settled(written, spans)
    # The file's last newlines are not part of the document.
    text = text.rstrip()
    moved = {offset: min(place, len(text)) for offset, place in moved.items()}
    document = _tokens(composed(source.path.stem), text, moved.values(), source)
    standoff.set_clusters(document, spans, moved, relations, source)
    yield document


def sibling(path: Path, suffix: str) -> Path | None:
    paths = (path.with_suffix(spelling) for spelling in (suffix, suffix.upper()))
    return next(filter(Path.is_file, paths), None)


def _annotations(source: CorpusFile, text: str) -> tuple[dict[str, Mark], list[Relation]]:
    spans: dict[str, Mark] = {}
    relations: list[Relation] = []
    last = None
    for number, raw in source.lines():
        line = raw.strip()
        source.check_size(len(spans) + len(relations), number)
        if match := _SPAN.fullmatch(line):
            pairs = (fragment.split() for fragment in match[3].split(";"))
            last = Mark([(int(a), int(b)) for a, b in pairs], match[4] or "", match[2], number)
            if spans.setdefault(match[1], last) is not last:
                source.defect(_MALFORMED, f"{quote(match[1])} is defined twice.", number)
        elif match := _RELATION.fullmatch(line):
            arguments = sorted(match[2].split(), key=lambda each: not each.startswith("Arg1:"))
            names = [argument.rpartition(":")[2] for argument in arguments]
            relations.append(Relation(match[1], names, number))
        elif not line or _OTHER.fullmatch(line):
            continue
        elif last and _continues(last, line, text):
            last.words += f" {line}"
        else:
            message = f"{quote(line)} is not a brat annotation, such as T1<tab>Mention 0 3<tab>Mia."
            source.defect(_MALFORMED, message, number)
    return spans, relations


def _continues(span: Mark, line: str, text: str) -> bool:
    """Some tools copy a span's text with its newlines."""
    start, end = span.fragments[0][0], span.fragments[-1][1]
    return f"\n{line}" in text[start : end + 1]


def _tokens(name: str, text: str, edges: Iterable[int], source: CorpusFile) -> Document:
    """A text with spaces before its punctuation is tokenised already, a sentence to a line."""
    if len(_LOOSE_MARK.findall(text)) <= 2 * len(_ATTACHED_MARK.findall(text)):
        return tokenize(name, text, source, None, between_words(text, edges))
    ranges = [match.span() for match in re.finditer(r"\S+", text)]
    source.check_size(len(ranges), None)
    document = Document.from_ranges(name, text, ranges)
    ends = {i + 1 for i, gap in document.gaps.items() if "\n" in gap} - {0, len(ranges)}
    document.sentence_starts = [0, *sorted(ends)] if ends else None
    return document
