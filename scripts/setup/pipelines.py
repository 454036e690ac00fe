"""Install spaCy pipelines beside this Python: `python -m scripts.setup.pipelines NAME...`."""

import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.setup.environment import names_in, pip_install

# Only the pipeline's files are wanted, but conda and mamba cannot place them without a Python.
_CLIENTS = {"micromamba": ["--no-deps"], "mamba": [], "conda": []}


def is_installed(name: str) -> bool:
    return any(metadata.distributions(name=name))


def from_conda_forge(names: list[str], site_packages: Path) -> bool:
    """Whether a conda client is on the PATH and got them all."""
    client = next(filter(shutil.which, _CLIENTS), None)
    if client is None:
        return False
    print(f"Installing {', '.join(names)} from conda-forge with {client}.", flush=True)
    release = ".".join(metadata.version("spacy").split(".")[:2])
    with TemporaryDirectory(dir=site_packages, prefix=".partial-") as staging:
        prefix = Path(staging) / "conda"
        command = [client, "create", "--yes", "--quiet", "--prefix", str(prefix), *_CLIENTS[client]]
        command += ["--override-channels", "--channel", "conda-forge"]
        if subprocess.run([*command, *(f"spacy-model-{n}={release}" for n in names)]).returncode:
            return False
        for name in names:
            record = next(prefix.rglob(f"{name}-*.dist-info"), None)
            if record is None:
                return False
            requirements = metadata.Distribution.at(record).requires or []
            if requirements:
                pip_install(Path(sys.executable), *requirements)
            # The record comes last, since it is what says that the pipeline is installed.
            for folder in (record.with_name(name), record):
                copy = shutil.copytree(folder, Path(staging) / folder.name)
                shutil.rmtree(site_packages / folder.name, ignore_errors=True)
                copy.rename(site_packages / folder.name)
    return True


def main(arguments: list[str]) -> None:
    missing = [name for name in dict.fromkeys(names_in(arguments)) if not is_installed(name)]
    for name in missing:
        if not name.isidentifier():
            raise SystemExit(f"{name} is no pipeline's name. Give one like de_core_news_md.")
    if not missing or from_conda_forge(missing, Path(sysconfig.get_path("purelib"))):
        return
    for name in missing:
        if subprocess.run([sys.executable, "-m", "spacy", "download", name]).returncode:
            raise SystemExit(
                f"Cannot get the spaCy pipeline {name}. Check the name and the connection, or put "
                "micromamba, mamba or conda on the PATH to take it from conda-forge."
            )


if __name__ == "__main__":
    main(sys.argv[1:])
