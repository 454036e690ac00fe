import subprocess
import sys

import numpy as np
from numba.core import caching

from spacy_latentcoref.util import jit

WITH_WARM_CACHE = """
import sys
import spacy

nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("latent_coref")
assert nlp(sys.argv[1]).spans
print("numba.np.linalg" in sys.modules)
"""


def double(values):
    return 2 * values[0]


def test_cached_code_loads_without_the_compiler(nlp):
    text = "The owner of the shop lost her key. She found it."
    nlp(text)
    command = [sys.executable, "-c", WITH_WARM_CACHE, text]
    # A second try, since tests in other processes may have overwritten an entry of the cache.
    assert any(subprocess.check_output(command, text=True) == "False\n" for _ in range(2))


def test_the_cache_still_serves_if_the_quick_way_fails(monkeypatch):
    assert jit.jit(double)(np.array([2])) == 4
    monkeypatch.setattr(jit, "rtsys", None)
    again = jit.jit(double)
    assert again(np.array([3])) == 6
    assert (len(again.stats.cache_hits), len(again.stats.cache_misses)) == (1, 0)


def test_it_compiles_where_no_folder_can_hold_a_cache(monkeypatch):
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    compiled = jit.jit(double)
    assert compiled(np.array([4])) == 8
    assert compiled.stats.cache_path is None
