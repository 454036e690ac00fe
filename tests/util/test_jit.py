"""When loops are compiled, and that no state of the cache makes a call fail."""

import errno
import multiprocessing
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.util import jit
from spacy_latentcoref.util.loops import cache
from spacy_latentcoref.util.loops.loop import LOOPS

DOUBLE = "@jit\ndef double(value):\n    return 2 * value\n"
TOTAL = """
@jit
def total(values):
    found = 0
    for k in lanes(len(values)):
        found += across(values[k])
    return found
"""
CALLEE = """
import numpy as np
FACTOR, TABLE = 2, np.array([10, 20])
@jit
def scale(value):
    return FACTOR * value + TABLE[0]
OFFSET, UNUSED = 1, 5
"""
CALLER = "import callee\n@jit\ndef run(value):\n    return callee.scale(value) + callee.OFFSET\n"


def compile_double(restart):
    module = restart(loops=DOUBLE)
    jit.expect(jit.TOKENS_BEFORE_ALL + 1)
    assert module.double(4) == 8
    return jit.usage


def test_a_loop_is_plain_until_a_long_text_comes_and_then_says_once_why_it_waits(restart, caplog):
    double = restart(loops=DOUBLE).double
    jit.expect(jit.TOKENS_BEFORE_ALL)
    assert (double(2), jit.usage.compiled, caplog.messages) == (4, 0, [])
    jit.expect(1)
    assert (double(3), double(0.25), jit.usage.compiled) == (6, 0.5, 2)
    [message] = caplog.messages
    assert "compiling" in message and "latentcoref warm-up" in message


def test_loops_over_vectors_are_compiled_first(restart):
    loops = restart(loops=DOUBLE + TOTAL)
    assert (loops.total(np.arange(4)), jit.usage.compiled) == (6, 0)
    jit.expect(jit.TOKENS_BEFORE_VECTORS + 1)
    assert (loops.double(2), jit.usage.compiled) == (4, 0)
    assert (loops.total(np.arange(4)), jit.usage.compiled) == (6, 1)


def test_much_plain_work_justifies_compiling_too(restart):
    double = restart(loops=DOUBLE).double
    jit.usage.plain_seconds = jit.SECONDS_BEFORE_ALL + 1
    assert (double(value=2), jit.usage.compiled) == (4, 1)


def test_cached_code_is_used_at_once_and_nothing_is_written(restart, tmp_path, caplog):
    compile_double(restart)
    caplog.clear()
    stamps = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*")}
    assert restart(loops=DOUBLE).double(5) == 10
    assert (jit.usage.loaded, jit.usage.plain_seconds, caplog.messages) == (1, 0, [])
    assert stamps == {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*")}


@pytest.mark.parametrize("variable", [(jit.VARIABLE, "never"), ("NUMBA_DISABLE_JIT", "1")])
def test_compiling_can_be_forbidden(restart, monkeypatch, variable):
    monkeypatch.setenv(*variable)
    assert compile_double(restart).compiled == 0


def test_an_unknown_mode_is_refused(restart, monkeypatch):
    monkeypatch.setenv(jit.VARIABLE, "no")
    with pytest.raises(LatentCorefError, match=r"LATENTCOREF_COMPILE is 'no'.*never"):
        compile_double(restart)


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("FACTOR * value", "FACTOR + value", False),
        ("= 2,", "= 3,", False),
        ("= 2,", "= 2.0,", False),
        ("[10, 20]", "[11, 20]", False),
        ("= 1, 5", "= 2, 5", False),
        ("@jit", "@jit_vectorised", False),
        ("= 1, 5", "= 1, 6", True),
        ("@jit", "# A comment.\n\n@jit", True),
    ],
)
def test_the_key_follows_just_what_a_loop_reaches_in_other_files(restart, old, new, is_same):
    before = LOOPS[restart(callee=CALLEE, caller=CALLER).run].key
    after = LOOPS[restart(callee=CALLEE.replace(old, new), caller=CALLER).run].key
    assert (before == after) == is_same


def test_an_upgrade_runs_no_stale_code(restart):
    with jit.compiling("always"):
        assert restart(callee=CALLEE, caller=CALLER).run(1) == 13
        assert restart(callee=CALLEE.replace("= 2,", "= 3,"), caller=CALLER).run(1) == 14


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


def become_a_folder(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc", "checksum"])
@pytest.mark.parametrize(
    "damage",
    [lambda path: path.write_bytes(b""), lambda path: path.unlink(), flip_a_bit, become_a_folder],
)
def test_a_damaged_entry_is_passed_over_and_then_replaced(restart, pattern, damage):
    [path] = compile_double(restart).entries[0].glob(pattern)
    damage(path)
    assert (restart(loops=DOUBLE).double(1), jit.usage.loaded) == (2, 0)
    assert compile_double(restart).compiled == 1
    assert compile_double(restart).loaded == 1


@pytest.mark.parametrize("level", [0, 1, 2])
def test_a_file_may_stand_where_a_folder_should(restart, level):
    entry = compile_double(restart).entries[0]
    folder = [entry, *entry.parents][level]
    shutil.rmtree(folder)
    folder.write_text("")
    assert compile_double(restart).entries == [None]


@pytest.mark.parametrize("function", ["os.replace", "os.mkdir", "pathlib.Path.write_bytes"])
def test_a_full_disk_costs_only_the_cache(restart, monkeypatch, tmp_path, function):
    def fail(*args, **kwargs):
        raise OSError(errno.ENOSPC, "No space left on device")

    compile_double(restart)
    shutil.rmtree(tmp_path / "cache")
    double = restart(loops=DOUBLE).double
    with monkeypatch.context() as patch, jit.compiling("always"):
        patch.setattr(function, fail)
        assert (double(4), jit.usage.entries) == (8, [None])
    assert not list(tmp_path.rglob("draft*"))


def test_a_warmed_package_is_read_whatever_numbas_folder_is(restart, monkeypatch, tmp_path):
    compile_double(restart)
    monkeypatch.setattr(cache, "BESIDE_PACKAGE", tmp_path / "cache")
    monkeypatch.delenv(cache.VARIABLE)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "numba"))
    assert compile_double(restart).loaded == 1


def test_threads_compile_a_loop_once(restart):
    double = restart(loops=DOUBLE).double
    with jit.compiling("always"), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(double, range(8))) == list(range(0, 16, 2))
    assert jit.usage.compiled == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_forked_during_a_compilation_does_not_hang(restart, monkeypatch):
    double, started = restart(loops=DOUBLE).double, threading.Event()
    monkeypatch.setattr(jit, "_explain_the_wait", started.set)
    jit.expect(jit.TOKENS_BEFORE_ALL + 1)
    thread = threading.Thread(target=double, args=(1,))
    thread.start()
    started.wait()
    child = multiprocessing.get_context("fork").Process(target=double, args=(np.float32(1),))
    child.start()
    child.join(30)
    child.kill()
    thread.join()
    assert child.exitcode == 0
