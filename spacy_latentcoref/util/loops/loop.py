"""A loop, and a key that changes whenever its machine code would."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# Each loop, by the function that the package's modules know it as.
LOOPS: dict[Callable[..., Any], "Loop"] = {}


@dataclass(eq=False)
class Loop:
    function: FunctionType  # as written
    options: dict[str, Any]  # for numba

    @cached_property
    def key(self) -> str:
        """Covers the loop's code and every loop and constant that it reaches, in any file.

        numba's own key would miss the latter. Paths and line numbers play no part.
        """
        function = self.function
        names = sorted(set(_names(function.__code__)))
        reached = (
            function.__code__,
            function.__defaults__,
            tuple(cell.cell_contents for cell in function.__closure__ or ()),
            tuple((name, function.__globals__.get(name)) for name in names),
        )
        return digest(
            sys.implementation.cache_tag,
            function.__module__,
            _describe(tuple(self.options.items()), names),
            _describe(reached, names),
        )


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _names(code: CodeType) -> Iterator[str]:
    """The globals and attributes that some code may read."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _describe(value: Any, names: list[str], within: tuple[Any, ...] = ()) -> object:
    """A value as plain data, of a module or class only the attributes in `names`."""
    if isinstance(value, FunctionType) and value in LOOPS:
        return LOOPS[value].key
    if isinstance(value, CodeType):
        constants = _describe(value.co_consts, names)
        return value.co_code, value.co_names, value.co_varnames, value.co_freevars, constants
    if isinstance(value, np.ndarray):
        return repr(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, tuple):
        return getattr(value, "_fields", None), [_describe(item, names) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, ModuleType | type) and value not in within:
        # NumPy's version is part of the key of the machine, and it adds attributes lazily.
        own = {} if value is np else vars(value)
        read = [(n, _describe(own[n], names, (*within, value))) for n in names if n in own]
        return value.__name__, getattr(value, "_fields", None), read
    if isinstance(value, ModuleType) or callable(value):
        return getattr(value, "__name__", type(value).__name__)
    return type(value).__name__, repr(value)
