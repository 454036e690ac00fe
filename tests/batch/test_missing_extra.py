import runpy
import sys

import pytest

from spacy_latentcoref import LatentCorefError


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.parametrize(("module", "needed"), [("cluster", "distributed"), ("parquet", "pyarrow")])
def test_the_error_gives_a_command_that_needs_no_index(module, needed, monkeypatch):
    monkeypatch.setitem(sys.modules, needed, None)
    with pytest.raises(LatentCorefError, match=r'pip install "\.\[dask\]"` in a checkout'):
        runpy.run_module(f"spacy_latentcoref.cli.batch.{module}")
