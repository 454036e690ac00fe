"""Fetching, against a git repository and archives that the tests make."""

import hashlib
import re
import subprocess
import tarfile
from pathlib import Path

import pytest
import srsly
from weasel.cli.assets import convert_asset_url, project_assets
from weasel.util import load_project_config

from scripts.project import assets, wordnet

FILES = {"LICENSE": b"free\n", "data/a [1].txt": b"one\r\ntwo\n", "data/Zoë.txt": b"three\n"}


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    command = ["git", *identity, "-c", "core.autocrlf=false", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def files_of(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.fixture(params=["", "texts/"])
def upstream(request, project, monkeypatch):
    """A repository that has moved on since its pinned commit, as the only source, "gum"."""
    repository = project / "host/owner/corpus"
    for name, content in (FILES | {"unused.bin": b"large"}).items():
        file = repository / request.param / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    git(repository, "init")
    git(repository, "config", "uploadpack.allowFilter", "true")
    git(repository, "add", ".")
    git(repository, "commit", "-m", "pinned")
    source = assets.Source(
        "owner/corpus", git(repository, "rev-parse", "HEAD").strip(), request.param
    )
    (repository / request.param / "LICENSE").write_text("changed")
    git(repository, "commit", "-am", "later")
    lines = (f"{hashlib.md5(content).hexdigest()}  {name}\n" for name, content in FILES.items())
    (project / "gum.md5").write_text("".join(lines), "utf-8")
    monkeypatch.setattr(assets, "CHECKSUMS", project)
    monkeypatch.setattr(assets, "SOURCES", {"gum": source})
    monkeypatch.setattr(wordnet, "SYSTEM_FOLDER", project / "no-wordnet")
    return repository


def fetch(step, project, **options):
    return step("fetch", "corpora=all", f"host={(project / 'host').as_uri()}", **options)


def download(project, upstream, commit):
    """Run `spacy project assets` on a project whose one asset is a local archive."""
    git(upstream, "archive", "--prefix=top/", "-o", project / "served.tar.gz", commit)
    place = f"../assets/downloads/{assets.SOURCES['gum'].archive}"
    (project / "other").mkdir()
    asset = {"dest": place, "url": str(project / "served.tar.gz")}
    srsly.write_yaml(project / "other/project.yml", {"assets": [asset]})
    project_assets(project / "other")
    return project / "other" / place


def test_fetch_gets_only_the_listed_files_of_the_pinned_commit(project, upstream, step):
    assert "gum: all 3 files are as pinned" in fetch(step, project)
    assert files_of(project / "assets/gum") == FILES
    assert "Fetching" not in fetch(step, project)
    assert sorted(path.name for path in (project / "assets").iterdir()) == ["gum", "sample"]


def test_a_downloaded_archive_gives_the_same_layout(project, upstream, step):
    download(project, upstream, assets.SOURCES["gum"].commit)
    step("verify")
    assert files_of(project / "assets/gum") == FILES


def test_a_wrong_or_cut_archive_installs_nothing(project, upstream, step):
    archive = download(project, upstream, "HEAD")
    assert "LICENSE differs" in step("verify", fails=True)
    archive.write_bytes(archive.read_bytes()[:150])
    assert "The archive is damaged" in step("verify", fails=True)
    assert not (project / "assets/gum").exists()


def test_verify_names_changed_and_missing_files_and_keeps_them(project, upstream, step):
    assert "Missing from assets: gum" in step("verify", fails=True)
    fetch(step, project)
    (project / "assets/gum/LICENSE").write_text("mine")
    (project / "assets/gum/data/Zoë.txt").unlink()
    assert "LICENSE differs, data/Zoë.txt is missing" in fetch(step, project, fails=True)
    assert (project / "assets/gum/LICENSE").read_text() == "mine"


def test_a_missing_repository_or_name_is_an_error(project, upstream, step):
    upstream.rename(upstream.with_name("moved"))
    assert "Cannot fetch" in fetch(step, project, fails=True)
    assert "Choose from gum" in step("fetch", "corpora=gun", fails=True)
    assert [path.name for path in (project / "assets").iterdir()] == ["sample"]


def test_the_project_downloads_each_source_at_its_commit(project):
    listed = load_project_config(project)["assets"]
    urls = {Path(asset["dest"]).name: asset["url"] for asset in listed}
    assert set(urls) == {wordnet.ARCHIVE, *(source.archive for source in assets.SOURCES.values())}
    for source in assets.SOURCES.values():
        assert re.fullmatch("[0-9a-f]{40}", source.commit)
        assert urls[source.archive].endswith(f"/{source.repository}/tar.gz/{source.commit}")
    # spaCy rewrites addresses on github.com itself.
    assert all(convert_asset_url(url) == url for url in urls.values())


@pytest.mark.parametrize("name", assets.SOURCES)
def test_the_checksums_are_those_of_the_shared_corpora(corpus, name):
    assert assets.checksums(name)
    assert assets.faults(corpus(name), name) == []


def test_wordnet_from_its_archive_or_from_the_system(project, monkeypatch):
    monkeypatch.setattr(wordnet, "NOUN_SYNSETS", 2)
    monkeypatch.setattr(wordnet, "SYSTEM_FOLDER", project / "WordNet-3.0/dict")
    with pytest.raises(ValueError, match="wordnet-base"):
        wordnet.require(project / "assets")
    wordnet.SYSTEM_FOLDER.mkdir(parents=True)
    for name in wordnet.FILES:
        (wordnet.SYSTEM_FOLDER / name).write_text("  14 WordNet 3.0 Copyright 2006\n01 a\n02 b\n")
    assert wordnet.require(project / "assets") == wordnet.SYSTEM_FOLDER

    (project / "assets/downloads").mkdir()
    with tarfile.open(project / "assets/downloads" / wordnet.ARCHIVE, "w:gz") as archive:
        archive.add("WordNet-3.0")
    folder = wordnet.require(project / "assets")
    assert folder == project / "assets/wordnet"
    assert files_of(folder) == files_of(wordnet.SYSTEM_FOLDER)
    for text, fault in [("3.1 Copyright", "another release"), ("3.0 Copyright", "0 of 2 synsets")]:
        (folder / "data.noun").write_text(f"  14 WordNet {text}\n")
        with pytest.raises(ValueError, match=fault):
            wordnet.require(project / "assets")


@pytest.mark.skipif(not wordnet.SYSTEM_FOLDER.is_dir(), reason="needs Debian's wordnet-base")
def test_debians_wordnet_is_accepted(tmp_path):
    assert wordnet.require(tmp_path) == wordnet.SYSTEM_FOLDER
