"""`latentcoref train`: from a corpus to a pipeline that `spacy.load` opens."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.cli.parse import write_parsed
from spacy_latentcoref.errors import LatentCorefError, warn
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL, load_spacy

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from thinc.api import Config

DEFAULT_CONFIG = Path(__file__).parents[1] / "model" / "training" / "default.cfg"


def train(
    corpus: Annotated[
        Path, typer.Argument(help="A corpus in any format, or Docs that `parse` wrote.")
    ],
    output: Annotated[Path, typer.Argument(help="The folder for the trained pipeline.")],
    dev: Annotated[
        Path | None, typer.Option(help="A corpus for scores, and to calibrate the confidence.")
    ] = None,
    model: options.Model = DEFAULT_MODEL,
    lang: options.Blank = None,
    pretrained: Annotated[
        str | None, typer.Option(help="Fine-tune these weights: a name such as en, or a folder.")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(help="A spaCy config that selects the variant.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the corpus.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Equal seeds give equal weights.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Override a config value; repeatable."),
    ] = None,
    code: Annotated[
        Path | None, typer.Option(help="A Python file that registers your own functions.")
    ] = None,
    tune_bias: Annotated[
        bool, typer.Option(help="Tune the readiness to link on the development corpus.")
    ] = True,
    precision: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Choose resolve()'s threshold for this precision on dev."),
    ] = None,
    checkpoint: Annotated[
        Path | None, typer.Option(help="A file that saves the run, and that it goes on from.")
    ] = None,
    overwrite: options.Overwrite = False,
    skip_defects: options.SkipDefects = False,
    encoding: options.Encoding = None,
) -> None:
    """Train a resolver on your own corpus, from nothing or from trained weights."""
    from spacy_latentcoref.cli import training as loop
    from spacy_latentcoref.cli.saving import check_output, save_pipeline

    model, pretrained = options.pipeline_for(lang, model, pretrained)
    check_output(output, overwrite)
    if code is not None:
        import_code(code)
    parser = load_spacy(model)
    chosen = {
        "nlp.lang": parser.lang,
        "components.latent_coref.pretrained": pretrained,
        "training.max_epochs": epochs,
        "system.seed": seed,
    }
    overrides = {key: value for key, value in chosen.items() if value is not None}
    overrides |= _overrides(settings or [])
    loop.prepare(_load_config(config, overrides))

    def report(epoch: int, loss: float, score: float | None) -> None:
        scored = "" if score is None else f", CoNLL F1 on dev {100 * score:.2f}"
        tell(f"Epoch {epoch}: loss {loss:,.1f}{scored}")

    reading = {"skip_defects": skip_defects, "encoding": encoding}
    with TemporaryDirectory(prefix="latentcoref-") as scratch:
        for name, path in (("train", corpus), ("dev", dev)):
            if path is not None:
                parsed = _parsed(path, parser, Path(scratch) / name, reading)
                overrides[f"paths.{name}"] = str(parsed)
        tell("Training.")
        trained = loop.train(
            _load_config(config, overrides),
            tune_bias=tune_bias,
            precision=precision,
            checkpoint=checkpoint,
            progress=with_progress,
            report=report,
        )
    save_pipeline(
        loop.assemble(parser, trained), output, trained.get_pipe_config(loop.NAME).get("pretrained")
    )


def import_code(path: Path) -> None:
    from spacy.util import import_file

    try:
        import_file("python_code", path)
    except Exception as error:  # whatever the user's file raises
        raise LatentCorefError(
            f"Cannot import {path} ({type(error).__name__}: {error}). Give --code a Python file "
            "that runs."
        ) from error


def _overrides(settings: list[str]) -> dict[str, Any]:
    import srsly

    overrides = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise LatentCorefError(f"--set {setting} has no value. Write it as KEY=VALUE.")
        try:
            overrides[key] = srsly.json_loads(value)
        except ValueError:
            overrides[key] = value
    return overrides


def _load_config(path: Path | None, overrides: dict[str, Any]) -> "Config":
    from spacy.util import load_config_from_str

    from spacy_latentcoref.util.textfile import read_text

    path = path or DEFAULT_CONFIG
    text = read_text(path).replace("\r\n", "\n")
    try:
        return load_config_from_str(text, overrides=overrides)
    except Exception as error:  # configparser and confection each raise their own
        raise LatentCorefError(f"Cannot use the config {path}: {str(error).strip()}") from error


def _parsed(path: Path, parser: "Language", scratch: Path, reading: dict[str, Any]) -> Path:
    """Where the corpus is as parsed Docs: where it was, or else in `scratch`."""
    from spacy_latentcoref import keys
    from spacy_latentcoref.corpora.docbin import read_docs

    parsers = [n for n in parser.pipe_names if "token.dep" in parser.get_pipe_meta(n).assigns]
    if path.suffix == ".spacy" or (path.is_dir() and any(path.rglob("*.spacy"))):
        first = next(filter(len, read_docs(path, parser.vocab)), None)
        if first is None or (keys.CONSTITUENTS in first.spans and not parsers):
            return path
        if first.has_annotation("DEP"):
            for name in parsers:
                _check_scheme(path, first, getattr(parser.get_pipe(name), "labels", ()))
            return path
    tell(f"Parsing {path}.")
    write_parsed(
        [path], scratch, parser, "tokens" if parsers else "keep_annotations", None, **reading
    )
    return scratch


def _check_scheme(path: Path, doc: "Doc", labels: Iterable[str]) -> None:
    foreign = {token.dep_ for token in doc if not token.is_space} - {*labels, "", "dep", "ROOT"}
    if labels and foreign:
        warn(
            f"{path} has dependency labels that --model never gives "
            f"({', '.join(sorted(foreign))}), so the resolver learns from other parses than it "
            "will see. Unless you mean that, parse the corpus again with `latentcoref parse`."
        )


def with_progress(batches: Iterable[list["Doc"]], epoch: int) -> Iterator[list["Doc"]]:
    from tqdm import tqdm

    with tqdm(
        desc=f"Epoch {epoch}", unit=" tokens", unit_scale=True, leave=False, disable=None
    ) as bar:
        for batch in batches:
            yield batch
            bar.update(sum(map(len, batch)))
