"""Inner loops, written once in the part of Python that numba compiles.

Compiling them all takes far longer than resolving a page. So a loop whose machine code is not in
the cache runs as plain Python, until the process has seen enough text to justify the wait.

Make a loop's largest arrays outside it: NumPy asks for huge pages, and numba does not.
"""

import functools
import inspect
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.util.loops import cache
from spacy_latentcoref.util.loops.loop import INLINED, LOOPS, Loop, digest
from spacy_latentcoref.util.loops.plain import STAND_INS, as_plain

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one element of a structured array, whose fields compiled code reads as attributes

VARIABLE = "LATENTCOREF_COMPILE"
_MODES = ("auto", "always", "never")
# As plain Python, the few loops over `lanes` take nearly all the time, and so are compiled first.
# At each limit, the loops have cost about half of what compiling them does.
TOKENS_BEFORE_VECTORS, TOKENS_BEFORE_ALL = 1500, 15_000
SECONDS_BEFORE_ALL = 25.0  # for work that no text announces
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = frozenset([int, float, bool])


@dataclass
class Usage:
    """What the loops have done in this process."""

    tokens: int = 0
    plain_seconds: float = 0.0
    loaded: int = 0
    compiled: int = 0
    explained: int = 0  # the last stage whose wait was logged
    entries: list[Path | None] = field(default_factory=list)  # None for code that is not on disk
    # Machine code, by loop and `_kinds` of arguments, and by its name in the cache.
    ready: dict[tuple[Loop, Any], Callable[..., Any]] = field(default_factory=dict)
    by_name: dict[str, Callable[..., Any]] = field(default_factory=dict)
    absent: set[tuple[Loop, Any]] = field(default_factory=set)


usage = Usage()
_lock = threading.RLock()


def _after_fork() -> None:
    """If another thread was compiling, the child has inherited numba's lock, held for ever."""
    if _lock.acquire(blocking=False):
        _lock.release()
    else:
        os.environ[VARIABLE] = "never"


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def jit(function: Function) -> Function:
    """A loop, which Python and other loops may call."""
    return _tiered(function, _OPTIONS)


def jit_vectorised(function: Function) -> Function:
    """Like `jit`, and let the compiler reorder sums of floats so that it can use SIMD."""
    return _tiered(function, _OPTIONS | {"fastmath": {"reassoc", "contract", "nsz"}})


def jittable(function: Function) -> Function:
    """Ordinary Python, which loops may call too."""
    LOOPS[function] = Loop(function, _OPTIONS)  # type: ignore[arg-type]
    return function


@jittable
def lanes(count: int) -> Any:
    """`range`, for a loop over a vector whose steps are independent. As plain Python it
    runs once, with a slice for its index, so NumPy does the work."""
    return range(count)


@jittable
def across(term: Any) -> Any:
    """Marks what a loop over `lanes` adds to a total."""
    return term


INLINED[lanes] = range
STAND_INS[lanes] = lambda count: [slice(count)]
STAND_INS[across] = lambda terms: terms.sum()


def expect(tokens: int) -> None:
    """Announce a text, or as much work, so that a long one does not start in plain Python."""
    usage.tokens += tokens


@contextmanager
def compiling(mode: str) -> Iterator[None]:
    """Set LATENTCOREF_COMPILE for a while, in all threads."""
    before = os.environ.get(VARIABLE)
    os.environ[VARIABLE] = mode
    usage.ready.clear()
    try:
        yield
    finally:
        if before is None:
            del os.environ[VARIABLE]
        else:
            os.environ[VARIABLE] = before


def _tiered(function: Any, options: dict[str, Any]) -> Any:
    loop = Loop(function, options)
    n_parameters = function.__code__.co_argcount

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != n_parameters:
            bound = inspect.signature(function).bind(*args, **kwargs)
            bound.apply_defaults()
            args = bound.args
        kinds = _kinds(args)
        return (usage.ready.get((loop, kinds)) or _choose(loop, kinds, args))(*args)

    LOOPS[call] = loop
    return call


def _kinds(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Quick, and at least as fine as the compiler's types."""
    return tuple(
        [
            (arg.dtype, arg.ndim, arg.flags.num)
            if type(arg) is np.ndarray
            else type(arg)
            if type(arg) in _SCALARS
            else (type(arg), _kinds(arg))
            if isinstance(arg, tuple)
            else _type_of(arg)
            for arg in args
        ]
    )


def _type_of(arg: Any) -> Any:
    """As fine as the compiler's type, and the same in every process."""
    if isinstance(arg, np.ndarray):
        flags = arg.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return arg.dtype, arg.ndim, layout, flags.writeable
    if isinstance(arg, tuple):
        return type(arg), getattr(arg, "_fields", None), tuple(map(_type_of, arg))
    return np.dtype(type(arg)) if type(arg) in _SCALARS else getattr(arg, "dtype", type(arg))


def _mode() -> str:
    mode = os.environ.get(VARIABLE) or "auto"
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return "never"
    if mode not in _MODES:
        raise LatentCorefError(f"{VARIABLE} is '{mode}'. Set it to {' or '.join(_MODES)}.")
    return mode


def _stage() -> int:
    if usage.tokens > TOKENS_BEFORE_ALL or usage.plain_seconds > SECONDS_BEFORE_ALL:
        return 2
    return int(usage.tokens > TOKENS_BEFORE_VECTORS)


def _choose(loop: Loop, kinds: Any, args: tuple[Any, ...]) -> Callable[..., Any]:
    mode = _mode()
    justified = _stage() >= (1 if LOOPS[lanes] in loop.reached else 2)
    must_compile = mode == "always" or (mode == "auto" and justified)
    may_be_cached = mode == "auto" and (loop, kinds) not in usage.absent
    if (must_compile or may_be_cached) and (run := _native(loop, kinds, args, must_compile)):
        return run
    plain = as_plain(loop)
    return functools.partial(_run_plain, plain) if plain else _native(loop, kinds, args, True)


def _run_plain(plain: Callable[..., Any], *args: Any) -> Any:
    start = time.thread_time()
    with np.errstate(all="ignore"):
        result = plain(*args)
    usage.plain_seconds += time.thread_time() - start
    return _boxed(result)


def _boxed(result: Any) -> Any:
    """Compiled code hands its numbers back as Python's."""
    if type(result) is tuple:
        return tuple(map(_boxed, result))
    return result.item() if isinstance(result, np.number | np.bool_) else result


def _native(loop: Loop, kinds: Any, args: tuple[Any, ...], must_compile: bool) -> Any:
    """The machine code for such arguments; None if it is neither cached nor needed."""
    name = f"{loop.function.__name__.strip('_<>')}-{digest(loop.key, _type_of(args))}"
    with _lock:
        if name not in usage.by_name and (must_compile or cache.may_hold(name)):
            from spacy_latentcoref.util.loops import native

            if found := native.load(loop, name, args):
                usage.loaded += 1
            elif must_compile:
                if usage.explained < _stage() and _mode() == "auto":
                    usage.explained = _stage()
                    _explain_the_wait()
                found = native.build(loop, name, args)
                usage.compiled += 1
            if found:
                usage.by_name[name] = found.run
                usage.entries.append(found.entry)
        if name not in usage.by_name:
            usage.absent.add((loop, kinds))
            return None
        return usage.ready.setdefault((loop, kinds), usage.by_name[name])


def _explain_the_wait() -> None:
    logging.getLogger("spacy_latentcoref").warning(
        "latent_coref is compiling its inner loops, which this much text makes worthwhile. That "
        "takes a while, once; `latentcoref warm-up` does it ahead of time."
    )
