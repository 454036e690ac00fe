"""Scores `EntityIndex` on GUM, whose own scheme gives entities their Wikipedia titles.

    python -m scripts.evaluate_collections ASSETS --split dev --split test

docs/collections.md states the method.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import typer
from spacy.tokens import Doc

from scripts.project.corpora import ONTOGUM
from scripts.project.settings import Settings
from spacy_latentcoref import EntityIndex
from spacy_latentcoref.corpora.conllu import attributes
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import Report, read
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL, RESOLVER, load_pipeline
from spacy_latentcoref.util.textfile import read_lines

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_TITLE = 7  # its place among a bracket's fields


class Gold(NamedTuple):
    """A named mention. The offsets count characters."""

    start: int
    end: int
    head: int
    title: str


class Judged(NamedTuple):
    document: str
    title: str
    entity: int | None  # None if the index lacks the mention


def titled_ranges(path: Path) -> Iterator[tuple[int, int, str]]:
    """The token range and title of each mention that has one."""
    opened, tokens = defaultdict(list), 0
    for _, line in read_lines(path):
        cells = line.rstrip().split("\t")
        if len(cells) < 10 or line.startswith("#"):
            continue
        tokens += cells[0].isdigit()
        for opening, closes, chain in _BRACKET.findall(attributes(cells[9]).get("Entity", "")):
            if opening:
                fields = opening.split("-")
                opened[fields[0]].append((tokens - 1, fields[_TITLE:]))
                chain = closes and fields[0]
            if chain:
                start, title = opened[chain].pop()
                if title:
                    yield start, tokens, title[0]


def named_mentions(path: Path, document: Document, doc: Doc) -> Iterator[Gold]:
    heads, tags = document.heads or [], document.pos or []
    for start, end, title in titled_ranges(path):
        tops = (i for i in range(start, end) if heads[i] == i or not start <= heads[i] < end)
        if tags[head := next(tops, start)] == "PROPN":
            yield Gold(doc[start].idx, doc[start:end].end_char, doc[head].idx, title)


def judge(name: str, gold: list[Gold], ours: list[tuple[int, int, int]]) -> list[Judged]:
    """Match one to one, those that overlap most first. Ours must have the gold mention's head."""
    overlaps = sorted(
        (
            -(min(own.end, end) - max(own.start, start))
            / (max(own.end, end) - min(own.start, start)),
            i,
            j,
        )
        for i, own in enumerate(gold)
        for j, (start, end, _) in enumerate(ours)
        if start <= own.head < end
    )
    entities, used = dict[int, int](), set[int]()
    for _, i, j in overlaps:
        if i not in entities and j not in used:
            entities[i] = ours[j][2]
            used.add(j)
    return [Judged(name, own.title, entities.get(i)) for i, own in enumerate(gold)]


def pairs(mentions: list[Judged], key: Callable[[Judged], Hashable]) -> int:
    """Of mentions in different documents that have the same key."""
    together = Counter(map(key, mentions))
    in_one = Counter((key(own), own.document) for own in mentions)
    return (sum(n * n for n in together.values()) - sum(n * n for n in in_one.values())) // 2


def scores(mentions: list[Judged]) -> dict[str, float]:
    found = [own for own in mentions if own.entity is not None]
    right = pairs(found, lambda own: (own.title, own.entity))
    joined, true = pairs(found, lambda own: own.entity), pairs(mentions, lambda own: own.title)
    return {"pairs": true, "precision": right / max(joined, 1), "recall": right / max(true, 1)}


def judge_collection(resolved: Iterable[tuple[Path, Document, Doc]]) -> list[Judged]:
    index, gold, ours = EntityIndex(), {}, defaultdict(list)
    for path, document, doc in resolved:
        index.add(doc, path.stem)
        gold[path.stem] = list(named_mentions(path, document, doc))
    for entity in index.entities:
        for name, start, end in entity.mentions:
            ours[name].append((start, end, entity.id))
    return [judged for name in gold for judged in judge(name, gold[name], ours[name])]


def main(
    assets: Path,
    split: list[str] = typer.Option(["dev", "test"]),
    model: str = DEFAULT_MODEL,
    pretrained: str | None = None,
) -> None:
    nlp = load_pipeline(model, pretrained)
    files = (file for own in split for file in ONTOGUM.files(Settings(assets=assets), own))
    paths = [assets / "gum/dep" / file.name for file in files]
    mentions = judge_collection(
        (path, document, nlp.get_pipe(RESOLVER)(doc))
        for path in paths
        for document in read(path, skip_defects=True, report=Report())
        for doc in parse_documents([document], nlp)
    )
    by_title = defaultdict(list)
    for own in mentions:
        by_title[own.title].append(own)
    largest = max(by_title, key=lambda title: pairs(by_title[title], lambda own: own.title))
    rest = [own for own in mentions if own.title != largest]
    print(f"{len(paths)} documents, {len(mentions):,} named mentions")
    for label, chosen in (("all", mentions), (f"without {largest}", rest)):
        line = "{pairs:,} pairs, precision {precision:.1%}, recall {recall:.1%}"
        print(f"{label}: {line.format(**scores(chosen))}")


if __name__ == "__main__":
    typer.run(main)
