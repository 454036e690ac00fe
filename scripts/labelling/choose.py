"""Choose unlabelled passages, as sheets: `python -m scripts.labelling.choose ASSETS FOLDER`.

The folder's name is that of the set: work, zh, ar, es, fr, de or nl. A run adds to its sheets.
"""

import random
import re
from collections import Counter
from itertools import count
from pathlib import Path

import typer
from spacy import load
from spacy.tokens import Doc

from scripts.labelling.anaphors import load_tagger, pronouns, subjectless_verbs
from scripts.labelling.passages import LENGTHS, LONG, free_passages
from scripts.labelling.records import LABELS, SETS, Record
from scripts.labelling.sheets import write_sheet
from scripts.labelling.words import WORDS

Scored = tuple[float, Record]
_SHEET, _LONG_SHEET, _FIRST_LONG_SHEET = 100, 20, 100
_OPEN_GENRES = ("science", "meeting", "wikipedia-org", "interview", "news", "court")
# Old books and children's stories are rich in anaphors, but are not what users bring.
OLD_GENRES = ("fiction", "memoir", "history", "travel", "essay", "story", "children-story")
_OLD_SHARE = 0.3
# What a word adds to a passage's worth, if not 1. These are often easy, or no anaphors.
_WORTH = {
    "en": dict.fromkeys(["he", "him", "his", "she", "her"], 0.4) | {"that": 0.1},
    "zh": {"伊": 0.1, "其": 0.7},
    "es": dict.fromkeys(["la", "los", "las"], 0.03) | {"lo": 0.3, "este": 0.1, "esta": 0.1},
    "fr": dict.fromkeys(["le", "la", "les", "l'", "l’", "y", "en"], 0.0),
    "de": dict.fromkeys(["der", "die", "das", "dem", "den"], 0.0)
    | dict.fromkeys(["es", "sie", "ihnen", "sein", "diese", "dieser", "diesem", "diesen"], 0.3),
    "nl": {"het": 0.02, "die": 0.05, "deze": 0.1, "zijn": 0.4},
}
_DESCRIPTION, _DESCRIPTION_WORTH = re.compile(r"\b[Tt]he [a-z]"), 0.15
# Chinese and Spanish have their dropped subjects besides, which no cheap count finds.
_LEAST_WORTH = {"en": 2.5, "zh": 0, "ar": 6, "es": 0.5, "fr": 3, "de": 1.5, "nl": 1}
_DOUBT_OF_UNLINKED = 0.25


def worth(text: str, lang: str) -> float:
    """A cheap count of the anaphors, which needs no tagger."""
    words, weights = WORDS[lang], _WORTH.get(lang, {})
    found = {
        m.start(): m[0].lower() for own in (words.pronoun, words.host) for m in own.finditer(text)
    }
    descriptions = len(_DESCRIPTION.findall(text)) if lang == "en" else 0
    return sum(weights.get(word, 1) for word in found.values()) + _DESCRIPTION_WORTH * descriptions


def doubt(doc: Doc, anaphors: list[list[int]]) -> float:
    """How unsure the links of the anaphors and nouns are, for their number."""
    links = {
        mention.head.idx: 1 - mention.probability
        for cluster in doc._.coref.clusters
        for mention in cluster
        if mention.type != "name" and mention.probability
    }
    unlinked = sum(not any(start <= at < end for at in links) for start, end in anaphors)
    return (sum(links.values()) + _DOUBT_OF_UNLINKED * unlinked) / (len(links) + unlinked + 5)


def best(scored: list[Scored], wanted: int) -> list[Record]:
    """Each genre's best. A genre's share grows with the root of its size."""
    sizes, ranks, turns = Counter(own["genre"] for _, own in scored), Counter[str](), []
    for _, passage in sorted(scored, key=lambda pair: -pair[0]):
        genre = passage["genre"]
        ranks[genre] += 1
        share = sizes[genre] ** 0.5 * (_OLD_SHARE if genre in OLD_GENRES else 1)
        turns.append((ranks[genre] / share, passage))
    return [passage for _, passage in sorted(turns, key=lambda pair: pair[0])[:wanted]]


def _pool(assets: Path, folder: Path, open_text: bool, long: bool) -> list[Scored]:
    name, lang = folder.name, SETS[folder.name]
    labels = [*LABELS.rglob("*.jsonl"), *folder.glob("*.jsonl")]
    length = LONG if long else LENGTHS[name]
    free = free_passages(assets, "open-text" if open_text else name, length, labels)
    kept = (own for own in free if not open_text or own["genre"] in _OPEN_GENRES)
    scored = ((worth(own["text"], lang), own) for own in kept)
    return [pair for pair in scored if pair[0] >= _LEAST_WORTH[lang]]


def _next_sheet(folder: Path, first: int) -> Path:
    names = (f"{number}.jsonl" for number in count(first))
    places = folder, LABELS / folder.name
    return folder / next(own for own in names if not any((at / own).exists() for at in places))


def _with_anaphors(passage: Record, doc: Doc) -> Record:
    own = pronouns(doc)
    verbs = [verb for verb in subjectless_verbs(doc) if verb not in own]
    return passage | {"anaphors": sorted(own + verbs), "verbs": verbs}


def main(
    assets: Path,
    folder: Path,
    passages: int = typer.Option(600, help="How many to choose, if so many are free."),
    pretrained: str = typer.Option("", help="Choose where these weights are unsure."),
    pipeline: str = typer.Option("", help="The spaCy pipeline, if not the language's usual one."),
    among: float = typer.Option(1.5, help="The weights read this many passages to choose one."),
    open_text: bool = typer.Option(False, help="For work: take the passages from open-text."),
    long: bool = typer.Option(False, help="For work: passages of 900 to 1,500 words."),
) -> None:
    """Without weights, the passages with the most anaphors are chosen."""
    if folder.name not in SETS or ((open_text or long) and folder.name != "work"):
        raise typer.BadParameter(f"Name the folder {' or '.join(SETS)}, and for English work.")
    pool = _pool(assets, folder, open_text, long)
    chosen = "all" if len(pool) <= passages else "unsure" if pretrained else "anaphors"
    nlp = load(pipeline) if pipeline else load_tagger(SETS[folder.name])
    if chosen == "unsure":
        nlp.add_pipe("latent_coref", config={"pretrained": pretrained})
    else:
        nlp.select_pipes(disable=[own for own in ("ner", "lemmatizer") if own in nlp.pipe_names])
    shortlist = best(pool, round(passages * among) if chosen == "unsure" else passages)
    random.Random(0).shuffle(shortlist)
    size, first = (_LONG_SHEET, _FIRST_LONG_SHEET) if long else (_SHEET, 0)
    read = max(size, round(size * len(shortlist) / passages))
    print(f"{len(pool)} passages are free.", flush=True)
    for done, start in zip(range(0, passages, size), range(0, len(shortlist), read), strict=False):
        batch, scored = shortlist[start : start + read], []
        docs = nlp.pipe((own["text"] for own in batch), batch_size=16)
        for passage, doc in zip(batch, docs, strict=True):
            own = _with_anaphors(passage | {"chosen": chosen}, doc)
            scored.append((doubt(doc, own["anaphors"]) if chosen == "unsure" else 0, own))
        path, sheet = _next_sheet(folder, first), best(scored, min(size, passages - done))
        write_sheet(path, sheet)
        print(f"{path}: {len(sheet)} passages", flush=True)


if __name__ == "__main__":
    typer.run(main)
