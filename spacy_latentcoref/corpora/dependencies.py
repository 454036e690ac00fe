"""The ten columns of Universal Dependencies, which CoNLL-U and Democrat's CoNLL files share."""

import re
from dataclasses import dataclass, field

from spacy_latentcoref.corpora.corpus_file import CorpusFile, is_number, quote
from spacy_latentcoref.corpora.document import Document, LabelledRange

_MULTIWORD = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
EMPTY_NODE = re.compile(r"[0-9]{1,9}\.[0-9]{1,9}")
_LAYERS = {"lemmas": 2, "pos": 3, "tags": 4, "morphs": 5, "deps": 7}

Row = tuple[int, list[str]]  # a line's number and its cells


@dataclass
class DependencyTable:
    """Gathers a document's sentences."""

    source: CorpusFile
    rows: list[list[str]] = field(default_factory=list)  # of the words alone
    sentence_starts: list[int] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    multiwords: list[LabelledRange] = field(default_factory=list)

    def add_sentence(self, rows: list[Row]) -> list[Row]:
        """Gives the rows that were not skipped."""
        skipped = set()
        start = len(self.rows)
        words = [row for row in rows if is_number(row[1][0])]
        count = 0
        for line, cells in rows:
            if is_number(cells[0]):
                count += 1
                if int(cells[0]) != count:
                    raise self.source.error(
                        f"This word has the number {cells[0]} where {count} is due. Number each "
                        "sentence's words from 1, and put a blank line between sentences.",
                        line,
                    )
                if not cells[1]:
                    self.source.defect("empty words (read as _)", "The word is empty.", line)
                    cells[1] = "_"
            elif match := _MULTIWORD.fullmatch(cells[0]):
                first, last = int(match[1]), int(match[2])
                taken = self.multiwords[-1][1] - start if self.multiwords else 0
                if max(taken, count) < first == count + 1 <= last <= len(words):
                    self.multiwords.append((start + count, start + last, cells[1]))
                else:
                    message = f"The multiword token {cells[0]} does not cover the words after it."
                    self.source.defect("misplaced multiword tokens", message, line)
                    skipped.add(line)
            elif not EMPTY_NODE.fullmatch(cells[0]):
                raise self.source.error(
                    f"The first column has {quote(cells[0])}. It takes a word's number, a range "
                    "such as 2-3, or an empty node such as 2.1.",
                    line,
                )
        if not words:
            raise self.source.error("The sentence has no words. Remove it.", rows[0][0])
        self.sentence_starts.append(start)
        self.heads += [start + head for head in self._heads(words)]
        self.rows += [cells for _, cells in words]
        return [row for row in rows if row[0] not in skipped]

    def document(self, name: str) -> Document:
        words = [cells[1] for cells in self.rows]
        document = Document(
            name, words, sentence_starts=self.sentence_starts, multiwords=self.multiwords
        )
        for layer, column in _LAYERS.items():
            values = ["" if cells[column] == "_" else cells[column] for cells in self.rows]
            setattr(document, layer, values if any(values) else None)
        if document.lemmas:  # an underscore is also a word
            pairs = zip(words, document.lemmas, strict=True)
            document.lemmas = [lemma or "_" * (word == "_") for word, lemma in pairs]
        if document.deps or any(head != i for i, head in enumerate(self.heads)):
            document.heads = self.heads
        return document

    def _heads(self, words: list[Row]) -> list[int]:
        heads = []
        for i, (line, cells) in enumerate(words):
            head = cells[6]
            if head in ("0", "_"):
                heads.append(i)
            elif is_number(head) and 0 < int(head) <= len(words) and int(head) != i + 1:
                heads.append(int(head) - 1)
            else:
                message = f"The head {quote(head)} is not another word of this sentence."
                self.source.defect("faulty dependency arcs", message, line)
                heads.append(i)
        for token in cycles(heads):
            message = "The heads form a cycle through this word."
            self.source.defect("faulty dependency arcs", message, words[token][0])
            heads[token] = token
        return heads


def cycles(heads: list[int]) -> list[int]:
    """One token of each cycle."""
    found, walk_of = [], [-1] * len(heads)
    for walk in range(len(heads)):
        token = walk
        while walk_of[token] < 0:
            walk_of[token] = walk
            token = heads[token]
        if walk_of[token] == walk and heads[token] != token:
            found.append(token)
    return found
