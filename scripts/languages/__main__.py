"""The command line; the package's docstring lists the commands."""

import json
from pathlib import Path
from typing import Annotated

import typer

from scripts.languages import calibration, corpora, lexicon, modern, neutral, scoring
from scripts.languages.induction import induce_profile
from scripts.project.settings import Settings
from spacy_latentcoref.cli.messages import EXIT_FAILED, tell
from spacy_latentcoref.cli.saving import check_output, save_pipeline
from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.pipeline.loading import load_spacy
from spacy_latentcoref.util.storage import atomic_write

Root = Annotated[Path, typer.Argument(help="Holds a folder of parsed Docs for each language.")]
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command()
def prepare(lang: str, assets: Path, root: Root) -> None:
    """Split and parse a language's corpus."""
    corpora.prepare(lang, assets, root)


@app.command()
def prepare_modern(lang: str, assets: Path, root: Root) -> None:
    """Parse the modern text that a language's weights learn from, and are calibrated on."""
    corpora.check_language(lang, lexicon.VECTORS)
    modern.prepare(lang, assets, root, load_spacy(Settings(language=lang).pipeline))


@app.command()
def prepare_trees(lang: str, assets: Path, root: Path) -> None:
    """Split the German or Dutch corpus, keeping its own trees, for scripts.experiments."""
    corpora.prepare_trees(lang, assets, root)


@app.command()
def train_neutral(
    root: Root, output: Path, config: Path = neutral.CONFIG, overwrite: bool = False
) -> None:
    """Train the language-neutral weights."""
    check_output(output, overwrite)
    save_pipeline(neutral.train(root, config), output)
    tell('It has no parser, so give its folder as "pretrained".')


@app.command()
def evaluate(lang: str, root: Root, pretrained: str | None = None, split: str = "test") -> None:
    """Print the CoNLL F1 of the baseline and of the weights."""
    corpora.check_language(lang, corpora.CORPORA)
    print(json.dumps(scoring.evaluate(lang, root, pretrained, split)))


@app.command()
def calibrate(lang: str, root: Root, pretrained: str | None = None) -> None:
    """Fit the weights' confidence and threshold again, in their own file."""
    corpora.check_language(lang, calibration.CALIBRATED)
    tell(f"The threshold is {calibration.recalibrate(lang, root, pretrained or lang)}.")


@app.command()
def names(lang: str, root: Root, pretrained: str | None = None) -> None:
    """Print the precision and recall of the names that the weights write into modern text."""
    corpora.check_language(lang, calibration.CALIBRATED)
    print(json.dumps(calibration.scores(lang, root, pretrained or lang)))


@app.command("lexicon")
def build_lexicon(lang: str, output: Path) -> None:
    """Compile a language's lexicon from its pipeline's word vectors."""
    corpora.check_language(lang, lexicon.VECTORS)
    vocab = load_spacy(lexicon.VECTORS[lang]).vocab
    lexicon.build(lang, vocab).to_bundle().write(output)
    tell(f"Wrote {output}.")


@app.command("induce-profile")
def write_induced_profile(corpus: Path, output: Path) -> None:
    """Write the profile that a corpus from `latentcoref parse` implies."""
    profile = induce_profile(read_docs(corpus, corpora.vocab_of("xx")))
    with atomic_write(output) as file:
        file.write(json.dumps(profile, ensure_ascii=False, indent=2).encode() + b"\n")
    tell(f"Wrote {output}.")


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="python -m scripts.languages")
    except (LatentCorefError, OSError) as error:
        tell(f"Error: {error}")
        raise SystemExit(EXIT_FAILED) from None


if __name__ == "__main__":
    main()
