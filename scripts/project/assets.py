"""The open corpora in assets/: fetching, unpacking and verifying them."""

import hashlib
import os
import shutil
import subprocess
import tarfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.project.settings import check_choice
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.util.textfile import read_lines

CHECKSUMS = Path(__file__).with_name("checksums")
# Where `spacy project assets` puts the archives, inside the assets folder.
DOWNLOADS = "downloads"


@dataclass(frozen=True)
class Source:
    repository: str
    commit: str
    folder: str = ""  # the part of the repository that becomes assets/NAME

    @property
    def archive(self) -> str:
        return f"{self.repository.rpartition('/')[2]}-{self.commit[:7]}.tar.gz"


_LITBANK = "dbamman/litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
SOURCES = {
    "gum": Source("amir-zeldes/gum", "72ce5ac14978a324c2fd18d49484e65292cbe316"),
    "litbank": Source(*_LITBANK),
    "litbank-splits": Source("dbamman/lrec2020-coref", "e30de53743d36d1ea2c9e7292c69477fa332713c"),
    "books": Source(*_LITBANK, "original/"),
    "gap": Source(
        "google-research-datasets/gap-coreference", "83135f26025cdd705c04f77e940d0c9201116b80"
    ),
    "winobias": Source("uclanlp/corefBias", "0bce984dd081bbc10b0622f326727a024c607895"),
    "bergsma-lin": Source("dstl/baleen", "e02e750eeed1c820bed6d187b83c5e71c176b349"),
    "gendered-words": Source("ecmonsen/gendered_words", "5a75616c917bed7f32415526bce7c781c2be5296"),
    "narc": Source("ltgoslo/NARC", "276950354ad2001b51a64e69f435f78d6644842a"),
    "gerdracor": Source("quadrama/gerdracor-coref", "3e6f6bbbb5388de85ba2e2b125b8ceebbb45ffb5"),
    "openboek": Source("andreasvc/openboek", "23f79692e336e073792cdf870341643c71335f4c"),
    "democrat": Source("boberle/coreference_databases", "e396e6fe353ddd6c9039294c13f1e86231cb39b1"),
    "ancora": Source("acoli-repo/givenness-hierarchy", "ed2a74325920b589ac681ebfe4d10c66262e3240"),
    "qurana": Source("karimouda/qurananalysis", "7faf65fdedc85d6bcb3f6d29d46786c2febcd5e4"),
}


def require(assets: Path, names: Iterable[str]) -> None:
    """Unpack what has been downloaded, and name in one error whatever is still missing."""
    missing = [name for name in dict.fromkeys(names) if not is_at_hand(assets, name)]
    if missing:
        raise LatentCorefError(
            f"Missing from {assets}: {', '.join(missing)}. Get the corpora with\n"
            f"    spacy project run fetch . --vars.corpora {','.join(missing)}\n"
            "or with `spacy project assets --extra`. To train without a download, use\n"
            "    spacy project run train . --vars.corpus sample"
        )


def fetch(assets: Path, name: str, host: str) -> None:
    """Get only the listed files of the pinned commit. A folder that is there is left alone."""
    check_choice("corpora", name, list(SOURCES))
    if is_at_hand(assets, name):
        return
    source, url = SOURCES[name], f"{host}/{SOURCES[name].repository}"
    tell(f"Fetching {name} from {url} at {source.commit[:7]}.")
    assets.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=assets, prefix=".partial-") as staging:
        clone = Path(staging) / name
        _git(url, Path(staging), "init", "--quiet", name)
        _git(url, clone, "remote", "add", "origin", url)
        _git(url, clone, "fetch", "--depth=1", "--filter=blob:none", "origin", source.commit)
        patterns = (f"/{source.folder}{_literal(file)}\n" for file in checksums(name))
        (clone / ".git/info").mkdir(exist_ok=True)
        (clone / ".git/info/sparse-checkout").write_bytes("".join(patterns).encode())
        _git(url, clone, "checkout", "--quiet", source.commit)
        (clone / ".git").rename(Path(staging) / ".history")
        _install(clone / source.folder, assets, name, url)


def checksums(name: str) -> dict[str, str]:
    """Each file's MD5, from a list in the format of md5sum."""
    rows = (
        line.rstrip("\r\n").partition("  ") for _, line in read_lines(CHECKSUMS / f"{name}.md5")
    )
    return {file: checksum for checksum, _, file in rows if file}


def faults(folder: Path, name: str) -> list[str]:
    found = []
    for file, checksum in checksums(name).items():
        if not (folder / file).is_file():
            found.append(f"{file} is missing")
        elif (
            hashlib.md5((folder / file).read_bytes(), usedforsecurity=False).hexdigest() != checksum
        ):
            found.append(f"{file} differs")
    return found


def summary(found: list[str]) -> str:
    return ", ".join(found[:3]) + (f", and {len(found) - 3:,} more" if len(found) > 3 else "")


def extract(archive: Path, wanted: Iterable[str], target: Path, folder: str = "") -> None:
    """Copy the wanted files out of `folder` in the archive's one top folder, and no others."""
    places = {folder + file: target / file for file in wanted}
    target.mkdir(parents=True, exist_ok=True)
    try:
        with tarfile.open(archive, "r|*") as tar:
            for member in tar:
                place = places.get(member.name.partition("/")[2])
                if place and member.isfile() and (content := tar.extractfile(member)):
                    place.parent.mkdir(parents=True, exist_ok=True)
                    place.write_bytes(content.read())
    except (tarfile.TarError, EOFError) as error:
        message = f"The archive is damaged ({error}). Delete it, and download it again."
        raise InputError(message, archive) from error


def is_at_hand(assets: Path, name: str) -> bool:
    if any((assets / name).glob("*")):
        return True
    source = SOURCES[name]
    archive = assets / DOWNLOADS / source.archive
    if not archive.is_file():
        return False
    tell(f"Unpacking {name} from {archive}.")
    with TemporaryDirectory(dir=assets, prefix=".partial-") as staging:
        extract(archive, checksums(name), Path(staging) / name, source.folder)
        _install(Path(staging) / name, assets, name, str(archive))
    return True


def _install(staged: Path, assets: Path, name: str, origin: str) -> None:
    if found := faults(staged, name):
        raise LatentCorefError(
            f"{origin} does not have the pinned files of {name}: {summary(found)}. Nothing was "
            "installed. If it is a download, delete it and fetch it again."
        )
    if (assets / name).is_dir():
        (assets / name).rmdir()
    staged.rename(assets / name)


def _literal(path: str) -> str:
    return "".join(f"\\{character}" if character in "*?[\\" else character for character in path)


def _git(url: str, folder: Path, *arguments: str) -> None:
    if not shutil.which("git"):
        raise LatentCorefError("Fetching needs git. Install it, or use `spacy project assets`.")
    settings = ["core.autocrlf=false", "core.eol=lf", "core.sparseCheckout=true"]
    command = ["git", *(word for setting in settings for word in ("-c", setting)), *arguments]
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    if done.returncode:
        raise LatentCorefError(
            f"Cannot fetch {url}: {done.stderr.decode(errors='replace').strip()}\n"
            "Check the connection, or give a mirror with --vars.host."
        )
