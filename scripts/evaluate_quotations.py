"""Score quotation attribution on LitBank: `python -m scripts.evaluate_quotations assets`.

The system gets LitBank's tokens and nothing else: no paragraphs, sentences or original spacing.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.tokens import Doc
from tqdm import tqdm

from spacy_latentcoref.dialogue.turns import QUOTED, Turns, find_turns
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.syntax.tokens import Tokens


@dataclass
class Excerpt:
    words: list[str]
    quotations: list[tuple[int, int, str]]  # half-open, with the speaker's entity
    entities: list[set[str]]  # per token, those of the mentions around it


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
    entities: list[set[str]] = [set() for _ in range(starts[-1])]
    for start, end, entity in ranges(mentions, "MENTION"):
        for token in range(start, end):
            entities[token].add(entity)
    words = [word for sentence in sentences for word in sentence]
    return Excerpt(words, sorted(ranges(quotations, "QUOTE")), entities)


def _lines(path: Path) -> list[str]:
    try:
        return [line.strip() for line in path.read_text("utf-8-sig").splitlines() if line.strip()]
    except OSError as error:
        raise InputError(f"{error.strerror}. Run `spacy project assets`.", path) from error


def main_turn(turns: Turns, start: int, end: int) -> int:
    """The quoted turn that has most of a range's tokens, nested ones included; 0 if none has."""
    found = turns.of_token[start:end]
    while (nested := turns.kind[turns.outer[found]] == QUOTED).any():
        found = np.where(nested, turns.outer[found], found)
    turn = int(np.bincount(found).argmax())
    return turn if turns.kind[turn] == QUOTED else 0


def count(excerpt: Excerpt, turns: Turns) -> Counter[str]:
    counts = Counter(gold=len(excerpt.quotations))
    matched = set()
    for start, end, entity in excerpt.quotations:
        if turn := main_turn(turns, start, end):
            matched.add(turn)
            token = int(turns.speaker_token[turn])
            counts["found"] += 1
            counts["attributed"] += token >= 0
            counts["right"] += token >= 0 and entity in excerpt.entities[token]
    counts["matched"] = len(matched)
    outermost = (turns.kind == QUOTED) & (turns.kind[turns.outer] != QUOTED)
    counts["predicted"] = int(outermost.sum())
    return counts


def report(counts: Counter[str]) -> str:
    shares = {
        "Gold quotations found": ("found", "gold"),
        "Found quotations that are gold": ("matched", "predicted"),
        "Right speaker, of all gold quotations": ("right", "gold"),
        "Right speaker, where one is named": ("right", "attributed"),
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
) -> None:
    """A quotation is right if its speaker token lies in a gold mention of the gold speaker."""
    try:
        gold = excerpts(assets, split)
    except LatentCorefError as error:
        raise SystemExit(str(error)) from error
    nlp = spacy.load(model)
    counts: Counter[str] = Counter()
    for excerpt in tqdm(gold, unit="excerpt", disable=None):
        doc = nlp(Doc(nlp.vocab, words=excerpt.words))
        counts += count(excerpt, find_turns(doc, Tokens.from_doc(doc)))
    print(report(counts))


if __name__ == "__main__":
    typer.run(main)
