"""Compiled loops. Importing this module imports numba, so only inference and training do."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _compile(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:
        # No folder is writable, so each process compiles for itself.
        return numba.njit(**options)(function)


def jit(function: Function) -> Function:
    """Compile on first call, and cache the machine code on disk."""
    return _compile(function)


def jit_vectorised(function: Function) -> Function:
    """Like `jit`, and let the compiler reorder sums of floats so that it can use SIMD."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})
