"""A file that is being read: its options, its limits, and what happens at a defect."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy.tokens import Doc

from spacy_latentcoref.corpora.report import Report
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.util.textfile import read_lines

MAX_TOKENS = 5_000_000
MAX_TREE_DEPTH = 1_000

Tokenizer = Callable[[str], Doc]


@dataclass
class CorpusFile:
    path: Path
    report: Report = field(default_factory=Report)
    skip_defects: bool = False
    keep_repeated: bool = False
    encoding: str | None = None
    tokenizer: Tokenizer | str | None = None
    prefix: str = CLUSTER_PREFIX
    predictions: bool = False
    defects: int = 0
    item: int | None = None  # the place in a JSON array, whose items may all be on one line

    def lines(self) -> Iterator[tuple[int, str]]:
        """Lines with composed accents, for the formats that have no character offsets."""
        for number, line in read_lines(self.path, self.encoding):
            yield number, unicodedata.normalize("NFC", line)

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"Item {self.item}: {message}" if self.item else message, self.path, line)

    def defect(self, kind: str, message: str, line: int | None) -> None:
        """A fault in the annotation that the rest of the file can be read without."""
        if not self.skip_defects:
            raise self.error(
                f"{message} Mend the file, or leave such defects out with --skip-defects "
                "(skip_defects=True).",
                line,
            )
        self.defects += 1
        self.lose(kind, line)

    def lose(self, kind: str, line: int | None, remedy: str = "") -> None:
        """Sound annotation that a Document cannot hold."""
        place = str(self.path) if line is None else f"{self.path}, line {line}"
        self.report.add(kind, f"{place}, item {self.item}" if self.item else place, remedy=remedy)

    def check_size(self, tokens: int, line: int | None) -> None:
        if tokens > MAX_TOKENS:
            raise self.error(
                f"The document has over {MAX_TOKENS:,} tokens, the limit for one document. "
                "Split it into several.",
                line,
            )

    def check_depth(self, depth: int, line: int) -> None:
        if depth > MAX_TREE_DEPTH:
            raise self.error(
                f"The brackets are nested over {MAX_TREE_DEPTH:,} deep, the limit for a tree. "
                "Check for missing closing brackets.",
                line,
            )


def quote(value: object) -> str:
    """A value from a file, short and with its control characters escaped, for a message."""
    shown = repr(value[:60] if isinstance(value, str) else value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def is_number(text: str) -> bool:
    """Digits that `int` takes: `str.isdigit` also accepts superscripts, and any length."""
    return text.isascii() and text.isdigit() and len(text) <= 18
