"""The main workflow: convert, parse, fit, evaluate and package."""

import json
import shutil
from pathlib import Path

from spacy.cli.package import package as package_pipeline
from spacy.util import load_config

from scripts.project import corpora, prepare
from scripts.project.running import files_in, json_of, latentcoref, update
from scripts.project.settings import METRICS, PACKAGE, PACKAGES, TRAINING, Settings
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.cli.train import import_code
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.model import recipe

_PARTS = "initialize.components.latent_coref"


def convert(settings: Settings) -> None:
    corpus = corpora.chosen(settings)
    # A wrong variant or pipeline should not wait for the corpus to be converted and parsed.
    training_options(settings)
    prepare.pipeline_files(settings.pipeline)
    for split in ("train", "dev"):
        prepare.convert(settings, corpus, split)


def parse(settings: Settings) -> None:
    for split in ("train", "dev"):
        prepare.parse(settings, corpora.chosen(settings), split)


def fit(settings: Settings) -> None:
    corpus = corpora.chosen(settings)
    fit_on(settings, corpus.parsed("train"), corpus.parsed("dev"))


def fit_on(settings: Settings, train: Path, dev: Path) -> None:
    for path in (train, dev):
        prepare.require_output(path, "train")
    options = training_options(settings)
    if settings.train_on_dev:
        both = train.with_name("train+dev")
        shutil.rmtree(both, ignore_errors=True)
        for path in (train, dev):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, both / path.name)
        train_pipeline(settings, both, trained(settings), options, [settings.config])
    else:
        options += ["--dev", dev]
        train_pipeline(settings, train, trained(settings), options, [settings.config, dev])


def evaluate(settings: Settings) -> None:
    corpus = corpora.chosen(settings)
    prepare.require_output(trained(settings), "train")
    gold = prepare.convert(settings, corpus, settings.split)
    score(settings, gold, "annotations" if corpus.has_own_trees else "tokens")


def score(settings: Settings, gold: Path, given: str) -> None:
    pipeline = trained(settings)
    if settings.train_on_dev and settings.split == "dev":
        tell("Warning: This pipeline was trained on dev, so its score there says little.")
    if settings.code:
        import_code(Path(settings.code))
    predictions = METRICS / pipeline.name / f"{settings.split}.spacy"
    latentcoref("evaluate", gold, "--model", pipeline, "--given", given, "--output", predictions)
    scores = predictions.with_suffix(".json")
    scores.write_text(json.dumps(json_of("score", gold, predictions), indent=2) + "\n")
    tell(f"Wrote the scores to {scores}, and the predictions to {predictions}.")


def package(settings: Settings) -> None:
    pipeline = trained(settings)
    prepare.require_output(pipeline, "train")
    code = [Path(settings.code)] if settings.code else []
    name, output = package_name(settings), packaged(settings)

    def make() -> None:
        PACKAGES.mkdir(exist_ok=True)
        package_pipeline(
            pipeline,
            PACKAGES,
            code_paths=code,
            name=name,
            version=settings.version,
            create_sdist=False,
            create_wheel=True,
            force=True,
            silent=False,
        )

    update(output, make, [pipeline, *code], force=settings.force)


def package_name(settings: Settings) -> str:
    """Without the language, which spaCy puts before it."""
    return "coref_" + "".join(c if c.isalnum() else "_" for c in trained(settings).name.lower())


def packaged(settings: Settings) -> Path:
    return PACKAGES / f"{settings.language}_{package_name(settings)}-{settings.version}"


def trained(settings: Settings) -> Path:
    corpus = settings.language if settings.is_open_language else corpora.chosen(settings).name
    return TRAINING / (settings.name or f"{corpus}-{Path(settings.variant).stem}")


def train_pipeline(
    settings: Settings, corpus: Path, output: Path, options: list, inputs: list[Path]
) -> None:
    """`inputs` are the files that the options name."""
    options = ["--model", settings.pipeline, *options]
    # The package is an input too: whoever changes a feature expects new weights.
    package = [f for f in files_in([PACKAGE]) if f.suffix != ".npz" or f.stem == "lexicon"]
    inputs = [corpus, *inputs, *package, prepare.pipeline_files(settings.pipeline)]
    inputs += [Path(settings.code)] if settings.code else []
    update(
        output,
        lambda: latentcoref("train", corpus, output, "--overwrite", *options),
        inputs,
        list(map(str, options)),
        settings.force,
    )


def training_options(settings: Settings) -> list:
    if not settings.config.is_file():
        raise InputError("There is no such config. Check the variable variant.", settings.config)
    options: list = ["--config", settings.config, "--seed", settings.seed]
    corpus = None if settings.is_open_language else corpora.chosen(settings)
    if epochs := settings.epochs or (corpus and corpus.epochs):
        options += ["--epochs", epochs]
    if settings.code:
        if not Path(settings.code).is_file():
            raise InputError("There is no such file. Check the variable code.", settings.code)
        options += ["--code", settings.code]
    if settings.cost is not None:
        options += ["--set", _cost_override(settings)]
    if corpus and corpus.has_own_trees:
        options += ["--set", f'{_PARTS}.trees={{"@misc": "latentcoref.CorpusTrees.v1"}}']
    return options


def _cost_override(settings: Settings) -> str:
    """A config may leave the structure to its default, and then has no block to override in."""
    config = load_config(settings.config)
    parts = config.get("initialize", {}).get("components", {}).get("latent_coref", {})
    if "structure" not in parts:
        default = recipe.DEFAULT["structure"]
        block = default | {"cost": default["cost"] | {"weight": settings.cost}}
        return f"{_PARTS}.structure={json.dumps(block)}"
    if "weight" not in parts["structure"].get("cost", {}):
        message = "This variant has no cost with a weight. Leave the variable cost out."
        raise InputError(message, settings.config)
    return f"{_PARTS}.structure.cost.weight={settings.cost}"
