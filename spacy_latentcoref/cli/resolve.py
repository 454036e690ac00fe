"""`latentcoref resolve`."""

import os
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli.messages import EXIT_FAILED, EXIT_INCOMPLETE, tell
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL

if TYPE_CHECKING:
    from spacy_latentcoref.cli.batch.progress import Progress
    from spacy_latentcoref.cli.batch.sources import InputFile

_GENDERS = ("feminine", "masculine", "neuter", "plural")
_GENDER_LIST = ", ".join(_GENDERS)


def _checked(encoding: str | None) -> str | None:
    try:
        "\n".encode(encoding or "utf-8")
    except (LookupError, UnicodeError) as error:
        message = f"{encoding!r} is not a text encoding. Use a name such as cp1252 or gb18030."
        raise typer.BadParameter(message) from error
    return encoding


OutputFormat = Literal[
    "terminal",
    "jsonl",
    "json",
    "csv",
    "tsv",
    "text",
    "html",
    "conll",
    "conllu",
    "docbin",
    "parquet",
]
InputFormat = Literal["text", "lines", "jsonl", "json", "csv", "tsv", "parquet"]
Markup = Literal["markdown", "html", "none"]
ChunkUnit = Literal["sentence", "paragraph"]
StartMethod = Literal["fork", "forkserver", "spawn"]
Encoding = Annotated[
    str | None, typer.Option(callback=_checked, help="Such as cp1252. UTF-8, 16 and 32 need none.")
]
TextField = Annotated[str, typer.Option(help="The field or column that has the text.")]
Singletons = Annotated[
    bool | None, typer.Option(help="Also give entities that are mentioned once.")
]
Alias = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=NAME", help="Names of one entity, which gets the first. Repeatable."
    ),
]
Gender = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=GENDER", help=f"One of {_GENDER_LIST}. Repeatable."),
]
Apart = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME", help="Across documents, keep it from other listed names. Repeatable."
    ),
]


def resolve(
    inputs: list[Path] | None = typer.Argument(
        None,
        help="Text, Markdown, HTML, JSON, tables, or folders. None, or -, is standard input.",
    ),
    output: str | None = typer.Option(
        None,
        "--output",
        "-o",
        metavar="PATH",
        help="A file, or a FOLDER/ that gets a file for each input file. Default: standard output.",
    ),
    format: OutputFormat | None = typer.Option(
        None,
        "--format",
        "-f",
        help="'text' is the text with names for its pronouns. Default: by the output's ending; "
        "else 'terminal' on a terminal, and 'jsonl' anywhere else.",
    ),
    model: options.Model = DEFAULT_MODEL,
    lang: options.Blank = None,
    pretrained: options.Pretrained = None,
    singletons: Singletons = None,
    threshold: float | None = typer.Option(
        None, min=0, max=1, help="Make no link with a lower probability: higher is more precise."
    ),
    alias: Alias = None,
    index: Path | None = typer.Option(
        None, help="An entity index to add the documents to. Clusters and chunks get its ids."
    ),
    apart: Apart = None,
    gender: Gender = None,
    nominals: bool | None = typer.Option(
        None,
        "--nominals/--no-nominals",
        help="Also replace phrases like 'the firm'. Default: only in chunks.",
    ),
    speakers: bool | None = typer.Option(
        None, "--speakers/--no-speakers", help="In chunks, name 'I' and 'you'. Default: yes."
    ),
    first_in_sentence: bool = typer.Option(
        False, "--first-in-sentence", help="Replace only an entity's first mention in a sentence."
    ),
    brackets: bool = typer.Option(
        False, "--brackets", help="Keep each pronoun and add the name in brackets."
    ),
    chunks: ChunkUnit | None = typer.Option(
        None, help="Write a JSON record for each of these, with names and a list of its entities."
    ),
    chunk_size: int | None = typer.Option(
        None, min=1, metavar="CHARACTERS", help="Join or split chunks to fit this, names included."
    ),
    markup: Markup | None = typer.Option(
        None, help="Read only the prose, and keep the rest. Default: by the file's ending."
    ),
    input_format: InputFormat | None = typer.Option(
        None, help="'lines' is a document on each line. Default: by ending, else by content."
    ),
    encoding: Encoding = None,
    text_field: TextField = "text",
    output_field: str = typer.Option("coref", help="The field or column for the result."),
    rejected: Path | None = typer.Option(
        None, help="Where bad records are listed. Default: beside the output."
    ),
    processes: int | None = typer.Option(
        None,
        "--processes",
        "-j",
        min=1,
        help="Worker processes. Default: 1; with --dask, a core each.",
    ),
    start_method: StartMethod | None = typer.Option(None, help="How worker processes start."),
    batch_size: int = typer.Option(128, min=1, help="The most documents resolved at a time."),
    dask: bool = typer.Option(
        False, "--dask", help="Run on a local Dask cluster, a task per file."
    ),
    scheduler: str | None = typer.Option(
        None, metavar="ADDRESS", help="Run on the Dask cluster of this scheduler."
    ),
    restart: bool = typer.Option(False, "--restart", help="Discard an earlier run's progress."),
    color: bool | None = typer.Option(
        None, "--color/--no-color", help="Default: on a terminal, unless NO_COLOR is set."
    ),
    quiet: bool = typer.Option(False, "--quiet", "-q", help="Show no progress bar or summary."),
) -> None:
    """Find what each name, phrase and pronoun refers to, in texts of any length and number.

    \b
      echo "Mia lost her key. She found it." | latentcoref resolve
      latentcoref resolve novel.txt -o novel.html
      latentcoref resolve notes/ -f text -o resolved/
      latentcoref resolve docs/ --chunk-size 1000 -o chunks.jsonl
      latentcoref resolve tickets.csv --text-field body -o resolved.csv
      latentcoref resolve news.jsonl -o resolved.jsonl -j 4
      latentcoref resolve shards/ -o resolved/ --scheduler tcp://127.0.0.1:8786

    An output file appears only when it is whole. After an interruption, the same command resumes.

    Exit codes: 0 all resolved; 1 failed; 2 wrong usage; 3 done, but bad records were set aside.
    """
    from spacy_latentcoref.cli.batch.formats import FORMATS
    from spacy_latentcoref.cli.batch.job import Job, Pipeline
    from spacy_latentcoref.cli.batch.opening import with_copies
    from spacy_latentcoref.cli.batch.progress import Progress
    from spacy_latentcoref.cli.batch.run import Effort, run_to_files, run_to_stream
    from spacy_latentcoref.cli.batch.sources import TABLES, find_sources
    from spacy_latentcoref.cli.batch.targets import Destination, is_device, is_terminal, writing

    model, pretrained = options.pipeline_for(lang, model, pretrained)
    hints = hints_of(alias, gender)
    _check_values(threshold, text_field, output_field)
    _check_output(output)
    if apart and not index:
        raise typer.BadParameter("It needs --index.", param_hint="--apart")
    if not inputs and sys.stdin.isatty():
        raise typer.BadParameter("Name a file or folder, or pipe a text in. See --help.")
    sources = find_sources(inputs or [], input_format)

    on_cluster = dask or scheduler is not None
    path = None if output in (None, "-") else Path(str(output))
    is_folder = path is not None and (path.is_dir() or str(output).endswith(("/", os.sep)))
    is_folder |= path is not None and on_cluster and not path.suffix
    is_stream = path is None or is_device(path)
    to_terminal = sys.stdout.isatty() if path is None else is_terminal(path)
    chunks = chunks or ("paragraph" if chunk_size else None)
    if chunks and (is_folder or is_stream):
        format = format or "jsonl"
    name = format or _choose_format(path, is_folder, is_stream, sources)
    if chunks and name not in ("jsonl", "json"):
        raise typer.BadParameter(f"Chunks are written as jsonl or json, not as {name}.")
    if chunks and (brackets or first_in_sentence):
        raise typer.BadParameter(
            "A chunk names each entity once, in brackets where it must. Drop --brackets and "
            "--first-in-sentence."
        )
    if speakers and not chunks:
        raise typer.BadParameter("Only chunks name 'I' and 'you'. Give --chunks or --chunk-size.")
    if FORMATS[name].is_binary and to_terminal:
        raise typer.BadParameter(f"The format {name} is binary. Give --output a file.")
    if name == "parquet" and len(sources) > 1 and not is_folder:
        raise typer.BadParameter("Each input gives its own Parquet file. Give --output a FOLDER/.")
    has_table = any(source.kind in TABLES for source in sources)
    if name in TABLES and has_table and len(sources) > 1 and not is_folder:
        raise typer.BadParameter("Each table keeps its own columns. Give --output a FOLDER/.")
    if on_cluster and not (is_folder and all(source.path for source in sources)):
        raise typer.BadParameter("Dask reads files and writes a folder. Give INPUTS -o FOLDER/.")

    rewriting: dict[str, Any] = {} if threshold is None else {"threshold": threshold}
    if chunks:
        rewriting |= {"nominals": nominals is not False, "speakers": speakers is not False}
    else:
        rewriting |= {
            "nominals": bool(nominals),
            "first_in_sentence": first_in_sentence,
            "brackets": brackets,
        }
    job = Job(
        Pipeline.describe(model, pretrained, singletons=singletons, threshold=threshold, **hints),
        name,
        text_field,
        output_field,
        encoding,
        rewriting,
        to_terminal,
        (to_terminal and not os.environ.get("NO_COLOR")) if color is None else color,
        markup,
        chunks,
        chunk_size,
    )
    effort = Effort(processes or 1, start_method, batch_size)
    show_bars = not quiet and sys.stderr.isatty()
    progress = Progress(sources, show_bars, to_terminal)
    with closing(progress), ExitStack() as stack:
        indexer = None
        if index:
            from spacy_latentcoref.cli.batch.indexing import Indexer, open_index

            opened = open_index(index, index_aliases(alias, apart), sources, [path, rejected])
            job = replace(job, index_aliases=stack.enter_context(opened).aliases_json())
            indexer = Indexer(opened, job, sources)
        sources = stack.enter_context(with_copies(sources))
        if path is None:
            run_to_stream(job, sources, sys.stdout.buffer, effort, progress, rejected, indexer)
        elif is_stream:
            with writing(path) as stream:
                run_to_stream(job, sources, stream, effort, progress, rejected, indexer)
        else:
            suffix = FORMATS[name].suffixes[0]
            destination = Destination(path, is_folder, suffix, rejected, name == "text")
            rejected = destination.rejected
            if on_cluster:
                from spacy_latentcoref.cli.batch.cluster import connect, run_on_cluster

                cluster = connect(scheduler, processes)
                run_on_cluster(
                    job, sources, destination, effort, progress, cluster, restart, indexer
                )
            else:
                run_to_files(job, sources, destination, effort, progress, restart, indexer)
    _conclude(progress, None if is_stream or quiet else path, rejected)


def _choose_format(
    path: Path | None, is_folder: bool, is_stream: bool, sources: list["InputFile"]
) -> str:
    from spacy_latentcoref.cli.batch.formats import FORMATS

    if path is None or is_stream:
        return "terminal" if path is None and sys.stdout.isatty() else "jsonl"
    if is_folder:
        kinds = {str(source.kind) for source in sources}
        return kinds.pop() if kinds in ({"parquet"}, {"csv"}, {"tsv"}) else "jsonl"
    for name, entry in FORMATS.items():
        if path.suffix.lower() in entry.suffixes:
            return name
    endings = ", ".join(dict.fromkeys(entry.suffixes[0] for entry in FORMATS.values()))
    raise typer.BadParameter(
        f"Cannot tell the format from '{path}'. End it in {endings}, or in / for a folder, or "
        "give --format.",
        param_hint="--output",
    )


def _check_values(threshold: float | None, text_field: str, output_field: str) -> None:
    if threshold is not None and not 0 <= threshold <= 1:  # NaN passes typer's range.
        raise typer.BadParameter("Give a probability from 0 to 1.", param_hint="--threshold")
    if text_field == output_field:
        raise typer.BadParameter("It would overwrite the text.", param_hint="--output-field")


def _check_output(output: str | None) -> None:
    if output == "":  # as from a shell variable that is not set
        raise typer.BadParameter("It is empty. Give a file or a FOLDER/.", param_hint="--output")
    if output and output.lower().endswith((".gz", ".bz2", ".xz", ".zst", ".zip")):
        message = "The output is not compressed. Drop that ending, or pipe standard output to gzip."
        raise typer.BadParameter(message, param_hint="--output")


def hints_of(aliases: list[str] | None, genders: list[str] | None) -> dict[str, Any]:
    return {"aliases": _aliases(aliases or []) or None, "genders": _genders(genders or []) or None}


def index_aliases(aliases: list[str] | None, apart: list[str] | None) -> list[list[str]]:
    return [*_aliases(aliases or []), *([name] for name in apart or ())]


def _aliases(given: list[str]) -> list[list[str]]:
    groups = [[name.strip() for name in option.split("=")] for option in given]
    for option, names in zip(given, groups, strict=True):
        if len(names) < 2 or not all(names):
            message = f"{option!r} is not two or more names joined by =, as in 'IBM=Big Blue'."
            raise typer.BadParameter(message, param_hint="--alias")
    return groups


def _genders(given: list[str]) -> dict[str, str]:
    genders = {}
    for option in given:
        name, _, gender = (part.strip() for part in option.rpartition("="))
        if not name or gender.lower() not in _GENDERS:
            message = f"{option!r} is not like Kim=feminine. Genders: {_GENDER_LIST}."
            raise typer.BadParameter(message, param_hint="--gender")
        genders[name] = gender.lower()
    return genders


def _conclude(progress: "Progress", output: Path | None, rejected: Path | None) -> None:
    done = f"Resolved {progress.resolved:,} document{'' if progress.resolved == 1 else 's'}"
    if progress.rejected:
        listed = f", listed in {rejected}" if rejected else ""
        tell(f"{done} and set aside {progress.rejected:,}{listed}.")
        raise typer.Exit(EXIT_INCOMPLETE if progress.resolved else EXIT_FAILED)
    if output:
        tell(f"{done} into {output}.")
