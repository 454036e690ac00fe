"""A run on Dask: one task for each input file, which its worker reads and writes itself.

A task's output is written atomically and is the same each time, so Dask may repeat it after a
worker dies. A receipt beside the output tells a later run that the file is done.
"""

import hashlib
import json
import logging
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_latentcoref.batch.formats import write_results
from spacy_latentcoref.batch.job import Job, fingerprint
from spacy_latentcoref.batch.journal import open_journal
from spacy_latentcoref.batch.progress import Progress
from spacy_latentcoref.batch.reading import read_records
from spacy_latentcoref.batch.records import Rejected, Result, in_chunks
from spacy_latentcoref.batch.run import Effort
from spacy_latentcoref.batch.sources import Source
from spacy_latentcoref.batch.targets import Destination, real, writing
from spacy_latentcoref.batch.worker import resolve_chunk
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.util.storage import atomic_write

try:
    import distributed
except ImportError as error:
    raise LatentCorefError(
        'Dask is not installed. Run `pip install "spacy-latentcoref[dask]"`.'
    ) from error

RECEIPT_FORMAT = 1
_CHECKED = ("format", "input", "output")
_RECEIPTS = ".latentcoref"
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
    sources: Sequence[Source],
    destination: Destination,
    effort: Effort,
    progress: Progress,
    cluster: AbstractContextManager[Any],
    restart: bool = False,
) -> None:
    destination.check(sources)
    folder = destination.path.absolute() / _RECEIPTS
    # The journal stays empty; its lock keeps other runs away from this folder.
    with open_journal(destination.journal, "dask", restart):
        shards = [
            _Shard(job, source, real(destination.file_for(source)), folder) for source in sources
        ]
        if restart:
            for shard in shards:
                shard.receipt.unlink(missing_ok=True)
        todo = [shard for shard in shards if not shard.is_done()]
        if len(todo) < len(shards):
            counts = [shard.header() for shard in shards if shard.is_done()]
            progress.resume(
                *(sum(count[key] for count in counts) for key in ("resolved", "rejected"))
            )
        with cluster as client:
            lost = _run_tasks(client, todo, effort.batch_size, progress)
        destination.remove_partial_files(sources)
        lines = (
            line
            for shard in shards
            for line in lost.get(shard.source.index) or shard.rejected_lines()
        )
        destination.write_rejected(lines, progress.rejected > 0)


def _run_tasks(
    client: Any, shards: list["_Shard"], batch_size: int, progress: Progress
) -> dict[int, list[bytes]]:
    """Returns the reports on the files that killed every worker that tried them."""
    lost = {}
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
            future.result()
        except distributed.KilledWorker:
            reason = "Each worker that tried this file died, probably for lack of memory."
            rejected = Rejected(shard.source, None, reason)
            lost[shard.source.index] = [rejected.to_line()]
            progress.add([rejected])
        except CancelledError as error:
            raise LatentCorefError(
                "The Dask scheduler went away or cancelled the work. Run the same command again: "
                "the files that are done are kept."
            ) from error
        else:
            progress.advance(shard.header()["resolved"])
            for entry in map(json.loads, shard.rejected_lines()):
                progress.add([Rejected(shard.source, entry["line"], entry["error"])])
        future.release()
        submit(1)
    return lost


class _Shard:
    """An input file, its output, and its receipt: a header, then a line for each bad record."""

    def __init__(self, job: Job, source: Source, output: Path, receipts: Path) -> None:
        self.job, self.source, self.output = job, source, output
        self.receipt = receipts / hashlib.sha256(os.fsencode(output)).hexdigest()
        self.stamp = fingerprint(job, source.label, source.kind, _state(str(source.path)))

    def header(self) -> dict[str, Any]:
        with self.receipt.open("rb") as file:
            return json.loads(file.readline())

    def rejected_lines(self) -> Iterator[bytes]:
        with self.receipt.open("rb") as file:
            yield from islice(file, 1, None)

    def is_done(self) -> bool:
        with suppress(OSError, ValueError, KeyError, TypeError):
            header = self.header()
            expected = [RECEIPT_FORMAT, self.stamp, _state(self.output)]
            # A file that could not be read at all is tried again.
            return header["resolved"] > 0 and [header[key] for key in _CHECKED] == expected
        return False

    def resolve(self, batch_size: int) -> None:
        """Runs on a worker."""
        if not self.receipt.parent.parent.is_dir():
            raise InputError(
                "A worker cannot see this folder. Input and output must be on a file system "
                "that every worker has at the same path.",
                self.receipt.parent.parent,
            )
        counts = {"resolved": 0, "rejected": 0}
        with tempfile.TemporaryFile() as rejected:

            def results() -> Iterator[Result]:
                for chunk in in_chunks(read_records(self.job, self.source), batch_size):
                    for outcome in resolve_chunk(self.job, chunk):
                        if isinstance(outcome, Rejected):
                            counts["rejected"] += 1
                            rejected.write(outcome.to_line())
                        else:
                            counts["resolved"] += 1
                            yield outcome

            stream = results()
            first = next(stream, None)
            # Input that is all bad must not replace an earlier output with an empty one.
            if first or not counts["rejected"]:
                with writing(self.output) as file:
                    all_results = chain([first] if first else [], stream)
                    write_results(self.job, all_results, file, [self.source])
            checked = zip(_CHECKED, [RECEIPT_FORMAT, self.stamp, _state(self.output)], strict=True)
            with atomic_write(self.receipt) as file:
                file.write(json.dumps(dict(checked) | counts).encode() + b"\n")
                rejected.seek(0)
                shutil.copyfileobj(rejected, file)


def _state(path: str | Path) -> list[int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return [status.st_size, status.st_mtime_ns]
    return None
