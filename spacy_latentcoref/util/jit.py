"""Compiled loops. Importing this module imports numba, so only inference and training do.

Make a loop's largest arrays outside it: NumPy asks for huge pages, and numba does not.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one element of a structured array, whose fields compiled code reads as attributes


class _QuickCache(FunctionCache):
    """numba imports its whole compiler, and SciPy, before it reads its cache. That is much of the
    time to a first result, and cached code needs only the runtime."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # This leans on numba's internals, so on any failure it takes numba's own way.
        with suppress(Exception):
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        return super().load_overload(sig, target_context)


def _compile(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = numba.njit(**options)(function)
    # Where no folder is writable, each process compiles for itself.
    with suppress(RuntimeError):
        compiled._cache = _QuickCache(function)
    return compiled


def jit(function: Function) -> Function:
    """Compile on first call, and cache the machine code on disk."""
    return _compile(function)


def jit_vectorised(function: Function) -> Function:
    """Like `jit`, and let the compiler reorder sums of floats so that it can use SIMD."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def jittable(function: Function) -> Function:
    """Plain Python, which compiled loops may call too."""
    return register_jitable(function)
