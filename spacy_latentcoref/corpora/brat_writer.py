"""Writing a collection for brat: a text and an .ann file for each document, and a config."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.report import Report
from spacy_latentcoref.corpora.standoff import (
    COREFERENCE,
    MENTION,
    SPLIT_ANTECEDENT,
    Markup,
    markup_of,
)
from spacy_latentcoref.errors import InputError

CONFIG = f"""\
[entities]
{MENTION}

[relations]
{COREFERENCE}\tArg1:{MENTION}, Arg2:{MENTION}
{SPLIT_ANTECEDENT}\tArg1:{MENTION}, Arg2:{MENTION}
<OVERLAP>\tArg1:{MENTION}, Arg2:{MENTION}, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""
# An annotation is one line, so a span is broken wherever some reader would end a line.
_FRAGMENT = re.compile(r"\S(?:[^\t\n\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_NOT_IN_NAME = re.compile(r"[^\w.-]+")
_LONGEST_NAME = 60


def check_folder(path: Path) -> None:
    """brat saves corrections into these very files, so none is ever replaced."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        message = "brat's files need a new or empty folder, so that no corrections are replaced."
        raise InputError(message, path)


def write(documents: Iterable[Document], path: Path, report: Report) -> None:
    path.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path, prefix=".partial-") as folder:
        staged = Path(folder)
        (staged / "annotation.conf").write_bytes(CONFIG.encode())
        taken: set[str] = set()
        for document in documents:
            name, markup = _file_name(document, taken), markup_of(document, report)
            (staged / f"{name}.txt").write_bytes(markup.text.encode())
            (staged / f"{name}.ann").write_bytes("".join(_lines(markup)).encode())
        for file in list(staged.iterdir()):
            file.rename(path / file.name)


def _file_name(document: Document, taken: set[str]) -> str:
    name = document.name if document.part is None else f"{document.name}_{document.part}"
    if "path" in document.verbatim:
        name = PureWindowsPath(document.verbatim["path"]).stem  # which takes either slash
    stem = name = _NOT_IN_NAME.sub("_", name)[-_LONGEST_NAME:].strip("._") or "document"
    number = len(taken)
    while name.casefold() in taken:  # as on Windows and macOS
        number += 1
        name = f"{stem}-{number}"
    taken.add(name.casefold())
    return name


def _lines(markup: Markup) -> Iterator[str]:
    for name, span in markup.spans.items():
        fragments = list(_FRAGMENT.finditer(markup.text, *span))
        offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
        yield f"{name}\t{MENTION} {offsets}\t{' '.join(fragment[0] for fragment in fragments)}\n"
    for number, (kind, (first, second), _) in enumerate(markup.relations, 1):
        yield f"R{number}\t{kind} Arg1:{first} Arg2:{second}\t\n"
