"""What annotation tools share: marked spans of a text, and named relations between them.

Chains are the closure of the coreference relations, and every other marked span is a singleton.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from spacy_latentcoref.corpora.chains import DISCONTINUOUS, Chains, outer_first
from spacy_latentcoref.corpora.corpus_file import CorpusFile, quote
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.offsets import TokenFinder, composed, settle
from spacy_latentcoref.corpora.report import Report

# The names that are written. A split antecedent points from the plural to a member, as in NARC.
MENTION, COREFERENCE, SPLIT_ANTECEDENT = "Mention", "Coreference", "Split_antecedent"
_COREFERENCE = re.compile(
    r"co-?ref\w*|ident(ity|ical)?|(ana|cata)phor(a|ic)?|equiv|alias|same(_?as)?", re.IGNORECASE
)
_SPLIT_ANTECEDENT = re.compile(r"split[-_ ]?ante(cedent)?", re.IGNORECASE)
_UNTYPED = ("markable", "mention", "")


@dataclass
class Mark:
    fragments: list[Range]  # of characters
    words: str  # the tool's copy of them, if it has one
    kind: str
    line: int | None


class Relation(NamedTuple):
    kind: str
    names: list[str]
    line: int | None = None


class Markup(NamedTuple):
    text: str
    spans: dict[str, Range]  # of characters, by name
    relations: list[Relation]


def clean(text: str) -> str:
    """A browser shows a CRLF as one character, and the tools' offsets then go astray."""
    return composed(text.replace("\r\n", "\n").replace("\r", "\n"))


def settled(written: str, marks: dict[str, Mark]) -> tuple[str, dict[int, int]]:
    """The clean text, and where in it the edges of the marks fall."""

    def misfits(text: str) -> int:
        return sum(not _has_words(text, mark.fragments, mark.words) for mark in marks.values())

    edges = [edge for mark in marks.values() for fragment in mark.fragments for edge in fragment]
    return settle(written, edges, misfits, clean)


def _has_words(text: str, fragments: list[Range], words: str) -> bool:
    def letters(text: str) -> str:
        # Label Studio copies a line break as a backslash and an n.
        return "".join(composed(text).replace("\\n", "").split())

    return not words or letters("".join(text[a:b] for a, b in fragments)) == letters(words)


def _mention(
    mark: Mark, moved: dict[int, int], finder: TokenFinder, source: CorpusFile
) -> Range | None:
    fragments = sorted((moved.get(a, a), moved.get(b, b)) for a, b in mark.fragments)
    start, end = fragments[0][0], fragments[-1][1]
    found = " ".join(finder.text[a:b] for a, b in fragments)
    if not _has_words(finder.text, fragments, mark.words):
        message = f"The text has {quote(found)} at offset {start}, not {quote(mark.words)}."
        source.defect("mentions whose offsets miss their words", message, mark.line)
        return None
    # brat also breaks a span at the end of a line.
    if not _has_words(finder.text, [(start, end)], found):
        source.lose(DISCONTINUOUS, mark.line)
        return None
    return finder.require(start, end, source, mark.line)


def set_clusters(
    document: Document,
    marks: dict[str, Mark],
    moved: dict[int, int],
    relations: list[Relation],
    source: CorpusFile,
) -> None:
    """The relations of a mark that is left out still join others."""
    finder = TokenFinder(document)
    mentions = {name: _mention(mark, moved, finder, source) for name, mark in marks.items()}
    groups, plurals = DisjointSet(marks), []
    for kind, names, line in relations:
        is_plural = _SPLIT_ANTECEDENT.fullmatch(kind)
        if not (is_plural or _COREFERENCE.fullmatch(kind)):
            source.lose(f"relations of the type {quote(kind)}", line)
            continue
        if unknown := [name for name in names if name not in marks]:
            message = f"The relation names {quote(unknown[0])}, which is not a marked span."
            source.defect("relations to unknown spans", message, line)
        known = [name for name in names if name in marks]
        for name in known[1:]:
            if is_plural:
                plurals.append((known[0], name, line))
            else:
                groups.merge(known[0], name)
    chains = Chains(source)
    # Of two marks on one span, the one with more links stays.
    for name in sorted(marks, key=groups.subset_size, reverse=True):
        tokens, kind, line = mentions[name], marks[name].kind, marks[name].line
        if tokens and chains.add(groups[name], tokens, line) and kind.lower() not in _UNTYPED:
            document.mention_types[tokens] = kind
    for plural, member, line in plurals:
        chains.add_member(groups[plural], groups[member], line)
    document.clusters, document.members = chains.clusters(), chains.members()


def markup_of(document: Document, report: Report) -> Markup:
    """Each mention points to the one before it in its cluster, which keeps the arrows short."""
    offsets = document.offsets()
    text, moved = settle(
        document.text, [at for token in offsets for at in token], lambda _: 0, clean
    )
    spans: dict[str, Range] = {}
    names: dict[Range, str] = {}
    for mention in sorted({m for cluster in document.clusters for m in cluster}, key=outer_first):
        start, end = moved[offsets[mention[0]][0]], moved[offsets[mention[1] - 1][1]]
        words = text[start:end]
        if words.strip():
            names[mention] = name = f"T{len(names) + 1}"
            spans[name] = end - len(words.lstrip()), start + len(words.rstrip())
        else:
            report.add("mentions of whitespace", document.label)
    chains = [[names[m] for m in sorted(cluster) if m in names] for cluster in document.clusters]
    relations = [
        Relation(COREFERENCE, [anaphor, antecedent])
        for chain in chains
        for antecedent, anaphor in pairwise(chain)
    ]
    for plural, members in document.member_indices().items():
        if all(chains[index] for index in (plural, *members)):
            relations += [
                Relation(SPLIT_ANTECEDENT, [chains[plural][0], chains[member][0]])
                for member in members
            ]
    return Markup(text, spans, relations)
