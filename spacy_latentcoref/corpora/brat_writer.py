"""Writing a collection for brat: a text and an .ann file for each document, and a config."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.folders import file_name, staging
from spacy_latentcoref.corpora.report import Report
from spacy_latentcoref.corpora.standoff import (
    COREFERENCE,
    MENTION,
    SPLIT_ANTECEDENT,
    Markup,
    markup_of,
)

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


def write(documents: Iterable[Document], path: Path, report: Report) -> None:
    with staging(path) as staged:
        (staged / "annotation.conf").write_bytes(CONFIG.encode())
        taken: set[str] = set()
        for document in documents:
            name, markup = file_name(document, taken), markup_of(document, report)
            (staged / f"{name}.txt").write_bytes(markup.text.encode())
            (staged / f"{name}.ann").write_bytes("".join(_lines(markup)).encode())


def _lines(markup: Markup) -> Iterator[str]:
    for name, span in markup.spans.items():
        fragments = list(_FRAGMENT.finditer(markup.text, *span))
        offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
        yield f"{name}\t{MENTION} {offsets}\t{' '.join(fragment[0] for fragment in fragments)}\n"
    for number, (kind, (first, second), _) in enumerate(markup.relations, 1):
        yield f"R{number}\t{kind} Arg1:{first} Arg2:{second}\t\n"
