"""The default model writes nothing about the user and looks nothing up."""

import os
import shutil
import subprocess
import sys

import pytest

from spacy_latentcoref.util.loops import cache

RESOLVE = """
import os, sys, time, spacy
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("latent_coref")
doc = nlp("Mia lost her key.")
print(doc._.coref.resolve().text, os.environ["ORT_DISABLE_TELEMETRY"], flush=True)
"""
FORK = """
if (child := os.fork()) == 0:
    nlp("Tom sold his car.")
    sys.exit(7)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


def run(tmp_path, code, *wrapper, **variables):
    """In an empty home, and without the variables by which the runtime knows a build server."""
    for name in ("home", "temp"):
        (tmp_path / name).mkdir()
    env = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    env |= {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "temp")}
    env |= {cache.VARIABLE: str(tmp_path / "loops"), **variables}
    command = [*wrapper, sys.executable, "-c", code]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs os.fork")
def test_nothing_is_written_and_a_forked_child_ends(tmp_path):
    result = run(tmp_path, RESOLVE + FORK)
    assert (result.stdout, result.returncode) == ("Mia lost Mia's key. 1\n", 7), result.stderr
    assert [*(tmp_path / "home").iterdir(), *(tmp_path / "temp").iterdir()] == []


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_no_address_is_looked_up_or_reached(tmp_path):
    """Every attempt to connect or send is recorded and made to fail, so none leaves the machine."""
    calls, log = "connect,sendto,sendmsg,sendmmsg", tmp_path / "calls.txt"
    tracer = ["strace", "-f", "--seccomp-bpf", "-o", str(log), "-e", f"trace={calls}"]
    tracer += ["-e", f"inject={calls}:error=ENETUNREACH"]
    # The runtime's uploader would start a few seconds after the first session.
    result = run(tmp_path, RESOLVE + "time.sleep(12)", *tracer)
    assert result.stdout.startswith("Mia lost Mia's key."), result.stderr
    assert [line for line in log.read_text().splitlines() if "AF_INET" in line] == []


def test_the_users_own_setting_stands(tmp_path):
    result = run(tmp_path, RESOLVE, ORT_DISABLE_TELEMETRY="true")
    assert result.stdout == "Mia lost Mia's key. true\n"
