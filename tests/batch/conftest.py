import json

import pytest
from typer.testing import CliRunner

from spacy_latentcoref.cli import app

NAMES = ["Mia", "Anna", "Sarah", "Emma", "Laura", "Maria", "Julia"]


@pytest.fixture
def resolve(tmp_path, monkeypatch):
    """Runs `latentcoref resolve` in this process, in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*args, code=0, input=None):
        result = CliRunner().invoke(
            app, ["resolve", *map(str, args)], input, catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def records():
    """`records(range(9))` is JSONL with those ids and no two texts alike."""

    def line(i):
        text = f"{NAMES[i % len(NAMES)]} lost her {i + 2} keys. She found them later."
        return json.dumps({"id": i, "text": text}) + "\n"

    return lambda ids: "".join(map(line, ids))
