"""Set-up, with stand-ins for pip and conda on the PATH. CI runs it for real."""

import shutil
import sys
from pathlib import Path

import pytest

from scripts.setup import demo, environment, pipelines
from scripts.setup.fresh_installs import checked_example

ROOT = Path(__file__).resolve().parents[2]


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Gives the arguments that .venv's Python got since the last look."""
    monkeypatch.chdir(tmp_path)
    for name in ("pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, name)
    python = program(tmp_path / ".venv/bin/python", 'echo "$@" >> calls; test ! -e offline')
    (tmp_path / ".venv/bin/pip").touch()
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def since():
        log = tmp_path / "calls"
        log.touch()
        lines = log.read_text()
        log.unlink()
        return lines

    return since


def test_pip_runs_only_when_something_is_new(calls):
    environment.main([])
    assert calls().endswith("--editable .[dev]\n")
    environment.main([])
    assert not calls()
    environment.main(["dask,accurate"])
    assert calls().endswith(".[accurate,dask,dev]\n")
    environment.main(["dask"])
    assert not calls()
    Path("constraints.txt").write_text("numpy==2.0.0\n")
    environment.main([])
    assert calls().endswith(".[accurate,dask,dev]\n")


def test_a_failed_install_is_tried_again(calls):
    Path("offline").touch()
    with pytest.raises(SystemExit, match="Cannot install"):
        environment.main([])
    Path("offline").unlink()
    calls()
    environment.main([])
    assert "pip install" in calls()


def test_an_unknown_extra_is_refused(calls):
    with pytest.raises(SystemExit, match=r"no extra acurate\. Choose from .*accurate"):
        environment.main(["acurate"])


def test_a_conda_client_gives_the_pipeline_and_pip_its_requirements(calls, tmp_path):
    script = """echo "$@" > asked; cd "$(dirname "$5")"; mkdir -p conda/lib/site; cd conda/lib/site
    mkdir xx_own xx_own-3.8.0.dist-info; touch xx_own/__init__.py
    printf 'Name: xx_own\\nRequires-Dist: segmenter\\n' > xx_own-3.8.0.dist-info/METADATA"""
    program(tmp_path / "bin/conda", script)
    site = tmp_path / "site"
    site.mkdir()
    assert pipelines.from_conda_forge(["xx_own"], site)
    assert "--channel conda-forge spacy-model-xx_own=3." in Path("asked").read_text()
    assert sorted(path.name for path in site.iterdir()) == ["xx_own", "xx_own-3.8.0.dist-info"]
    assert calls().endswith(" segmenter\n")


@pytest.mark.parametrize("has_failing_client", [False, True])
def test_otherwise_spacy_downloads_what_is_missing(
    calls, tmp_path, monkeypatch, has_failing_client
):
    monkeypatch.setattr(pipelines.sysconfig, "get_path", lambda name: tmp_path)
    if has_failing_client:
        program(tmp_path / "bin/micromamba", "exit 1")
    pipelines.main(["en_core_web_sm", "xx_own"])
    assert calls() == "-m spacy download xx_own\n"
    Path("offline").touch()
    with pytest.raises(SystemExit, match="Cannot get the spaCy pipeline xx_own"):
        pipelines.main(["xx_own"])


def test_the_demo_shows_clusters_and_resolved_text(capsys):
    demo.main()
    printed = capsys.readouterr().out
    assert "coref_clusters_1: [Mia, her" in printed
    assert "Mia lost Mia's key" in printed


def test_the_fresh_installs_check_what_the_example_states():
    page = "```python\nx = [1]  # a list\nx + x  # [1, {}]\n```"
    exec(checked_example(page.format(1)), {})
    with pytest.raises(AssertionError):
        exec(checked_example(page.format(2)), {})
    assert "assert" in checked_example((Path(__file__).parents[2] / "README.md").read_text("utf-8"))
