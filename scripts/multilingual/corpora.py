"""Parse what `multilingual` learns from: `python -m scripts.multilingual.corpora ASSETS OUTPUT`.

Each source has a file of its own, which is made again only when the source has changed.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import srsly
import typer
from spacy.tokens import Doc

from scripts.labelling.corpus import folder_of, is_held_out, labelled_set
from scripts.labelling.records import Record
from scripts.labelling.written import WRITTEN, read_written
from scripts.multilingual.parsing import parsed, written_words
from spacy_latentcoref.corpora.docbin import write_docs

LANGUAGES = ("zh", "ar", "es", "fr", "de")
# These write every subject, so their labels miss no dropped one.
_NO_DROPPED = ("en", "fr", "de")
# English only has to stay in the mix, so it gives this many passages of each of its corpora.
_ENGLISH = 250


def labelled(assets: Path, lang: str, written: bool = True) -> Iterator[tuple[str, list[Record]]]:
    """A language's model-labelled passages and texts, by their source."""
    yield "shared", list(srsly.read_jsonl(folder_of(assets, lang) / "train.jsonl"))
    sheets: dict[str, list[Record]] = {}
    for record in labelled_set(assets, lang):
        sheets.setdefault(record["id"].rpartition("-")[0], []).append(record)
    yield from sheets.items()
    for file in sorted((WRITTEN / lang).glob("*.txt")) if written else ():
        yield file.stem, list(read_written(file))


def _sources(assets: Path) -> Iterator[tuple[str, str, list[Record]]]:
    """Each one's file, language and records. In `whole`, every coreferent mention is marked."""
    for lang in LANGUAGES:
        for name, records in labelled(assets, lang):
            yield f"partial/{lang}-{name}", lang, [own for own in records if not is_held_out(own)]
    for name in ("work", "pronouns"):
        records = (
            own for own in srsly.read_jsonl(assets / name / "train.jsonl") if not is_held_out(own)
        )
        yield f"partial/en-{name}", "en", list(islice(sorted(records, key=_lot), _ENGLISH))
    texts = [own for file in sorted(WRITTEN.glob("*.txt")) for own in read_written(file)]
    yield "whole/en-written", "en", sorted(texts, key=_lot)[:_ENGLISH]
    yield "whole/es-ancora", "es", list(srsly.read_jsonl(assets / "ancora3/train.jsonl"))
    legal = assets / "multilingual/fr/democrat-legal.jsonl"
    yield "whole/fr-democrat", "fr", list(srsly.read_jsonl(legal))


def _lot(record: Record) -> int:
    return zlib.crc32(record["text"].encode())


def write_if_changed(
    stem: Path, records: list[Record], parse: Callable[[list[Record]], Iterable[Doc]]
) -> None:
    """The file's name ends in a checksum of the records."""
    path = stem.with_name(f"{stem.name}-{zlib.crc32(json.dumps(records).encode()):08x}.spacy")
    if not path.exists():
        for stale in stem.parent.glob(f"{stem.name}-{'?' * 8}.spacy"):
            stale.unlink()
        write_docs(parse(records), path)
        print(f"{path}: {len(records)} texts", flush=True)


def _parsed(lang: str, records: list[Record]) -> Iterator[Doc]:
    further = {"all_dropped": True} if lang in _NO_DROPPED else {}
    return parsed([own | further for own in records], lang)


def main(assets: Path, output: Path) -> None:
    for name, lang, records in _sources(assets):
        write_if_changed(output / name, records, partial(_parsed, lang))
    # No spaCy pipeline tags Arabic, so this treebank alone shows which words are no nouns.
    if not (path := output / "treebank/ar-pud.spacy").exists():
        write_docs(written_words(assets / "ud-arabic-pud/ar_pud-ud-test.conllu", "ar"), path)


if __name__ == "__main__":
    typer.run(main)
