"""A loop means the same as plain Python and as machine code."""

import linecache
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.util import jit
from spacy_latentcoref.util.hashing import pair

ROW = np.dtype([("size", np.int64), ("small", np.int8), ("share", np.float32)])
LARGE = st.integers(-(2**63) + 1, 2**63 - 1)


@jit.jit
def mixed(row, a, b):
    row.size += a * b
    wrapped = (a * 1099511628211 + b) << 7
    truths = (a > 0) + (b > 0) - (row.small < 0)
    flag = a > b
    flag |= b > 0
    narrow = row.small * row.small + (row.small & 0x1FF) - -row.small
    wide = row.share * 0.1 + row.share * 3
    return wrapped, truths, ~flag, narrow, wide, row.share * row.share, a // b, a % b, pair(a, b)


@jit.jit
def outer(rows, a, b):
    return mixed(rows[0], a, b)


@given(LARGE, LARGE | st.just(0), st.integers(-128, 127), st.floats(-8, 8, width=32))
@pytest.mark.filterwarnings("error")
def test_arithmetic_records_and_results_are_the_compilers(a, b, small, share):
    found = []
    for mode in ("never", "always"):
        rows = np.array([(5, small, share)], ROW)
        with jit.compiling(mode):
            found.append(repr((outer(rows, a, b), rows.tolist())))
    assert found[0] == found[1]


def test_a_tracer_sees_the_lines_as_written():
    lines = []

    def trace(frame, event, arg):
        if event == "line" and frame.f_code.co_filename == __file__:
            lines.append(linecache.getline(__file__, frame.f_lineno).strip())
        return trace

    with jit.compiling("never"):
        before = sys.gettrace()
        sys.settrace(trace)
        outer(np.zeros(1, ROW), 1, 2)
        sys.settrace(before)
    assert lines[:2] == ["return mixed(rows[0], a, b)", "row.size += a * b"]


def test_a_loop_may_be_a_closure():
    def multiplier(factor):
        @jit.jit
        def times(value):
            return value * factor

        return times

    for mode in ("never", "always"):
        with jit.compiling(mode):
            assert (multiplier(2)(2**62), multiplier(3)(5)) == (-(2**63), 15)


def test_a_loop_without_its_source_is_compiled(restart):
    restart(loops="")
    names = {"__name__": __name__}
    exec("def square(value): return value * value", names)
    assert (jit.jit(names["square"])(2**32), jit.usage.compiled) == (0, 1)
