"""The command line; the package's docstring lists the commands."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from scripts.experiments import detection, end_to_end, package, simulation, structures, tuning
from scripts.experiments.corpus import Corpus
from scripts.experiments.resolvers import config_named
from spacy_latentcoref.cli.messages import EXIT_FAILED, tell
from spacy_latentcoref.errors import LatentCorefError


class Kind(str, Enum):
    phrases = "phrases"
    all = "all"


Parsed = Annotated[Path, typer.Argument(help="A corpus from `latentcoref parse`.")]
Test = Annotated[Path | None, typer.Argument(help="Without it, only dev is scored.")]
Output = Annotated[Path, typer.Option(file_okay=False, help="The folder for COMMAND.json.")]
Lang = Annotated[str, typer.Option(help="The corpus's language.")]
Trees = Annotated[str, typer.Option(help="auto, corpus, dependency or benepar:MODEL.")]
Seed = Annotated[int, typer.Option(min=0)]
Epochs = Annotated[int, typer.Option(min=1)]
Candidates = Annotated[
    Kind, typer.Option(help="The paper's NP nodes, or pronouns, entities and modifiers too.")
]
Configs = Annotated[
    list[str] | None, typer.Option("--config", help="A name in configs/, or a path; repeatable.")
]
ConfigEpochs = Annotated[int | None, typer.Option(min=1, help="In place of the config's.")]
RESULTS = Path("results")

app = typer.Typer(
    help="The experiments of the two papers, on any parsed corpus.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command()
def variants(
    train: Parsed,
    dev: Parsed,
    test: Test = None,
    weight: Annotated[float, typer.Option("--lambda", min=0, help="The cost λ.")] = 100.0,
    epochs: Epochs = 5,
    train_on_dev: Annotated[bool, typer.Option(help="For test, train on train plus dev.")] = False,
    exhaustive: Annotated[bool, typer.Option(help="No detector, and all pairs.")] = False,
    output: Output = RESULTS,
    lang: Lang = "en",
    trees: Trees = "auto",
    seed: Seed = 0,
) -> None:
    """Martschat and Strube, Tables 1 to 4."""
    corpus = Corpus.read(train, dev, test, lang, trees, seed)
    report = structures.compare_variants(
        corpus, weight, epochs, train_on_dev=train_on_dev, exhaustive=exhaustive
    )
    report.publish("variants", output, corpus.description())


@app.command("lambda")
def check_lambda(
    train: Parsed,
    dev: Parsed,
    values: Annotated[str, typer.Option(help="Of λ, with commas.")] = "0,10,30,100,300,1000",
    epochs: Epochs = 5,
    output: Output = RESULTS,
    lang: Lang = "en",
    trees: Trees = "auto",
    seed: Seed = 0,
) -> None:
    """Martschat and Strube, the choice of λ on dev."""
    weights = values.split(",")
    if not all(value.strip().replace(".", "", 1).isdecimal() for value in weights):
        raise LatentCorefError(f"--values is {values!r}. Give numbers of 0 or more, as in 30,100.")
    corpus = Corpus.read(train, dev, None, lang, trees, seed)
    report = structures.check_lambda(corpus, list(map(float, weights)), epochs)
    report.publish("lambda", output, corpus.description())


@app.command()
def resources(
    train: Parsed,
    config: Annotated[str, typer.Option(help="A name in configs/, or a path.")] = "ranking_latent",
    output: Output = RESULTS,
    lang: Lang = "en",
    seed: Seed = 0,
) -> None:
    """CPU time and peak memory of training from parsed documents."""
    report = package.resources(package.Training(train, None, lang, seed), config)
    report.publish("resources", output, {"language": lang, "seed": seed})


@app.command()
def coverage(
    train: Parsed, dev: Parsed, output: Output = RESULTS, lang: Lang = "en", trees: Trees = "auto"
) -> None:
    """Uryupina and Moschitti, Table 1."""
    corpus = Corpus.read(train, dev, None, lang, trees, 0)
    detection.coverage(corpus).publish("coverage", output, corpus.description())


@app.command()
def representations(
    train: Parsed,
    dev: Parsed,
    candidates: Candidates = Kind.phrases,
    examples: Annotated[int, typer.Option(min=2, help="Training candidates.")] = 20_000,
    unpruned: Annotated[int, typer.Option(min=2, help="The same, for whole trees.")] = 3_000,
    output: Output = RESULTS,
    lang: Lang = "en",
    trees: Trees = "auto",
    seed: Seed = 0,
) -> None:
    """Uryupina and Moschitti, Table 3."""
    corpus = Corpus.read(train, dev, None, lang, trees, seed)
    report = detection.representations(corpus, candidates.value, examples, unpruned)
    report.publish("representations", output, corpus.description())


@app.command()
def tune(
    train: Parsed,
    dev: Parsed,
    candidates: Candidates = Kind.phrases,
    output: Output = RESULTS,
    lang: Lang = "en",
    trees: Trees = "auto",
    seed: Seed = 0,
) -> None:
    """Uryupina and Moschitti, Table 5."""
    corpus = Corpus.read(train, dev, None, lang, trees, seed)
    tuning.tune(corpus, candidates.value).publish("tune", output, corpus.description())


@app.command("end-to-end")
def run_end_to_end(
    train: Parsed,
    dev: Parsed,
    test: Test = None,
    candidates: Candidates = Kind.phrases,
    tuned: Annotated[Path | None, typer.Option(help="The tune.json that `tune` wrote.")] = None,
    output: Output = RESULTS,
    lang: Lang = "en",
    trees: Trees = "auto",
    seed: Seed = 0,
) -> None:
    """Uryupina and Moschitti, Tables 6 to 8."""
    parameters = tuning.Parameters.read(tuned) if tuned else tuning.Parameters()
    corpus = Corpus.read(train, dev, test, lang, trees, seed)
    report = end_to_end.end_to_end(corpus, candidates.value, parameters)
    report.publish("end-to-end", output, corpus.description())


@app.command("simulation")
def run_simulation(
    train: Parsed,
    dev: Parsed,
    candidates: Candidates = Kind.phrases,
    output: Output = RESULTS,
    lang: Lang = "en",
    trees: Trees = "auto",
    seed: Seed = 0,
) -> None:
    """Uryupina and Moschitti, Figure 3."""
    corpus = Corpus.read(train, dev, None, lang, trees, seed)
    report = simulation.simulate(corpus, candidates.value)
    report.publish("simulation", output, corpus.description())
    simulation.plot(report.figures, output / "simulation.png")


@app.command()
def detector(
    train: Parsed,
    dev: Parsed,
    test: Test = None,
    configs: Configs = None,
    epochs: ConfigEpochs = None,
    output: Output = RESULTS,
    lang: Lang = "en",
    trees: Trees = "auto",
    seed: Seed = 0,
) -> None:
    """The end-to-end score with the package's detector, and with all candidates."""
    names = _checked(configs or ["default", "ranking_latent"])
    corpus = Corpus.read(train, dev, test, lang, trees, seed)
    report = package.detector_gain(corpus, package.Training(train, dev, lang, seed, epochs), names)
    report.publish("detector", output, corpus.description())


@app.command()
def sources(
    train: Parsed,
    dev: Parsed,
    test: Test = None,
    configs: Configs = None,
    epochs: ConfigEpochs = None,
    benepar: Annotated[str | None, typer.Option(help="A benepar model: name or path.")] = None,
    output: Output = RESULTS,
    lang: Lang = "en",
    seed: Seed = 0,
) -> None:
    """The end-to-end score with each tree source."""
    names = _checked(configs or ["ranking_latent"])
    corpus = Corpus.read(train, dev, test, lang, "auto", seed)
    training = package.Training(train, dev, lang, seed, epochs)
    report = package.tree_sources(corpus, training, names, benepar)
    report.publish("sources", output, {**corpus.description(), "trees": "each"})


def _checked(configs: list[str]) -> list[str]:
    """A misspelt name must not wait until the others are trained."""
    for name in configs:
        config_named(name)
    return configs


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="python -m scripts.experiments")
    except (LatentCorefError, OSError, ModuleNotFoundError) as error:
        tell(f"Error: {error}")
        raise SystemExit(EXIT_FAILED) from None


if __name__ == "__main__":
    main()
