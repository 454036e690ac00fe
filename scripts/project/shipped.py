"""Rebuilding the weights that the package carries."""

import os
from dataclasses import replace
from pathlib import Path

from spacy.util import load_config

from scripts import build_lexicon, recalibrate, ship_weights
from scripts.project import assets, corpora, languages, prepare, wordnet
from scripts.project.running import script, update
from scripts.project.settings import (
    CONFIGS,
    CORPORA,
    NEUTRAL,
    PACKAGE,
    TRAINING,
    Settings,
    check_choice,
)
from scripts.project.workflow import train_pipeline
from spacy_latentcoref.errors import InputError, LatentCorefError

_VECTORS = "en_core_web_lg"
_COUNTS = ("bergsma-lin", "gendered-words")
_COMMERCIAL = (
    corpora.ONTOGUM_COMMERCIAL,
    corpora.LITBANK,
    corpora.GAP,
    corpora.SAMPLE_TEXTS,
    corpora.PRONOUNS,
    corpora.OWN_LABELS,
    corpora.WRITTEN_TEXTS,
)


# The precision of resolved text for which each English model's threshold is chosen.
_PRECISION = {"en": 0.9, "en_accurate": 0.95}
_CONFIG = {"en": CONFIGS / "shipped.cfg", "en_accurate": CONFIGS / "accurate.cfg"}


def lexicon(settings: Settings) -> None:
    assets.require(settings.assets, _COUNTS)
    nouns, vectors = wordnet.require(settings.assets), prepare.pipeline_files(_VECTORS)
    output, source = PACKAGE / "weights/en/lexicon.npz", Path(build_lexicon.__file__)
    inputs = [*(settings.assets / name for name in _COUNTS), *(nouns / f for f in wordnet.FILES)]
    update(
        output,
        lambda: build_lexicon.main(settings.assets, nouns, output, _VECTORS),
        [*inputs, vectors, source, source.with_name("lexicon"), PACKAGE / "languages/lexicon.py"],
        force=settings.force,
        stamp=TRAINING / ".lexicon.stamp",
    )


def detector(settings: Settings) -> None:
    splits = ["dev", *["test"] * (settings.split == "test")]
    parts = [(corpora.ONTOGUM_COMMERCIAL, "train"), *((corpora.ONTOGUM, split) for split in splits)]
    script("score_detector", *prepare.prepare(settings, parts))


def parse_shipped(settings: Settings) -> None:
    prepare.prepare(settings, parts_of(CONFIGS / "shipped.cfg"))


def weights(settings: Settings) -> None:
    if settings.is_open_language:
        return _rebuild_language(settings)
    if settings.language != "en":
        raise LatentCorefError(
            f"The package has no weights for {settings.language}. Train your own on OntoNotes "
            f"with `spacy project run train . --vars.language {settings.language}`."
        )
    config = CONFIGS / "shipped.cfg"
    needed = [name for corpus, _ in parts_of(config) for name in corpus.assets]
    assets.require(settings.assets, [*_COUNTS, *needed])
    lexicon(settings)
    # A bias tuned on dev loses on the genres left out of training what it gains there.
    _rebuild(settings, "en", config, "--no-tune-bias")


def weights_accurate(settings: Settings) -> None:
    # Encoding is the longest part, so a run that was stopped takes it up where it left off.
    os.environ.setdefault("LATENTCOREF_CACHE", str(TRAINING / "cache"))
    _rebuild(settings, "en_accurate", CONFIGS / "accurate.cfg")


def calibrate(settings: Settings) -> None:
    name = settings.pretrained
    check_choice("pretrained", name, list(_CONFIG))
    parts = [part for part in parts_of(_CONFIG[name]) if part[1] == "dev"]
    dev = prepare.prepare(settings, parts)[0]
    recalibrate.main(name, _CONFIG[name], dev, _PRECISION[name])


def parts_of(config: Path) -> list[tuple[corpora.Corpus, str]]:
    """Train, dev, and the further parsed corpora that the config names under [paths]."""
    known = {
        corpus.parsed(split): (corpus, split)
        for corpus in _COMMERCIAL
        for split in ("train", "dev")
    }
    parts = {split: (corpora.ONTOGUM_COMMERCIAL, split) for split in ("train", "dev")}
    for name, path in load_config(config)["paths"].items():
        if isinstance(path, str) and Path(path).is_relative_to(CORPORA):
            if Path(path) not in known:
                raise InputError(
                    f"paths.{name} is {path}, but packaged weights learn only from texts that "
                    f"allow commercial use. Choose from {', '.join(map(str, known))}.",
                    config,
                )
            parts[name] = known[Path(path)]
    return list(parts.values())


def _rebuild(settings: Settings, name: str, config: Path, *flags: str) -> None:
    train, dev, *extra = prepare.prepare(settings, parts_of(config))
    options = ["--dev", dev, "--config", config, "--precision", _PRECISION[name], *flags]
    train_pipeline(settings, train, TRAINING / name, options, [config, dev, *extra])
    ship_weights.main(TRAINING / name, name)


def _rebuild_language(settings: Settings) -> None:
    language = settings.language
    settings = replace(settings, name=language)
    languages.parse(settings)
    if language != NEUTRAL:
        script("languages", "lexicon", language, PACKAGE / "weights" / language / "lexicon.npz")
    languages.fit(settings)
    ship_weights.main(TRAINING / language, language)
