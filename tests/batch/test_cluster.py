"""Real Dask clusters on the loopback interface."""

import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

distributed = pytest.importorskip("distributed", reason="needs the extra [dask]")
pq = pytest.importorskip("pyarrow.parquet")

import dask  # noqa: E402
import psutil  # noqa: E402

from spacy_latentcoref.cli.batch.cluster import connect  # noqa: E402


@pytest.fixture(scope="module")
def client():
    with connect(None, 2) as client:
        yield client


def visible(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def write_shards(records, count, size):
    Path("in").mkdir()
    for i in range(count):
        Path(f"in/{i}.jsonl").write_text(records(range(i * size, (i + 1) * size)) + "bad\n" * i)


def kill_a_writer(client):
    """Kill a worker of our cluster while it has an output file half written."""
    workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        for worker in workers:
            if any(
                ".jsonl." in file.path and "partial" in file.path for file in worker.open_files()
            ):
                worker.kill()
                return True
        time.sleep(0.02)
    return False


def test_the_local_cluster_listens_on_loopback_only(client):
    processes = map(psutil.Process, [os.getpid(), *client.run(os.getpid).values()])
    sockets = [socket for process in processes for socket in process.net_connections()]
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}


def test_a_killed_worker_changes_nothing_in_the_output(client, resolve, records):
    write_shards(records, 4, 60)
    resolve("in", "-o", "alone/", code=3)
    with ThreadPoolExecutor(1) as thread:
        killed = thread.submit(kill_a_writer, client)
        address = client.scheduler.address
        result = resolve("in", "-o", "out/", "--scheduler", address, "--batch-size", 1, code=3)
    assert killed.result()
    assert len(visible("alone")) == 5
    assert visible("out") == visible("alone")
    assert "in/3.jsonl, line 63: This is not JSON" in result.stderr
    assert "Resolved 240 documents and set aside 6" in result.stderr


def test_a_second_run_redoes_only_what_changed(client, resolve, records):
    write_shards(records, 3, 2)
    command = ("in", "-o", "out", "-f", "parquet", "--scheduler", client.scheduler.address)
    resolve(*command, code=3)
    kept = Path("out/2.parquet").stat().st_mtime_ns
    Path("out/0.parquet").unlink()
    Path("in/1.jsonl").write_text(records([77]))
    assert "Resolved 5 documents and set aside 2" in resolve(*command, code=3).stderr
    assert Path("out/2.parquet").stat().st_mtime_ns == kept
    assert pq.read_table("out")["id"].to_pylist() == [0, 1, 77, 4, 5]
    resolve(*command, "--restart", code=3)
    assert Path("out/2.parquet").stat().st_mtime_ns != kept


def test_a_local_cluster_starts_for_parquet(resolve, records):
    resolve("-o", "first.parquet", input=records(range(4)))
    pq.write_table(pq.read_table("first.parquet", columns=["id", "text"]), "in.parquet")
    resolve("in.parquet", "-o", "out", "--dask", "-j", 1)
    assert pq.read_table("out").equals(pq.read_table("first.parquet"))


def test_a_workers_error_reaches_the_user(client, resolve, records):
    write_shards(records, 1, 1)
    options = ("--scheduler", client.scheduler.address, "--model", "no_such_model")
    assert "neither installed nor a folder" in resolve("in", "-o", "out", *options, code=1).stderr


def test_a_scheduler_that_is_not_there_is_explained(resolve, records):
    write_shards(records, 1, 1)
    with socket.socket() as ours, dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        ours.bind(("127.0.0.1", 0))  # It holds the port, and does not listen.
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "Cannot reach" in resolve("in", "-o", "out", "--scheduler", address, code=1).stderr
