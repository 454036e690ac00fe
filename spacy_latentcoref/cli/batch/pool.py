"""Resolving chunks in order, in this process or in several, with few of them in memory at once."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from itertools import chain, islice

from threadpoolctl import threadpool_limits

from spacy_latentcoref.cli.batch.job import Job
from spacy_latentcoref.cli.batch.records import Chunk, Outcome, Rejected
from spacy_latentcoref.cli.batch.worker import OnPiece, resolve_chunk
from spacy_latentcoref.errors import LatentCorefError

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
# Enough that a process does not idle while the oldest chunk is a slow one.
_CHUNKS_PER_PROCESS = 4


def resolve_chunks(
    job: Job,
    chunks: Iterable[Chunk],
    processes: int = 1,
    start_method: str | None = None,
    on_piece: OnPiece = None,
) -> Generator[tuple[Chunk, list[Outcome]], None, None]:
    """`on_piece` follows a long text that is resolved in this process. Where there are fewer
    chunks than processes, the cores that are left over become threads."""
    if processes == 1:
        for chunk in chunks:
            yield chunk, resolve_chunk(job, chunk, on_piece)
        return
    rest = iter(chunks)
    first = list(islice(rest, processes))
    if 0 < len(first) < processes:
        job, processes = job.on_threads(processes // len(first)), len(first)
    with closing(_Pool(job, processes, start_method)) as pool:
        for chunk in chain(first, rest):
            pool.submit(chunk)
            if len(pool.waiting) >= processes * _CHUNKS_PER_PROCESS:
                yield pool.take()
        while pool.waiting:
            yield pool.take()


class _Pool:
    """Worker processes that are replaced when one is killed, as it is when memory runs out."""

    def __init__(self, job: Job, processes: int, start_method: str | None) -> None:
        self._job, self._processes = job, processes
        self._context = multiprocessing.get_context(start_method)
        self._others = set(multiprocessing.active_children())
        self._executor = self._start()
        self.waiting: deque[tuple[Chunk, Future[list[Outcome]]]] = deque()

    def submit(self, chunk: Chunk) -> None:
        self.waiting.append((chunk, self._send(chunk)))

    def take(self) -> tuple[Chunk, list[Outcome]]:
        chunk, future = self.waiting.popleft()
        try:
            return chunk, future.result()
        except BrokenProcessPool:
            self._restart()
        outcomes = self._resolve_alone(chunk)
        others, self.waiting = self.waiting, deque()
        for other, _ in others:
            self.submit(other)
        return chunk, outcomes

    def close(self) -> None:
        # A book in progress would hold up Ctrl-C for a minute.
        for process in set(multiprocessing.active_children()) - self._others:
            process.terminate()
        self._executor.shutdown(cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._processes, self._context, _prepare_process)

    def _send(self, chunk: Chunk) -> Future[list[Outcome]]:
        try:
            return self._executor.submit(resolve_chunk, self._job, chunk)
        except BrokenProcessPool as error:
            failed: Future[list[Outcome]] = Future()
            failed.set_exception(error)
            return failed

    def _restart(self) -> None:
        self.close()
        self._executor = self._start()
        try:
            self._send([]).result()
        except BrokenProcessPool as error:
            raise LatentCorefError(
                "The worker processes die while they load the pipeline, probably for lack of "
                "memory. Run again with fewer --processes."
            ) from error

    def _resolve_alone(self, chunk: Chunk) -> list[Outcome]:
        """With nothing else running, a second death is this chunk's doing: find the record."""
        try:
            return self._send(chunk).result()
        except BrokenProcessPool:
            self._restart()
        if len(chunk) > 1:
            half = len(chunk) // 2
            return self._resolve_alone(chunk[:half]) + self._resolve_alone(chunk[half:])
        (record,) = chunk
        if isinstance(record, Rejected):
            return [record]
        return [record.rejected("Its worker process died, probably for lack of memory.")]


def use_one_thread() -> None:
    """The variables reach the libraries that load later, and the call those that are loaded."""
    os.environ.update(ONE_THREAD)
    threadpool_limits(1)


def _prepare_process() -> None:
    use_one_thread()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Otherwise the workers of a killed run would wait for work for ever."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
