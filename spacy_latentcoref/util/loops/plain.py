"""Loops as plain Python, with the meaning that they have when compiled.

Compiled, integers have 64 bits and wrap, truth values add as numbers, and a record's fields are
attributes. So a loop's syntax tree is rewritten to pass its operators and attributes through the
functions here. File and lines stay, for tracebacks, debuggers and coverage.
"""

import ast
import linecache
import operator
from collections.abc import Callable
from functools import cache
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np
from numpy import int64, void

from spacy_latentcoref.util.loops.loop import LOOPS, Loop

_TRUTH_VALUES = (bool, np.bool_)
_INTEGERS = (int, np.int8, np.int16, np.int32, np.uint8, np.uint16, np.uint32, np.longlong)
_WIDER = dict.fromkeys(_INTEGERS + _TRUTH_VALUES, int64) | {float: np.float64}


def _widened(value: Any) -> Any:
    wider = _WIDER.get(type(value))
    return wider(value) if wider else value


def _arithmetic(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    keeps_truth = operation.__name__.strip("i_") in ("and", "or", "xor")

    def apply(a: Any, b: Any) -> Any:
        first, second = type(a), type(b)
        # Making a NumPy scalar takes longer than the operation, and one of the two is enough.
        if first is int64:
            return operation(a, b if second is int or second is int64 else _widened(b))
        if first is int and second is int64:
            return operation(a, b)
        if keeps_truth and first in _TRUTH_VALUES and second in _TRUTH_VALUES:
            return operation(a, b)
        return operation(_widened(a), _widened(b))

    return apply


def _attribute(owner: Any, name: str) -> Any:
    return owner[name] if type(owner) is void else getattr(owner, name)


def _max(*values: Any) -> Any:
    return np.maximum(*values) if type(values[0]) is np.ndarray and values[1:] else max(*values)


# What a plain loop calls in place of a function.
STAND_INS: dict[Callable[..., Any], Callable[..., Any]] = {max: _max}


def _callee(function: Callable[..., Any]) -> Callable[..., Any]:
    if function in STAND_INS:
        return STAND_INS[function]
    return (function in LOOPS and as_plain(LOOPS[function])) or function


_OPERATORS = {
    "Add": "add",
    "Sub": "sub",
    "Mult": "mul",
    "Div": "truediv",
    "FloorDiv": "floordiv",
    "Mod": "mod",
    "Pow": "pow",
    "LShift": "lshift",
    "RShift": "rshift",
    "BitAnd": "and",
    "BitOr": "or",
    "BitXor": "xor",
    "MatMult": "matmul",
}
_HELPERS: dict[str, Callable[..., Any]] = {
    **{node: _arithmetic(getattr(operator, f"__{name}__")) for node, name in _OPERATORS.items()},
    **{
        f"{node}InPlace": _arithmetic(getattr(operator, f"__i{name}__"))
        for node, name in _OPERATORS.items()
    },
    "USub": lambda value: -int(value) if type(value) in _TRUTH_VALUES else -value,
    "Invert": lambda value: not value if type(value) in _TRUTH_VALUES else ~value,
    "widened": _widened,
    "attribute": _attribute,
    "callee": _callee,
}
_CELLS = {f"_plain_{name}": CellType(helper) for name, helper in _HELPERS.items()}


def _through(helper: str, place: ast.AST, *args: ast.expr) -> ast.expr:
    name = ast.copy_location(ast.Name(f"_plain_{helper}", ast.Load()), place)
    return ast.copy_location(ast.Call(name, list(args), []), place)


class _Rewriter(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return _through(type(node.op).__name__, node, self.visit(node.left), self.visit(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.USub | ast.Invert):
            return _through(type(node.op).__name__, node, node.operand)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.target, ast.Name):
            node.value = _through("widened", node, node.value)
            return node
        old = ast.copy_location(ast.Name(node.target.id, ast.Load()), node)
        new = _through(f"{type(node.op).__name__}InPlace", node, old, node.value)
        return ast.copy_location(ast.Assign([node.target], new), node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        owner, name = self.visit(node.value), ast.copy_location(ast.Constant(node.attr), node)
        if isinstance(node.ctx, ast.Load):
            return _through("attribute", node, owner, name)
        return ast.copy_location(ast.Subscript(owner, name, node.ctx), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.func = _through("callee", node, node.func)
        return node


@cache
def as_plain(loop: Loop) -> Callable[..., Any] | None:
    """None if the loop's source is not at hand, as in a frozen application."""
    function, code = loop.function, loop.function.__code__
    definition = _definition(function)
    if definition is None:
        return None
    # The helpers come in as the variables of an outer function, so the globals stay the module's.
    cells = _CELLS | dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    module = ast.parse(f"def outer({', '.join(cells)}): pass")
    module.body[0].body = [_Rewriter().visit(definition)]  # type: ignore[attr-defined]
    new = _inner(_inner(compile(module, code.co_filename, "exec")))
    closure = tuple(cells[name] for name in new.co_freevars)
    return FunctionType(new, function.__globals__, None, function.__defaults__, closure)


def _definition(function: FunctionType) -> ast.FunctionDef | None:
    code = function.__code__
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    # Rewriting changes a tree, so each is used once, and a closure's second loop parses anew.
    place = code.co_name, code.co_firstlineno
    return _definitions(source).pop(place, None) or _definitions.__wrapped__(source).get(place)


@cache
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef]:
    """The functions of a file, by name and first line."""
    found, statements = {}, list(ast.parse(source).body)
    for node in statements:
        if isinstance(node, ast.FunctionDef):
            found[node.name, min([node.lineno, *(own.lineno for own in node.decorator_list)])] = (
                node
            )
        statements += getattr(node, "body", []) + getattr(node, "orelse", [])
    return found


def _inner(code: CodeType) -> CodeType:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)][-1]
