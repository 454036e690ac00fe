"""A loop, and a key that changes whenever its machine code would."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# Each loop, by the function that the package's modules know it as.
LOOPS: dict[Callable[..., Any], "Loop"] = {}
# What compiled code calls in place of these. Behind a call, a `range` is not vectorised.
INLINED: dict[Callable[..., Any], Callable[..., Any]] = {}


@dataclass(eq=False)
class Loop:
    function: FunctionType  # as written
    options: dict[str, Any]  # for numba

    @cached_property
    def key(self) -> str:
        """Covers the loop's code and every loop and constant that it reaches, in any file.

        numba's own key would miss the latter. Paths and line numbers play no part.
        """
        reached = self.reached
        parts = [(loop._own[0], list(map(reached.index, loop._own[1]))) for loop in reached]
        return digest(sys.implementation.cache_tag, parts)

    @cached_property
    def reached(self) -> list["Loop"]:
        """Itself, and the loops that it calls, directly or not."""
        found = [self]
        for loop in found:
            found += [callee for callee in dict.fromkeys(loop._own[1]) if callee not in found]
        return found

    @cached_property
    def _own(self) -> tuple[str, list["Loop"]]:
        """A digest of all but the loops that it may call, and those loops."""
        function, reader = self.function, _Reader(sorted(set(_names(self.function.__code__))))
        read = (
            function.__code__,
            function.__defaults__,
            tuple(cell.cell_contents for cell in function.__closure__ or ()),
            tuple((name, function.__globals__.get(name)) for name in reader.names),
            tuple(self.options.items()),
        )
        return digest(function.__module__, function.__name__, reader.describe(read)), reader.callees


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _names(code: CodeType) -> Iterator[str]:
    """The globals and attributes that some code may read."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@dataclass
class _Reader:
    names: list[str]
    callees: list[Loop] = field(default_factory=list)

    def describe(self, value: Any, within: tuple[Any, ...] = ()) -> object:
        """A value as plain data, of a module or class only the attributes in `names`."""
        if isinstance(value, FunctionType) and value in LOOPS:
            self.callees.append(LOOPS[value])
            return "loop"
        if isinstance(value, CodeType):
            constants = self.describe(value.co_consts)
            return value.co_code, value.co_names, value.co_varnames, value.co_freevars, constants
        if isinstance(value, np.ndarray):
            return repr(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
        if isinstance(value, tuple):
            return getattr(value, "_fields", None), list(map(self.describe, value))
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if isinstance(value, ModuleType | type) and value not in within:
            # NumPy's version is part of the key of the machine, and it adds attributes lazily.
            own = {} if value is np else vars(value)
            read = [(n, self.describe(own[n], (*within, value))) for n in self.names if n in own]
            return value.__name__, getattr(value, "_fields", None), read
        if isinstance(value, ModuleType) or callable(value):
            return getattr(value, "__name__", type(value).__name__)
        return type(value).__name__, repr(value)
