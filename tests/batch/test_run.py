"""Order, processes, interruptions and bad records."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from spacy_latentcoref.cli.batch import pool, run, worker
from spacy_latentcoref.cli.batch.job import Job, Pipeline
from spacy_latentcoref.cli.batch.journal import Journal, locked
from spacy_latentcoref.cli.batch.records import Rejected

COMMAND = [sys.executable, "-m", "spacy_latentcoref", "resolve"]
FORK = ("-j", 2, "--start-method", "fork")
needs_fork = pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="needs fork"
)


def ids(path):
    return [json.loads(line)["id"] for line in Path(path).read_text().splitlines()]


@pytest.fixture
def interrupted(resolve, records, monkeypatch):
    """A run over 8 records and a bad line that met Ctrl-C after two chunks of two."""
    Path("in.jsonl").write_text("bad\n" + records(range(8)))
    Path("out.jsonl").write_text("earlier")
    add = Journal.add

    def add_and_stop(self, outcomes, position):
        add(self, outcomes, position)
        if position.records == 4:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", add_and_stop)
        resolve("in.jsonl", "-o", "out.jsonl", "--batch-size", 2, code=130)
    assert Path("out.jsonl").read_text() == "earlier"


@needs_fork
def test_output_is_the_same_for_any_batch_size_and_under_fork(resolve, records):
    alone = resolve(input=records(range(30))).stdout
    assert [json.loads(line)["id"] for line in alone.splitlines()] == list(range(30))
    assert resolve("--batch-size", 1, *FORK, input=records(range(30))).stdout == alone


def test_a_killed_run_under_spawn_resumes_and_leaves_no_process(resolve, records, tmp_path):
    psutil = pytest.importorskip("psutil")
    lines = [records(range(i, i + 20)) + "bad\n" for i in (0, 20, 40)]
    options = ["-o", "out.jsonl", "--input-format", "jsonl", "--batch-size", "2"]
    with subprocess.Popen(
        [*COMMAND, *options, "-j", "2", "--start-method", "spawn"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONHASHSEED": "7"},
    ) as process:
        # Standard input stays open, so the run cannot end before it is killed.
        process.stdin.write(lines[0] + lines[1])
        process.stdin.flush()
        assert "line 21" in process.stderr.readline()
        children = psutil.Process(process.pid).children()
        process.kill()
    deadline = time.monotonic() + 60
    while any(is_alive(psutil, child) for child in children):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert len(children) >= 2
    assert not Path("out.jsonl").exists()

    assert "Resuming after" in resolve(*options, input="".join(lines), code=3).stderr
    assert Path("out.jsonl").read_text() == resolve(input="".join(lines), code=3).stdout
    assert ids("out.jsonl") == list(range(60))
    rejected = Path("out.jsonl.rejected").read_text().splitlines()
    assert [json.loads(line)["line"] for line in rejected] == [21, 42, 63]
    assert sorted(os.listdir()) == ["out.jsonl", "out.jsonl.rejected"]


def is_alive(psutil, process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_resuming_repeats_no_work_and_remembers_bad_records(resolve, interrupted, monkeypatch):
    seen = []

    def observe(job, chunk, on_piece):
        seen.extend(chunk)
        return worker.resolve_chunk(job, chunk)

    monkeypatch.setattr(pool, "resolve_chunk", observe)
    result = resolve("in.jsonl", "-o", "out.jsonl", code=3)
    assert [record.line for record in seen] == [5, 6, 7, 8, 9]
    assert ids("out.jsonl") == list(range(8))
    assert "Resolved 8 documents and set aside 1" in result.stderr


def test_progress_is_not_mixed_with_other_input_or_options(resolve, interrupted, records):
    assert "other options" in resolve("in.jsonl", "-o", "out.jsonl", "--nominals", code=1).stderr
    Path("in.jsonl").write_text(records(range(10, 18)))
    assert "has changed" in resolve("in.jsonl", "-o", "out.jsonl", code=1).stderr
    resolve("in.jsonl", "-o", "out.jsonl", "--restart")
    assert ids("out.jsonl") == list(range(10, 18))


def test_a_failure_while_writing_keeps_the_old_output_and_the_work(resolve, records, monkeypatch):
    Path("out.jsonl").write_text("earlier")

    def fill_disk(job, results, file, sources):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(run, "write_results", fill_disk)
        assert "No space" in resolve("-o", "out.jsonl", input=records(range(3)), code=1).stderr
    assert Path("out.jsonl").read_text() == "earlier"
    Path(".out.jsonl.0123abcd.partial").touch()  # as a kill at that moment leaves
    assert "Resuming after 3" in resolve("-o", "out.jsonl", input=records(range(3))).stderr
    assert (ids("out.jsonl"), os.listdir()) == ([0, 1, 2], ["out.jsonl"])


def test_a_full_disk_is_reported_with_the_outputs_path(resolve, monkeypatch):
    def fill_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_disk)
    assert "out.jsonl: No space left" in resolve("-o", "out.jsonl", input="Hi.", code=1).stderr


def test_two_runs_cannot_write_one_output(resolve):
    with locked(Path(".out.jsonl.lock")):
        assert "Another run" in resolve("-o", "out.jsonl", input="Hi.", code=1).stderr
        assert "Another run" in resolve("-o", "out.jsonl", input="Hi.", code=1).stderr
    resolve("-o", "out.jsonl", input="Hi.")


def test_damaged_progress_is_explained(resolve):
    Path(".out.jsonl.progress").write_bytes(b"not a database" * 99)
    assert "delete it" in resolve("-o", "out.jsonl", input="Hi.", code=1).stderr


@needs_fork
def test_a_record_that_kills_its_worker_is_set_aside(resolve, records, monkeypatch):
    resolve(input="Load the pipeline, for the workers to inherit.")
    render = worker.render

    def die_on_line_4(job, record, doc):
        if record.line == 4:
            os.kill(os.getpid(), signal.SIGKILL)
        return render(job, record, doc)

    monkeypatch.setattr(worker, "render", die_on_line_4)
    result = resolve("-o", "out.jsonl", "--batch-size", 3, *FORK, input=records(range(40)), code=3)
    assert "line 4: Its worker process died" in result.stderr
    assert ids("out.jsonl") == [i for i in range(40) if i != 3]


def test_a_record_that_breaks_the_pipeline_is_set_aside(resolve, records, monkeypatch):
    resolve(input="Load the pipeline.")
    nlp = worker._loaded.nlp
    tokenizer = nlp.tokenizer
    monkeypatch.setattr(nlp, "tokenizer", lambda text: 1 / 0 if "3" in text else tokenizer(text))
    result = resolve("-o", "out.jsonl", input=records(range(3)), code=3)
    assert "line 2: The pipeline failed on it (ZeroDivisionError" in result.stderr
    assert ids("out.jsonl") == [0, 2]


@needs_fork
def test_only_a_few_chunks_are_read_ahead(resolve):
    resolve(input="Load the pipeline, for the workers to inherit.")
    numbers = iter(range(1000))
    chunks = ([Rejected(None, number, "")] for number in numbers)
    resolved = pool.resolve_chunks(Job(worker._loaded.pipeline), chunks, 2, "fork")
    assert next(resolved)[1][0].line == 0
    resolved.close()
    assert next(numbers) <= 8


@needs_fork
def test_cores_that_no_document_needs_become_threads(resolve, records, monkeypatch):
    alone, render = resolve(input=records(range(2))).stdout, worker.render

    def noting_threads(job, record, doc):
        Path(f"threads-{worker._loaded.nlp.get_pipe('latent_coref').threads}").touch()
        return render(job, record, doc)

    monkeypatch.setattr(worker, "render", noting_threads)
    for processes, threads in [(2, 1), (5, 2)]:
        options = "-j", processes, "--start-method", "fork", "--batch-size", 1
        assert resolve(*options, input=records(range(2))).stdout == alone
        assert os.listdir() == [f"threads-{threads}"]
        os.remove(f"threads-{threads}")


def test_the_vocabulary_does_not_grow_without_bound(resolve, monkeypatch):
    monkeypatch.setattr(worker, "MOST_NEW_STRINGS", 50)
    monkeypatch.setattr(worker, "_loaded", None)
    first = " ".join(f"blorp{i}" for i in range(60))
    resolve("--input-format", "lines", "--batch-size", 1, input=f"{first}\nzarp\n")
    assert "zarp" in worker._loaded.nlp.vocab.strings
    assert "blorp7" not in worker._loaded.nlp.vocab.strings


def test_new_weights_in_the_same_folder_are_another_pipeline(tmp_path):
    (tmp_path / "weights").write_text("old")
    before = Pipeline.describe("en_core_web_sm", str(tmp_path))
    assert Pipeline.describe("en_core_web_sm", str(tmp_path)) == before
    (tmp_path / "weights").write_text("newer")
    assert Pipeline.describe("en_core_web_sm", str(tmp_path)) != before
