"""A run on Dask: one task for each input file, which its worker reads and writes itself.

A task's output is written atomically and is the same each time, so Dask may repeat it after a
worker dies. The journal outlives the run, and tells a later one which files are done.
With an entity index, tasks stage their results, and the command writes the output.
"""

import logging
import os
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_latentcoref.cli.batch.formats import write_results
from spacy_latentcoref.cli.batch.job import Job, fingerprint
from spacy_latentcoref.cli.batch.journal import Position, locked, open_journal
from spacy_latentcoref.cli.batch.progress import Progress
from spacy_latentcoref.cli.batch.reading import read_records
from spacy_latentcoref.cli.batch.records import Rejected, Result, in_chunks
from spacy_latentcoref.cli.batch.run import Effort
from spacy_latentcoref.cli.batch.sources import InputFile
from spacy_latentcoref.cli.batch.targets import Destination, real, writing
from spacy_latentcoref.cli.batch.worker import resolve_chunk
from spacy_latentcoref.errors import InputError, LatentCorefError, how_to_install

if TYPE_CHECKING:
    from spacy_latentcoref.cli.batch.indexing import Indexer

try:
    import distributed
except ImportError as error:
    raise LatentCorefError(f"Dask is not installed. {how_to_install('dask')}") from error

_RECEIPTS, _STAGED = ".latentcoref/receipts", ".latentcoref/staged"
# The scheduler keeps every task that it is given, so a million are given a part at a time.
_MOST_TASKS = 5_000


@contextmanager
def connect(scheduler: str | None, workers: int | None) -> Iterator[Any]:
    """A client of the scheduler at that address, or of a new cluster on the loopback interface."""
    with ExitStack() as stack:
        address = scheduler or stack.enter_context(
            distributed.LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                silence_logs=logging.CRITICAL,
            )
        )
        try:
            client = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise LatentCorefError(
                f"Cannot reach a Dask scheduler at {scheduler}: {error}. Check the address, which "
                "looks like tcp://HOST:8786, or use --dask alone for a cluster on this machine."
            ) from error
        yield stack.enter_context(client)


def run_on_cluster(
    job: Job,
    sources: Sequence[InputFile],
    destination: Destination,
    effort: Effort,
    progress: Progress,
    cluster: AbstractContextManager[Any],
    restart: bool = False,
    indexer: "Indexer | None" = None,
) -> None:
    destination.check(sources)
    written = Destination(destination.path / _STAGED, True, ".staged") if indexer else destination
    # The settings are in each shard's digest, so a change redoes shards and stops nothing.
    receipts = open_journal(destination.path / _RECEIPTS, "", restart, keep=True)
    with locked(destination.lock), receipts as journal:
        shards = [
            _Shard.of(job, source, written.file_for(source), destination) for source in sources
        ]
        todo = []
        resolved = rejected = 0
        for shard in shards:
            position = journal.position(shard.part)
            if position.digest == shard.digest():
                bad = journal.count_rejected(shard.part)
                resolved, rejected = resolved + position.records - bad, rejected + bad
            else:
                todo.append(shard)
        if len(todo) < len(shards):
            progress.resume(resolved, rejected)
        journal.forget([shard.part for shard in todo])
        with cluster as client:
            for shard, set_aside, position in _run_tasks(client, todo, effort.batch_size):
                journal.add(set_aside, position, shard.part)
                progress.advance(position.records - len(set_aside))
                progress.add(set_aside)
        destination.remove_partial_files(sources)
        if indexer:
            written.remove_partial_files(sources)
            done = [own for own in shards if journal.position(own.part).digest == own.digest()]
            indexer.add(result for shard in done for result in shard.staged())
            for shard in done:
                with writing(destination.file_for(shard.source)) as file:
                    write_results(job, indexer.with_ids(shard.staged()), file, [shard.source])
        lines = (line for shard in shards for line in journal.rejected_lines(shard.part))
        destination.write_rejected(lines, progress.rejected > 0)


def _run_tasks(
    client: Any, shards: list["_Shard"], batch_size: int
) -> Iterator[tuple["_Shard", list[Rejected], Position]]:
    waiting, running, finished = iter(shards), {}, distributed.as_completed(loop=client.loop)

    def submit(count: int) -> None:
        for shard in islice(waiting, count):
            future = client.submit(_Shard.resolve, shard, batch_size, pure=False)
            running[future] = shard
            finished.add(future)

    submit(_MOST_TASKS)
    for future in finished:
        shard = running.pop(future)
        try:
            rejected, position = future.result()
        except distributed.KilledWorker:
            reason = "Each worker that tried this file died, probably for lack of memory."
            rejected, position = [Rejected(shard.source, None, reason)], Position(1)
        except CancelledError as error:
            raise LatentCorefError(
                "The Dask scheduler went away or cancelled the work. Run the same command again: "
                "the files that are done are kept."
            ) from error
        yield shard, rejected, position
        future.release()
        submit(1)


@dataclass(frozen=True)
class _Shard:
    """An input file and its output."""

    job: Job
    source: InputFile
    folder: Path
    output: Path
    input_state: list[int] | None  # before it is read

    @classmethod
    def of(cls, job: Job, source: InputFile, output: Path, destination: Destination) -> "_Shard":
        return cls(job, source, destination.path.absolute(), real(output), _state(str(source.path)))

    @property
    def part(self) -> str:
        return ascii(str(self.output))

    def digest(self) -> str:
        source = self.source
        return fingerprint(
            self.job, source.label, source.kind, self.input_state, _state(self.output)
        )

    def resolve(self, batch_size: int) -> tuple[list[Rejected], Position]:
        """Runs on a worker."""
        if not self.folder.is_dir():
            raise InputError(
                "A worker cannot see this folder. Input and output must be on a file system "
                "that every worker has at the same path.",
                self.folder,
            )
        rejected: list[Rejected] = []
        records = 0

        def results() -> Iterator[Result]:
            nonlocal records
            for chunk in in_chunks(read_records(self.job, self.source), batch_size):
                records += len(chunk)
                for outcome in resolve_chunk(self.job, chunk):
                    if isinstance(outcome, Rejected):
                        rejected.append(outcome)
                    else:
                        yield outcome

        stream = results()
        first = next(stream, None)
        # Input that is all bad must not replace an earlier output with an empty one. It gets no
        # digest, so it is tried again.
        if rejected and not first:
            return rejected, Position(records)
        stream = chain([first] if first else [], stream)
        with writing(self.output) as file:
            if self.job.index_aliases is None:
                write_results(self.job, stream, file, [self.source])
            else:
                file.writelines(b"%d %b\n" % (own.line or 0, b64encode(own.data)) for own in stream)
        return rejected, Position(records, self.digest())

    def staged(self) -> Iterator[Result]:
        with self.output.open("rb") as file:
            for line, data in map(bytes.split, file):
                yield Result(self.source.index, int(line) or None, b64decode(data))


def _state(path: str | Path) -> list[int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return [status.st_size, status.st_mtime_ns]
    return None
