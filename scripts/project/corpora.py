"""The corpora that the project knows: which files each split has, and how they are read."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
import srsly

from scripts import expand_sample
from scripts.labelling.corpus import LABELS, is_held_out, labelled_set, on_tokens, with_texts
from scripts.labelling.turns import mostly_as_turns
from scripts.labelling.written import WRITTEN, read_written
from scripts.project import ontonotes
from scripts.project.settings import CORPORA, SAMPLE, Settings, check_choice
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import Report, read
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.util.textfile import read_lines

NON_COMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow")


def _read_files(files: list[Path], split: str, report: Report) -> Iterator[Document]:
    for file in files:
        yield from read(file, skip_defects=True, report=report)


@dataclass(frozen=True)
class Corpus:
    name: str
    files: Callable[[Settings, str], list[Path]]  # of a split
    assets: tuple[str, ...] = ()
    read: Callable[[list[Path], str, Report], Iterator[Document]] = _read_files
    has_own_trees: bool = False
    epochs: int | None = None  # in place of the config's

    def gold(self, split: str) -> Path:
        return CORPORA / self.name / "gold" / f"{split}.spacy"

    def parsed(self, split: str) -> Path:
        return CORPORA / self.name / split


def _ontogum(settings: Settings, split: str) -> list[Path]:
    gum, section, names = settings.assets / "gum", None, []
    for _, line in read_lines(gum / "splits.md"):
        if line.startswith("## "):
            section = line[3:].strip()
        # The text of the reddit documents is masked.
        elif section == split and (match := re.search(r"\bGUM_(?!reddit)\w+", line)):
            names.append(match[0])
    if not names:
        raise InputError(f"No document is listed under ## {split}. Restore it.", gum / "splits.md")
    return [gum / "coref/ontogum/conllu" / f"{name}.conllu" for name in names]


def _ontogum_commercial(settings: Settings, split: str) -> list[Path]:
    """Dev tunes and calibrates, so it leaves a trace in the weights. Test does not."""
    return [
        file
        for file in _ontogum(settings, split)
        if split == "test" or file.name.split("_")[1] not in NON_COMMERCIAL_GENRES
    ]


def _ontogum_with_trees(settings: Settings, split: str) -> list[Path]:
    """Each document's file, followed by that of its trees."""
    trees = settings.assets / "gum/const"
    return [path for f in _ontogum(settings, split) for path in (f, trees / f"{f.stem}.ptb")]


def _read_with_trees(files: list[Path], split: str, report: Report) -> Iterator[Document]:
    for file, trees in zip(files[::2], files[1::2], strict=True):
        yield from read(file, skip_defects=True, report=report, trees=trees)


def _litbank(settings: Settings, split: str) -> list[Path]:
    listing = settings.assets / "litbank-splits/data/litbank_tenfold_splits/0" / f"{split}.ids"
    names = [line.strip().removesuffix(".tsv") for _, line in read_lines(listing) if line.strip()]
    if not names:
        raise InputError("No document is listed here. Restore the file.", listing)
    return [settings.assets / "litbank/coref/conll" / f"{name}.conll" for name in names]


def _gap(settings: Settings, split: str) -> list[Path]:
    part = "development" if split == "train" else "validation"
    return [settings.assets / "gap" / f"gap-{part}.tsv"]


def _sample(settings: Settings, split: str) -> list[Path]:
    return [SAMPLE / "names.yml", *sorted(SAMPLE.glob("*.txt")), Path(expand_sample.__file__)]


def _read_sample(copies: int, files: list[Path], split: str, report: Report) -> Iterator[Document]:
    try:
        records = expand_sample.build(SAMPLE, copies)[split]
    except ValueError as error:
        raise InputError(f"{error}. Its README.md has the notation.", SAMPLE) from error
    return _read_records(records, report)


def _pronouns(settings: Settings, split: str) -> list[Path]:
    """Its dev is a part of the train file. The corpus's own dev is for reporting, as "test"."""
    return _unfetchable(settings, "pronouns", "dev.jsonl" if split == "test" else "train.jsonl")


def _read_pronouns(files: list[Path], split: str, report: Report) -> Iterator[Document]:
    records = srsly.read_jsonl(files[0])
    kept = (own for own in records if split == "test" or is_held_out(own) == (split == "dev"))
    return _read_labelled(kept, report)


def _work(settings: Settings, split: str) -> list[Path]:
    return _unfetchable(settings, "work", f"{split}.jsonl")


def _descriptions(settings: Settings, split: str) -> list[Path]:
    """Its dev is held out of these. The dev of `work` itself is for reporting."""
    texts = (*_work(settings, "text"), *_unfetchable(settings, "open-text", "*.jsonl"))
    return [*_work(settings, "train"), *texts, *sorted(LABELS.glob("work/*.jsonl"))]


def _read_descriptions(files: list[Path], split: str, report: Report) -> Iterator[Document]:
    records = (*srsly.read_jsonl(files[0]), *labelled_set(files[0].parents[1], "work"))
    kept = (own for own in records if is_held_out(own) == (split == "dev"))
    return _read_records(map(mostly_as_turns, kept), report, skip_defects=True)


def _labels(settings: Settings, split: str) -> list[Path]:
    return [*sorted(LABELS.glob("*.jsonl")), *_unfetchable(settings, "open-text", "*.jsonl")]


def _read_labels(files: list[Path], split: str, report: Report) -> Iterator[Document]:
    own = [file for file in files if file.parent == LABELS]
    records = with_texts(own, files[len(own) :])
    return _read_labelled((record for record in records if not is_held_out(record)), report)


def _written(*folders: str) -> Callable[[Settings, str], list[Path]]:
    return lambda *_: [file for own in folders for file in sorted((WRITTEN / own).glob("*.txt"))]


def _read_written(files: list[Path], split: str, report: Report) -> Iterator[Document]:
    records = (mostly_as_turns(record) for file in files for record in read_written(file))
    return _read_labelled((own for own in records if is_held_out(own) == (split == "dev")), report)


def _read_labelled(records: Iterable[dict], report: Report) -> Iterator[Document]:
    tokenizer = spacy.blank("en").tokenizer
    return _read_records((on_tokens(record, tokenizer) for record in records), report)


def _read_records(
    records: Iterable[dict], report: Report, skip_defects: bool = False
) -> Iterator[Document]:
    with TemporaryDirectory() as folder:
        file = Path(folder) / "records.jsonl"
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        yield from read(file, report=report, skip_defects=skip_defects)


def _unfetchable(settings: Settings, name: str, pattern: str) -> list[Path]:
    if files := sorted((settings.assets / name).glob(pattern)):
        return files
    raise LatentCorefError(
        f"The corpus {name} is missing from {settings.assets}, and no command fetches it. Unpack "
        "its archive there, or take it out of the config."
    )


ONTOGUM = Corpus("ontogum", _ontogum, ("gum",))
ONTOGUM_COMMERCIAL = Corpus("ontogum-commercial", _ontogum_commercial, ("gum",))
ONTOGUM_TREES = Corpus(
    "ontogum-trees", _ontogum_with_trees, ("gum",), _read_with_trees, has_own_trees=True
)
LITBANK = Corpus("litbank", _litbank, ("litbank", "litbank-splits"))
# The packaged weights learn from each sample text under several names. A trial run needs one.
SAMPLE_TEXTS = Corpus("sample", _sample, read=partial(_read_sample, 4))
SMALL_SAMPLE = Corpus("sample-small", _sample, read=partial(_read_sample, 1), epochs=2)
# Only ever trained on beside another corpus, since it marks no whole entities.
GAP = Corpus("gap", _gap, ("gap",))
PRONOUNS = Corpus("pronouns", _pronouns, read=_read_pronouns)
WORK = Corpus("work", _work)
DESCRIPTIONS = Corpus("descriptions", _descriptions, read=_read_descriptions)
OWN_LABELS = Corpus("labels", _labels, read=_read_labels)
WRITTEN_TEXTS = Corpus("written", _written(".", "work"), read=_read_written)
ROLES = Corpus("roles", _written("roles"), read=_read_written)

_ENGLISH = {
    "ontogum": ONTOGUM,
    "ontogum-commercial": ONTOGUM_COMMERCIAL,
    "ontogum-trees": ONTOGUM_TREES,
    "litbank": LITBANK,
    "sample": SMALL_SAMPLE,
}


def chosen(settings: Settings) -> Corpus:
    given = settings.corpus or ("ontogum" if settings.language == "en" else "ontonotes")
    check_choice("corpus", given, [*_ENGLISH, "ontonotes"])
    if given == "ontonotes":
        check_choice("language", settings.language, list(ontonotes.LANGUAGES))
        name = f"ontonotes-{settings.language}"
        return Corpus(name, ontonotes.files, read=ontonotes.documents, has_own_trees=True)
    if settings.language != "en":
        raise LatentCorefError(
            f"The corpus {given} is English, but the language is {settings.language}. Leave one "
            "of these variables out."
        )
    return _ENGLISH[given]
