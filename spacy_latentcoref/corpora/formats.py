"""Reading and writing corpora in any of the formats."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO

from spacy_latentcoref.corpora import (
    brat,
    brat_writer,
    conll,
    conll_writer,
    conllu,
    conllu_writer,
    docbin,
    gap,
    jsonl,
    jsonlines,
    label_studio,
    trees,
)
from spacy_latentcoref.corpora.chains import without_hosted
from spacy_latentcoref.corpora.corpus_file import CorpusFile, Tokenizer
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.folders import check_folder
from spacy_latentcoref.corpora.records import fits, read_records
from spacy_latentcoref.corpora.report import Report, reporting
from spacy_latentcoref.corpora.sentences import with_sentences
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.util.storage import atomic_write
from spacy_latentcoref.util.textfile import read_lines

__all__ = ["FORMATS", "Report", "detect", "read", "write"]


@dataclass(frozen=True)
class Format:
    endings: tuple[str, ...]
    read: Callable[[CorpusFile], Iterator[Document]]
    write: Callable[[Iterable[Document], IO[bytes], Report], None] | None = None
    lacks: tuple[str, ...] = ()  # the fields of a Document that it has no place for
    # For a format of several files, in place of `write`.
    write_files: Callable[[Iterable[Document], Path, Report], None] | None = None


_DEPENDENCY_LAYERS = ("pos", "morphs", "heads", "deps", "multiwords")
_MENTION_LAYERS = ("mention_heads", "mention_types")
_NOT_STANDOFF = (
    *("tags", "lemmas", *_DEPENDENCY_LAYERS, *_MENTION_LAYERS),
    *("constituents", "entities", "speakers"),
)
FORMATS = {
    "conllu": Format((".conllu",), conllu.read, conllu_writer.write, ("entities", "constituents")),
    "conll": Format(
        (".conll", "_conll", ".conll2012"),
        conll.read,
        conll_writer.write,
        (*_DEPENDENCY_LAYERS, *_MENTION_LAYERS, "spaces", "genre", "meta", "members"),
    ),
    "jsonl": Format(
        (".jsonl", ".ndjson"),
        jsonl.read,
        jsonl.write,
        ("tags", "lemmas", *_DEPENDENCY_LAYERS, *_MENTION_LAYERS, "constituents"),
    ),
    "jsonlines": Format(
        (".jsonlines", ".jsonl"),
        jsonlines.read,
        jsonlines.write,
        ("tags", "lemmas", *_DEPENDENCY_LAYERS, *_MENTION_LAYERS, "spaces", "members"),
    ),
    "docbin": Format((".spacy",), docbin.read, docbin.write),
    "brat": Format((".ann",), brat.read, None, (*_NOT_STANDOFF, "genre"), brat_writer.write),
    "labelstudio": Format((".json",), label_studio.read, None, _NOT_STANDOFF, label_studio.write),
    "inception": Format(
        (".conll",),
        conll.read,
        None,
        (*_NOT_STANDOFF, "spaces", "genre", "meta", "members"),
        conll_writer.write_for_inception,
    ),
    "gap": Format((".tsv",), gap.read),
    "trees": Format((".ptb", ".mrg", ".parse", ".tree", ".trees"), trees.read),
}
_WITH_HOSTED = ("jsonl", "docbin", "conllu")
_WITH_SENTENCES = ("conll", "conllu", "jsonlines", "inception")
_FOLDERS = ("brat", "inception")
_CONLLU_COMMENT = re.compile(r"#\s*(newdoc|sent_id|global\.)")
_CONLLU_ROW = re.compile(r"[0-9]+([-.][0-9]+)?(\t[^\t]*){9}|1(-[0-9]+)?( +\S+){9}")
_GAP_HEADER = re.compile("pronoun[-_ ]offset", re.IGNORECASE)
_ZLIB_HEADERS = (b"\x78\x9c", b"\x78\xda", b"\x78\x01")


def read(
    path: str | PathLike[str],
    format: str | None = None,
    *,
    skip_defects: bool = False,
    report: Report | None = None,
    keep_repeated: bool = False,
    encoding: str | None = None,
    tokenizer: Tokenizer | str | None = None,
    prefix: str = CLUSTER_PREFIX,
    trees: str | PathLike[str] | None = None,
    predictions: bool = False,
) -> Iterator[Document]:
    """The documents of a file, or of the corpus files in a folder and below it, one at a time.

    skip_defects: leave out faulty annotation instead of raising `InputError`.
    report: counts what was left out. Without one, the counts come as a warning.
    keep_repeated: keep a span that is twice in a chain or in two chains, as scorers need.
    tokenizer: a tokenizer, or a language's code, for the formats that have raw text. By default
        English, or the `lang` of a record that labels anaphors.
    prefix: of the keys of the clusters in a DocBin.
    trees: a file of bracketed trees, or a folder with one for each document, named as it is.
    predictions: of a record that has labels of its own beside predictions, read the predictions.
    """
    path = Path(path)
    with reporting(report) as report:
        options = CorpusFile(
            path, report, skip_defects, keep_repeated, encoding, tokenizer, prefix, predictions
        )
        for file in _files(path, format, encoding):
            source = replace(options, path=file)
            for document in _format(format or detect(file, encoding)).read(source):
                if trees is not None:
                    _attach_trees(document, source, Path(trees))
                yield document


def write(
    documents: Iterable[Document],
    path: str | PathLike[str],
    format: str | None = None,
    *,
    report: Report | None = None,
) -> None:
    """Write a file or a tool's folder, whole or not at all.

    format: by default, that of the name's ending.
    report: counts what the format could not hold. Without one, the counts come as a warning.
    """
    path = Path(path)
    format = output_format(path, format)
    entry = FORMATS[format]
    try:
        with reporting(report) as report:
            if format not in _WITH_HOSTED:
                documents = (without_hosted(document, report) for document in documents)
            if format in _WITH_SENTENCES:
                documents = map(with_sentences, documents)
            if entry.write_files:
                entry.write_files(documents, path, report)
            elif entry.write:
                with atomic_write(path) as file:
                    entry.write(documents, file, report)
    except OSError as error:
        raise InputError(f"Cannot write the file: {error.strerror}.", path) from error


def output_format(path: Path, format: str | None) -> str:
    if format in _FOLDERS:
        check_folder(path)
        return format
    if path.is_dir():
        raise InputError("This is a folder. Give the name of the file to write.", path)
    if format and _format(format).write_files:
        return format
    format = format or _by_ending(path)
    if format is None or _format(format).write is None:
        choices = [f"{name} ({entry.endings[0]})" for name, entry in FORMATS.items() if entry.write]
        raise LatentCorefError(
            f"Cannot write {path}{f' as {format}' if format else ''}. Choose by the name's ending "
            f"or with --to among {', '.join(choices)}. For an annotation tool, give "
            "--to labelstudio, or --to brat or inception and a folder."
        )
    return format


def lost_layers(document: Document, format: str) -> list[str]:
    """The document's fields that the format has no place for."""
    if format == "conll" and format in document.verbatim:  # it keeps the columns that it had
        return []
    return [layer for layer in FORMATS[format].lacks if getattr(document, layer)]


def detect(path: str | PathLike[str], encoding: str | None = None) -> str:
    """A file's format, by its first lines and else by its name."""
    path = Path(path)
    format = _by_ending(path)
    is_pipe = path.is_fifo() or path.is_char_device()  # Looking at its lines would use them up.
    if format not in ("docbin", "brat") and not is_pipe:
        format = _by_content(path, encoding) or format
    if format is None:
        raise InputError(
            f"Cannot tell the format. Name it with --from (format=): {', '.join(FORMATS)}.", path
        )
    return format


def _format(name: str) -> Format:
    if name not in FORMATS:
        raise LatentCorefError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


def _by_ending(path: Path) -> str | None:
    name = path.name.lower()
    if name.endswith(".json"):  # which anything may be
        return None
    return next((key for key, entry in FORMATS.items() if name.endswith(entry.endings)), None)


def _by_content(path: Path, encoding: str | None) -> str | None:
    try:
        for number, line in islice(read_lines(path, encoding), 1000):
            line = line.strip()
            gap.refuse_webanno(line, path, number)
            if conll.BEGIN.match(line):
                return "conll"
            if _CONLLU_COMMENT.match(line) or _CONLLU_ROW.fullmatch(line):
                return "conllu"
            if line.startswith(("{", "[")):
                return _by_keys(path, encoding)
            if _GAP_HEADER.search(line):
                return "gap"
            if line.startswith("("):
                return "trees"
            if line and not line.startswith("#"):
                break
    except InputError as error:
        if error.line is not None:
            with path.open("rb") as file:
                if file.read(2) in _ZLIB_HEADERS:
                    return "docbin"
        raise
    return None


def _by_keys(path: Path, encoding: str | None) -> str:
    try:
        values = next(read_records(CorpusFile(path, encoding=encoding))).values
    except (InputError, StopIteration):  # which the reader explains
        return "jsonl"
    if label_studio.is_task(values):
        return "labelstudio"
    for key, shape in (("tokens", [str]), ("sentences", [[str]])):
        if values.get(key) and fits(values[key], shape):
            return "jsonlines"
    has_tokens = "text" not in values and values.keys() & {"doc_key", "sentences"}
    return "jsonlines" if has_tokens else "jsonl"


def _files(path: Path, format: str | None, encoding: str | None) -> list[Path]:
    """A folder's corpus files, which are known by their endings and must be of one format."""
    if not path.is_dir():
        is_text = path.suffix.lower() == ".txt" and format in (None, "brat")
        return [(is_text and brat.sibling(path, ".ann")) or path]
    endings = _format(format).endings if format else ("",)
    found: dict[str, list[Path]] = {}
    refusal = None
    for file in sorted(path.rglob("*")):
        hidden = any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts)
        kind = (format or _by_ending(file)) if file.name.lower().endswith(endings) else None
        if kind is None or hidden or not file.is_file():
            continue
        try:
            if kind != "gap" or _by_content(file, encoding) == "gap":
                found.setdefault(kind, []).append(file)
        except gap.WebAnnoError as error:  # It may be a copy of the other files.
            refusal = refusal or error
    if not found and refusal:
        raise refusal
    if not found:
        entries = (
            [FORMATS[format]] if format else [FORMATS[f] for f in FORMATS if f != "labelstudio"]
        )
        usual = ", ".join(dict.fromkeys(ending for entry in entries for ending in entry.endings))
        raise InputError(f"The folder has no corpus file. Their names end in {usual}.", path)
    if len(found) > 1:
        raise InputError(
            f"The folder has files of several formats ({', '.join(found)}), which may be copies "
            "of each other. Choose one with --from (format=), or name a folder below it.",
            path,
        )
    return _prefer_gold(*found.values())


def _prefer_gold(files: list[Path]) -> list[Path]:
    """OntoNotes has each document twice, with gold and with predicted trees."""
    present = set(files)
    return [
        file
        for file in files
        if not file.name.endswith("auto_conll")
        or file.with_name(file.name.replace("auto_conll", "gold_conll")) not in present
    ]


def _attach_trees(document: Document, source: CorpusFile, path: Path) -> None:
    if path.is_dir():
        stems = (document.name.rpartition("/")[2], source.path.stem)
        names = [stem + ending for stem in stems for ending in FORMATS["trees"].endings]
        present = (path / name for name in names if len(name) < 200 and (path / name).is_file())
        file = next(present, None)
        if file is None:
            message = f"{path} has no trees for {document.label}, such as {names[0]}."
            source.defect("trees of documents that have no tree file", message, None)
            return
        path = file
    trees.attach(document, replace(source, path=path))
