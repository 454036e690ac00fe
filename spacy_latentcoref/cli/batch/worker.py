"""Resolving one chunk, with a pipeline that each process loads once."""

import gc
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from spacy_latentcoref.cli.batch.formats import render
from spacy_latentcoref.cli.batch.job import Job, Pipeline, installed_release
from spacy_latentcoref.cli.batch.records import Chunk, Outcome, Record, Rejected, Result
from spacy_latentcoref.cli.batch.sources import InputFile
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages.loader import data_of
from spacy_latentcoref.pipeline.loading import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# spaCy keeps every word that it has seen. Its memory zones would free them, but are undefined
# for any component that caches a string, so the pipeline is loaded anew after this many.
MOST_NEW_STRINGS = 250_000
_TRIAL = Record(
    InputFile(0, "trial", None, "text", "trial"), None, data_of("en", "samples")["sentence"]
)

OnPiece = Callable[[int, int], None] | None


class _Loaded:
    def __init__(self, pipeline: Pipeline) -> None:
        if pipeline.release != installed_release():
            raise LatentCorefError(
                f"A worker has spacy-latentcoref {installed_release()}, and the command "
                f"{pipeline.release}. Install the same release on every machine."
            )
        self.pipeline = pipeline
        self.nlp = load_pipeline(pipeline.model, pipeline.pretrained, **pipeline.settings)
        self.trial = self.nlp(_TRIAL.text)
        self._most_strings = len(self.nlp.vocab.strings) + MOST_NEW_STRINGS

    def serves(self, pipeline: Pipeline) -> bool:
        return pipeline == self.pipeline and len(self.nlp.vocab.strings) <= self._most_strings


_loaded: _Loaded | None = None
# A Dask worker may run tasks on several threads, and they share the pipeline.
_lock = threading.Lock()


def resolve_chunk(job: Job, chunk: Chunk, on_piece: OnPiece = None) -> list[Outcome]:
    """One outcome for each record, in order."""
    global _loaded
    with _lock:
        if _loaded and not _loaded.serves(job.pipeline):
            _loaded = None
            gc.collect()
        _loaded = _loaded or _Loaded(job.pipeline)
        # Faults of the weights or the options must stop the run, not be blamed on each record.
        _render(job, _TRIAL, _loaded.trial)
        docs = _resolve_short(job, _loaded.nlp, chunk)
        return [
            item
            if isinstance(item, Rejected)
            else _finish(job, _loaded.nlp, item, docs.get(i), on_piece)
            for i, item in enumerate(chunk)
        ]


def _render(job: Job, record: Record, doc: "Doc") -> bytes:
    data = render(job, record, doc) if job.format else b""
    if job.index_aliases is None:
        return data
    from spacy_latentcoref.pipeline.index.keys import listed_in
    from spacy_latentcoref.pipeline.index.sightings import describe

    return describe(doc, listed_in(job.index_aliases, doc.lang_)).to_bytes() + b"\n" + data


def _resolve_short(job: Job, nlp: "Language", chunk: Chunk) -> dict[int, "Doc"]:
    from spacy_latentcoref.text.documents.long import PIECE_LENGTH, resolve_many

    texts = {
        i: (item.text, job.markup_of(item.source))
        for i, item in enumerate(chunk)
        if isinstance(item, Record) and len(item.text) <= min(PIECE_LENGTH, nlp.max_length)
    }
    try:
        return dict(zip(texts, resolve_many(nlp, texts.values()), strict=True))
    except Exception:
        return {}  # Each is tried alone, which shows the one at fault.


def _finish(
    job: Job, nlp: "Language", record: Record, doc: "Doc | None", on_piece: OnPiece
) -> Outcome:
    from spacy_latentcoref.text.documents.long import resolve_long

    try:
        if doc is None:
            markup = job.markup_of(record.source)
            doc = resolve_long(nlp, record.text, markup=markup, progress=on_piece)
        return Result(record.source.index, record.line, _render(job, record, doc))
    except LatentCorefError as error:
        return record.rejected(str(error))
    except Exception as error:
        return record.rejected(f"The pipeline failed on it ({type(error).__name__}: {error}).")
