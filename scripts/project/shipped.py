"""Rebuilding the weights that the package carries."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from spacy.util import load_config

from scripts import build_lexicon, entity_types, recalibrate, ship_weights, swap_genders
from scripts.labelling.unlabelled import richest
from scripts.languages.calibration import CALIBRATED
from scripts.project import assets, corpora, languages, prepare, wordnet
from scripts.project.running import script, update
from scripts.project.settings import (
    CONFIGS,
    CORPORA,
    PACKAGE,
    TRAINING,
    Settings,
    check_choice,
)
from scripts.project.workflow import train_pipeline
from spacy_latentcoref.cli import distilling
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.pipeline.loading import load_spacy

_VECTORS = "en_core_web_lg"
_COUNTS = ("bergsma-lin", "gendered-words")
_COMMERCIAL = (
    corpora.ONTOGUM_COMMERCIAL,
    corpora.LITBANK,
    corpora.GAP,
    corpora.SAMPLE_TEXTS,
    corpora.PRONOUNS,
    corpora.OWN_LABELS,
    corpora.DESCRIPTIONS,
    corpora.WRITTEN_TEXTS,
    corpora.ROLES,
)


@dataclass(frozen=True)
class Plan:
    stages: tuple[str, ...]  # configs, each of which goes on from the one before
    precision: float  # of resolved text on held-out documents, for which the threshold is chosen
    start: str | None = None  # packaged weights

    @property
    def configs(self) -> list[Path]:
        return [CONFIGS / f"{stage}.cfg" for stage in self.stages]


PLANS = {
    "en": Plan(("stages/small", "stages/distilled", "stages/portable"), 0.935, start="en_fast"),
    "en_fast": Plan(("shipped",), 0.91),
    "en_accurate": Plan(("accurate", "stages/adapters", "stages/roles"), 0.96),
}
# Made from the parsed corpora whose pronouns are labelled.
_SWAPPED = {
    CORPORA / "swapped" / "train": (corpora.PRONOUNS, corpora.OWN_LABELS, corpora.WRITTEN_TEXTS),
    CORPORA / "roles" / "swapped": (corpora.ROLES,),
}
# Passages of the open text, as en_accurate reads them.
_TAUGHT, _TAUGHT_PASSAGES = CORPORA / "taught" / "train", 4_500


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


def types(settings: Settings) -> None:
    assets.require(settings.assets, [*corpora.ONTOGUM.assets, *corpora.LITBANK.assets])
    entity_types.train(settings)
    entity_types.report(settings)


def parse_shipped(settings: Settings) -> None:
    prepare.prepare(settings, parts_of(CONFIGS / "shipped.cfg"))


def weights(settings: Settings) -> None:
    if settings.language in CALIBRATED:
        return languages.rebuild(settings)
    if settings.language != "en":
        raise LatentCorefError(
            f"The package has no weights for {settings.language}. Train your own on OntoNotes "
            f"with `spacy project run train . --vars.language {settings.language}`."
        )
    weights_fast(settings)
    _rebuild(settings, "en")


def weights_fast(settings: Settings) -> None:
    needed = [name for corpus, _ in parts_of(CONFIGS / "shipped.cfg") for name in corpus.assets]
    assets.require(settings.assets, [*_COUNTS, *needed])
    lexicon(settings)
    _rebuild(settings, "en_fast")


def weights_accurate(settings: Settings) -> None:
    _rebuild(settings, "en_accurate")


def calibrate(settings: Settings) -> None:
    check_choice("pretrained", settings.pretrained, list(PLANS))
    plan = PLANS[settings.pretrained]
    parts = [part for part in parts_of(plan.configs[-1]) if part[1] == "dev"]
    dev = prepare.prepare(settings, parts)[0]
    recalibrate.main(settings.pretrained, plan.configs[-1], dev, plan.precision)


def parts_of(config: Path) -> list[tuple[corpora.Corpus, str]]:
    """Train, dev, and the further parsed corpora that the config names under [paths]."""
    known = {
        corpus.parsed(split): (corpus, split)
        for corpus in _COMMERCIAL
        for split in ("train", "dev")
    }
    parts = {split: (corpora.ONTOGUM_COMMERCIAL, split) for split in ("train", "dev")}
    for name, path in load_config(config)["paths"].items():
        if isinstance(path, str) and Path(path).is_relative_to(CORPORA) and Path(path) not in _MADE:
            if Path(path) not in known:
                raise InputError(
                    f"paths.{name} is {path}, but packaged weights learn only from texts that "
                    f"allow commercial use. Choose from {', '.join(map(str, known))}.",
                    config,
                )
            parts[name] = known[Path(path)]
    return list(parts.values())


def _rebuild(settings: Settings, name: str) -> None:
    """A run that was stopped passes over the finished stages, and goes on from a checkpoint."""
    plan = PLANS[name]
    os.environ.setdefault("LATENTCOREF_CACHE", str(TRAINING / "cache"))
    earlier = plan.start and PACKAGE / "weights" / plan.start
    for config in plan.configs:
        train, dev, *inputs = prepare.prepare(settings, parts_of(config))
        named = load_config(config)["paths"].values()
        inputs += [make(settings) for path, make in _MADE.items() if path.as_posix() in named]
        output = TRAINING / f"{name}-{config.stem}"
        checkpoint = output.with_suffix(".npz")
        # A bias tuned on dev loses on the genres left out of training what it gains there.
        options = ["--dev", dev, "--config", config, "--no-tune-bias", "--checkpoint", checkpoint]
        if earlier:
            options += ["--pretrained", earlier]
            inputs.append(Path(earlier))
        if config == plan.configs[-1]:
            options += ["--precision", plan.precision]
        train_pipeline(settings, train, output, options, [config, dev, *inputs])
        checkpoint.unlink(missing_ok=True)
        earlier = output
    ship_weights.main(output, name)


def _swap(output: Path, settings: Settings) -> Path:
    parsed = [corpus.parsed("train") for corpus in _SWAPPED[output]]
    inputs = [*parsed, Path(swap_genders.__file__)]
    update(output, lambda: swap_genders.main(output, parsed), inputs, force=settings.force)
    return output


def _teach(settings: Settings) -> Path:
    passages, parser = richest(settings.assets, _TAUGHT_PASSAGES), load_spacy(settings.pipeline)
    return distilling.label(passages, parser, "en_accurate", _TAUGHT.parent)


_MADE: dict[Path, Callable[[Settings], Path]] = {
    **{path: partial(_swap, path) for path in _SWAPPED},
    _TAUGHT: _teach,
}
