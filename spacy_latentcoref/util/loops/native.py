"""Loops as machine code. Only this module imports numba, and only its public names."""

import gc
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba.extending import overload

from spacy_latentcoref.util.loops import cache as disk
from spacy_latentcoref.util.loops.loop import INLINED, LOOPS, Loop, digest

_known: set[Loop] = set()


@dataclass
class Native:
    run: Callable[..., Any]
    entry: Path | None  # where it is on disk


def load(loop: Loop, name: str, args: tuple[Any, ...]) -> Native | None:
    for entry in disk.find(name, _machine()):
        with suppress(Exception):
            return Native(_specialise(_dispatcher(loop, entry, is_draft=False), args), entry)
    return None


def build(loop: Loop, name: str, args: tuple[Any, ...]) -> Native:
    with disk.drafting(name) as draft, _no_garbage_collection():
        # Another process may have compiled it while this one waited for its turn.
        if native := load(loop, name, args):
            return native
        dispatcher = _dispatcher(loop)
        if draft:
            with suppress(Exception):
                dispatcher = _dispatcher(loop, draft, is_draft=True)
        try:
            run = _specialise(dispatcher, args)
        except OSError:
            # The disk is full. numba keeps the code that it could not save.
            return Native(_specialise(dispatcher, args), None)
        return Native(run, disk.publish(draft, _machine()) if draft else None)


def _specialise(dispatcher: Any, args: tuple[Any, ...]) -> Callable[..., Any]:
    _introduce_loops()
    dispatcher.compile(tuple(map(numba.typeof, args)))
    dispatcher.disable_compile()
    return dispatcher


def _dispatcher(loop: Loop, folder: Path | None = None, is_draft: bool = False) -> Any:
    function = _renamed(loop)
    if folder is None:
        return numba.njit(**loop.options)(function)
    function.locator = Locator(folder, is_draft)  # type: ignore[attr-defined]
    usual = numba.config.CACHE_LOCATOR_CLASSES
    others = usual or "UserProvidedCacheLocator,InTreeCacheLocator,UserWideCacheLocator"
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator,{others}"
    try:
        return numba.njit(cache=True, **loop.options)(function)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = usual


@dataclass
class Locator:
    """Tells numba where a function's files are; see its NUMBA_CACHE_LOCATOR_CLASSES."""

    folder: Path
    is_draft: bool

    @staticmethod
    def from_function(function: FunctionType, source_file: str) -> "Locator | None":
        locator = getattr(function, "locator", None)
        return locator if isinstance(locator, Locator) else None

    def ensure_cache_path(self) -> None:
        if not self.is_draft:
            raise PermissionError(f"{self.folder} is finished, and must not change.")

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> int:
        return 0  # The folder's name has the loop's key.

    def get_disambiguator(self) -> str:
        return "0"


def _renamed(loop: Loop) -> FunctionType:
    """Symbols are named after functions, and code from different runs meets in one process."""
    old = loop.function
    names = {
        name: INLINED.get(value, value) if isinstance(value, FunctionType) else value
        for name, value in old.__globals__.items()
    }
    new = FunctionType(old.__code__, names, None, old.__defaults__, old.__closure__)
    new.__qualname__ = f"{old.__name__}_{loop.key[:8]}"
    return new


def _introduce_loops() -> None:
    """Let loops call loops. A callee gets no wrapper for Python, which is slow to compile."""
    for public, loop in list(LOOPS.items()):
        if loop not in _known:
            overload(public, jit_options=loop.options, strict=False)(_implementation(loop))
            _known.add(loop)


def _implementation(loop: Loop) -> Callable[..., FunctionType]:
    return lambda *args, **kwargs: _renamed(loop)


@cache
def _machine() -> str:
    processor = numba.config.CPU_NAME or binding.get_host_cpu_name()
    features = numba.config.CPU_FEATURES
    if features is None:
        with suppress(RuntimeError):
            features = binding.get_host_cpu_features().flatten()
    versions = numba.__version__, np.__version__
    return digest(versions, sys.platform, platform.machine(), processor, features)[:12]


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """The compiler makes so many objects that it would walk all of spaCy's again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
