"""The benchmark's parts, and the texts that they run on."""

import os
import platform
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path

from spacy_latentcoref.cli.benchmark import (
    book,
    chat,
    collection,
    processes,
    speed,
    startup,
    threads,
)
from spacy_latentcoref.cli.benchmark.tools import Figures, in_fresh_process, median_run
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.pipeline.loading import load_spacy
from spacy_latentcoref.util.loops import cache
from spacy_latentcoref.util.textfile import read_text

SHORT_TOKENS = 20
LONG_CHARACTERS = 20_000


def read_corpus(path: Path) -> list[str]:
    """The raw text of each document."""
    files = sorted(path.glob("*.txt")) if path.is_dir() else [path] * (path.suffix == ".txt")
    if files:
        texts = [read_text(file) for file in files]
    else:
        from spacy.vocab import Vocab

        from spacy_latentcoref.corpora.docs import to_doc
        from spacy_latentcoref.corpora.formats import Report, read

        # Faults in the annotation do not touch the text.
        documents, vocab = read(path, skip_defects=True, report=Report()), Vocab()
        texts = [to_doc(document, vocab, annotations=False).text for document in documents]
    if not any(texts):
        raise InputError("The corpus has no text to measure on.", path)
    return texts


@dataclass(frozen=True)
class Benchmark:
    model: str
    pretrained: str | None
    texts: list[str]
    book: str | None
    characters: list[str]
    repeats: int
    copies: int
    turns: int = 0
    documents: int = 0

    def __post_init__(self) -> None:
        if self.book is not None and not self.book.strip():
            raise LatentCorefError("The book is empty. Give --book a long text.")
        for name in self.characters:
            if not name.strip() or not all(word in (self.book or "") for word in name.split()):
                raise LatentCorefError(f"The name '{name}' is not in the book. Check its spelling.")

    def measure_setup(self) -> Figures:
        """Also compiles and caches the machine code, which no later part should pay for."""
        return {
            "compiled_loops": len(self._compiled),
            "model": self.model,
            "pretrained": self.pretrained or "default",
            "processor": _processor(),
            "cores": os.cpu_count(),
            "python": platform.python_version(),
            **{name: version(name) for name in ("spacy", "numba", "spacy-latentcoref")},
        }

    def measure_startup(self) -> Figures:
        """After `warm-up`; and under their own keys, with no cache, and with nothing writable."""
        once = partial(in_fresh_process, startup.first_result, self.model, self.pretrained)
        median = partial(median_run, self.repeats, "added_seconds")
        with tempfile.TemporaryDirectory() as folder:
            empty, warmed = Path(folder, "empty"), Path(folder, "warmed")
            cache.copy(list(filter(None, self._compiled)), warmed)
            return median(partial(once, warmed)) | {
                "fresh": median(partial(once, empty)),
                "read_only": median(partial(once, warmed, True)),
            }

    def measure_compiling(self) -> Figures:
        """The start of the book as the first text of a fresh install."""
        text = (self.book or "")[:LONG_CHARACTERS]

        def once() -> Figures:
            with tempfile.TemporaryDirectory() as empty:
                pipeline = self.model, self.pretrained
                return in_fresh_process(startup.first_result, *pipeline, Path(empty), False, text)

        return median_run(self.repeats, "added_seconds", once)

    def measure_unused(self) -> Figures:
        return median_run(self.repeats, "cpu_seconds", partial(startup.unused, self.model))

    def measure_corpus(self) -> Figures:
        return self._time(self.texts)

    def measure_short(self) -> Figures:
        """The corpus, cut into runs of 20 tokens."""
        docs = map(load_spacy(self.model).tokenizer, self.texts)
        texts = [
            doc[end - SHORT_TOKENS : end].text
            for doc in docs
            for end in range(SHORT_TOKENS, len(doc) + 1, SHORT_TOKENS)
        ]
        if not texts:
            raise LatentCorefError(f"The corpus has no text of {SHORT_TOKENS} tokens or more.")
        return self._time(texts)

    def measure_book(self) -> Figures:
        pipeline = self.model, self.pretrained
        with tempfile.TemporaryDirectory() as folder:
            parsed = Path(folder, "book.spacy")
            arguments = *pipeline, self.book, self.characters, parsed
            once = partial(in_fresh_process, book.whole_book, *arguments)
            whole = median_run(self.repeats, "ratio", once)
            alone = in_fresh_process(book.component_alone, *pipeline, parsed, self.repeats)
        return whole | {"component_alone": alone}

    def measure_threads(self) -> Figures:
        pipeline = self.model, self.pretrained
        return in_fresh_process(threads.two_against_one, *pipeline, self.book, self.repeats)

    def measure_processes(self) -> Figures:
        once = partial(processes.speed_up, self.model, self.pretrained, self.texts, self.copies)
        return median_run(self.repeats, "speed_up", once)

    @cached_property
    def _compiled(self) -> list[Path | None]:
        return in_fresh_process(startup.warm_up, self.model, self.pretrained)["entries"]

    def measure_chat(self) -> Figures:
        once = partial(in_fresh_process, chat.turn_costs, self.model, self.pretrained, self.turns)
        return median_run(self.repeats, "ratio", once)

    def measure_index(self) -> Figures:
        arguments = self.model, self.pretrained, self.texts, self.documents
        once = partial(in_fresh_process, collection.adding_costs, *arguments)
        return median_run(self.repeats, "ratio", once)

    def _time(self, texts: list[str]) -> Figures:
        figures: Figures = {"documents": len(texts)}
        for mode in (speed.one_at_a_time, speed.batched):
            once = partial(in_fresh_process, mode, self.model, self.pretrained, texts)
            figures[mode.__name__] = median_run(self.repeats, "ratio", once)
        return figures


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    return platform.processor() or platform.machine()
