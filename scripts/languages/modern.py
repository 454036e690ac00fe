"""Modern text with labelled anaphors, parsed as the language's users parse it.

A language's folder gets `labelled/` and `whole/` to train on, `held-out/` to choose the threshold,
and `scored/` to report. Each source has a file of its own, which is made again when it has changed.
"""

import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from scripts.labelling.corpus import folder_of, is_held_out, labelled_set
from scripts.labelling.full import labelled_in_full
from scripts.labelling.records import Record
from scripts.languages import anaphors, corpora, texts
from scripts.multilingual.corpora import labelled, write_if_changed
from scripts.multilingual.parsing import documents_of
from spacy_latentcoref.corpora.docbin import write_docs
from spacy_latentcoref.corpora.parsing import parse_documents

# The languages whose weights learn from such text.
TRAINED = ("zh", "es", "fr", "de")
# In assets: corpora in which people marked every mention that corefers.
_WHOLE = {"es": "ancora3/train.jsonl", "fr": "multilingual/fr/democrat-legal.jsonl"}
# So much of a larger corpus, since it is not to outweigh the modern passages.
_MOST_DOCUMENTS, _PLAY_TOKENS = 500, 60_000
# Some labels skip dropped subjects, but only those that the parse does not propose either.
_EVERY_HOST = {"all_dropped": True}
_FULL_DEV_EVERY = 3


def prepare(lang: str, assets: Path, root: Path, parser: Language) -> None:
    folder = root / lang
    if lang == "nb":
        for split, part in (("dev", "held-out"), ("test", "scored")):
            docs = map(anaphors.with_labelled_anaphors, corpora.load(root, lang, split))
            write_docs(docs, folder / part / "corpus.spacy")
        return
    for name, records in (_sources if lang in TRAINED else _halves)(lang, assets):
        if records:
            write_if_changed(folder / name, records, partial(_parsed, parser))
    if lang == "de" and not (path := folder / "whole/plays.spacy").exists():
        write_docs(texts.training_docs(lang, parser), folder / "whole/texts.spacy")
        write_docs(corpora.sample(lang, assets, parser, _PLAY_TOKENS), path)


def prepare_full(assets: Path, root: Path, parser: Language) -> list[Path]:
    """The Chinese passages that are labelled in full, as a training and a development corpus."""
    paths = [root / "zh/full/train", root / "zh/full/dev"]
    records = list(labelled_in_full(assets))
    for is_dev, path in enumerate(paths):
        chosen = [own for own in records if (_lot(own) % _FULL_DEV_EVERY == 0) == is_dev]
        write_if_changed(path / "labels", chosen, partial(_parsed, parser))
    return paths


def _parsed(parser: Language, records: list[Record]) -> Iterator[Doc]:
    return parse_documents(documents_of(records, parser), parser)


def _lot(record: Record) -> int:
    return zlib.crc32(str(record.get("document") or record["text"]).encode())


def _sources(lang: str, assets: Path) -> Iterator[tuple[str, list[Record]]]:
    # Written texts are easier than real ones, so they would set the threshold too low.
    real = dict(labelled(assets, lang, written=False))
    for name, records in labelled(assets, lang):
        is_kept = [name in real and is_held_out(own) for own in records]
        for part, flag in (("labelled", False), ("held-out", True)):
            chosen = [own for own, kept in zip(records, is_kept, strict=True) if kept == flag]
            yield f"{part}/{name}", [own | _EVERY_HOST for own in chosen]
    yield "scored/dev", list(srsly.read_jsonl(folder_of(assets, lang) / "dev.jsonl"))
    if lang == "zh":
        yield "whole/corpus", [own for own in labelled_in_full(assets) if not is_held_out(own)]
    elif lang in _WHOLE:
        records = sorted(srsly.read_jsonl(assets / _WHOLE[lang]), key=_lot)[:_MOST_DOCUMENTS]
        yield "whole/corpus", list(map(_without_singletons, records))


def _without_singletons(record: Record) -> Record:
    """The detector is to find the phrases that corefer."""
    return record | {"clusters": [own for own in record["clusters"] if len(own) > 1]}


def _halves(lang: str, assets: Path) -> Iterator[tuple[str, list[Record]]]:
    """Of the documents of a language whose labels are too few to train on."""
    records = list(labelled_set(assets, lang))
    for half, part in enumerate(("held-out", "scored")):
        chosen = [own for own in records if _lot(own) % 2 == half]
        yield f"{part}/labels", chosen
