"""Rebuilding the English weights that the package carries."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts import build_lexicon, ship_weights
from scripts.project import assets, corpora, prepare, wordnet
from scripts.project.running import script, update
from scripts.project.settings import CONFIGS, PACKAGE, TRAINING, Settings
from scripts.project.workflow import train_pipeline

_VECTORS = "en_core_web_lg"
_COUNTS = ("bergsma-lin", "gendered-words")
# Only texts that allow commercial use are trained on. The configs name these parts' folders.
_PARTS = [
    (corpora.ONTOGUM_COMMERCIAL, "train"),
    (corpora.ONTOGUM, "dev"),
    (corpora.LITBANK, "train"),
    (corpora.GAP, "train"),
    (corpora.SAMPLE_TEXTS, "train"),
]


def lexicon(settings: Settings) -> None:
    assets.require(settings.assets, _COUNTS)
    nouns, vectors = wordnet.require(settings.assets), prepare.pipeline_files(_VECTORS)
    output, script = PACKAGE / "weights/en/lexicon.npz", Path(build_lexicon.__file__)
    inputs = [*(settings.assets / name for name in _COUNTS), *(nouns / f for f in wordnet.FILES)]
    update(
        output,
        lambda: build_lexicon.main(settings.assets, nouns, output, _VECTORS),
        [*inputs, vectors, script, script.with_name("lexicon"), PACKAGE / "languages/lexicon.py"],
        force=settings.force,
        stamp=TRAINING / ".lexicon.stamp",
    )


def detector(settings: Settings) -> None:
    """Train and score the mention detector alone. `weights` ships the resolver's own."""
    splits = ["train", "dev", *["test"] * (settings.split == "test")]
    parsed = prepare.prepare(settings, [(corpora.ONTOGUM, split) for split in splits])
    with TemporaryDirectory() as folder:
        for shards in parsed:
            shutil.copytree(shards, Path(folder) / f"{shards.name}.spacy")
        test = ["--test"] * (settings.split == "test")
        script("train_detector", folder, "--output", TRAINING / "detector.npz", *test)


def parse_shipped(settings: Settings) -> list[Path]:
    return prepare.prepare(settings, _PARTS)


def weights(settings: Settings) -> None:
    assets.require(settings.assets, [*_COUNTS, *(a for part, _ in _PARTS for a in part.assets)])
    lexicon(settings)
    _rebuild(settings, "en", CONFIGS / "shipped.cfg")


def weights_accurate(settings: Settings) -> None:
    _rebuild(settings, "en_accurate", CONFIGS / "accurate.cfg")


def _rebuild(settings: Settings, name: str, config: Path) -> None:
    train, dev, *extra = parse_shipped(settings)
    options = ["--dev", dev, "--config", config]
    train_pipeline(settings, train, TRAINING / name, options, [config, dev, *extra])
    ship_weights.main(TRAINING / name, name)
