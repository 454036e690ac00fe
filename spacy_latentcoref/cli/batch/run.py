"""A run on one machine: read, resolve and write, in order and in constant memory."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from spacy_latentcoref.cli.batch.formats import write_results
from spacy_latentcoref.cli.batch.job import Job, fingerprint
from spacy_latentcoref.cli.batch.journal import Journal, Position, locked, open_journal
from spacy_latentcoref.cli.batch.pool import resolve_chunks
from spacy_latentcoref.cli.batch.progress import Progress
from spacy_latentcoref.cli.batch.reading import read_records
from spacy_latentcoref.cli.batch.records import Chunk, Outcome, Record, Rejected, Result, in_chunks
from spacy_latentcoref.cli.batch.sources import InputFile
from spacy_latentcoref.cli.batch.targets import Destination, protect_inputs, writing
from spacy_latentcoref.util.storage import naming

if TYPE_CHECKING:
    from spacy_latentcoref.cli.batch.indexing import Indexer


@dataclass(frozen=True)
class Effort:
    """How the work is divided, which has no bearing on the output."""

    processes: int = 1
    start_method: str | None = None
    batch_size: int = 128


def run_to_stream(
    job: Job,
    sources: Sequence[InputFile],
    stream: IO[bytes],
    effort: Effort,
    progress: Progress,
    rejected_path: Path | None = None,
    indexer: "Indexer | None" = None,
) -> None:
    """Write each chunk as soon as it is done. Nothing is kept to resume from."""
    protect_inputs(sources, [stream, *filter(None, [rejected_path])])
    with writing(rejected_path) if rejected_path else nullcontext() as rejected:
        plain = results_of(job, sources, effort, progress, stream.flush, rejected)
        with closing(plain), naming(getattr(stream, "name", "<stdout>")):
            results = indexer.with_ids(plain, add=True) if indexer else plain
            write_results(job, results, stream, sources)
            stream.flush()


def run_to_files(
    job: Job,
    sources: Sequence[InputFile],
    destination: Destination,
    effort: Effort,
    progress: Progress,
    restart: bool = False,
    indexer: "Indexer | None" = None,
) -> None:
    """Gather results in the journal, after those of a killed run, and then write the output."""
    destination.check(sources)
    unfinished = open_journal(destination.journal, fingerprint(job), restart)
    with locked(destination.lock), unfinished as journal:
        records, done = _read(job, sources), journal.position()
        position = _advance(Position(), islice(records, done.records))
        if position != done:
            raise journal.mismatch("input that has changed since")
        if done.records:
            progress.resume(done.records - journal.count_rejected(), journal.count_rejected())
        with closing(_resolve(job, records, effort, progress)) as chunks:
            for chunk, outcomes in chunks:
                if indexer:
                    indexer.check(outcomes)
                position = _advance(position, chunk)
                journal.add(outcomes, position)
        destination.remove_partial_files(sources)
        _publish(job, journal, sources, destination, indexer)


def _read(job: Job, sources: Sequence[InputFile]) -> Iterator[Record | Rejected]:
    for source in sources:
        yield from read_records(job, source)


def _resolve(
    job: Job, records: Iterable[Record | Rejected], effort: Effort, progress: Progress
) -> Generator[tuple[Chunk, list[Outcome]], None, None]:
    chunks = in_chunks(records, effort.batch_size)
    resolved = resolve_chunks(job, chunks, effort.processes, effort.start_method, progress.piece)
    with closing(resolved):
        for chunk, outcomes in resolved:
            progress.add(outcomes)
            yield chunk, outcomes


def results_of(
    job: Job,
    sources: Sequence[InputFile],
    effort: Effort,
    progress: Progress,
    flush: Callable[[], None] = lambda: None,
    rejected: IO[bytes] | None = None,
) -> Generator[Result, None, None]:
    with closing(_resolve(job, _read(job, sources), effort, progress)) as chunks:
        for _, outcomes in chunks:
            for outcome in outcomes:
                if isinstance(outcome, Result):
                    yield outcome
                elif rejected:
                    with naming(rejected.name):
                        rejected.write(outcome.to_line())
            flush()


def _advance(position: Position, records: Iterable[Record | Rejected]) -> Position:
    count, digest = position.records, position.digest
    for record in records:
        text = record.text if isinstance(record, Record) else None
        content = (
            digest,
            record.source.index,
            record.source.label,
            record.line,
            record.fields,
            text,
        )
        count, digest = count + 1, hashlib.sha256(ascii(content).encode()).hexdigest()
    return Position(count, digest)


def _publish(
    job: Job,
    journal: Journal,
    sources: Sequence[InputFile],
    destination: Destination,
    indexer: "Indexer | None",
) -> None:
    if indexer:
        indexer.add(journal.results())
    destination.write_rejected(journal.rejected_lines(), journal.count_rejected() > 0)
    indices = range(len(sources)) if destination.is_folder else [None]
    for index, path in zip(indices, destination.files(sources), strict=True):
        # Input that is all bad must not replace an earlier output with an empty one.
        if next(journal.results(index), None) or not journal.count_rejected(source=index):
            with writing(path) as file:
                own = sources if index is None else [sources[index]]
                results = journal.results(index)
                write_results(job, indexer.with_ids(results) if indexer else results, file, own)
