"""Choose passages of unlabelled text where the models are unsure or disagree, as sheets to label.

python -m scripts.labelling.choose ASSETS OUTPUT

A run that was stopped goes on with the next sheet.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer
from spacy.tokens import Doc

from scripts.labelling.records import PRONOUN

Passage = dict[str, Any]
Readings = dict[int, tuple[set[int], float]]
_KEPT = ("document", "genre", "range", "text")
_BREAK = re.compile(r"\n+|(?<=[a-z]{3}[.?!]) (?=[A-Z])")
_LEAST_WORDS, _MOST_WORDS, _LEAST_PRONOUNS = 170, 330, 6
# For each sheet: the passages that the slow model reads, and those that are chosen.
_SHORTLIST, _SHEET = 300, 220
_MOST_OF_A_GENRE = 0.16


def passages(assets: Path) -> Iterator[Passage]:
    """None is of a development document, or overlaps a passage that is labelled already."""
    held_out = {own["document"] for own in srsly.read_jsonl(assets / "pronouns/dev.jsonl")}
    labelled = defaultdict(list)
    for record in srsly.read_jsonl(assets / "pronouns/train.jsonl"):
        labelled[record["document"]].append(record["text"])
    for file in sorted((assets / "open-text").glob("*.jsonl")):
        for document in srsly.read_jsonl(file):
            name, text = document["id"], document["text"]
            taken = [(text.index(own), text.index(own) + len(own)) for own in labelled[name]]
            for start, end in () if name in held_out else _cuts(text):
                is_free = all(end <= low or high <= start for low, high in taken)
                if is_free and len(PRONOUN.findall(text, start, end)) >= _LEAST_PRONOUNS:
                    place = {"document": name, "genre": document["genre"], "range": [start, end]}
                    yield {**place, "text": text[start:end]}


def _cuts(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for match in _BREAK.finditer(text + "\n"):
        words = len(text[start : match.start()].split())
        enough = _LEAST_WORDS if "\n" in match[0] else _MOST_WORDS - 60
        if words >= enough or match.end() > len(text):
            if _LEAST_WORDS // 2 <= words <= _MOST_WORDS:
                yield start, match.start()
            start = match.end()


def _readings(doc: Doc) -> Readings:
    """For each pronoun: the heads of its entity's nouns, and how unsure its link is."""
    coref, readings = doc._.coref, {}
    for token in doc:
        if PRONOUN.fullmatch(token.text):
            mention = coref.mention_of(doc[token.i : token.i + 1])
            nouns = {m.head.i for m in mention.cluster if m.type != "pronoun"} if mention else set()
            probability = mention.probability if mention and mention.probability else 0.75
            readings[token.i] = nouns, 1 - probability
    return readings


def _disagreement(first: Readings, second: Readings) -> float:
    """With the second model's own doubt."""
    doubt = sum(
        unsure + (nouns != first[i][0] and not nouns & first[i][0])
        for i, (nouns, unsure) in second.items()
    )
    return doubt / (len(second) + 3)


def _best(ranked: list[tuple[float, Passage]], count: int) -> list[Passage]:
    chosen, genres = [], Counter[str]()
    for _, passage in sorted(ranked, key=lambda pair: -pair[0]):
        genres[passage["genre"]] += 1
        if genres[passage["genre"]] <= _MOST_OF_A_GENRE * count:
            chosen.append(passage)
    return chosen[:count]


def numbered(text: str) -> str:
    numbers = iter(range(1, len(text)))
    return PRONOUN.sub(lambda match: f"{match[0]}[{next(numbers)}]", text)


def main(
    assets: Path, output: Path, sheets: int = 10, compare: bool = True, among: int = 1_000
) -> None:
    """The quick model reads `among` passages for a sheet. `--no-compare` goes by it alone."""
    nlp = spacy.load("en_core_web_sm")
    quick = nlp.create_pipe("latent_coref")
    slow = nlp.create_pipe("latent_coref", config={"pretrained": "en_accurate"})
    pool = list(passages(assets))
    random.Random(0).shuffle(pool)
    output.mkdir(parents=True, exist_ok=True)
    for sheet in range(sheets):
        if (output / f"{sheet}.txt").exists():
            continue
        taken = {own["text"] for file in output.glob("*.jsonl") for own in srsly.read_jsonl(file)}
        ranked, free = [], [passage for passage in pool if passage["text"] not in taken]
        for passage in random.Random(sheet).sample(free, min(among, len(free))):
            doc = quick(nlp(passage["text"]))
            readings = _readings(doc)
            doubt = sum(unsure for _, unsure in readings.values()) / (len(readings) + 3)
            ranked.append((doubt, passage | {"doc": doc, "readings": readings}))
        if compare:
            ranked = [
                (_disagreement(own["readings"], _readings(slow(own["doc"]))), own)
                for own in _best(ranked, _SHORTLIST)
            ]
        chosen = [{key: own[key] for key in _KEPT} for own in _best(ranked, _SHEET)]
        srsly.write_jsonl(output / f"{sheet}.jsonl", chosen)
        pages = (f"#{k}\n{numbered(own['text'])}\n" for k, own in enumerate(chosen, 1))
        (output / f"{sheet}.txt").write_text("\n".join(pages), "utf-8")


if __name__ == "__main__":
    typer.run(main)
