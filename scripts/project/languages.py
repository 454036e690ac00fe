"""The workflow's steps for the open corpora of other languages, which scripts/languages reads."""

from dataclasses import replace
from pathlib import Path

from scripts import ship_weights
from scripts.languages import calibration, corpora, lexicon, modern, scoring, teaching
from scripts.project import assets, prepare, workflow
from scripts.project.running import script, update
from scripts.project.settings import (
    CONFIGS,
    CORPORA,
    METRICS,
    NEUTRAL,
    PACKAGE,
    TRAINING,
    Settings,
)
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.loading import load_spacy

# The neutral weights are scored on the languages that they never saw.
_UNSEEN = ("fr", "es")
# No command fetches these.
_LABELLED = {"es": ("multilingual", "ancora3"), "nb": (), "xx": ("multilingual", "ancora3")}


def convert(settings: Settings) -> None:
    """These corpora are converted as they are parsed, so this only checks for what is needed."""
    _check_variables(settings)
    workflow.training_options(settings)
    _require(settings, _trained_on(settings))


def parse(settings: Settings) -> None:
    _check_variables(settings)
    _require(settings, _trained_on(settings))
    _parse(settings, settings.language)


def fit(settings: Settings) -> None:
    _check_variables(settings)
    train, dev = (corpora.parsed(CORPORA, settings.language, split) for split in ("train", "dev"))
    train = train.parent  # which has our own short texts too
    if settings.language == NEUTRAL:
        prepare.require_output(dev, "train")
        output = workflow.trained(settings)
        arguments = ("train-neutral", CORPORA, output, "--config", settings.config)
        inputs = [train, dev, settings.config, PACKAGE, Path(corpora.__file__).parent]
        update(output, lambda: script("languages", *arguments), inputs, force=settings.force)
    else:
        workflow.fit_on(settings, train, dev)


def evaluate(settings: Settings) -> None:
    pipeline, split = workflow.trained(settings), settings.split
    prepare.require_output(pipeline, "train")
    scored_on: tuple[str, ...] = (settings.language,)
    if settings.language == NEUTRAL:
        scored_on, split = _UNSEEN, "test"
        _require(settings, scored_on)
        for language in scored_on:
            _parse(settings, language)
    else:
        workflow.score(settings, corpora.parsed(CORPORA, settings.language, split), "parsed")
    for language in scored_on:
        scores = scoring.evaluate(language, CORPORA, str(pipeline), split)
        print(f"CoNLL F1, {language} {split}:", ", ".join(f"{k} {v}" for k, v in scores.items()))


def rebuild(settings: Settings) -> None:
    """A language's packaged weights, with its lexicon and its threshold."""
    language = settings.language
    settings, output = replace(settings, name=language), TRAINING / language
    _require_labelled(settings)
    if language == "de":
        _require(settings, (language,))
    elif settings.is_open_language:
        parse(settings)
    if language != NEUTRAL:
        prepare.pipeline_files(lexicon.VECTORS[language])
        script("languages", "lexicon", language, PACKAGE / "weights" / language / "lexicon.npz")
    for own in calibration.judged_on(language):
        prepare.pipeline_files(Settings(language=own).pipeline)
        script("languages", "prepare-modern", own, settings.assets, CORPORA)
    if language in modern.TRAINED:
        _fit_modern(settings, output)
    else:
        fit(settings)
    threshold = calibration.recalibrate(language, CORPORA, str(output))
    print(f"With the threshold {threshold}:", calibration.scores(language, CORPORA, str(output)))
    ship_weights.main(output, language)


def _fit_modern(settings: Settings, output: Path) -> None:
    language, folder = settings.language, CORPORA / settings.language
    teaching.prepare(language, settings.assets, folder, load_spacy(settings.pipeline))
    config = CONFIGS / "languages" / "modern" / f"{language}.cfg"
    inputs = [config, folder / "labelled"]
    workflow.train_pipeline(settings, folder / "whole", output, ["--config", config], inputs)


def end_to_end_chinese(settings: Settings) -> None:
    settings = replace(settings, language="zh")
    _require_labelled(settings)
    prepare.pipeline_files(settings.pipeline)
    parsed = modern.prepare_full(settings.assets, CORPORA, load_spacy(settings.pipeline))
    options = ["--lang", "zh", "--output", METRICS / "zh-full", "--seed", settings.seed]
    script("experiments", "end-to-end", *parsed, *options, *settings.further_options)


def _require_labelled(settings: Settings) -> None:
    needed = _LABELLED.get(settings.language, ("multilingual",))
    if missing := [name for name in needed if not (settings.assets / name).is_dir()]:
        raise LatentCorefError(
            f"{settings.assets} has no {', '.join(missing)}. Put these corpora there: "
            "docs/multilingual.md says what they are."
        )


def with_own_trees(settings: Settings, splits: list[str]) -> list[Path]:
    """For the papers' experiments."""
    corpora.check_language(settings.language, corpora.WITH_TREES)
    assets.require(settings.assets, [_asset(settings.language)])
    output = CORPORA / settings.language / "trees"
    update(
        output,
        lambda: corpora.prepare_trees(settings.language, settings.assets, CORPORA),
        [corpora.SPLITS, Path(corpora.__file__), PACKAGE / "corpora"],
        force=settings.force,
    )
    return [output / f"{split}.spacy" for split in splits]


def _require(settings: Settings, languages: tuple[str, ...]) -> None:
    assets.require(settings.assets, map(_asset, languages))
    for language in languages:
        prepare.pipeline_files(corpora.CORPORA[language].pipeline)


def _asset(language: str) -> str:
    return Path(corpora.CORPORA[language].path).parts[0]


def _trained_on(settings: Settings) -> tuple[str, ...]:
    return ("en", *corpora.SHIPPED) if settings.language == NEUTRAL else (settings.language,)


def _parse(settings: Settings, language: str) -> None:
    """Parses that are there are kept, unless `force` is set."""
    if settings.force:
        for split in ("train", "dev", "test"):
            corpora.parsed(CORPORA, language, split).unlink(missing_ok=True)
    corpora.prepare(language, settings.assets, CORPORA)


def _check_variables(settings: Settings) -> None:
    """Refuse the variables that would have no effect."""
    usual = Settings(language=settings.language)
    if settings.language == NEUTRAL:
        for name in ("model", "cost", "epochs", "seed", "train_on_dev", "code"):
            if getattr(settings, name) != getattr(usual, name):
                raise LatentCorefError(
                    f"The language {NEUTRAL} does not take the variable {name}. Edit a copy of "
                    f"{usual.config}, and give that as the variant."
                )
    elif settings.pipeline != usual.pipeline:
        raise LatentCorefError(
            f"This corpus is parsed with {usual.pipeline}. Leave the variable model out, or use "
            f"`latentcoref train --model {settings.model}`."
        )
