import pytest
from typer.testing import CliRunner

from spacy_latentcoref.cli import app


@pytest.fixture
def latentcoref(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*args, code=0, input=None):
        result = CliRunner().invoke(app, list(map(str, args)), input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
