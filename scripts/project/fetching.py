"""The steps that get and check the assets."""

from scripts.project import assets, wordnet
from scripts.project.settings import Settings
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.errors import LatentCorefError


def fetch(settings: Settings) -> None:
    names = [name.strip() for name in settings.corpora.split(",")]
    for name in assets.SOURCES if names == ["all"] else names:
        assets.fetch(settings.assets, name, settings.host)
    verify(settings)


def verify(settings: Settings) -> None:
    """Check every corpus that is there. `spacy project assets` exits with 0 whatever it got."""
    damaged, absent = [], []
    for name in assets.SOURCES:
        if not assets.is_at_hand(settings.assets, name):
            absent.append(name)
        elif found := assets.faults(settings.assets / name, name):
            damaged.append(f"{settings.assets / name}: {assets.summary(found)}")
        else:
            tell(f"{name}: all {len(assets.checksums(name)):,} files are as pinned.")
    if folder := wordnet.find(settings.assets):
        tell(f"wordnet: {folder} has WordNet 3.0.")
    if absent or not folder:
        tell(f"Not fetched: {', '.join(absent + ['wordnet'] * (not folder))}.")
    if damaged:
        fix = "Delete these folders, and run `spacy project run fetch`."
        raise LatentCorefError("\n".join(["Not as pinned:", *damaged, fix]))
    assets.require(settings.assets, ["gum"] if len(absent) == len(assets.SOURCES) else [])
