"""`latentcoref benchmark`. The modules of this package measure time and memory for it."""

import json
from pathlib import Path

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL

# Each part, and the option that gives it its texts.
_PARTS = {
    "startup": None,
    "unused": None,
    "corpus": "--corpus",
    "short": "--corpus",
    "book": "--book",
    "threads": "--book",
    "compiling": "--book",
    "processes": "--corpus",
    "chat": "--turns",
    "index": "--documents",
}
_PART_LIST = ", ".join(_PARTS)


def benchmark(
    corpus: Path | None = typer.Option(
        None, help="A corpus in any format that `convert` reads, or a folder of .txt files."
    ),
    book: Path | None = typer.Option(None, help="A long plain text."),
    character: list[str] = typer.Option(
        [], metavar="NAME", help="One name of a main character of the book. Repeatable."
    ),
    only: list[str] = typer.Option(
        [],
        metavar="PART",
        help=f"Any of {_PART_LIST}; repeatable, or joined by commas. "
        "Default: all that have their texts.",
    ),
    model: str = typer.Option(DEFAULT_MODEL, "--model", "-m", help="The pipeline to compare with."),
    pretrained: str | None = typer.Option(None, help="Other weights, by name or folder."),
    lang: options.Blank = None,
    repeats: int = typer.Option(3, min=1, help="Runs to take the median of."),
    copies: int = typer.Option(10, min=1, help="Copies of the corpus that 'processes' resolves."),
    turns: int | None = typer.Option(None, min=20, help="The length of a made-up chat to time."),
    documents: int | None = typer.Option(
        None, min=100, help="The size of an entity index to time, made of copies of the corpus."
    ),
    as_json: bool = typer.Option(False, "--json", help="Print the figures as JSON."),
) -> None:
    """Measure the resolver's time and memory, beside those of the pipeline without it.

    \b
      latentcoref benchmark --corpus test.spacy --only corpus,short
      latentcoref benchmark --book main_street.txt --character Carol --character Kennicott
      latentcoref benchmark --lang es --book novela.txt --only book

    Each measurement has a fresh process, and all but 'threads' have one thread. Run it on an idle
    machine.
    """
    from spacy_latentcoref.cli.benchmark.parts import Benchmark, read_corpus
    from spacy_latentcoref.cli.benchmark.report import describe
    from spacy_latentcoref.util.textfile import read_text

    model, pretrained = options.pipeline_for(lang, model, pretrained)
    given = {None: True, "--corpus": corpus, "--book": book, "--turns": turns}
    given["--documents"] = documents
    parts = [part.strip() for option in only for part in option.split(",")]
    for part in parts:
        if part not in _PARTS:
            message = f"There is no part {part!r}. Choose from {_PART_LIST}."
            raise typer.BadParameter(message, param_hint="--only")
        if not given[_PARTS[part]]:
            raise typer.BadParameter(
                f"The part {part!r} needs {_PARTS[part]}.", param_hint="--only"
            )
    if documents and not corpus:
        raise typer.BadParameter("It needs --corpus.", param_hint="--documents")
    if character and not book:
        raise typer.BadParameter("It needs --book.", param_hint="--character")
    parts = parts or [part for part, option in _PARTS.items() if given[option]]

    texts, book_text = read_corpus(corpus) if corpus else [], read_text(book) if book else None
    sizes = repeats, copies, turns or 0, documents or 0
    run = Benchmark(model, pretrained, texts, book_text, character, *sizes)
    figures = {}
    for part in dict.fromkeys(["setup", *parts]):
        figures[part] = getattr(run, f"measure_{part}")()
        if not as_json:
            typer.echo(describe(part, figures[part]))
    if as_json:
        typer.echo(json.dumps({"format": 1, **figures}, indent=2))
