"""Fresh processes, stopwatches and memory readings."""

import multiprocessing
import os
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages.loader import data_of

Figures = dict[str, Any]
WARM_UP = data_of("en", "samples")["paragraph"]


def in_fresh_process(measure: Callable[..., Figures], *args: Any) -> Figures:
    """No import, cache or memory peak of an earlier measurement can flatter this one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare) as executor:
        try:
            return executor.submit(measure, *args).result()
        except BrokenProcessPool as error:
            raise LatentCorefError(
                "The measuring process died, probably for lack of memory. Try a shorter text."
            ) from error


def _prepare() -> None:
    from spacy_latentcoref.cli.batch.pool import use_one_thread

    use_one_thread()
    # Even without a cache, the text that precedes a measurement then compiles the loops.
    os.environ["LATENTCOREF_COMPILE"] = "always"


def median_run(repeats: int, key: str, measure: Callable[[], Figures]) -> Figures:
    """The run in the middle by `key` (the higher of two), with the range of that figure."""
    runs = sorted((measure() for _ in range(repeats)), key=lambda run: run[key])
    return runs[repeats // 2] | {f"{key}_range": [runs[0][key], runs[-1][key]]}


class Stopwatch:
    """Calling it adds the CPU time since the last call to the named stage."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._last = time.process_time()

    def __call__(self, stage: str) -> None:
        now = time.process_time()
        self.seconds[stage] += now - self._last
        self._last = now


def peak_megabytes() -> float:
    """The most resident memory that this process has had."""
    return _status("VmHWM") or _peak_by_system_call()


def resident_megabytes() -> float:
    """Resident memory now; where the system does not tell, the peak so far."""
    return _status("VmRSS") or peak_megabytes()


def _status(field: str) -> float | None:
    # Linux's `ru_maxrss` would start at the parent's peak.
    status = Path("/proc/self/status")
    found = status.exists() and re.search(rf"{field}:\s*(\d+) kB", status.read_text())
    return int(found[1]) * 1024 / 1e6 if found else None


def _peak_by_system_call() -> float:
    if sys.platform == "win32":
        raise LatentCorefError("The benchmark reads memory on Linux and macOS only. Try WSL.")
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
