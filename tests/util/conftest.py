import importlib.util
import sys

import pytest

from spacy_latentcoref.util import jit
from spacy_latentcoref.util.loops import cache


@pytest.fixture
def restart(monkeypatch, tmp_path):
    """`restart(a=source, b=source)` imports those modules as a new process would, with a cache
    that is empty at first, and gives the last."""
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    monkeypatch.delenv(jit.VARIABLE, raising=False)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    folders = (tmp_path / str(number) for number in range(100))

    def start(**sources):
        monkeypatch.setattr(jit, "usage", jit.Usage())
        folder = next(folders)
        folder.mkdir()
        for name, source in sources.items():
            path = folder / f"{name}.py"
            path.write_text(f"from spacy_latentcoref.util.jit import *\n{source}")
            spec = importlib.util.spec_from_file_location(name, path)
            module = importlib.util.module_from_spec(spec)
            monkeypatch.setitem(sys.modules, name, module)
            spec.loader.exec_module(module)
        return module

    return start
