"""Parsed corpora on disk, streamed in bounded memory."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_latentcoref import keys
from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.model.training.labels import Use

# Docs are shuffled in a pool of about this many tokens, drawn from shuffled shards.
POOL_TOKENS = 600_000
BATCH_TOKENS = 1_000


class Corpus:
    def __init__(
        self, path: str | Path | None, extra: dict[str, dict[str, Any]], pool: int | None = None
    ) -> None:
        self.path, self.extra, self.pool = path, extra, pool

    def __call__(self, nlp: Language) -> Iterator[Example]:
        """For `spacy train`. The predicted side has the parse, but no gold clusters."""
        for reference in self.docs(nlp.vocab):
            predicted = Doc(nlp.vocab).from_bytes(reference.to_bytes(exclude=["spans"]))
            for key in (keys.SPEAKERS, keys.CONSTITUENTS, keys.MENTIONS):
                if key in reference.spans:
                    predicted.spans[key] = reference.spans[key].copy(doc=predicted)
            yield Example(predicted, reference)

    def docs(self, vocab: Vocab) -> Iterator[Doc]:
        return _read(self._shards(), vocab)

    def batches(self, vocab: Vocab, shuffler: random.Random) -> Iterator[list[Doc]]:
        """One epoch, in batches of a long Doc or of several short ones."""
        shards = self._shards()
        shuffler.shuffle(shards)
        for pool in _filled(_read(shards, vocab), self.pool or POOL_TOKENS):
            shuffler.shuffle(pool)
            short = (doc for doc in pool if len(doc) < BATCH_TOKENS // 3)
            batches = [[doc] for doc in pool if len(doc) >= BATCH_TOKENS // 3]
            batches += _filled(short, BATCH_TOKENS)
            shuffler.shuffle(batches)
            pool.clear()
            while batches:
                yield batches.pop()

    def _shards(self) -> list[tuple[Path, Use]]:
        shards = []
        for name, settings in [("", {"path": self.path}), *self.extra.items()]:
            path = Path(settings["path"]) if settings.get("path") else None
            if path is None or not path.exists():
                raise LatentCorefError(
                    f"The parsed corpus {f'{name} ' if name else ''}is not at {path}. Make it with "
                    "`latentcoref parse`, and give its path (for spacy train, as --paths.train "
                    "and --paths.dev)."
                )
            files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
            shards += [(file, _use(name, settings)) for file in files]
        return shards


def _use(name: str, settings: dict[str, Any]) -> Use:
    given = {key: value for key, value in settings.items() if key != "path"}
    known = asdict(Use())
    for key, value in given.items():
        if key not in known or not isinstance(value, int | type(known[key])) or not value >= 0:
            raise LatentCorefError(
                f"The extra corpus {name} has {key} = {value!r}. Beside its path it takes a weight "
                "of 0 or more, a whole number as its domain, and partial = true or false."
            )
    return Use(**given)


def _read(shards: list[tuple[Path, Use]], vocab: Vocab) -> Iterator[Doc]:
    for path, use in shards:
        yield from map(use.mark, read_docs(path, vocab))


def _filled(docs: Iterable[Doc], tokens: int) -> Iterator[list[Doc]]:
    group, size = [], 0
    for doc in docs:
        group.append(doc)
        size += len(doc)
        if size >= tokens:
            yield group
            group, size = [], 0
    if group:
        yield group
