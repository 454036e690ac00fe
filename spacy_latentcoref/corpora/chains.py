"""Mentions gathered into clusters, and the brackets that column formats write them as."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Generic, TypeVar

from spacy_latentcoref.corpora.corpus_file import CorpusFile, quote
from spacy_latentcoref.corpora.document import Document, Entity, Range
from spacy_latentcoref.corpora.hosted import Hosted, phrases
from spacy_latentcoref.corpora.report import Report

UNBALANCED = "unbalanced coreference brackets"
DISCONTINUOUS = "discontinuous mentions"
INCOMPLETE_PLURALS = "split antecedents that lack a member"
# INCEpTION writes a bar for every mention that passes over the word.
_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)\|*")

Opening = TypeVar("Opening")
Spanning = TypeVar("Spanning", bound=tuple)
Name = TypeVar("Name", bound=Hashable)


class Chains:
    """The clusters of one document. A span that comes twice stays in its first chain."""

    def __init__(self, source: CorpusFile, where: str = "") -> None:
        self._source, self._where = source, where  # for a file that has no lines to name
        self._mentions: dict[Hashable, list[Range]] = {}
        self._owners: dict[Range, Hashable] = {}
        self._members: dict[Hashable, list[Hashable]] = {}
        self._lines: dict[Hashable, int | None] = {}

    def __contains__(self, mention: Range) -> bool:
        return mention in self._owners

    def declare(self, chain: Hashable) -> None:
        self._mentions.setdefault(chain, [])

    def add(self, chain: Hashable, mention: Range, line: int | None) -> bool:
        """Whether the mention was kept."""
        if mention in self._owners and not self._source.keep_repeated:
            owner = self._owners[mention]
            span = f"The span of tokens {mention[0]} to {mention[1] - 1}{self._where}"
            if isinstance(mention, Hosted):
                self._source.lose(f"second {mention.type} mentions on one word", line)
            elif owner == chain:
                message = f"{span} is in chain {quote(chain)} twice."
                self._source.defect("repeats of a span in one chain", message, line)
            else:
                message = f"{span} is in two chains, {quote(owner)} and {quote(chain)}."
                self._source.defect("repeats of a span in another chain", message, line)
            return False
        self._owners[mention] = chain
        self._mentions.setdefault(chain, []).append(mention)
        return True

    def add_member(self, plural: Hashable, member: Hashable, line: int | None) -> None:
        self._members.setdefault(plural, []).append(member)
        self._lines.setdefault(plural, line)

    def members(self) -> dict[Entity, list[Entity]]:
        found = {}
        for plural, members in self._members.items():
            whole = whole_plurals({plural: members}, self._mentions)
            if not whole:
                self._source.lose(INCOMPLETE_PLURALS, self._lines[plural])
            found.update(whole)
        return found

    def clusters(self) -> list[list[Range]]:
        clusters = [sorted(mentions) for mentions in self._mentions.values() if mentions]
        # The official scorers give a repeated span to the chain that the file names first.
        return clusters if self._source.keep_repeated else sorted(clusters)


class OpenBrackets(Generic[Opening]):
    """A closing bracket pairs with the latest open one of its chain."""

    def __init__(self, source: CorpusFile) -> None:
        self._source = source
        self._stacks: dict[str, list[tuple[Opening, int]]] = defaultdict(list)

    def open(self, chain: str, opening: Opening, line: int) -> None:
        self._stacks[chain].append((opening, line))

    def close(self, chain: str, line: int) -> Opening | None:
        if self._stacks[chain]:
            return self._stacks[chain].pop()[0]
        message = f"A mention of chain {quote(chain)} closes here, but none is open."
        self._source.defect(UNBALANCED, message, line)
        return None

    def finish(self) -> None:
        left = [(line, chain) for chain, stack in self._stacks.items() for _, line in stack]
        for line, chain in sorted(left):
            message = f"A mention of chain {quote(chain)} opens here and never closes."
            self._source.defect(UNBALANCED, message, line)


def whole_plurals(
    members: Mapping[Name, Iterable[Name]], clusters: Mapping[Name, list[Range]]
) -> dict[Entity, list[Entity]]:
    """`Document.members`, from names of clusters. Some of a plural's members would be a false
    account of it, so it needs all of them, and two at least."""
    found = {}
    for name, names in members.items():
        plural, *parts = (tuple(sorted(clusters.get(each, ()))) for each in (name, *names))
        if plural and all(parts) and plural not in parts and len(set(parts)) > 1:
            found[plural] = sorted(set(parts))
    return found


def without_hosted(document: Document, report: Report) -> Document:
    """For the formats in which a mention needs words of its own."""
    kept = dict(enumerate(map(phrases, document.clusters)))
    lost = sum(map(len, document.clusters)) - sum(map(len, kept.values()))
    if not lost:
        return document
    remedy = "CoNLL-U, JSONL and DocBin can hold them."
    report.add("dropped subjects and attached pronouns", document.label, lost, remedy)
    members = whole_plurals(document.member_indices(), kept)
    report.add(INCOMPLETE_PLURALS, document.label, len(document.members) - len(members))
    return replace(document, clusters=list(filter(None, kept.values())), members=members)


def split_brackets(cell: str) -> list[tuple[bool, str, bool]] | None:
    """`(1|2)` as (opens, content, closes) for each bracket; None if the cell is something else."""
    brackets, position = [], 0
    while position < len(cell):
        match = _BRACKET.match(cell, position)
        if not match or not (match[1] or match[3]):
            return None
        brackets.append((bool(match[1]), match[2], bool(match[3])))
        position = match.end()
    return brackets


def bracketed_mentions(
    document: Document, report: Report, *, may_touch: bool
) -> Iterator[tuple[int, Range]]:
    """Each mention that brackets can express, with its cluster's index.

    Two mentions of one chain that cross would be read back as nested. `may_touch` is for formats
    whose readers let one close on the token where the next opens.
    """
    for index, cluster in enumerate(document.clusters):
        ends: list[int] = []
        for start, end in sorted(phrases(cluster), key=outer_first):
            while ends and (ends[-1] <= start or (may_touch and start + 1 == ends[-1] < end)):
                ends.pop()
            if ends and ends[-1] < end:
                report.add("mentions that cross another of their chain", document.label)
                continue
            ends.append(end)
            yield index, (start, end)


def outer_first(span: tuple) -> tuple[int, int]:
    return span[0], -span[1]


def outermost(ranges: Iterable[Spanning]) -> list[Spanning]:
    """Of ranges that overlap, the first and longest."""
    kept: list[Spanning] = []
    for span in sorted(ranges, key=outer_first):
        if not kept or kept[-1][1] <= span[0]:
            kept.append(span)
    return kept


def digest(*layers: object) -> str:
    """Tells a writer whether what a reader kept verbatim still describes the document."""
    return hashlib.blake2b(json.dumps(layers).encode(), digest_size=8).hexdigest()
