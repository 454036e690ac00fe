"""WordNet 3.0, from Princeton's archive or from a system package such as Debian's wordnet-base."""

from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.project.assets import DOWNLOADS, extract, summary
from spacy_latentcoref.errors import InputError, LatentCorefError

ARCHIVE = "WordNet-3.0.tar.gz"
SYSTEM_FOLDER = Path("/usr/share/wordnet")
FILES = ("data.noun", "index.noun", "noun.exc", "cntlist.rev")
NOUN_SYNSETS = 82_115


def find(assets: Path) -> Path | None:
    """A verified folder, if there is any."""
    folder, archive = assets / "wordnet", assets / DOWNLOADS / ARCHIVE
    if not folder.exists() and archive.is_file():
        with TemporaryDirectory(dir=assets, prefix=".partial-") as staging:
            staged = Path(staging) / "wordnet"
            extract(archive, FILES, staged, "dict/")
            _verify(staged, archive)
            staged.rename(folder)
    for candidate in (folder / "dict", folder, SYSTEM_FOLDER):
        if candidate.is_dir():
            _verify(candidate, candidate)
            return candidate
    return None


def require(assets: Path) -> Path:
    if folder := find(assets):
        return folder
    raise LatentCorefError(
        f"WordNet 3.0 is neither in {assets / 'wordnet'} nor in {SYSTEM_FOLDER}. Run "
        "`spacy project assets`, or install Debian's wordnet-base."
    )


def _verify(folder: Path, origin: Path) -> None:
    """Debian rebuilds the database, so no one checksum fits: check the release and its size."""
    found = [f"{name} is missing" for name in FILES if not (folder / name).is_file()]
    if not found:
        nouns = (folder / "data.noun").read_bytes()
        synsets = sum(line[:1].isdigit() for line in nouns.splitlines())
        if b"WordNet 3.0 Copyright" not in nouns[:5000]:
            found.append("data.noun is of another release")
        elif synsets != NOUN_SYNSETS:
            found.append(f"data.noun has {synsets:,} of {NOUN_SYNSETS:,} synsets")
    if found:
        message = f"This is not all of WordNet 3.0: {summary(found)}. Delete it, and get it again."
        raise InputError(message, origin)
