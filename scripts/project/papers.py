"""The papers' experiments (scripts/experiments), each on its parsed corpus."""

from pathlib import Path

from scripts.project import corpora, languages, prepare
from scripts.project.running import script
from scripts.project.settings import METRICS, Settings

_WITH_TEST = ("variants", "end-to-end", "detector", "sources")
# These measure the package as it is used, on the pipeline's parses.
_WITHOUT_GUM_TREES = ("resources", "detector")


def experiment(settings: Settings) -> None:
    name = settings.experiment
    splits = ["train"] if name == "resources" else ["train", "dev"]
    if name in _WITH_TEST and settings.split == "test":
        splits.append("test")
    corpus, parsed = _parsed(settings, splits)
    output = METRICS / corpus
    options: dict[str, object] = {"--output": output, "--lang": settings.language}
    if name != "coverage":
        options["--seed"] = settings.seed
    if name in ("variants", "lambda", "detector", "sources"):
        options["--epochs"] = settings.epochs
    if name == "variants":
        options["--lambda"] = settings.cost
    if name == "end-to-end" and (output / "tune.json").is_file():
        options["--tuned"] = output / "tune.json"
    words = [word for option in options.items() if option[1] is not None for word in option]
    words += ["--train-on-dev"] * (name == "variants" and settings.train_on_dev)
    script("experiments", name, *parsed, *words, *settings.further_options)


def _parsed(settings: Settings, splits: list[str]) -> tuple[str, list[Path]]:
    """The corpus's name, and its Docs."""
    if settings.is_open_language:
        return f"{settings.language}-trees", languages.with_own_trees(settings, splits)
    corpus = corpora.chosen(settings)
    wants_trees = settings.gum_trees and settings.experiment not in _WITHOUT_GUM_TREES
    if corpus is corpora.ONTOGUM and wants_trees:
        corpus = corpora.ONTOGUM_TREES
    return corpus.name, prepare.prepare(settings, [(corpus, split) for split in splits])
