"""The package as users get it: from a wheel and from a git URL, outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PARTS = ("resolver", "detector", "lexicon", "encoder")
PACKAGE = "spacy_latentcoref"
# The dependencies are this environment's, so what only extras bring is made unimportable.
RESOLVE = """
import sys
extras = "torch onnx safetensors transformers benepar dask pyarrow"
sys.modules.update(dict.fromkeys([*extras.split(), "matplotlib", "udapi", "psutil"]))
import spacy
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("latent_coref")
doc = nlp("Mia said that she was tired.")
print(doc.spans["coref_clusters_1"], doc._.coref.resolve().text)
own = [module for name, module in sys.modules.items() if name.startswith("spacy_latentcoref")]
assert all(module.__file__.startswith(sys.argv[1]) for module in own)
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(command, *arguments):
    run(sys.executable, "-m", "pip", command, "--no-deps", "--no-build-isolation", *arguments)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the working tree, without what git ignores."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "test"]):
        run(*git, "-c", "core.compression=0", *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--wheel-dir", folder, repository)
    (path,) = folder.glob("*-py3-none-any.whl")
    return path


def test_the_wheel_has_every_file_in_under_90_megabytes(repository, wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    files = filter(Path.is_file, (repository / PACKAGE).rglob("*"))
    assert {name for name in names if ".dist-info/" not in name} == {
        file.relative_to(repository).as_posix() for file in files
    }
    assert {f"{PACKAGE}/weights/en/{n}.npz" for n in PARTS} <= names
    assert any(name.endswith("/LICENSE") for name in names)
    assert wheel.stat().st_size < 90_000_000


def test_the_wheel_declares_the_licences_of_the_data_that_it_holds(wheel):
    (record,) = (path for path in zipfile.Path(wheel).iterdir() if path.name.endswith("dist-info"))
    declared = metadata.PathDistribution(record).metadata
    assert {"MIT", "Apache-2.0", "CC-BY-3.0", "LicenseRef-WordNet"} <= set(
        declared["License-Expression"].split(" AND ")
    )
    for name in ("WORDNET", "APACHE"):
        assert f"{PACKAGE}/weights/en/{name}.md" in declared.get_all("License-File")


def test_nothing_that_the_wheel_requires_brings_torch(wheel):
    (record,) = (path for path in zipfile.Path(wheel).iterdir() if path.name.endswith("dist-info"))
    needed, waiting = set(), list(metadata.PathDistribution(record).requires)
    while waiting:
        requirement = Requirement(waiting.pop())
        name = canonicalize_name(requirement.name)
        if name not in needed and (
            not requirement.marker or requirement.marker.evaluate({"extra": ""})
        ):
            needed.add(name)
            waiting += metadata.requires(name) or []
    assert {"spacy", "thinc"} <= needed
    assert not {"torch", "transformers"} & needed


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_resolves_text_outside_the_checkout(repository, wheel, tmp_path, origin):
    installed = tmp_path / "installed"
    source = wheel if origin == "wheel" else f"git+{repository.as_uri()}"
    pip("install", "--no-compile", "--target", installed, source)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(installed)}}
    printed = run(sys.executable, "-c", RESOLVE, installed, **options)
    assert printed == "[Mia, she] Mia said that Mia was tired.\n"
    assert (installed / "bin" / "latentcoref").is_file()
