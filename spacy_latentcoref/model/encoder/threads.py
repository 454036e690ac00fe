"""Encoding the parts of one long text on several threads, none of which outlasts the text."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from itertools import islice
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")
# It is the component's setting, and readers are shared. The threads of a pool see the default.
THREADS: ContextVar[int] = ContextVar("threads", default=1)


def side_by_side(
    run: Callable[[Part], Result], parts: Iterable[Part], threads: int
) -> Iterator[Result]:
    """Like `map`. It works only a few parts ahead, since their attention is large."""
    rest = iter(parts)
    if threads < 2:
        yield from map(run, rest)
        return
    with ThreadPoolExecutor(threads) as pool:
        running = deque(pool.submit(run, part) for part in islice(rest, threads))
        for part in rest:
            running.append(pool.submit(run, part))
            yield running.popleft().result()
        while running:
            yield running.popleft().result()
