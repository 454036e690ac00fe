"""Reading brat's standoff format: NAME.ann beside NAME.txt."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy_latentcoref.corpora import standoff
from spacy_latentcoref.corpora.chains import DISCONTINUOUS
from spacy_latentcoref.corpora.corpus_file import CorpusFile, quote
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.offsets import TokenFinder, between_words, composed, settle, tokenize
from spacy_latentcoref.util.textfile import read_text

_FRAGMENT = r"[0-9]{1,12}\s+[0-9]{1,12}"
_SPAN = re.compile(rf"(T\S+)\s+(\S+)\s+({_FRAGMENT}(?:;{_FRAGMENT})*)(?:\s+(.*))?")
_RELATION = re.compile(r"(?:R\S+|\*)\s+(\S+)((?:\s+(?:[^\s:]+:)?[TE][^\s:]+){2,})")
_OTHER = re.compile(r"([EAMN]\d+|#\S*)(\s.*)?")
_LOOSE_MARK, _ATTACHED_MARK = re.compile(r"\s[.,](?!\S)"), re.compile(r"\w[.,](?!\S)")
_MALFORMED = "malformed brat lines"


@dataclass
class _Span:
    line: int
    kind: str
    fragments: list[Range]
    words: str


def read(source: CorpusFile) -> Iterator[Document]:
    text_path = sibling(source.path, ".txt")
    if text_path is None:
        raise source.error(f"Its text is missing. Put {source.path.stem}.txt in the same folder.")
    written = read_text(text_path, source.encoding)
    spans, relations = _annotations(source, standoff.clean(written))
    edges = [edge for span in spans.values() for fragment in span.fragments for edge in fragment]

    def misfits(text: str) -> int:
        return sum(not _has_words(text, span.fragments, span.words) for span in spans.values())

    text, moved = settle(written, edges, misfits, standoff.clean)
    # The file's last newlines are not part of the document.
    text = text.rstrip()
    moved = {offset: min(place, len(text)) for offset, place in moved.items()}
    document = _tokens(composed(source.path.stem), text, moved.values(), source)
    finder = TokenFinder(document)
    marks = {
        name: standoff.Mark(_mention(span, moved, finder, source), span.kind, span.line)
        for name, span in spans.items()
    }
    standoff.set_clusters(document, marks, relations, source)
    yield document


def sibling(path: Path, suffix: str) -> Path | None:
    paths = (path.with_suffix(spelling) for spelling in (suffix, suffix.upper()))
    return next(filter(Path.is_file, paths), None)


def _annotations(source: CorpusFile, text: str) -> tuple[dict[str, _Span], list[standoff.Relation]]:
    spans: dict[str, _Span] = {}
    relations: list[standoff.Relation] = []
    last = None
    for number, raw in source.lines():
        line = raw.strip()
        source.check_size(len(spans) + len(relations), number)
        if match := _SPAN.fullmatch(line):
            pairs = (fragment.split() for fragment in match[3].split(";"))
            last = _Span(number, match[2], [(int(a), int(b)) for a, b in pairs], match[4] or "")
            if spans.setdefault(match[1], last) is not last:
                source.defect(_MALFORMED, f"{quote(match[1])} is defined twice.", number)
        elif match := _RELATION.fullmatch(line):
            arguments = sorted(match[2].split(), key=lambda each: not each.startswith("Arg1:"))
            names = [argument.rpartition(":")[2] for argument in arguments]
            relations.append(standoff.Relation(match[1], names, number))
        elif not line or _OTHER.fullmatch(line):
            continue
        elif last and _continues(last, line, text):
            last.words += f" {line}"
        else:
            message = f"{quote(line)} is not a brat annotation, such as T1<tab>Mention 0 3<tab>Mia."
            source.defect(_MALFORMED, message, number)
    return spans, relations


def _continues(span: _Span, line: str, text: str) -> bool:
    """Some tools copy a span's text with its newlines."""
    start, end = span.fragments[0][0], span.fragments[-1][1]
    return f"\n{line}" in text[start : end + 1]


def _has_words(text: str, fragments: list[Range], words: str) -> bool:
    covered = "".join(text[start:end] for start, end in fragments)
    return not words or "".join(composed(covered).split()) == "".join(words.split())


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


def _mention(
    span: _Span, moved: dict[int, int], finder: TokenFinder, source: CorpusFile
) -> Range | None:
    fragments = sorted((moved[a], moved[b]) for a, b in span.fragments if a in moved and b in moved)
    if len(fragments) < len(span.fragments) or not _has_words(finder.text, fragments, span.words):
        found = " ".join(finder.text[start:end] for start, end in span.fragments)
        message = f"The text has {quote(found)} at these offsets, not {quote(span.words)}."
        source.defect("mentions whose offsets miss their words", message, span.line)
        return None
    start, end = fragments[0][0], fragments[-1][1]
    # brat also breaks a span at the end of a line.
    if not _has_words(finder.text, [(start, end)], "".join(finder.text[a:b] for a, b in fragments)):
        source.lose(DISCONTINUOUS, span.line)
        return None
    return finder.require(start, end, source, span.line)
