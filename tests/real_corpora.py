"""Where the tests find the open corpora."""

import subprocess

import pytest

from scripts.project import assets


def find_corpus(name, *, unpacked, fetched, shared):
    """The corpus in `unpacked`, else from the archives in `shared`, else in `fetched`."""
    if (shared / "corpora" / f"{name}.tar.xz").is_file():
        subprocess.run(["bash", shared / "corpora" / "unpack", unpacked, name], check=True)
    if (unpacked / name).is_dir():
        return unpacked / name
    if name not in assets.SOURCES:
        pytest.skip(f"needs the corpus {name} in ../shared; the project cannot fetch it")
    if not assets.is_at_hand(fetched, name):
        pytest.skip(f"needs the corpus {name}: spacy project run fetch . --vars.corpora {name}")
    return fetched / name
