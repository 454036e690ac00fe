"""Score quotation attribution on LitBank: `python -m scripts.evaluate_quotations assets`.

The system gets LitBank's tokens and nothing else: no paragraphs, sentences or original spacing.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import typer
from scipy.optimize import linear_sum_assignment
from spacy.tokens import Doc
from tqdm import tqdm

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.output.quotations import Quotation
from spacy_latentcoref.output.view import CorefView
from spacy_latentcoref.pipeline.loading import load_pipeline

Entities = dict[Cluster | None, str]


@dataclass
class Excerpt:
    words: list[str]
    quotations: list[tuple[int, int, str]]  # half-open, with the speaker's entity
    around: list[list[tuple[int, int, str]]]  # per token, its mentions, smallest first


def read_excerpt(litbank: Path, name: str) -> Excerpt:
    sentences = [line.split(" ") for line in _lines(litbank / "coref/tsv" / f"{name}.txt")]
    starts = [0, *accumulate(map(len, sentences))]

    def ranges(rows: list[list[str]], label: str) -> Iterator[tuple[int, int, str]]:
        entity = {row[1]: row[2] for row in rows if row[0] in ("COREF", "ATTRIB")}
        for row in rows:
            if row[0] == label and row[1] in entity:
                first_sentence, first, last_sentence, last = map(int, row[2:6])
                start, end = starts[first_sentence] + first, starts[last_sentence] + last + 1
                yield start, end, entity[row[1]]

    mentions, quotations = (
        [line.split("\t") for line in _lines(litbank / layer / "tsv" / f"{name}.ann")]
        for layer in ("coref", "quotations")
    )
    around: list[list[tuple[int, int, str]]] = [[] for _ in range(starts[-1])]
    for mention in sorted(ranges(mentions, "MENTION"), key=lambda m: m[1] - m[0]):
        for token in range(*mention[:2]):
            around[token].append(mention)
    words = [word for sentence in sentences for word in sentence]
    return Excerpt(words, sorted(ranges(quotations, "QUOTE")), around)


def _lines(path: Path) -> list[str]:
    try:
        return [line.strip() for line in path.read_text("utf-8-sig").splitlines() if line.strip()]
    except OSError as error:
        raise InputError(f"{error.strerror}. Run `spacy project assets`.", path) from error


def gold_entity(excerpt: Excerpt, mention: Mention) -> str | None:
    """That of the gold mention with the same edges, or else of the smallest around the head."""
    edges = mention.span.start, mention.span.end
    around = excerpt.around[mention.head.i]
    return next(
        (e for *span, e in around if tuple(span) == edges), around[0][2] if around else None
    )


def pair_entities(excerpt: Excerpt, clusters: list[Cluster]) -> tuple[Entities, Entities]:
    """For each cluster, the gold entity that most of its mentions belong to; and the one that it
    gets when each has at most one cluster, so that a speaker who is split counts against us."""
    votes = [Counter(gold_entity(excerpt, mention) for mention in c) for c in clusters]
    entities = sorted({entity for counts in votes for entity in counts if entity})
    if not entities:
        return {}, {}
    shared = np.array([[counts[entity] for entity in entities] for counts in votes])
    most = {c: entities[row.argmax()] for c, row in zip(clusters, shared, strict=True) if row.any()}
    pairs = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    return most, {clusters[row]: entities[column] for row, column in pairs if shared[row, column]}


def count(excerpt: Excerpt, coref: CorefView) -> Counter[str]:
    outermost: list[Quotation] = []
    for quotation in coref.quotations:
        if not outermost or outermost[-1].span.end <= quotation.span.start:
            outermost.append(quotation)
    at = {token.i: quotation for quotation in outermost for token in quotation.span}
    speakers = (quotation.speaker for quotation in outermost if quotation.speaker)
    most, paired = pair_entities(excerpt, list(dict.fromkeys([*coref.clusters, *speakers])))
    counts = Counter(gold=len(excerpt.quotations), predicted=len(outermost))
    matched = set()
    for start, end, entity in excerpt.quotations:
        if found := Counter(map(at.get, range(start, end))).most_common(1)[0][0]:
            matched.add(found)
            counts["found"] += 1
            counts["most"] += most.get(found.speaker) == entity
            counts["paired"] += paired.get(found.speaker) == entity
    counts["matched"] = len(matched)
    return counts


def report(counts: Counter[str]) -> str:
    shares = {
        "Gold quotations found": ("found", "gold"),
        "Found quotations that are gold": ("matched", "predicted"),
        "Right entity, with one cluster for each": ("paired", "gold"),
        "Right entity, by most of the cluster's mentions": ("most", "gold"),
    }
    return "\n".join(
        f"{name}: {counts[part] / max(counts[whole], 1):.1%} ({counts[part]} of {counts[whole]})"
        for name, (part, whole) in shares.items()
    )


def excerpts(assets: Path, split: str) -> list[Excerpt]:
    names = _lines(assets / "litbank-splits/data/litbank_tenfold_splits/0" / f"{split}.ids")
    return [read_excerpt(assets / "litbank", name.removesuffix(".tsv")) for name in names]


def main(
    assets: Path = typer.Argument(help="Holds litbank and litbank-splits."),
    split: str = typer.Option("test", help="train, dev or test of fold 0."),
    model: str = typer.Option("en_core_web_sm", help="The spaCy pipeline that parses."),
    pretrained: str | None = typer.Option(None, help="Other weights, by name or folder."),
) -> None:
    """A quotation is right if its speaker's cluster stands for the gold speaker."""
    try:
        gold, nlp = excerpts(assets, split), load_pipeline(model, pretrained)
    except LatentCorefError as error:
        raise SystemExit(str(error)) from error
    counts: Counter[str] = Counter()
    for excerpt in tqdm(gold, unit="excerpt", disable=None):
        doc = nlp(Doc(nlp.vocab, words=excerpt.words))
        counts += count(excerpt, CorefView(doc))
    print(report(counts))


if __name__ == "__main__":
    typer.run(main)
