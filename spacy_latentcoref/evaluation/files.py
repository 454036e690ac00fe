"""Reading a key and a response, and checking that they are about the same text."""

import re
import warnings
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.vocab import Vocab

from spacy_latentcoref.corpora import formats
from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.errors import InputError, LatentCorefWarning
from spacy_latentcoref.evaluation.documents import repeats
from spacy_latentcoref.evaluation.links import links_of_doc, set_links
from spacy_latentcoref.keys import CLUSTER_PREFIX


@dataclass(frozen=True)
class Reader:
    """Holds the options of `formats.read`. `format` is the key's; a response's is detected."""

    format: str | None = None
    skip_defects: bool = False
    encoding: str | None = None
    lang: str = "en"

    def key(self, path: Path) -> list[Document]:
        return self._read(path, self.format)

    def response(self, path: Path, keys: Sequence[Document], key_path: Path) -> list[Document]:
        """The documents in the order of `keys`."""
        documents = self._read(path, None)
        if self._format_of(path, None) == "docbin":
            for document, doc in zip(documents, read_docs(path, Vocab()), strict=True):
                if links := links_of_doc(doc, CLUSTER_PREFIX):
                    set_links(document, links)
        if not _pair_by_order(keys, documents, key_path, path):
            documents = _by_name(keys, documents, path)
        _check_tokens(keys, documents, path)
        return documents

    def is_corefud(self, key_path: Path) -> bool:
        return self._format_of(key_path, self.format) == "conllu"

    def _format_of(self, path: Path, given: str | None) -> str | None:
        """None for a pipe, which cannot be read twice."""
        if given or path.is_file():
            return given or formats.detect(path, self.encoding)
        found = (
            name
            for name, entry in formats.FORMATS.items()
            for ending in entry.endings
            if any(path.rglob(f"*{ending}"))
        )
        return next(found, None)

    def _read(self, path: Path, format: str | None) -> list[Document]:
        documents = list(
            formats.read(
                path,
                format,
                skip_defects=self.skip_defects,
                keep_repeated=True,
                encoding=self.encoding,
                tokenizer=self.lang,
            )
        )
        if not documents:
            raise InputError("There is no document in it. Check that it is the right file.", path)
        if repeated := [
            (document, count) for document in documents if (count := repeats(document))
        ]:
            warnings.warn(
                f"{path}: {sum(count for _, count in repeated)} mention(s) repeat the span of "
                f"another (first in {repeated[0][0].label}).",
                LatentCorefWarning,
                stacklevel=3,
            )
        return documents


def _identity(document: Document) -> tuple[str, int]:
    # Only CoNLL has parts, and its writer has to give one.
    return document.name, document.part or 0


def check_same_names(missing: Iterable[str], extra: Iterable[str], path: Path) -> None:
    faults = [
        f"{what} {len(names)} document(s) {whose}: {', '.join(names[:3])}{', …' * (len(names) > 3)}"
        for names, what, whose in (
            (list(missing), "lacks", "of the key"),
            (list(extra), "has", "that the key lacks"),
        )
        if names
    ]
    if faults:
        raise InputError(
            f"The response {'; and it '.join(faults)}. Give both the same documents, under the "
            "same names.",
            path,
        )


def _pair_by_order(
    keys: Sequence[Document], responses: Sequence[Document], key_path: Path, path: Path
) -> bool:
    """Documents that have no name get their file's, which says nothing of which is which."""

    def unnamed(documents: Sequence[Document], file: Path) -> bool:
        pattern = re.compile(rf"{re.escape(file.stem)}(-[0-9]+)?")
        return all(pattern.fullmatch(document.name) for document in documents)

    if not (unnamed(keys, key_path) or unnamed(responses, path)):
        return False
    return [key.words for key in keys] == [response.words for response in responses]


def _by_name(keys: Sequence[Document], responses: Sequence[Document], path: Path) -> list[Document]:
    waiting: dict[tuple[str, int], deque[Document]] = {}
    for response in responses:
        waiting.setdefault(_identity(response), deque()).append(response)
    ordered, missing = [], []
    for key in keys:
        if namesakes := waiting.get(_identity(key)):
            ordered.append(namesakes.popleft())
        else:
            missing.append(key.label)
    check_same_names(missing, (left.label for group in waiting.values() for left in group), path)
    return ordered


def _check_tokens(keys: Sequence[Document], responses: Sequence[Document], path: Path) -> None:
    differences = []
    for key, response in zip(keys, responses, strict=True):
        places = [
            f"token {i + 1} of {key.label} is {theirs!r}, and {ours!r} in the key"
            for i, (ours, theirs) in enumerate(zip(key.words, response.words, strict=False))
            if ours != theirs
        ]
        if len(key.words) != len(response.words):
            raise InputError(
                f"{key.label} has {len(response.words)} tokens, and {len(key.words)} in the key"
                f"{f' (first difference: {places[0]})' if places else ''}. Write the response on "
                "the key's tokens, as `latentcoref evaluate --output` does.",
                path,
            )
        differences += places
    if differences:
        warnings.warn(
            f"{path}: {len(differences)} word(s) differ from the key's; {differences[0]}. "
            "Mentions are matched by position.",
            LatentCorefWarning,
            stacklevel=3,
        )
