"""The same clusters, links and probabilities, however the work is divided."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from spacy_latentcoref.cli import training as loop
from tests.pipeline import plain
from tests.pipeline.plain import alone, output
from tests.training import small

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def texts():
    return [*plain.TEXTS, *(record["text"] for record in small.records("dev")[:25])]


@pytest.fixture(scope="module")
def docs(parser, texts):
    return [parser(text) for text in texts]


@pytest.fixture(scope="module")
def expected(nlp, docs):
    found = [output(nlp.get_pipe("latent_coref")(doc.copy())) for doc in docs]
    assert sum(map(bool, found)) > 20
    return found


def copies(docs):
    return [doc.copy() for doc in docs]


@pytest.mark.parametrize("batch_size", [1, 3, 1000])
def test_batch_size(nlp, docs, expected, batch_size):
    component = nlp.get_pipe("latent_coref")
    assert list(map(output, component.pipe(copies(docs), batch_size=batch_size))) == expected


def test_order_and_what_came_before(nlp, docs, expected):
    component = nlp.get_pipe("latent_coref")
    assert [output(component(doc)) for doc in copies(docs)[::-1]] == expected[::-1]


def test_threads_that_all_find_the_weights_unloaded(docs, expected):
    nlp, interval = alone(), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(map(output, pool.map(nlp, copies(docs * 2)))) == expected * 2
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("n_process", [2, 3])
def test_processes_on_raw_text(nlp, texts, expected, n_process):
    assert list(map(output, nlp.pipe(texts, n_process=n_process, batch_size=5))) == expected


def test_spawned_processes_other_hash_seeds_and_more_threads(parser, docs, expected, tmp_path):
    """A new interpreter resolves and trains, and its spawned workers resolve."""
    small.write(docs, tmp_path / "docs.spacy")
    corpus = small.write(small.gold(parser)[:25], tmp_path / "train.spacy")
    config = small.config("default", corpus, **{"training.max_epochs": 2})
    config.to_disk(tmp_path / "config.cfg")
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "2")
    command = [sys.executable, "-m", "tests.robustness.elsewhere", tmp_path]
    environment = os.environ | threads | {"PYTHONHASHSEED": "1"}
    # spaCy waits for ever on a worker that cannot start.
    subprocess.run(command, cwd=ROOT, env=environment, check=True, timeout=300)
    found = json.loads((tmp_path / "found.json").read_text())
    assert found["here"] == found["spawned"] == json.loads(json.dumps(expected))
    trained = loop.train(config).get_pipe("latent_coref")
    assert (tmp_path / "resolver.npz").read_bytes() == trained.to_bytes()
