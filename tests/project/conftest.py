import shutil
from pathlib import Path

import pytest

from scripts.project.__main__ import main

ROOT = Path(__file__).resolve().parents[2]


def lay_project(folder):
    """The project with a few of the sample's texts, which keeps the tests quick."""
    for name in ("project.yml", "scripts", "configs"):
        (folder / name).symlink_to(ROOT / name)
    sample = folder / "assets" / "sample"
    sample.mkdir(parents=True)
    shutil.copy(ROOT / "assets/sample/names.yml", sample)
    texts = (ROOT / "assets/sample/people.txt").read_text("utf-8").splitlines()
    (sample / "people.txt").write_text("\n".join(texts[:60]), "utf-8")
    return folder


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    return lay_project(tmp_path_factory.mktemp("project"))


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(lay_project(tmp_path))
    return tmp_path


@pytest.fixture
def step(capsys):
    """Run a step as project.yml does, but in this process, and give what it printed."""

    def run(*arguments, fails=False):
        if fails:
            with pytest.raises(SystemExit) as stop:
                main(list(arguments))
            assert stop.value.code == 1
        else:
            main(list(arguments))
        return "".join(capsys.readouterr())

    return run
